"""Runs a kernel's tree, to learn its results and whether it is correct.

The statements are written in what C and Python have in common, so a few substitutions let Python
run them. That holds because every value is a whole number that is not negative and fits a float.
"""

import re
from collections import namedtuple
from functools import cache
from math import prod

from .tree import GROUPS, Call, If, Loop, is_barrier

LARGEST = 1 << 24
MOST_STEPS = 3000  # of one work-item
FENCES = {"local": "CLK_LOCAL_MEM_FENCE", "global": "CLK_GLOBAL_MEM_FENCE"}
TO_PYTHON = (
    (r"^(?:int|uint|float) (\w+)\[(\d+)\];", r"\1 = private(\2)"),
    (r"^(?:int|uint|float) (\w+);", r"\1 = None"),
    (r"^(?:int|uint|float) |\((?:int|float)\)|\.0f", ""),
    (r"(?<!&)\bword(\d+)", r"word\1[0]"),  # a local scalar
    (r"\(&", "("),
    (r"= (.*) \? (.*) : (.*);", r"= \2 if \1 else \3"),
    (r"\+\+", " += 1"),
    (r"&&", "and"),
    (r"\|\|", "or"),
    (r"/", "//"),
)
Float4 = namedtuple("Float4", "x y z w")


class Wrong(Exception):
    """The kernel has a fault, or a value that the model cannot follow."""


class Jump(Exception):
    """Its argument is "break", "continue" or "return"."""


@cache
def compiled(text, mode):
    for pattern, substitute in TO_PYTHON:
        text = re.sub(pattern, substitute, text)
    return compile(text, text, mode)


def require(condition, why):
    if not condition:
        raise Wrong(why)


def in_range(value):
    require(value is not None and 0 <= value < LARGEST, f"the value {value}")
    return value


class Memory:
    """An array, or a pointer into one. An element of None is unwritten."""

    def __init__(self, machine, space, elements, start=0, touches=None):
        self.machine, self.space, self.elements, self.start = machine, space, elements, start
        self.touches = {} if touches is None else touches

    def __add__(self, step):
        return Memory(self.machine, self.space, self.elements, self.start + step, self.touches)

    def touch(self, index, how):
        """`how` is "read", "atomic", or a value that is stored. Only equals do not race."""
        index += self.start
        require(0 <= index < len(self.elements), "an overrun")
        if self.space in FENCES:
            item = self.machine.item
            now = item.fences[self.space]
            # Of each group, only the touches since its last barrier can race within it.
            for (group, other), (when, lids) in self.touches.setdefault(index, {}).items():
                if other != how:
                    require(group == item.group, "a race between groups")
                    require(when != now or lids == {item.lid}, "a race")
            when, lids = self.touches[index].get((item.group, how), (now, set()))
            self.touches[index][item.group, how] = (
                now,
                (lids if when == now else set()) | {item.lid},
            )
        return index

    def read(self, index, how="read"):
        value = self.elements[self.touch(index, how)]
        require(value is not None, "an unwritten element")
        return value

    __getitem__ = read

    def __setitem__(self, index, value):
        self.elements[self.touch(index, value)] = in_range(value)

    def update(self, function):
        old = self.read(0, "atomic")
        self.elements[self.start] = in_range(function(old))
        return old


def first_contents(item):
    """As tests/hosts/launch fills a buffer."""
    count = prod(item.sizes)
    if item.space == "local" or item.value == ":fresh":
        return [None] * count
    if item.type.endswith("4"):
        return [Float4(*((4 * i + lane) % 97 + 1 for lane in range(4))) for i in range(count)]
    return [0 if item.value == ":zero" else i % 97 + 1 for i in range(count)]


