// Groups the faults by their causes, and shows one group beside its source.

/**
 * Each group starts with the report of its cause. After that come the faults that were folded into
 * it, and the same fault from other lines of the host, tests or processes.
 * @param {Entry[]} entries in the order in which they were reported
 */
function groupByCause(entries) {
    /** @type {Entry[][]} */
    const groups = [];
    /** @type {Map<string, Entry[]>} */
    const known = new Map();
    for (const entry of entries) {
        const { kernel, expression, cause } = entry.record ?? {};
        const keyOf = (/** @type {unknown[]} */ ...parts) => JSON.stringify([entry.kind, ...parts]);
        const place = cause ? `${cause.file}:${cause.line}` : placeText(entry.at);
        const own = keyOf(place, kernel, expression ?? entry.title, entry.at?.source);
        const asCause = [keyOf(place, kernel), keyOf(place)];
        let group = (cause ? asCause : [own]).map((key) => known.get(key)).find(Boolean);
        if (!group) {
            groups.push((group = []));
            for (const key of [own, ...asCause]) if (!known.has(key)) known.set(key, group);
        }
        group.push(entry);
    }
    return groups;
}

/**
 * The places that a report names, each with what happened there.
 * @param {Entry} entry
 */
function placesOf({ at, other, calls, host }) {
    return [
        ...(at ? [{ ...at, note: "reported here" }] : []),
        ...(other ? [other] : []),
        ...calls.map((call) => ({ ...call, note: `called here, in ${call.function}()` })),
        ...(host ? [host] : []),
    ];
}

/**
 * The traces that come to this fault, or to the other access of its race.
 * @param {Run} run
 * @param {Entry} fault
 */
function tracesOf(run, { kind, title, at, other, record }) {
    const tellsOfIt = (/** @type {string} */ words, /** @type {string} */ place) =>
        (place === placeText(at) && words === title) ||
        (place === placeText(at) && words.includes(`${kind} check of ${record?.expression} `)) ||
        (place === placeText(other) && words.includes(`the ${kind}'s other`));
    return run.entries.filter(
        ({ trace, statements }) =>
            trace?.kernel === record?.kernel &&
            trace?.steps.some(
                ({ fault, statement }) =>
                    fault && tellsOfIt(fault, placeText(statements[statement])),
            ),
    );
}

/**
 * @param {Run} run
 * @param {Entry[]} group
 * @param {(entry: Entry) => void} open shows another entry of the run
 * @returns {View}
 */
function faultView(run, group, open) {
    const source = new SourcePane(run, group.flatMap(placesOf));
    const heading = element(group[0].is_fault ? "h2.fault" : "h2");
    const details = element("div.details");
    let [member, place] = [0, 0];

    function showPlace(/** @type {number} */ number) {
        const places = placesOf(group[member]);
        if (!places.length) return;
        place = (number + places.length) % places.length;
        details.querySelectorAll(".own button").forEach((link, i) => {
            link.setAttribute("aria-current", String(i === place));
        });
        source.show(places[place]);
    }

    function mark(/** @type {Entry} */ chosen) {
        for (const { at, other } of group)
            for (const marked of [at, other]) {
                const row = marked && source.rowOf(marked);
                if (row) row.className = "other";
            }
        for (const marked of placesOf(chosen)) source.rowOf(marked)?.classList.add("other");
        if (chosen.at && chosen.is_fault) source.rowOf(chosen.at)?.classList.add("failed");
    }

    function memberLink(/** @type {Entry} */ entry, /** @type {number} */ number) {
        const from = entry.host ? `, from ${placeText(entry.host)}` : "";
        const link = button(
            () => showMember(number),
            `${placeText(entry.at)}: ${entry.title}${from}`,
        );
        link.setAttribute("aria-current", String(number === member));
        return link;
    }

    function showMember(/** @type {number} */ number) {
        member = (number + group.length) % group.length;
        const entry = group[member];
        const text = entry.details.replace(/^ {2}/gm, "").trimEnd();
        const places = placesOf(entry).map((at, i) =>
            button(() => showPlace(i), [placeText(at), at.note].filter(Boolean).join(": ")),
        );
        const traces = tracesOf(run, entry).map((trace) => button(() => open(trace), trace.title));
        heading.textContent = [placeText(entry.at), entry.title].filter(Boolean).join(": ");
        details.replaceChildren(
            ...section("Details", "pre", text ? [text] : []),
            ...(entry.record ? picturesOf(entry.record) : []),
            ...section("Places", "div.places.own", places),
            ...section("Traces", "div.places.traces", traces),
            ...section(
                "With the same cause",
                "div.places.members",
                group[1] ? group.map(memberLink) : [],
            ),
        );
        mark(entry);
        showPlace(0);
    }

    /** @type {Key[]} */
    const keys = [
        { name: "p", act: () => showPlace(place + 1), help: [["p"], "next place"] },
        { name: "P", act: () => showPlace(place - 1) },
    ];
    if (group[1])
        keys.push(
            { name: "ArrowLeft", act: () => showMember(member - 1) },
            {
                name: "ArrowRight",
                act: () => showMember(member + 1),
                help: [["←", "→"], "same cause"],
            },
        );
    return {
        heading: [heading],
        source: source.element,
        details,
        keys,
        start: () => showMember(0),
    };
}
