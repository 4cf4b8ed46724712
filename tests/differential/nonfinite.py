"""Random arithmetic that makes NaN and infinity, is given some by the host, and drops most. A model
follows each back to the line that made it, and those lines that reach a use are reported."""

import math
from dataclasses import dataclass, field

from host import Launch, describe

KERNELS, STATEMENTS, LAUNCHES, USES, MAKERS = 4, 14, 8, 4, 8

PRELUDE = """typedef struct { int tag; float a; float2 b; } record;
float same(float x) { return x; }
float first(float x, float y) { return x; }
void put(float *p, float x) { *p = x; }
"""
PARAMETERS = "global float *out, global int *sink, global const float *given, int bits"
OPENING = "    float x = 1, y = 2, z = 3, w = 4, row[2] = {0}; float4 v = 0; record r = {0};"

VARIABLES = ["x", "y", "z", "w"]
# These share a mark with their neighbours, so a maker that was dropped there may be blamed too.
PARTS = ["row[0]", "row[1]", "v.x", "v.w", "r.a", "r.b.y"]


@dataclass(frozen=True)
class Value:
    number: float
    makers: frozenset = frozenset()


@dataclass
class Model:
    bits: int
    given: float
    line: int = 0
    places: dict = field(default_factory=dict)
    made: set = field(default_factory=set)
    reported: set = field(default_factory=set)
    has_use: bool = False

    def bit(self, number):
        return self.bits >> number & 1

    def make(self, number):
        self.made.add(self.line)
        return Value(number, frozenset([self.line]))

    def use(self, value):
        self.has_use |= not math.isfinite(value.number)
        self.reported |= value.makers


def computed(number, *operands):
    makers = [] if math.isfinite(number) else [operand.makers for operand in operands]
    return Value(number, frozenset().union(*makers))


def least(a, b):
    chosen = [value for value in (a, b) if not math.isnan(value.number)] or [a, b]
    number = min(value.number for value in chosen)
    return computed(number, *(value for value in chosen if not value.number > number))


# Each has its text, and a function from a bit of `bits` and two values to its own value.
OPERATIONS = [
    ("({a} * 0.5f + {b})", lambda bit, a, b: computed(a.number / 2 + b.number, a, b)),
    ("({a} - {b})", lambda bit, a, b: computed(a.number - b.number, a, b)),
    ("fmin({a}, {b})", lambda bit, a, b: least(a, b)),
    ("select({b}, {a}, {bit})", lambda bit, a, b: a if bit else b),
    ("first({a}, {b})", lambda bit, a, b: a),
    ("same(-fabs({a}))", lambda bit, a, b: computed(-abs(a.number), a)),
    ("(1 / (1 + fabs({a})))", lambda bit, a, b: computed(1 / (1 + abs(a.number)), a)),
    ("({bit} ? {a} : {b})", lambda bit, a, b: a if bit else b),
]


