"""The statements of a kernel. Each has its source, and a model of one sub-group that runs it.

In a correct launch a whole sub-group takes every path that leads to one of its functions, so the
model has a list of values for each sub-group. A statement's `run` is a generator, which yields
where the work-group waits.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate

GROUP_SIZE, GROUPS = 32, 2
ITEMS = GROUP_SIZE * GROUPS
DATA = [i % 97 + 1 for i in range(2 * ITEMS)]
MARK = "/* planted */"
PARAMETERS = "uint plant, global const uint *in, global uint *seen, local uint *tile"
MACROS = """\
#define ME (uint)get_local_id(0)
#define ITEM (uint)get_global_id(0)
#define LANE get_sub_group_local_id()
#define SIZE get_sub_group_size()
#define NEVER (in[ITEM] == 0)
#define TURN 0 /* outside any loop */
#define WAIT sub_group_barrier(CLK_LOCAL_MEM_FENCE)"""


@dataclass
class SubGroup:
    number: int
    first: int  # the global id of its first work-item
    values: list
    tile: list  # its work-group's
    seen: list
    turns: list = field(default_factory=lambda: [0])  # of the loops that it is in
    reached: set = field(default_factory=set)

    def set(self, values):
        self.values = [value % 2**32 for value in values]

    def add(self, values):
        self.set(3 * own + other for own, other in zip(self.values, values, strict=True))

    def part_of(self, array):
        start = self.first % len(array)
        return slice(start, start + len(self.values))


class Leaves(Exception):
    """A jump, with its keyword."""


@dataclass(frozen=True)
class Number:
    """From 0 to 2, and the same in all of a sub-group."""

    text: str
    value: Callable


