"""Whole index programs, and launches of them in which the object just fits or just does not."""

from dataclasses import dataclass, field
from itertools import count, product

from datatypes import LONG, UINT, ULONG
from host import Launch

from .expressions import Scope, Unusable, any_type, edge_value, name
from .statements import Statement, Writer, braced

MAX_LENGTH = 2000  # of a buffer, in elements
MAX_TABLE_LENGTH = 200
MAX_ACCESSES = 1500
SLACK = 300
PITCH = 64  # of `sums`, which has one element for each work-item
SUM = f"sums[get_global_id(1) * {PITCH} + get_global_id(0)]"


@dataclass(frozen=True)
class Target:
    """The object, and how it is accessed. Its element i holds i."""

    parameter: str = ""
    table: str = ""  # or else the address space of an array whose length is part of the source
    access: str = "data[{}]"
    stride: int = 1
    width: int = 1
    writes: bool = False


TARGETS = (
    *[Target("global const uint *data")] * 4,
    # Work-items may write the same element, but then all write the same value.
    Target("global uint *data", access="(data[{}] = 1)", writes=True),
    Target("local uint *data", access="(data[{}] = 1)", writes=True),
    Target("constant uint *data", access="*(data + {})"),
    Target("global const uint *data", access="vload3(0, data + {}).x", width=3),
    Target(
        "global const uint *data", access="((global const uint2 *)data)[{}].x", stride=2, width=2
    ),
    Target(table="constant"),
    Target(table="private"),
)


@dataclass(frozen=True)
class Inputs:
    groups: tuple
    local: tuple
    offset: tuple
    scalars: dict  # by name
    loaded: int

    def range(self):
        sizes = ([g * n for g, n in zip(self.groups, self.local)], self.local, self.offset)
        return "{}/{}+{}".format(*("x".join(map(str, size)) for size in sizes))

    def work_items(self):
        """For each, its place in `sums` and everything that it can name."""
        rows = []
        for d, (groups, local, offset) in enumerate(zip(self.groups, self.local, self.offset)):
            rows.append(
                [
                    {
                        f"get_global_id({d})": offset + group * local + item,
                        f"get_local_id({d})": item,
                        f"get_group_id({d})": group,
                        f"get_global_size({d})": groups * local,
                        f"get_local_size({d})": local,
                        f"get_num_groups({d})": groups,
                        f"get_global_offset({d})": offset,
                    }
                    for group, item in product(range(groups), range(local))
                ]
            )
        for x, y in product(*rows):
            slot = y["get_global_id(1)"] * PITCH + x["get_global_id(0)"]
            yield slot, {**x, **y, **self.scalars, "loaded[0]": self.loaded}


@dataclass(frozen=True)
class Trial:
    """One launch, and what must come of it."""

    launch: Launch
    mark: str
    is_faulty: bool
    sums: dict  # what each work-item has read, if it is not faulty
    note: str


