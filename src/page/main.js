// Lists all that the run has found, shows the chosen item, and passes keys to that.

/** @typedef {{entries: Entry[], link: HTMLElement, view?: View}} Item */

/** @param {Entry} entry */
function categoryOf({ kind, trace, is_fault: isFault }) {
    if (trace) return "Traces";
    if (kind === "differs" || kind === "verify") return "Differences";
    if (kind === "test") return "Failed tests";
    return isFault && kind !== "unchecked" ? "Faults" : "Not checked";
}

class Page {
    /** @param {Run} run */
    constructor(run) {
        this.run = run;
        this.list = element("nav");
        this.main = element("main");
        this.help = element("footer");
        /** @type {Item[]} */
        this.items = [];
        this.chosen = 0;
        /** @type {Key[]} */
        this.keys = [];
        for (const category of ["Faults", "Differences", "Traces", "Failed tests", "Not checked"]) {
            const entries = run.entries.filter((entry) => categoryOf(entry) === category);
            const groups = entries[0]?.trace
                ? entries.map((entry) => [entry])
                : groupByCause(entries);
            const links = groups.map((group) => this.addItem(group));
            this.list.append(
                ...section(`${category} (${numberText(groups.length)})`, "div", links),
            );
        }
    }

    /** @param {Entry[]} entries */
    addItem(entries) {
        const number = this.items.length;
        const more = entries[1] ? `, and ${numberText(entries.length - 1)} more` : "";
        const link = button(
            () => this.choose(number),
            element("span", entries[0].title),
            element("span.place.faint", placeText(entries[0].at) + more),
        );
        link.title = entries[0].title;
        link.tabIndex = -1;
        this.items.push({ entries, link });
        return link;
    }

    /** @param {Entry[]} entries */
    viewOf(entries) {
        const open = (/** @type {Entry} */ entry) =>
            this.choose(this.items.findIndex((item) => item.entries[0] === entry));
        const { trace } = entries[0];
        return trace
            ? new TraceView(this.run, entries[0], trace)
            : faultView(this.run, entries, open);
    }

    /** @param {number} number */
    choose(number) {
        const item = this.items[number];
        if (!item) return;
        const before = this.items[this.chosen].link;
        Object.assign(before, { ariaCurrent: "false", tabIndex: -1 });
        Object.assign(item.link, { ariaCurrent: "true", tabIndex: 0 });
        item.link.focus();
        this.chosen = number;
        const view = item.view ?? this.viewOf(item.entries);
        // A trace stays at its step. Keeping the others would keep a listing for each.
        if (view instanceof TraceView) item.view = view;
        this.main.replaceChildren(
            element("div.heading", ...view.heading),
            view.source,
            view.details,
        );
        view.start();
        this.setKeys(view.keys);
    }

    /** @param {Key[]} keys */
    setKeys(keys) {
        const [up, down] = [-1, 1].map((by) => () => this.choose(this.chosen + by));
        this.keys = [
            { name: "ArrowUp", act: up },
            { name: "ArrowDown", act: down, help: [["↑", "↓"], "choose"] },
            ...keys,
        ];
        const hints = this.keys.flatMap(({ help }) => (help ? [help] : []));
        this.help.replaceChildren(
            ...hints.map(([names, meaning]) =>
                element("span", ...names.flatMap((name) => [element("kbd", name), " "]), meaning),
            ),
        );
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const isArrow = event.key.startsWith("Arrow");
        const name = isArrow && event.shiftKey ? `Shift+${event.key}` : event.key;
        const key = this.keys.find((known) => known.name === name);
        // With the focus in the source or the details, the arrows scroll those.
        const scrolls = /^Arrow(Up|Down)/.test(name) && this.main.contains(document.activeElement);
        if (!key || scrolls || event.ctrlKey || event.altKey || event.metaKey) return;
        event.preventDefault();
        key.act();
    }

    start() {
        const { subject, summary, trouble } = this.run;
        document.title = subject ? `classert: ${subject}` : "classert";
        const header = element(
            "header",
            element("h1", document.title),
            element("p", summary ?? ""),
        );
        if (trouble) header.append(element("p.fault", `This page is not complete: ${trouble}.`));
        if (!trouble)
            this.main.append(element("p.heading", "The run has no faults, traces or differences."));
        document.body.append(header, this.list, this.main, this.help);
        document.addEventListener("keydown", (event) => this.press(event));
        this.choose(0);
    }
}

new Page(JSON.parse(document.getElementById("run")?.textContent ?? "")).start();
