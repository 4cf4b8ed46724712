"""Writes each statement on a line of its own, and returns a function that runs it on the model.

Arithmetic is done in ulong and then converted, so nothing overflows. Floats are small multiples of
a quarter, so nothing is rounded."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from datatypes import INT, INTEGERS, UINT, ULONG

from .model import GROUP, INPUTS, OUTPUTS, Frame, Jump, input_at

PRELUDE = """typedef struct { int key; short pair[2]; } record;
#define SWAP(a, b) do { int kept = a; a = b; b = kept; } while (0)
"""
PARAMETERS = "global const int *in, global ulong *out, global half *halves, global uint *counts"
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "^": operator.xor}
STATEMENTS, DEEPEST = 10, 2


@dataclass
class Term:
    text: str
    value: Callable  # of a Frame


def in_turn(statements):
    def run(frame):
        for statement in statements:
            statement(frame)

    return run


def caught(body, frame):
    """Runs a loop's body, and returns whether the loop goes on."""
    try:
        body(frame)
    except Jump as jump:
        if jump.word == "return":
            raise
        return jump.word == "continue"
    return True


class Function:
    """`scalars` has the integer variables that statements may assign, with their types."""

    def __init__(self, rng, lines, helpers):
        self.rng, self.lines, self.helpers = rng, lines, helpers
        self.scalars, self.counters, self.depth = {}, [], 0

    def write(self, text):
        """Returns the line's number."""
        self.lines.append("    " * self.depth + text)
        return len(self.lines)

    # Expressions. Each has an integer type.

    def variable(self):
        name = self.rng.choice([*self.scalars, *self.counters])
        return Term(name, lambda frame: frame.read(name, frame.variables[name]))

    def index(self, size):
        term = self.variable()
        return Term(f"{term.text} & {size - 1}", lambda frame: term.value(frame) & size - 1)

    def load(self):
        index = self.index(INPUTS)

        def value(frame):
            at = index.value(frame)
            return frame.read(f"in[{at}]", input_at(at))

        return Term(f"in[{index.text}]", value)

    def call(self):
        if not self.helpers:
            return self.load()
        (name, run), argument = self.rng.choice(self.helpers), self.variable()
        text = f"{name}(in, {argument.text})"
        return Term(text, lambda frame: frame.read(text, run(frame, argument.value(frame))))

    def condition(self):
        term, mask = self.rng.choice([self.variable, self.load])(), self.rng.choice([1, 2, 3, 6])
        return Term(f"({term.text} & {mask}) != 0", lambda frame: term.value(frame) & mask != 0)

    def choice(self):
        test, a, b = self.condition(), self.variable(), self.load()
        return Term(
            f"({test.text} ? (ulong){a.text} : (ulong){b.text})",
            lambda frame: ULONG.wrap(
                (a if frame.read(test.text, test.value(frame)) else b).value(frame)
            ),
        )

    def operands(self):
        return [self.variable, self.variable, self.load, self.choice]

    def expression(self, type_):
        """Only one operand may be a call, since the order of two would be the compiler's choice."""
        a, b = (self.rng.choice(self.operands() + more)() for more in ([self.call] * 2, []))
        sign, number = self.rng.choice(list(OPERATORS)), self.rng.randrange(1 << 40)
        return Term(
            f"({type_.name})(((ulong){a.text} {sign} (ulong){b.text}) + {number}UL)",
            lambda frame: type_.wrap(OPERATORS[sign](a.value(frame), b.value(frame)) + number),
        )

    # Statements

    def declare(self, name, type_, term):
        line = self.write(f"{type_.name} {name} = {term.text};")
        self.scalars[name] = type_
        return lambda frame: frame.step(line, (name, term.value(frame)))

    def assign(self):
        name, type_ = self.rng.choice(list(self.scalars.items()))
        term, sign = self.expression(type_), self.rng.choice(["", "^"])
        line = self.write(f"{name} {sign}= {term.text};")
        return lambda frame: frame.step(
            line, (name, term.value(frame) ^ (frame.variables[name] if sign else 0))
        )

    def jump(self):
        if not self.counters:
            return self.assign()
        test, word = self.condition(), self.rng.choice(["break", "continue"])
        line = self.write(f"if ({test.text}) {word};")

        def run(frame):
            if frame.step(line, outcome=test.value(frame)):
                frame.step(line)
                raise Jump(word)

        return run

    def simple_forms(self):
        return [self.assign, self.assign, self.jump]

    def block(self, count=None):
        self.depth += 1
        forms = self.simple_forms()
        if self.depth <= DEEPEST:
            forms += [self.branch, self.for_loop, self.do_loop, self.switch]
        statements = [self.rng.choice(forms)() for _ in range(count or self.rng.randint(1, 3))]
        self.depth -= 1
        return in_turn(statements)

    def branch(self):
        test = self.condition()
        line, first = self.write(f"if ({test.text}) {{"), self.block()
        self.write("} else {")
        second = self.block()
        self.write("}")
        return lambda frame: (first if frame.step(line, outcome=test.value(frame)) else second)(
            frame
        )

    def loop_body(self, counter):
        self.counters.append(counter)
        body = self.block()
        self.counters.pop()
        return body

    def for_loop(self):
        name, turns = f"i{len(self.lines)}", self.rng.randint(1, 4)
        if self.rng.random() < 0.3:
            self.write("#pragma unroll")
        line = self.write(f"for (int {name} = 0; {name} < {turns}; {name}++) {{")
        body = self.loop_body(name)
        self.write("}")

        def run(frame):
            frame.step(line, (name, 0))
            while frame.step(line, outcome=frame.variables[name] < turns) and caught(body, frame):
                frame.step(line, (name, frame.variables[name] + 1))

        return run

    def do_loop(self):
        name, turns = f"n{len(self.lines)}", self.rng.randint(1, 3)
        start = self.write(f"int {name} = {turns};")
        self.write("do {")
        body = self.loop_body(name)
        line = self.write(f"}} while (--{name} > 0);")

        def run(frame):
            frame.step(start, (name, turns))
            while caught(body, frame):
                left = frame.variables[name] - 1
                if not frame.step(line, (name, left), outcome=left > 0):
                    break

        return run

    def switch(self):
        """Case 0 falls through. Oclgrind takes the wrong case of a switch on a masked value."""
        term = self.variable()
        line = self.write(f"switch ((int)((uint){term.text} % 3)) {{")
        self.write("case 0:")
        first = self.assign()
        self.write("case 1:")
        second, leave = self.assign(), self.write("break;")
        self.write("}")

        def run(frame):
            case = frame.step(line, outcome=UINT.wrap(term.value(frame)) % 3)
            in_turn([first, second, lambda frame: frame.step(leave)][case:] * (case < 2))(frame)

        return run