@dataclass
class Kernel:
    rng: object
    name: str
    target: Target
    is_shifted: bool  # the index is added to a pointer that the argument `shift` has moved
    dimensions: int
    scalars: list = field(default_factory=list)
    table_length: int = 0
    trials: list = field(default_factory=list)

    def __post_init__(self):
        rng = self.rng
        self.mark = f"/* {self.name} access */"
        self.scalars = [name(f"n{i}", any_type(rng)) for i in range(2)]
        self.writer = Writer(rng, self.name)
        queries = "global_id local_id group_id global_size local_size num_groups global_offset"
        others = [name(f"get_{query}(0)", ULONG) for query in rng.sample(queries.split(), 2)]
        if rng.random() < 0.15:
            others.append(name("loaded[0]", UINT))
        main = [name(f"get_global_id({d})", ULONG) for d in range(self.dimensions)]
        newest = rng.sample(main + self.scalars, len(main) + 2)
        helpers = [self.writer.value_helper()] if rng.random() < 0.25 else []
        scope = Scope(rng, others + newest, self.scalars, helpers)
        self.body = self.writer.nest(scope, rng.choice((1, 1, 2, 2, 3, 4)), self._innermost)

    def _innermost(self, scope):
        if self.target.table or self.rng.random() < 0.8:
            return self._access(scope)
        passed_on = {"sums": "global uint *sums", "data": self.target.parameter}
        return self.writer.in_helper(scope, self._access, passed_on)

    def _access(self, scope):
        index = scope.expression(self.rng.choice((0, 0, 1, 1, 2)))

        def execute(state):
            state["indices"].append(LONG.wrap(index.evaluate(state)))

        return Statement(
            [f"{SUM} += {self.target.access.format(index.text)}; {self.mark}"], execute
        )

    def source(self):
        target, first = self.target, []
        parameters = ["global uint *sums", "global const uint *loaded"]
        parameters += [f"{scalar.type.name} {scalar.text}" for scalar in self.scalars]
        if target.table:
            values = ", ".join(map(str, range(self.table_length)))
            first = [f"{target.table} uint data[{self.table_length}] = {{{values}}};"]
        else:
            parameters.append(target.parameter)
        if self.is_shifted:
            parameters.append("long shift")
            first = ["data += shift;"]
        body = Statement(first + self.body.lines, None)
        kernel = braced(f"kernel void {self.name}({', '.join(parameters)})", body)
        return "\n".join([*self.writer.functions, *kernel, ""])

    # The oracle

    def random_inputs(self):
        rng = self.rng

        def scalar(type_):
            if rng.random() < 0.2:
                return edge_value(rng, type_)
            return type_.wrap(rng.randint(-8, -1) if rng.random() < 0.15 else rng.randint(0, 24))

        is_flat = self.dimensions == 1
        return Inputs(
            groups=(rng.randint(1, 4), 1 if is_flat else rng.randint(1, 2)),
            local=(rng.choice((1, 2, 3, 8)), 1 if is_flat else rng.randint(1, 2)),
            offset=(rng.choice((0, 0, 1, 20)), 0 if is_flat else rng.choice((0, 0, 2))),
            scalars={s.text: scalar(s.type) for s in self.scalars},
            loaded=scalar(UINT),
        )

    def trace(self, inputs):
        """For each work-item, the first element of each of its accesses."""
        starts, total = {}, 0
        for slot, state in inputs.work_items():
            indices = state["indices"] = []
            self.body.execute(state)
            starts[slot] = [index * self.target.stride for index in indices]
            total += len(indices)
            # An address that has wrapped around could be called right or wrong.
            if total > MAX_ACCESSES or any(abs(index) >= 1 << 56 for index in indices):
                raise Unusable
        if total == 0:
            raise Unusable
        return starts

    def add_trial(self, inputs, starts, length, shift=0):
        target = self.target
        every = [start + shift for own in starts.values() for start in own]
        low, high = min(every), max(every) + target.width - 1
        sums = {
            slot: len(own) if target.writes else sum(own) + shift * len(own)
            for slot, own in starts.items()
        }
        arguments = [f"u32[{max(starts) + 1}]:zero", f"u32[1]:fill={inputs.loaded}"]
        arguments += [f"{s.type.code}={inputs.scalars[s.text]}" for s in self.scalars]
        if target.parameter.startswith("local"):
            arguments.append(f"local[{4 * length}]")
        elif target.parameter:
            # If a wrong proof lets a write through, it lands in the parent and harms nothing.
            arguments.append(f"u32[{length}]:iota{':sub' * target.writes}")
        if self.is_shifted:
            arguments.append(f"i64={shift}")
        launch = Launch(self.name, inputs.range(), tuple(arguments))
        note = f"elements {low} to {high} of {length}"
        self.trials.append(Trial(launch, self.mark, low < 0 or high >= length, sums, note))

    def add_buffer_trials(self, inputs, starts):
        """Each end is tried with room to spare at the other, where a loose bound would hide it."""
        every = {start for own in starts.values() for start in own}
        # Where the indices lie too far apart for any buffer, some of them still fit.
        origin = min(every, key=abs) if self.is_shifted else 0
        reach = MAX_LENGTH // 2 - SLACK
        near = [start for start in every if abs(start - origin) < reach] or [0]
        low, end = min(near), max(near) + self.target.width
        step = self.target.stride  # a shift must keep vectors aligned
        if self.is_shifted:
            span = end - low
            layouts = {
                (span, -low),
                (span + 2 * SLACK, SLACK - low),
                (span + SLACK - 1, SLACK - low),
                (span + SLACK, -step - low),
            }
        else:
            layouts = {(max(length, 1), 0) for length in (end, end - 1, end + SLACK)}
        for length, shift in sorted(layouts):
            self.add_trial(inputs, starts, length, shift)

    def add_table_trials(self, traces):
        """The table is one element too short for the greatest index that any inputs gave."""
        every = [start for _, starts in traces for own in starts.values() for start in own]
        self.table_length = max((s for s in every if 0 < s <= MAX_TABLE_LENGTH), default=1)
        self.table_length += self.rng.random() < 0.2
        for inputs, starts in traces:
            self.add_trial(inputs, starts, self.table_length)

    def plan(self, wanted):
        """Looks for inputs that are usable. False if the kernel is not worth compiling."""
        wanted *= 3 if self.target.table else 1
        traces, patterns = [], set()
        for _ in range(4 * wanted):
            inputs = self.random_inputs()
            try:
                starts = self.trace(inputs)
            except Unusable:
                continue
            traces.append((inputs, starts))
            patterns.add(frozenset(start for own in starts.values() for start in own))
            if len(traces) == wanted:
                break
        if len(traces) < wanted or len(patterns) < 3:
            return False
        if self.target.table:
            self.add_table_trials(traces)
        else:
            for inputs, starts in traces:
                self.add_buffer_trials(inputs, starts)
        return len({trial.is_faulty for trial in self.trials}) == 2


def generate(rng, inputs_each=8):
    """Endless kernels, each with trials that are faulty and trials that are not."""
    for number in count(1):
        while True:
            target = rng.choice(TARGETS)
            is_shifted = not target.table and rng.random() < 0.4
            kernel = Kernel(rng, f"k{number}", target, is_shifted, rng.choice((1, 1, 1, 2)))
            if kernel.plan(inputs_each):
                break
        yield kernel
