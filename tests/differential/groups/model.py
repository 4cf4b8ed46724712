"""The parts of a kernel. Each can write itself as OpenCL C, and run itself for one work-item.

Running is a generator that yields at each barrier, so that a group advances in step.
"""

from dataclasses import dataclass, field

GROUP_SIZE = 4
GROUPS = 4
ITEMS = GROUPS * GROUP_SIZE
TABLE_LENGTH = 3  # of each work-item's slice of the local table
FAR = 1 << 20  # what a planted fault adds to an index
DATA = [i % 97 + 1 for i in range(64)]  # as tests/hosts/launch fills a buffer


class Diverges(Exception):
    """Only some of a group reached a barrier. Its argument is the numbers of those reached."""


class Jump(Exception):
    """A break, continue, return or goto, on the way to its target."""


@dataclass
class Item:
    group: int
    lid: int
    plant: int
    out: list
    tile: list
    faults: set
    hash: int = 0
    turns: list = field(default_factory=list)  # of the loops and calls that it is in

    @property
    def gid(self):
        return self.group * GROUP_SIZE + self.lid

    @property
    def turn(self):
        return self.turns[-1][1] if self.turns else 0

    def mix(self, value):
        self.hash = (self.hash * 31 + value) % 2**32


def indented(block):
    return [f"    {line}" for statement in block for line in statement.lines()]


def braced(opening, block, closing=""):
    return [f"{opening} {{", *indented(block), f"}}{closing}"]


def run_block(block, item):
    for statement in block:
        yield from statement.run(item) or ()


@dataclass
class Value:
    """A number below `limit`, read from memory. `turn` is the C for the innermost loop's count."""

    source: str  # "group", which a whole group shares; or "lid" or "hash"
    salt: int
    limit: int
    turn: str

    def __str__(self):
        return f"data[({self.source} * 5 + {self.turn} + {self.salt}) % {len(DATA)}] % {self.limit}"

    def of(self, item):
        index = (getattr(item, self.source) * 5 + item.turn + self.salt) % len(DATA)
        return DATA[index] % self.limit


@dataclass
class PlainValue(Value):
    """One with no check in it, which a compiler can reason about."""

    def __str__(self):
        return f"({self.source} + {self.turn} + {self.salt}) % {self.limit}"

    def of(self, item):
        return (getattr(item, self.source) + item.turn + self.salt) % 2**32 % self.limit


@dataclass
class Mix:
    value: Value

    def lines(self):
        return [f"hash = hash * 31 + {self.value};"]

    def run(self, item):
        item.mix(self.value.of(item))


@dataclass
class Store:
    """Out of bounds for one work-item of each group, if `plant` is its number."""

    number: int

    def lines(self):
        index = f"gid + (plant == {self.number} && lid == {self.number % GROUP_SIZE}) * {FAR}"
        return [f"out[{index}] += hash | 1; /* store {self.number} */"]

    def run(self, item):
        if item.plant == self.number and item.lid == self.number % GROUP_SIZE:
            item.faults.add(self.number)
        else:
            item.out[item.gid] = (item.out[item.gid] + (item.hash | 1)) % 2**32


@dataclass
class Barrier:
    number: int

    def lines(self):
        return [f"barrier(CLK_LOCAL_MEM_FENCE); /* barrier {self.number} */"]

    def run(self, item):
        yield self.number, list(item.turns)


class Exchange(Barrier):
    def lines(self):
        wait = super().lines()
        read = f"hash = hash * 31 + tile[(lid + 1) % {GROUP_SIZE}];"
        return [*wait, "tile[lid] = hash;", *wait, read]

    def run(self, item):
        yield from super().run(item)
        item.tile[item.lid] = item.hash
        yield from super().run(item)
        item.mix(item.tile[(item.lid + 1) % GROUP_SIZE])