class Item:
    def __init__(self, machine, group, lid, objects):
        self.group, self.lid, self.steps = group, lid, 0
        self.fences = dict.fromkeys(FENCES, 0)
        shape = (*machine.kernel.shape, 1, 1)
        ids = lid % shape[0], lid // shape[0] % shape[1], lid // (shape[0] * shape[1])
        self.names = {
            **objects,
            "get_local_id": ids.__getitem__,
            "get_local_size": shape.__getitem__,
            "get_group_id": lambda _: group,
            "get_global_id": lambda _: group * shape[0] + ids[0],
            "atomic_inc": lambda p: p.update(lambda old: old + 1),
            "atomic_add": lambda p, value: p.update(lambda old: old + value),
            "atomic_max": lambda p, value: p.update(lambda old: max(old, value)),
            "private": lambda count: Memory(machine, "private", [None] * count),
            "fmin": min,
        }
        self.variables = {
            name: eval(compiled(value, "eval"), self.names)
            for name, (_, value) in machine.kernel.variables().items()
        }

    def holds(self, test):
        return not test or eval(compiled(test, "eval"), self.names, self.variables)

    def do(self, text):
        exec(compiled(text, "exec"), self.names, self.variables)  # noqa: S102
        if assigned := re.match(r"(?:\w+ )?(\w+) \S*= ", text):
            in_range(self.variables.get(assigned[1], 0))

    def run_until(self, jumps, block, path):
        """Runs the block, and returns which of these jumps ended it, if any."""
        try:
            yield from self.run(block, path)
        except Jump as jump:
            if jump.args[0] not in jumps:
                raise
            return jump.args[0]
        return None

    def run(self, block, path):
        """Yields at each barrier the path to it, which counts the turns of loops."""
        for at, statement in enumerate(block):
            self.steps += 1
            require(self.steps < MOST_STEPS, "too many steps")
            if isinstance(statement, If):
                taken = bool(self.holds(statement.test))
                branch = statement.body if taken else statement.otherwise
                yield from self.run(branch, (path, at, taken))
            elif isinstance(statement, Loop):
                yield from self.run_loop(statement, (path, at))
            elif isinstance(statement, Call):
                callers, self.variables = self.variables, dict(self.variables)
                yield from self.run_until(["return"], statement.body, (path, at))
                self.variables = {**callers, "sum": self.variables["sum"]}
            elif is_barrier(statement):
                yield path, at
                for space, flag in FENCES.items():
                    self.fences[space] += flag in statement
            elif jump := re.match("break|continue|return", statement):
                raise Jump(jump[0])
            else:
                self.do(statement)

    def run_loop(self, loop, path):
        self.do(loop.start)
        for turn in range(MOST_STEPS):
            if (turn or loop.form != "do") and not self.holds(loop.test):
                return
            if (
                yield from self.run_until(["break", "continue"], loop.body, (path, turn))
            ) == "break":
                return
            self.do(loop.step)
        raise Wrong("an endless loop")


class Machine:
    """One launch."""

    def __init__(self, kernel):
        self.kernel, self.item = kernel, None
        self.shared = self.make_objects(lambda item: item.space != "local")

    def make_objects(self, is_wanted):
        objects = {}
        for item in filter(is_wanted, self.kernel.objects_in(self.kernel.body)):
            memory = Memory(self, item.space, first_contents(item))
            if len(item.sizes) > 1:
                memory = [memory + row * item.sizes[1] for row in range(item.sizes[0])]
            objects[item.name] = memory if item.space else item.value
        return objects

    def run_group(self, group, order):
        """Yields whenever all of the group have reached a barrier."""
        objects = self.shared | self.make_objects(lambda item: item.space == "local")
        items = [Item(self, group, lid, objects) for lid in order(range(self.kernel.size))]
        runs = [item.run_until(["return"], self.kernel.body, ()) for item in items]
        while True:
            reached = set()
            for self.item, run in zip(items, runs):
                reached.add(next(run, None))
            require(len(reached) == 1, "a divergent barrier")
            if reached == {None}:
                return
            yield True

    def output(self):
        lines = []
        for number, item in enumerate(self.kernel.parameters()):
            if item.space in ("global", "constant"):
                elements = self.shared[item.name].elements
                require(None not in elements, "a result that is unwritten")
                values = [v for e in elements for v in (e if isinstance(e, Float4) else [e])]
                lines.append(f"{self.kernel.name} {number}: {' '.join(map(str, values))}")
        return lines


def output_of(kernel):
    """What `launch --dump` must print. Raises Wrong unless the kernel is correct, and gives that
    both when groups run one after another, and when they take turns with their work-items reversed."""
    in_order, in_turns = Machine(kernel), Machine(kernel)
    try:
        for group in range(GROUPS):
            list(in_order.run_group(group, list))
        groups = [in_turns.run_group(group, reversed) for group in reversed(range(GROUPS))]
        while groups:
            groups = [group for group in groups if next(group, False)]
    except (NameError, TypeError, IndexError, ArithmeticError, AssertionError, Jump) as error:
        # A statement that another one needs has been deleted.
        raise Wrong(repr(error)) from error
    require(in_order.output() == in_turns.output(), "results that depend on the order")
    return in_order.output()


def is_correct(kernel):
    try:
        return bool(output_of(kernel))
    except Wrong:
        return False
