"""Random copies and sums of values, some of which were never written. A model follows each value
back to its read, and exactly those reads that reach a use are reported. On Oclgrind, its own
--uninitialized must agree with the model on the uses."""

import re
from dataclasses import dataclass, field, replace

from host import Launch, describe

KERNELS, STATEMENTS, LAUNCHES, USES = 4, 22, 6, 5
NEVER = "never written"

PRELUDE = """typedef struct { short a; int b; int2 c; } record;
int same(int x) { return x; }
record whole(record r) { return r; }
void put(int *p, int x) { *p = x; }
void put_wide(int8 *p, int8 x) { *p = x; }
void put_shared(local int *p, int x) { *p = x; }
"""
PARAMETERS = "global int *out, global int *sink, global int *fresh, local int *given, int bits"
OPENING = (
    "    local int tile[2]; int x, y, row[3]; int4 v, w; int8 e, f; record r, s;"
    " int one = bits >> 30;"
)

# Each place is spelt in a way of its own. `one` is 1, which no compiler can know.
PLACES = {
    "x": ["x"],
    "y": ["y", "*&y"],
    **{f"row{i}": [f"row[{i}]", f"row[{i} * one]", f"*(row + {i})"] for i in range(3)},
    **{f"{v}{i}": [f"{v}.s{i}", f"{v}.wzyx.s{3 - i}"] for v in "vw" for i in range(4)},
    **{f"{e}{i}": [f"{e}.s{i}"] for e in "ef" for i in range(8)},
    **{f"{r}{m}": [f"{r}.{m}"] for r in "rs" for m in ("b", "c.x", "c.y")},
    **{f"{a}{i}": [f"{a}[{i}]", f"{a}[{i} * one]"] for a in ("tile", "given") for i in range(2)},
    **{f"fresh{i}": [f"fresh[{i} * one]"] for i in range(2)},
}
WRITABLE = [place for place in PLACES if not place.startswith("fresh")]


@dataclass(frozen=True)
class Unwritten:
    line: int  # of the read
    is_copy: bool  # of a buffer's bytes


@dataclass
class Model:
    bits: int
    line: int = 0
    places: dict = field(default_factory=lambda: dict.fromkeys(PLACES, NEVER))
    reads: set = field(default_factory=set)  # the lines to be reported
    uses: set = field(default_factory=set)

    def read(self, place):
        state = self.places[place]
        return Unwritten(self.line, place.startswith("fresh")) if state == NEVER else state

    def use(self, state):
        if state:
            self.reads.add(state.line)
            self.uses.add(self.line)


def computed(*states):
    return next((replace(state, is_copy=False) for state in states if state), None)


def expression(rng, depth=2):
    """Returns its text, and a function from a model to its state."""
    choice = rng.randrange(7 if depth else 3)
    if choice == 0:
        return str(rng.randrange(1, 9)), lambda model: None
    if choice < 3:
        place = rng.choice(list(PLACES))
        return f"({rng.choice(PLACES[place])})", lambda model: model.read(place)
    (a, first), (b, second) = expression(rng, depth - 1), expression(rng, depth - 1)
    bit = rng.randrange(8)
    if choice == 3:
        return f"same({a})", first
    if choice == 4:
        return f"(bits >> {bit} & 1 ? {a} : {b})", lambda model: (
            first if model.bits >> bit & 1 else second
        )(model)
    text = rng.choice([f"({a} ^ {b})", f"(int)((uint){a} + {b})", f"max({a}, {b})"])
    return text, lambda model: computed(first(model), second(model))


def assignment(rng):
    place = rng.choice(WRITABLE)
    target, (text, state) = rng.choice(PLACES[place]), expression(rng)
    forms = [f"{target} = {text};"]
    if place[0] in "xy" or place.startswith("row"):
        forms.append(f"put(&{target}, {text});")
    if place.startswith(("tile", "given")):
        forms.append(f"put_shared(&{target}, {text});")
    if rng.random() < 0.15:
        return f"{target} ^= {text};", lambda model: model.places.update(
            {place: computed(model.read(place), state(model))}
        )
    return rng.choice(forms), lambda model: model.places.update({place: state(model)})


def whole_copy(rng):
    order = [rng.randrange(4) for _ in range(4)]
    text, pairs = rng.choice(
        [
            (f"w = v.s{''.join(map(str, order))};", {f"w{i}": f"v{order[i]}" for i in range(4)}),
            ("v.hi = w.even;", {"v2": "w0", "v3": "w2"}),
            ("v = (int4)(x, r.c, v.x);", {"v0": "x", "v1": "rc.x", "v2": "rc.y", "v3": "v0"}),
            ("s = whole(r);", {f"s{m}": f"r{m}" for m in ("b", "c.x", "c.y")}),
            ("r = (record){1, y, w.lo};", {"rb": "y", "rc.x": "w0", "rc.y": "w1"}),
            ("vstore2(vload2(0, row + one), 0, tile);", {"tile0": "row1", "tile1": "row2"}),
        ]
    )
    return text, lambda model: model.places.update({to: model.read(at) for to, at in pairs.items()})


