// Works out the variables at any step of a trace, from what the steps have assigned. Each call of a
// function keeps a list of its assignments, which is read backwards from the step.

/**
 * @typedef {object} Assignment
 * @property {number} step an index in the trace's steps
 * @property {string} name
 * @property {string | null} value null for a declaration that gives none
 * @property {number} variable as in the statements' `declares`, or -1
 * @property {string[]} wholes what the name is a part of: "cell" and "cell.at" for "cell.at.x"
 * @property {boolean} isElement
 */

// A work-item may write any number of an array's elements.
const MOST_ELEMENTS = 40;

const { compare } = new Intl.Collator("en", { numeric: true });

// One call of a function, or the memory outside all of them.
class Frame {
    /**
     * @param {string | undefined} name the function's, if that is known
     * @param {Frame} [caller]
     */
    constructor(name, caller) {
        this.name = name;
        this.caller = caller;
        /** @type {Assignment[]} */
        this.assignments = [];
        /** @type {Map<string, number>} the variables, in the order in which they came up */
        this.ranks = new Map();
    }

    /**
     * @param {number} step
     * @param {string} name
     * @param {string | null} value
     * @param {number} variable
     */
    assign(step, name, value, variable) {
        const wholes = [];
        for (let i = 1; i < name.length; i++)
            if (name[i] === "." || name[i] === "[") wholes.push(name.slice(0, i));
        const root = wholes[0] ?? name;
        if (!this.ranks.has(root)) this.ranks.set(root, this.ranks.size);
        const isElement = name.includes("[");
        this.assignments.push({ step, name, value, variable, wholes, isElement });
    }

    /**
     * The latest assignment to each name, once a step has run.
     * @param {number} index
     * @param {(variable: number) => boolean} isInScope
     */
    latest(index, isInScope) {
        /** @type {Assignment[]} */
        const found = [];
        const seen = new Set();
        let elements = 0;
        for (let i = this.assignments.length - 1; i >= 0; i--) {
            const { step, name, variable, wholes, isElement } = this.assignments[i];
            if (step > index || (isElement && elements > MOST_ELEMENTS)) continue;
            // Two variables may have one name.
            const key = variable < 0 ? name : variable;
            if (seen.has(key) || !isInScope(variable)) continue;
            if (wholes.some((whole) => seen.has(whole))) continue;
            if (isElement && ++elements > MOST_ELEMENTS) continue;
            seen.add(key);
            found.push(this.assignments[i]);
        }
        const rankOf = (/** @type {Assignment} */ { name, wholes }) =>
            this.ranks.get(wholes[0] ?? name) ?? 0;
        found.sort(
            (a, b) => rankOf(a) - rankOf(b) || a.variable - b.variable || compare(a.name, b.name),
        );
        return { found, hasMore: elements > MOST_ELEMENTS };
    }
}

/**
 * For each step, the frame that it ran in, and the memory that the work-item had written.
 * @param {Trace} trace
 * @param {Place[]} places
 */
function framesOf(trace, places) {
    /** @type {Frame[]} */
    const stack = [];
    let memory = new Frame(undefined);
    return trace.steps.map((step, index) => {
        const { sort, declares } = trace.statements[step.statement];
        // The steps that were lost may have assigned anything.
        if (step.lost_before) [stack.length, memory] = [0, new Frame(undefined)];
        stack.length = Math.min(stack.length, step.depth + Number(sort !== "entry"));
        while (stack.length <= step.depth) stack.push(new Frame(undefined, stack.at(-1)));
        const frame = stack[step.depth];
        frame.name = places[step.statement].function;
        for (const [variable, name] of declares) frame.assign(index, name, null, variable);
        for (const [name, value, variable, owner] of step.values ?? []) {
            const holder = stack.find((other) => other.name === owner) ?? memory;
            holder.assign(index, name, value, variable);
        }
        return { frame, memory };
    });
}

/**
 * For each variable: the line that declares it, and the offsets outside which it cannot be in
 * scope. Those are its declaration's, and the end of the innermost loop around that.
 * @param {Trace} trace
 * @param {Place[]} places
 */
function scopesOf(trace, places) {
    const loops = trace.statements.flatMap(({ loop }) => (loop ? [loop] : []));
    /** @type {Map<number, {line: number, start: number, end: number}>} */
    const scopes = new Map();
    trace.statements.forEach(({ at, declares }, number) => {
        const ends = loops.filter(([start, end]) => start <= at && at < end).map(([, end]) => end);
        const scope = { line: places[number].line, start: at, end: Math.min(...ends) };
        for (const [variable] of declares) scopes.set(variable, scope);
    });
    return scopes;
}
