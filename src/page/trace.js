// Steps through a trace. Only one step is in the document at a time, so a trace may be long.

/**
 * What stands beside the step's line.
 * @param {Step} step
 * @param {Statement} statement
 */
function saidBy({ values, outcome }, { sort }) {
    // A kernel's own buffers would only repeat their names.
    const shown = (values ?? []).filter(([name, value]) => name !== value);
    const said = shown.map(([name, value]) => `${name} = ${value}`);
    if (outcome !== undefined) said.push(sort === "return" ? `returns ${outcome}` : outcome);
    return said.join(", ");
}

/** @param {Read} read */
function readRow([name, value, expression]) {
    const written = element("td.faint", expression ?? "");
    return element("tr", element("td", name), element("td", value ?? "is touched"), written);
}

/** @implements {View} */
class TraceView {
    /**
     * @param {Run} run
     * @param {Entry} entry
     * @param {Trace} trace
     */
    constructor(run, entry, trace) {
        this.entry = entry;
        this.trace = trace;
        this.frames = framesOf(trace, entry.statements);
        this.scopes = scopesOf(trace, entry.statements);
        this.pane = new SourcePane(run, entry.statements);
        this.source = this.pane.element;
        this.details = element("div.details");
        this.counter = element("output");
        this.said = element("span.said");
        /** @type {HTMLElement[]} */
        this.marked = [];
        const failure = trace.steps.findIndex((step) => step.fault);
        this.index = Math.max(failure, 0);
        this.slider = Object.assign(document.createElement("input"), {
            type: "range",
            max: String(trace.steps.length - 1),
            ariaLabel: "step",
            oninput: () => this.go(this.slider.valueAsNumber),
        });
        const [back, on] = [-1, 1].map((by) => () => this.go(this.index + by));
        this.heading = [
            element("h2", `${placeText(entry.at)}: ${entry.title}`),
            element("pre.faint", entry.details),
            element(
                "div.controls",
                button(back, "← Back"),
                button(on, "Step →"),
                this.slider,
                this.counter,
            ),
        ];
        this.keys = this.listKeys(back, on);
        entry.statements.forEach((place) => {
            const row = this.pane.rowOf(place);
            if (!row) return;
            row.classList.add("ran");
            row.onclick = () =>
                this.seek(1, this.isOnLine(place)) || this.seek(-1, this.isOnLine(place));
        });
    }

    /**
     * @param {() => void} back
     * @param {() => void} on
     * @returns {Key[]}
     */
    listKeys(back, on) {
        const now = () => this.trace.steps[this.index];
        const over = (/** @type {Step} */ step) => step.depth <= now().depth;
        const again = (/** @type {Step} */ step) => step.statement === now().statement;
        const fails = (/** @type {Step} */ step) => step.fault !== undefined;
        return [
            { name: "ArrowLeft", act: back },
            { name: "ArrowRight", act: on, help: [["←", "→"], "step"] },
            { name: "Shift+ArrowLeft", act: () => this.seek(-1, over) },
            {
                name: "Shift+ArrowRight",
                act: () => this.seek(1, over),
                help: [["Shift"], "over calls"],
            },
            { name: "PageUp", act: () => this.go(this.index - 100) },
            {
                name: "PageDown",
                act: () => this.go(this.index + 100),
                help: [["PgUp", "PgDn"], "100 steps"],
            },
            { name: "Home", act: () => this.go(0) },
            { name: "End", act: () => this.go(Infinity), help: [["Home", "End"], "first, last"] },
            { name: "N", act: () => this.seek(-1, again) },
            {
                name: "n",
                act: () => this.seek(1, again),
                help: [["n", "N"], "this statement again"],
            },
            { name: "F", act: () => this.seek(-1, fails) },
            { name: "f", act: () => this.seek(1, fails), help: [["f", "F"], "a failure"] },
        ];
    }

    /** @param {Place} place */
    isOnLine(place) {
        const row = this.pane.rowOf(place);
        const onLine = this.entry.statements.map((other) => this.pane.rowOf(other) === row);
        return (/** @type {Step} */ step) => onLine[step.statement];
    }

    /**
     * Goes to the nearest step in that direction that is wanted. Returns whether there is one.
     * @param {number} by
     * @param {(step: Step) => boolean} isWanted
     */
    seek(by, isWanted) {
        const { steps } = this.trace;
        let index = this.index + by;
        while (steps[index] && !isWanted(steps[index])) index += by;
        if (steps[index]) this.go(index);
        return Boolean(steps[index]);
    }

    /** @param {Step} step */
    markLines(step) {
        const place = this.entry.statements[step.statement];
        const statement = this.trace.statements[step.statement];
        for (const row of this.marked) row.classList.remove("current", "failed");
        this.marked = [];
        for (let below = 0; below <= statement.lines; below++) {
            const row = this.pane.rowOf(place, below);
            if (row) this.marked.push(row);
            row?.classList.add(step.fault ? "failed" : "current");
        }
        this.said.textContent = saidBy(step, statement);
        this.marked[0]?.lastChild?.appendChild(this.said);
        this.pane.show(place);
    }

    /**
     * @param {string} title
     * @param {Frame} frame
     * @param {number} [at] the offset that the frame has come to, if that is known
     */
    frameSection(title, frame, at) {
        const { found, hasMore } = frame.latest(this.index, (variable) => {
            const scope = this.scopes.get(variable);
            return !scope || at === undefined || (scope.start <= at && at < scope.end);
        });
        const rows = found
            .filter(({ name, value }) => name !== value)
            .map(({ step, name, value, variable }) => {
                const line = this.scopes.get(variable)?.line;
                const hasNamesake = found.filter((other) => other.name === name).length > 1;
                const label = hasNamesake && line ? `${name} of line ${line}` : name;
                const link = button(() => this.go(step), label);
                return element(
                    step === this.index ? "tr.assigned" : "tr",
                    element("td", link),
                    value === null ? element("td.faint", "declared") : element("td", value),
                );
            });
        const limit = hasMore ? ` (the latest ${MOST_ELEMENTS} elements)` : "";
        return section(title + limit, "table", rows);
    }

    /** @param {Step} step */
    showDetails(step) {
        const parts = [];
        if (step.lost_before) {
            const lost = `${counted(step.lost_before, "step")} before this one found no room`;
            parts.push(element("p.fault", `${lost}: see --trace-buffer.`));
        }
        if (step.fault) parts.push(element("p.fault", step.fault));
        const { frame: own, memory } = this.frames[this.index];
        const { at } = this.trace.statements[step.statement];
        parts.push(...this.frameSection(`Variables of ${own.name}()`, own, at));
        for (let frame = own.caller; frame; frame = frame.caller)
            parts.push(...this.frameSection(`Variables of ${frame.name}()`, frame));
        const reads = (step.reads ?? []).filter(([name, value]) => name !== value);
        parts.push(...section("Read in this step", "table", reads.map(readRow)));
        parts.push(...this.frameSection("Written to memory", memory));
        this.details.replaceChildren(...parts);
    }

    /** @param {number} index */
    go(index) {
        const { steps } = this.trace;
        this.index = Math.max(0, Math.min(index, steps.length - 1));
        const step = steps[this.index];
        if (!step) return;
        const last = steps[steps.length - 1];
        this.slider.value = String(this.index);
        this.counter.textContent = `step ${numberText(step.number)} of ${numberText(last.number)}`;
        this.markLines(step);
        this.showDetails(step);
    }

    start() {
        this.go(this.index);
    }
}
