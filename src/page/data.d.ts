// What page.c writes into the page, and what the scripts make of it.

interface Run {
    subject?: string;
    summary?: string;
    trouble?: string; // why the results may not be all
    files: Record<string, string>[]; // for each file, some of its lines by their numbers
    entries: Entry[];
}

interface Place {
    name: string;
    line: number;
    function?: string;
    source?: string;
    note?: string;
    file?: number; // an index in the run's files, if one of those has the place's text
    row?: number; // the place's line in that file
}

interface Entry {
    kind: string;
    is_fault: boolean;
    title: string;
    details: string;
    at?: Place;
    other?: Place;
    host?: Place;
    calls: Place[];
    statements: Place[]; // one for each of the trace's statements
    record?: FaultRecord;
    trace?: Trace;
}

// The fields that the page reads of a record of --json, and its pictures.
interface FaultRecord {
    kernel: string;
    launch: number;
    group_id?: number[];
    expression?: string;
    cause?: { file: string; line: number };
    map?: BufferMap;
    in_launch?: Grid;
    in_group?: Grid;
}

interface BufferMap {
    buffer: string;
    elements: number;
    width: number; // the length of a row, or 0
    per_cell: number;
    cells: number[];
}

// As in report/picture.h.
interface Grid {
    size: number[];
    offset: number[];
    per_cell: number[];
    cells: [x: number, y: number, z: number, failures: number][];
}

// As in trace/page.c.
interface Trace {
    kernel: string;
    statements: Statement[];
    steps: Step[];
}

interface Statement {
    sort: "plain" | "entry" | "condition" | "switch" | "return";
    lines: number; // how many follow its first
    at: number; // this and `loop` are offsets in the preprocessed text
    loop?: [start: number, end: number];
    declares: [variable: number, name: string][];
}

// As in trace/words.h.
type Assigned = [name: string, value: string, variable: number, owner: string | null];
type Read = [name: string, value: string | null, expression?: string];

interface Step {
    statement: number;
    number: number;
    depth: number;
    values?: Assigned[];
    reads?: Read[];
    outcome?: string;
    fault?: string;
    lost_before?: number;
}

// What the right-hand side of the page shows.
interface View {
    heading: Node[];
    source: HTMLElement;
    details: HTMLElement;
    start(): void; // called once the view is in the document
    keys: Key[];
}

interface Key {
    name: string; // as in KeyboardEvent.key, after "Shift+" for an arrow
    act(): void;
    help?: [keys: string[], meaning: string];
}