def wide_operation(rng):
    to, other = rng.sample("ef", 2)
    text, operands = rng.choice(
        [
            (f"put_wide(&{to}, {other});", [other]),
            (f"{to} ^= {other};", [to, other]),
            (f"{to} = ~{other};", [other, other]),
        ]
    )

    def effect(model):
        for lane in range(8):
            states = [model.read(f"{name}{lane}") for name in operands]
            model.places[f"{to}{lane}"] = computed(*states) if states[1:] else states[0]

    return text, effect


def use(rng, slot):
    text, state = expression(rng, 1)

    def store(model):
        found = state(model)
        model.use(None if found and found.is_copy else found)

    return rng.choice(
        [
            (f"out[{slot}] = {text};", store),
            (f"if ({text} > 3) sink[0] = 1;", lambda model: model.use(state(model))),
            (f"sink[(uint){text} % 2] = 1;", lambda model: model.use(state(model))),
        ]
    )


def conditional(rng, statement):
    (text, effect), bit = statement, rng.randrange(8)
    if rng.random() < 0.6:
        return statement
    return f"if (bits >> {bit} & 1) {text}", lambda model: model.bits >> bit & 1 and effect(model)


def random_statements(rng):
    """Most places are written first, so that many uses are no fault."""
    first = [place for place in WRITABLE if rng.random() < 0.75]
    statements = [
        (
            " ".join(f"{PLACES[place][0]} = 1;" for place in first),
            lambda model: model.places.update(dict.fromkeys(first)),
        )
    ]
    makers = [assignment] * 5 + [whole_copy] * 2 + [wide_operation]
    rest = [rng.choice(makers)(rng) for _ in range(STATEMENTS)]
    for slot in range(USES):
        rest.insert(rng.randrange(len(rest) + 1), use(rng, slot))
    return statements + [conditional(rng, statement) for statement in rest]


def generate(rng):
    """Returns the source, and a launch with its finished model for each trial."""
    lines, trials = PRELUDE.splitlines(), []
    for name in (f"k{number}" for number in range(KERNELS)):
        statements = random_statements(rng)
        lines += [f"kernel void {name}({PARAMETERS})", "{", OPENING]
        for _ in range(LAUNCHES):
            model = Model(1 << 30 | rng.randrange(256))
            for model.line, (_, effect) in enumerate(statements, len(lines) + 1):
                effect(model)
            arguments = (f"i32[{USES}]", "i32[2]", "i32[2]:fresh", "local[8]", f"i32={model.bits}")
            trials.append((Launch(name, "1", arguments), model))
        lines += [f"    {text}" for text, _ in statements] + ["}"]
    return "\n".join(lines) + "\n", trials


def compare(trials, run):
    problems = run.trouble()
    for number, (launch, model) in enumerate(trials, 1):
        records = run.records_of(number)
        found = {(record["kind"], record["line"]) for record in records}
        uses = {record["other"]["line"] for record in records if "other" in record}
        if found != {("uninit", line) for line in model.reads} or not uses <= model.uses:
            problems.append(f"expected reads at {sorted(model.reads)}, but got {describe(records)}")
            problems.append(run.command_for(launch))
    return problems[:10]


def second_opinion(host, path, source, trials):
    """Oclgrind also reports stores that are no fault to us, such as those in local memory. It takes
    a call of max as a use, and the result as written, so it gets an operator in its place."""
    problems, lines = [], source.splitlines()
    for launch, model in trials[::LAUNCHES]:
        options = ["--no-line", "--options", "-w -cl-opt-disable -Dmax(a,b)=(a^b)"]
        errors = host.run(path, [launch], options, OCLGRIND_UNINITIALIZED="1").errors
        theirs = {int(line) for line in re.findall(r"At line (\d+)", errors)}
        extra = {line for line in theirs - model.uses if "sink[" in lines[line - 1]}
        if extra or not model.uses <= theirs:
            problems.append(
                f"{launch.words()}: Oclgrind has {sorted(theirs)}, not {sorted(model.uses)}"
            )
    return problems


def check(host, name, rng, prove):
    """Returns (description, problems) for each test."""
    source, trials = generate(rng)
    path, launches = host.write(f"{name}.cl", source), [launch for launch, _ in trials]
    # Oclgrind cannot run the llvm.assume that its optimiser may make of a branch on such a value.
    on_oclgrind = "Oclgrind" in host.name
    options = "-w -cl-opt-disable" if on_oclgrind else "-w"
    run = host.run(path, launches, ["--options", options], [prove, "--checks=+uninit"])
    count = sum(len(model.reads) for _, model in trials)
    tests = [(f"{name}: {count} unwritten reads in {len(trials)} launches", compare(trials, run))]
    if on_oclgrind:
        tests.append((f"{name}: Oclgrind agrees", second_opinion(host, path, source, trials)))
    return tests