def write_helper(rng, lines, helpers, name):
    """Returns the function that calls it on the model."""
    function, (given, result) = Function(rng, lines, helpers), rng.choices(INTEGERS, k=2)
    line = function.write(f"{result.name} {name}(global const int *in, {given.name} x) {{")
    function.scalars["x"] = given
    body, term = function.block(2), function.expression(result)
    end = function.write(f"    return {term.text};")
    function.write("}")

    def run(caller, argument):
        frame = Frame(caller.item, caller.steps)
        frame.step(line, ("in", "in"), ("x", given.wrap(argument)))
        body(frame)
        return frame.step(end, outcome=term.value(frame))

    return run


class Kernel(Function):
    """It also has an array `a`, a vector `v`, a struct `r`, and `p`, which points into `out`."""

    def element(self):
        index = self.index(4)

        def value(frame):
            at = index.value(frame)
            return frame.read(f"a[{at}]", frame.variables["a"][at])

        return Term(f"a[{index.text}]", value)

    def lane(self):
        """The trace lists either the lane or the whole vector."""
        at = self.rng.randrange(4)
        text = f"v.{'xyzw'[at]}"
        return Term(text, lambda frame: frame.read(text, frame.variables["v"][at], must=False))

    def member(self):
        return Term("r.key", lambda frame: frame.read("r.key", frame.variables["r"]["key"]))

    def operands(self):
        return [*super().operands(), self.element, self.lane, self.member]

    def update_element(self):
        index, term = self.index(4), self.expression(INT)
        line = self.write(f"a[{index.text}] ^= {term.text};")

        def run(frame):
            at, array = index.value(frame), frame.variables["a"]
            result = frame.read(f"a[{at}]", array[at]) ^ term.value(frame)
            frame.step(line, (f"a[{at}]", result))
            array[at] = result

        return run

    def set_member(self):
        index, term = self.index(2), self.expression(INTEGERS[2])
        line, copy = self.write(f"r.pair[{index.text}] = {term.text};"), f"r{len(self.lines)}"
        copied = self.write(f"record {copy} = r;")

        def run(frame):
            at, value, record = index.value(frame), term.value(frame), frame.variables["r"]
            frame.step(line, (f"r.pair[{at}]", value))
            record["pair"][at] = value
            frame.step(copied, (copy, frame.read("r", record)))

        return run

    def set_lanes(self):
        term, index = self.expression(INT), self.index(4)
        loaded = self.write(f"v = vload4({index.text}, in);")
        line = self.write(f"v.wy = (int2)({term.text}, 7);")

        def run(frame):
            at = 4 * index.value(frame)
            lanes = frame.read(f"in[{at}..{at + 3}]", tuple(map(input_at, range(at, at + 4))))
            frame.step(loaded, ("v", lanes))
            value = term.value(frame)
            frame.step(line, ("v.wy", (value, 7)))
            frame.variables["v"] = (lanes[0], 7, lanes[2], value)

        return run

    def store(self):
        index, term = self.index(OUTPUTS), self.expression(ULONG)
        line = self.write(f"p[{index.text}] = {term.text};")
        return lambda frame: frame.step(
            line, (f"out[{frame.item * OUTPUTS + index.value(frame)}]", term.value(frame))
        )

    def store_half(self):
        index, name = self.index(256), f"f{len(self.lines)}"
        start = self.write(f"float {name} = ({index.text}) * 0.25f - 8;")
        line = self.write(f"vstore_half({name}, id, halves);")

        def run(frame):
            frame.step(start, (name, index.value(frame) * 0.25 - 8))
            frame.step(line, (f"halves[{frame.item}]", frame.variables[name]))

        return run

    def swap(self):
        line = self.write("SWAP(left, right);")

        def run(frame):
            for name, source in ("kept", "left"), ("left", "right"), ("right", "kept"):
                frame.step(line, (name, frame.variables[source]))

        return run

    def simple_forms(self):
        own = [self.update_element, self.set_member, self.set_lanes, self.store, self.store_half]
        return [*super().simple_forms(), *own, self.swap]

    def fixed(self, text, values):
        """A statement whose assignments and reads depend only on the work-item."""
        line = self.write(text)

        def run(frame):
            assigned, reads = values(frame.item)
            for name, value in reads.items():
                frame.read(name, value)
            frame.step(line, *assigned.items())

        return run

    def start(self):
        self.write("local int tile[4];")
        statements = [
            self.fixed(
                "int id = get_global_id(0);", lambda i: ({"id": i}, {"get_global_id(0)": i})
            ),
            self.fixed(
                "int left = id, right = -id, a[4] = {1, 2, id};",
                lambda i: ({"left": i, "right": -i, "a": [1, 2, i, 0]}, {}),
            ),
            self.fixed("int4 v = (int4)(id);", lambda i: ({"v": (i,) * 4}, {})),
            self.fixed("record r = {id};", lambda i: ({"r": {"key": i, "pair": [0, 0]}}, {})),
            self.fixed(
                f"global ulong *p = out + {OUTPUTS} * id;",
                lambda i: ({"p": f"out + {OUTPUTS * i}" if i else "out"}, {}),
            ),
        ]
        self.scalars = {"left": INT, "right": INT}
        for name, type_ in zip(("s", "t", "u"), self.rng.choices(INTEGERS, k=3)):
            statements.append(self.declare(name, type_, self.expression(type_)))
        return statements

    def exchange(self):
        return [
            self.fixed("tile[id % 4] = id * 3;", lambda i: ({f"tile[{i % GROUP}]": 3 * i}, {})),
            self.fixed("barrier(CLK_LOCAL_MEM_FENCE);", lambda i: ({}, {})),
            self.fixed(
                "left = tile[id % 4 ^ 1];",
                lambda i: ({"left": 3 * (i ^ 1)}, {f"tile[{i % GROUP ^ 1}]": 3 * (i ^ 1)}),
            ),
        ]

    def count(self):
        """A launch whose results seem to depend on the order of its atomics is not run again."""
        text = "atomic_add(counts + id, 5)"
        return self.fixed(
            f"right = {text};",
            lambda i: ({"right": input_at(i)}, {f"counts[{i}]": None, text: input_at(i)}),
        )


def write_kernel(rng, lines, name, has_atomic):
    """Returns the function that gives a work-item's steps."""
    helpers = []
    for helper in (f"{name}_first", f"{name}_second"):
        helpers.append((helper, write_helper(rng, lines, helpers[:], helper)))
    kernel = Kernel(rng, lines, helpers)
    line = kernel.write(f"kernel void {name}({PARAMETERS}) {{")
    statements = [*kernel.start(), kernel.block(STATEMENTS // 2), *kernel.exchange()]
    statements += [kernel.count()] if has_atomic else []
    statements += [kernel.block(STATEMENTS // 2), kernel.store()]
    kernel.write("}")

    def steps_of(item):
        frame = Frame(item, [])
        frame.step(line, *((name, name) for name in ("in", "out", "halves", "counts")))
        in_turn(statements)(frame)
        return frame.steps

    return steps_of