@dataclass
class Sum:
    """Calls the kernel's helper that reads the local table."""

    function: str
    count: Value

    def lines(self):
        return [f"hash = hash * 31 + {self.function}(table, lid, {self.count});"]

    def run(self, item):
        first = item.lid * TABLE_LENGTH
        count = self.count.of(item)
        item.mix(sum((first + i) * (first + count - 1 - i) + first + i // 2 for i in range(count)))


@dataclass
class Leave:
    target: str  # "break", "continue", "return" or a label
    text: str

    def lines(self):
        return [self.text]

    def run(self, item):
        raise Jump(self.target)


def run_until(targets, block, item):
    """Runs the block, and returns which of these targets a jump went to, if any."""
    try:
        yield from run_block(block, item)
    except Jump as jump:
        if jump.args[0] not in targets:
            raise
        return jump.args[0]
    return None


@dataclass
class If:
    test: Value
    then: list
    otherwise: list

    def lines(self):
        if not self.otherwise and len(indented(self.then)) == 1:
            return [f"if ({self.test})", *indented(self.then)]
        rest = braced("else", self.otherwise) if self.otherwise else []
        return braced(f"if ({self.test})", self.then) + rest

    def run(self, item):
        yield from run_block(self.then if self.test.of(item) else self.otherwise, item)


@dataclass
class Switch:
    value: Value
    cases: list

    def lines(self):
        cases = [
            line for n, case in enumerate(self.cases) for line in (f"case {n}:", *indented(case))
        ]
        return [f"switch ({self.value}) {{", *cases, "}"]

    def run(self, item):
        rest = [statement for case in self.cases[self.value.of(item) :] for statement in case]
        yield from run_until(["break"], rest, item)


@dataclass
class Labelled:
    """Statements that a goto may skip the rest of."""

    label: str
    body: list

    def lines(self):
        return [*(line[4:] for line in indented(self.body)), f"{self.label}: hash++;"]

    def run(self, item):
        yield from run_until([self.label], self.body, item)
        item.hash = (item.hash + 1) % 2**32


@dataclass
class Loop:
    counter: str
    count: Value
    body: list
    tests_last: bool

    def lines(self):
        i, n = self.counter, f"{self.counter}_end"
        if self.tests_last:
            loop = braced("do", self.body, f" while (++{i} < {n});")
            return ["{", f"uint {i} = 0, {n} = {self.count};", *loop, "}"]
        return braced(f"for (uint {i} = 0, {n} = {self.count}; {i} < {n}; {i}++)", self.body)

    def run(self, item):
        for turn in range(max(self.count.of(item), self.tests_last)):
            item.turns.append((id(self), turn))
            try:
                if (yield from run_until(["break", "continue"], self.body, item)) == "break":
                    break
            finally:
                item.turns.pop()


@dataclass
class Helper:
    name: str
    storage: str
    body: list

    PARAMETERS = (
        "uint plant, global const uint *data, global uint *out, local uint *tile,"
        " local uint *table, uint group, uint lid, uint gid, uint hash"
    )

    def lines(self):
        head = f"{self.storage}uint {self.name}({self.PARAMETERS})"
        return [head, "{", *indented(self.body), "    return hash;", "}"]


@dataclass
class Call:
    helper: Helper
    test: Value | None  # makes it one arm of a ?:

    def lines(self):
        call = f"{self.helper.name}(plant, data, out, tile, table, group, lid, gid, hash)"
        if self.test:
            return [f"hash = {self.test} ? {call} + data[lid] : hash;"]
        return [f"hash = {call};"]

    def run(self, item):
        if self.test and not self.test.of(item):
            return
        item.turns.append((id(self), 0))
        yield from run_until(["return"], self.helper.body, item)
        item.turns.pop()
        if self.test:
            item.hash = (item.hash + DATA[item.lid]) % 2**32


@dataclass
class Kernel:
    name: str
    helpers: list
    body: list
    stores: range

    def source(self):
        lines = [
            f"static uint {self.name}_sum(local const uint *table, uint lid, uint n)",
            "{",
            f"    uint sum = 0, first = lid * {TABLE_LENGTH};",
            "    for (uint i = 0; i < n; i++)",
            "        sum += table[first + i] * table[first + n - 1 - i] + table[first + i / 2];",
            "    return sum;",
            "}",
            *(line for helper in self.helpers for line in helper.lines()),
            f"kernel void {self.name}(uint plant, global const uint *data, global uint *out)",
            "{",
            f"    local uint tile[{GROUP_SIZE}], table[{GROUP_SIZE * TABLE_LENGTH}];",
            "    uint group = get_group_id(0), lid = get_local_id(0), gid = get_global_id(0);",
            "    uint hash = gid;",
            f"    for (uint i = lid * {TABLE_LENGTH}; i < (lid + 1) * {TABLE_LENGTH}; i++)",
            "        table[i] = i;",
            *indented(self.body),
            "}",
        ]
        return "".join(f"{line}\n" for line in lines)

    def outcome(self, plant):
        """What `out` holds after a launch, and the numbers of the stores that were faults."""
        out, faults = [0] * ITEMS, set()
        for group in range(GROUPS):
            tile = [0] * GROUP_SIZE
            items = [
                Item(group, lid, plant, out, tile, faults, hash=group * GROUP_SIZE + lid)
                for lid in range(GROUP_SIZE)
            ]
            runs = [run_until(["return"], self.body, item) for item in items]
            while any(reached := [next(run, None) for run in runs]):
                if reached.count(reached[0]) < GROUP_SIZE:
                    raise Diverges({place[0] for place in reached if place})
        return out, faults

    def output(self):
        """What `launch --dump` prints, with no planted fault."""
        buffers = {1: DATA, 2: self.outcome(0)[0]}
        return [f"{self.name} {at}: {' '.join(map(str, values))}" for at, values in buffers.items()]