class Generator:
    def __init__(self, rng, places):
        self.rng, self.places, self.makers = rng, places, 0

    def leaf(self):
        choice, bit = self.rng.random(), self.rng.randrange(8)
        if choice < 0.25 and self.makers < MAKERS:
            self.makers += 1
            text, number = self.rng.choice(
                [("(1 / (float){})", math.inf), ("sqrt({} * 2.0f - 1)", math.nan)]
            )
            return text.format(
                f"(bits >> {bit} & 1)"
            ), lambda model: Value(1) if model.bit(bit) else model.make(number)
        if choice < 0.35:
            return "given[0]", lambda model: Value(model.given)
        if choice < 0.4:
            return "INFINITY", lambda model: Value(math.inf)
        place = self.rng.choice(self.places)
        return place, lambda model: model.places.get(place, Value(1))

    def expression(self, depth=2):
        """Returns its text, and a function from a model to its value."""
        if not depth or self.rng.random() < 0.3:
            return self.leaf()
        (a, first), (b, second) = self.expression(depth - 1), self.expression(depth - 1)
        (form, apply), bit = self.rng.choice(OPERATIONS), self.rng.randrange(8)
        return form.format(a=a, b=b, bit=f"(bits >> {bit} & 1)"), lambda model: apply(
            model.bit(bit), first(model), second(model)
        )

    def assignment(self):
        place, (text, value) = self.rng.choice(self.places), self.expression()
        choice = self.rng.random()

        def effect(model):
            old, new = model.places.get(place, Value(1)), value(model)
            if choice < 0.2:
                new = computed(old.number + new.number, old, new)
            if choice < 0.9 or not math.isfinite(old.number):
                model.places[place] = new

        if choice >= 0.9:
            return f"if (!isfinite({place})) {place} = {text};", effect
        if choice >= 0.6 and place.startswith("row"):
            return f"put(&{place}, {text});", effect
        return f"{place} {'+=' if choice < 0.2 else '='} {text};", effect

    def compound(self):
        """An assignment in a loop, by way of a variable of its own, or as it is."""
        choice, (text, effect) = self.rng.random(), self.assignment()
        if choice < 0.2:
            return f"for (int i = 0; i < 2; i++) {{ {text} }}", lambda m: (effect(m), effect(m))
        if choice < 0.35:
            name, (value, evaluate) = f"t{self.rng.randrange(10**6)}", self.expression()
            self.places = [*self.places, name]

            def declare(model):
                effect(model)
                model.places[name] = evaluate(model)

            return f"{text} float {name} = {value};", declare
        return text, effect

    def use(self, slot):
        text, value = self.expression(1)
        form = self.rng.choice(
            [
                f"out[{slot}] = {{}};",
                f"vstore2((float2)(0, {{}}), {slot}, out + {USES});",
                f"if ({{}} > 2) sink[{slot}] = 1;",
                f"sink[convert_int_sat({{}}) & 3] += {slot};",
            ]
        )
        return form.format(text), lambda model: model.use(value(model))

    def statements(self):
        uses = sorted(self.rng.randrange(4, STATEMENTS + 1) for _ in range(USES))
        statements = []
        for count in range(1, STATEMENTS + 1):
            statements.append(self.compound())
            statements += [self.use(slot) for slot in range(USES) if uses[slot] == count]
        return statements


def generate(rng):
    """Returns the source, and for each trial a launch, its finished model and whether it is exact."""
    lines, trials = PRELUDE.splitlines(), []
    for number in range(KERNELS):
        is_exact = number % 2 == 0
        statements = Generator(rng, VARIABLES if is_exact else VARIABLES + PARTS).statements()
        lines += [f"kernel void k{number}({PARAMETERS})", "{", OPENING]
        for _ in range(LAUNCHES):
            model = Model(rng.randrange(256), rng.choice([1, 1, math.nan, -math.inf]))
            for model.line, (_, effect) in enumerate(statements, len(lines) + 1):
                effect(model)
            given = f"f32[1]:fill={model.given}"
            arguments = (f"f32[{3 * USES}]", f"i32[{USES}]", given, f"i32={model.bits}")
            trials.append((Launch(f"k{number}", "1", arguments), model, is_exact))
        lines += [f"    {text}" for text, _ in statements] + ["}"]
    return "\n".join(lines) + "\n", trials


def compare(trials, run):
    problems = run.trouble()
    for number, (launch, model, is_exact) in enumerate(trials, 1):
        records = run.records_of(number)
        found = {(record["kind"], record["line"]) for record in records}
        most = model.made if model.has_use and not is_exact else model.reported
        if (
            not {("nan", line) for line in model.reported}
            <= found
            <= {("nan", line) for line in most}
        ):
            problems.append(
                f"expected makers at {sorted(model.reported)}, but got {describe(records)}"
            )
            problems.append(run.command_for(launch))
    return problems[:10]


def check(host, name, rng, prove):
    """Returns (description, problems) for each test."""
    source, trials = generate(rng)
    path, launches = host.write(f"{name}.cl", source), [launch for launch, _, _ in trials]
    options = ["--options", "-w", "--dump"]
    alone = host.run(path, launches, options)
    run = host.run(path, launches, options, [prove, rng.choice(["--checks=+nan", "--checks=all"])])
    used = sum(len(model.reported) for _, model, _ in trials)
    made = sum(len(model.made) for _, model, _ in trials)
    # Which NaN an operation gives, with which sign, is up to the compiler.
    results = ["\n".join(each.output).replace("-nan", "nan").splitlines() for each in (alone, run)]
    differing = [f"{a} became {b}" for a, b in zip(*results) if a != b]
    return [
        (f"{name}: {used} of about {made} makers are reported", compare(trials, run)),
        (f"{name}: the same results", alone.trouble() + differing[:10]),
    ]