# Some are made to look as if they varied, so that the twin has to vote.
GROUP_NUMBERS = (
    Number("in[get_group_id(0)] % 3", lambda sub: DATA[sub.first // GROUP_SIZE] % 3),
    Number("(TURN + NEVER) % 3", lambda sub: sub.turns[-1] % 3),
    Number("1 + NEVER", lambda sub: 1),
    Number("(uint)NEVER", lambda sub: 0),
    Number("2 - TURN", lambda sub: 2 - sub.turns[-1]),
)
OWN_NUMBERS = (
    Number("(get_sub_group_id() + 1) % 3", lambda sub: (sub.number + 1) % 3),
    Number("((ME - LANE) / SIZE + TURN) % 3", lambda sub: (sub.number + sub.turns[-1]) % 3),
    Number("in[ITEM - LANE] % 3", lambda sub: DATA[sub.first] % 3),
)


def run_all(steps, sub):
    for step in steps:
        sub.reached.add(id(step))
        yield from step.run(sub) or ()


def lines_of(steps):
    return ["    " + line for step in steps for line in step.lines()]


@dataclass
class Plain:
    """A statement with no other inside it."""

    text: str
    run: Callable
    faults: tuple = ()  # of (kind, the text with that fault)

    def lines(self):
        return self.text.split("\n")


@dataclass
class Choice:
    number: Number
    arms: list  # for 0, and for the rest
    is_switch: bool

    def lines(self):
        zero, rest = map(lines_of, self.arms)
        if self.is_switch:
            start = f"switch ({self.number.text}) {{"
            return [start, "case 0: {", *zero, "} break;", "default: {", *rest, "} }"]
        return [f"if ({self.number.text}) {{", *rest, "} else {", *zero, "}"]

    def run(self, sub):
        yield from run_all(self.arms[bool(self.number.value(sub))], sub)


@dataclass
class Loop:
    number: Number
    body: list
    depth: int

    def lines(self):
        n, i = f"n{self.depth}", f"i{self.depth}"
        start = f"for (uint {n} = 1 + {self.number.text}, {i} = 0; {i} < {n}; {i}++) {{"
        return [start, *(line.replace("TURN", i) for line in lines_of(self.body)), "}"]

    def run(self, sub):
        for turn in range(1 + self.number.value(sub)):
            sub.turns.append(turn)
            try:
                yield from run_all(self.body, sub)
            except Leaves as jump:
                if jump.args[0] == "break":
                    return
                if jump.args[0] != "continue":
                    raise
            finally:
                sub.turns.pop()


@dataclass
class Jump:
    number: Number
    statement: str

    def lines(self):
        return [f"if (({self.number.text}) == 2)", f"    {self.statement};"]

    def run(self, sub):
        if self.number.value(sub) == 2:
            raise Leaves(self.statement)


@dataclass
class Call:
    name: str
    body: list

    def lines(self):
        return [f"v = {self.name}(v, plant, in, seen, tile);"]

    def definition(self):
        lines = lines_of(self.body)
        return [f"uint {self.name}(uint v, {PARAMETERS})", "{", *lines, "    return v;", "}"]

    def run(self, sub):
        sub.turns.append(0)
        try:
            yield from run_all(self.body, sub)
        except Leaves:
            pass
        sub.turns.pop()


def exchange(call, model, faults=(), is_collective=True):
    """Adds the result of one call to each value."""
    text = f"v = 3 * v + {call};"
    if is_collective:
        faults += (
            ("barrier", f"if (!plant || LANE % 3)\n    {text} {MARK}"),
            (
                "barrier",
                f"for (uint more = plant & LANE, i = 0; i <= more; i++)\n    {text} {MARK}",
            ),
            ("barrier", f"v = 3 * v + (plant && LANE == 1 ? 0 : {call}); {MARK}"),
            ("barrier", f"if (plant && LANE == 2)\n    JUMP;\n{text} {MARK}"),
        )
    return Plain(text, lambda sub: sub.add(model(sub.values)), faults)


def stored(call, model, fault):
    """Stores a value at once, which is where a fault in it shows."""

    def run(sub):
        sub.seen[sub.part_of(sub.seen)] = [(value + 1) % 2**32 for value in model(sub.values)]

    return Plain(f"seen[ITEM] = {call} + 1;", run, (fault,))


def through_tile(partner, wait, wrong_wait, model_partner, waits=False):
    def text(first_wait, mark=""):
        return f"tile[ME] = v; {mark}\n{first_wait};\nv = 3 * v + tile[{partner}]; {mark}\n{wait};"

    def run(sub):
        part = sub.part_of(sub.tile)
        sub.tile[part] = sub.values
        yield from [None] * waits
        sub.add(sub.tile[model_partner(me)] for me in range(part.start, part.stop))
        yield from [None] * waits

    faults = [("race", text(f"if (plant) {wrong}; else {wait}", MARK)) for wrong in wrong_wait]
    return Plain(text(wait), run, tuple(faults))


def block_read():
    def text(start):
        return (
            f"{{ uint2 both = intel_sub_group_block_read2(in + {start}); v += both.x * both.y; }}"
        )

    def run(sub):
        size = len(sub.values)
        rows = DATA[sub.first :], DATA[sub.first + size :]
        sub.set(v + x * y for v, x, y in zip(sub.values, *rows, strict=False))

    far = text(f"(plant ? {len(DATA)} - 2 * SIZE + 1 : ITEM - LANE)")
    return Plain(text("(ITEM - LANE)"), run, (("bounds", f"{far} {MARK}"),))


def block_write():
    def text(start):
        return f"intel_sub_group_block_write(seen + {start}, v);"

    def run(sub):
        sub.seen[sub.part_of(sub.seen)] = sub.values

    far = text(f"(plant ? {ITEMS} - 4 : ITEM - LANE)")
    return Plain(text("(ITEM - LANE)"), run, (("bounds", f"{far} {MARK}"),))


def odd_lanes(unreached):
    """The sub-group splits, and none of it comes to the call."""
    text = "if (LANE & 1) {\n    v ^= 9;\n" + f"    if (NEVER)\n        {unreached};\n" * bool(
        unreached
    )
    return Plain(text + "}", lambda sub: sub.set(v ^ 9 * (n & 1) for n, v in enumerate(sub.values)))


def last_turns():
    """The sub-group splits at a loop's test, after its last call."""
    text = "for (uint i = 0; i < 2 + LANE % 2; i++)\n    v += i < 2 ? sub_group_reduce_min(v) : 5;"

    def run(sub):
        for _ in range(2):
            sub.set([v + min(sub.values) for v in sub.values])
        sub.set(v + 5 * (n & 1) for n, v in enumerate(sub.values))

    return Plain(text, run)


def all_get(combine):
    return lambda values: [combine(values)] * len(values)


def rotated(values):
    return values[1:] + values[:1]


def group_exchange():
    wait = "barrier(CLK_LOCAL_MEM_FENCE)"
    return through_tile("31 - ME", wait, ["(void)0"], lambda me: GROUP_SIZE - 1 - me, waits=True)


def plain_steps():
    """Those that need only the sub-group."""
    far = f"v = 3 * v + sub_group_broadcast(v, plant ? SIZE : 2); {MARK}"
    uneven = f"v = 3 * v + sub_group_broadcast(v, 2 + (plant & LANE)); {MARK}"
    unwrapped = f"{{ uint next = sub_group_shuffle(v, plant ? LANE + 1 : (LANE + 1) % SIZE); {MARK}"
    unset = (
        f"{{ uint part;\nif (!plant || LANE != 3)\n    part = v;\nseen[ITEM] = CALL + 1; }} {MARK}"
    )
    wrong_waits = "(void)0", "sub_group_barrier(CLK_GLOBAL_MEM_FENCE)"
    return [
        exchange("sub_group_reduce_add(v)", all_get(sum)),
        exchange("sub_group_reduce_max(v)", all_get(max)),
        exchange("sub_group_scan_inclusive_add(v)", accumulate),
        exchange("!sub_group_any(v % 8 == 0)", all_get(lambda values: all(v % 8 for v in values))),
        exchange(
            "sub_group_broadcast(v, 2)",
            all_get(lambda values: values[2]),
            (("bounds", far), ("barrier", uneven)),
        ),
        exchange(
            "sub_group_shuffle_xor(v, 3)",
            lambda values: [values[n ^ 3] for n in range(len(values))],
            is_collective=False,
        ),
        Plain(
            "{ uint before = sub_group_shuffle(v, LANE - 1);\nif (LANE)\n    v += before; }",
            lambda sub: sub.set(map(sum, zip(sub.values, [0, *sub.values], strict=False))),
        ),
        stored(
            "sub_group_shuffle(v, (LANE + 1) % SIZE)",
            rotated,
            ("bounds", f"{unwrapped}\nseen[ITEM] = next + 1; }}"),
        ),
        stored(
            "sub_group_reduce_min(v)",
            all_get(min),
            ("uninit", unset.replace("CALL", "sub_group_reduce_min(part)")),
        ),
        stored(
            "sub_group_broadcast(v, 3)",
            all_get(lambda values: values[3]),
            ("uninit", unset.replace("CALL", "sub_group_broadcast(part, 3)")),
        ),
        through_tile("ME ^ 1", "WAIT", wrong_waits, lambda me: me ^ 1),
        through_tile("ME & ~3", "WAIT", wrong_waits, lambda me: me & ~3),
        block_read(),
        block_write(),
        odd_lanes(""),
    ]


def splitting_steps():
    """Those in which a sub-group splits near one of its functions, and misses none."""
    return [odd_lanes("v = sub_group_reduce_add(v)"), odd_lanes("WAIT"), last_turns()]
