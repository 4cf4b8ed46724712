"""A kernel as a tree of statements, which can write itself as OpenCL C and make itself smaller.

A kernel declares only the objects and ids that its statements name, and a helper takes only those.
So a statement can be deleted with no other change.
"""

import re
from dataclasses import dataclass, replace
from math import prod

from host import Launch

GROUPS = 2
ASSERT = (
    '#if __has_include("assert.cl")\n#include "assert.cl"\n'
    "#else\n#define assert(condition)\n#endif\n"
)
NAME = re.compile(r"(?<![.\w])[a-z_]\w*")
DECLARED = re.compile(r"\b(?:int|uint|float) (\w+)")


@dataclass(frozen=True)
class Object:
    """Memory or a scalar argument. `place` is "argument", or "kernel" for a local variable."""

    name: str
    space: str  # "global", "constant" or "local"; "" for a scalar argument
    type: str  # with its qualifiers
    sizes: tuple = ()  # of each dimension; a scalar has none
    value: int | str = ""  # of a scalar argument; for a buffer, what follows its size in a launch
    place: str = "argument"

    @property
    def is_local_scalar(self):
        return self.space == "local" and not self.sizes

    def parameter(self):
        if not self.space:
            return f"{self.type} {self.name}"
        rows = "".join(f"[{size}]" for size in self.sizes[1:])
        return f"{self.space} {self.type} " + (f"(*{self.name}){rows}" if rows else f"*{self.name}")

    def variable(self):
        return f"local {self.type} {self.name}{''.join(f'[{size}]' for size in self.sizes)};"

    def argument(self):
        if not self.space:
            return f"i32={self.value}"
        if self.space == "local":
            return f"local[{4 * prod(self.sizes)}]"
        count = prod(self.sizes) * (4 if self.type.endswith("4") else 1)
        return f"{'f32' if 'float' in self.type else 'i32'}[{count}]{self.value}"


@dataclass(frozen=True)
class If:
    test: str
    body: tuple
    otherwise: tuple = ()


@dataclass(frozen=True)
class Loop:
    """`form` is "for", "while" or "do". Only a for has `start` and `step`."""

    form: str
    test: str
    body: tuple
    start: str = ""
    step: str = ""


@dataclass(frozen=True)
class Call:
    """The only call of a helper, which takes and returns `sum`."""

    name: str
    storage: str
    body: tuple


# Any other statement is a string.


def blocks_of(statement):
    return [name for name in ("body", "otherwise") if hasattr(statement, name)]


def walk(block):
    for statement in block:
        yield statement
        for name in blocks_of(statement):
            yield from walk(getattr(statement, name))


def text_of(block):
    """All the expressions and simple statements in the block, with those of its helpers."""
    return " ".join(
        s if isinstance(s, str) else " ".join(getattr(s, f, "") for f in ("start", "test", "step"))
        for s in walk(block)
    )


def is_barrier(statement):
    return isinstance(statement, str) and statement.startswith("barrier(")


def edits(block, replacements):
    """Each block that comes of replacing one statement, at any depth, by one of its replacements.
    Outer statements come first."""
    for at, statement in enumerate(block):
        for replacement in replacements(statement):
            yield (*block[:at], *replacement, *block[at + 1 :])
    for at, statement in enumerate(block):
        for name in blocks_of(statement):
            for inner in edits(getattr(statement, name), replacements):
                yield (*block[:at], replace(statement, **{name: inner}), *block[at + 1 :])


def simpler(statement):
    """Nothing; and each block of the statement by itself."""
    start = (f"{statement.start};",) if getattr(statement, "start", "") else ()
    blocks = [getattr(statement, name) for name in blocks_of(statement)]
    return [(), *((*start, *block) for block in blocks if block)]


@dataclass(frozen=True)
class Kernel:
    name: str
    shape: tuple  # of a work-group
    objects: tuple  # that the statements may name
    id_type: str
    sum_type: str
    body: tuple

    @property
    def size(self):
        return prod(self.shape)

    def variables(self):
        """The type and the value of each variable that any statement may name."""
        lid, gid, size = "get_local_id(0)", "get_global_id(0)", "get_local_size(0)"
        if len(self.shape) > 1:
            lid = f"(get_local_id(2) * get_local_size(1) + get_local_id(1)) * {size} + {lid}"
            size += " * get_local_size(1) * get_local_size(2)"
            gid = f"get_group_id(0) * {size} + {lid}"
        ids = {"lid": lid, "gid": gid, "group": "get_group_id(0)", "size": size}
        return {
            **{name: (self.id_type, value) for name, value in ids.items()},
            "sum": (self.sum_type, "1"),
        }

    def objects_in(self, block):
        names = set(NAME.findall(text_of(block)))
        return [item for item in self.objects if item.name in names]

    def parameters(self):
        return [item for item in self.objects_in(self.body) if item.place == "argument"]

    def variables_given_to(self, call):
        """Loop counters are i1, i2 and so on, and other private variables v1, v2."""
        text = text_of(call.body)
        names = dict.fromkeys(["sum", *NAME.findall(text)])
        inner = set(DECLARED.findall(text))
        outer = [name for name in names if re.fullmatch(r"[iv]\d+", name) and name not in inner]
        known = self.variables()
        return {n: known[n][0] for n in names if n in known} | dict.fromkeys(outer, "int")

    def lines(self, block):
        for statement in block:
            for line in self._lines_of(statement):
                yield f"    {line}"

    def _lines_of(self, s):
        if isinstance(s, str):
            return [s]
        if isinstance(s, Call):
            objects = [f"{'&' * o.is_local_scalar}{o.name}" for o in self.objects_in(s.body)]
            return [f"sum = {s.name}({', '.join([*objects, *self.variables_given_to(s)])});"]
        body = self.lines(s.body)
        if isinstance(s, If):
            otherwise = ["} else {", *self.lines(s.otherwise)] if s.otherwise else []
            return [f"if ({s.test}) {{", *body, *otherwise, "}"]
        if s.form == "do":
            return ["do {", *body, f"}} while ({s.test});"]
        head = f"{s.start}; {s.test}; {s.step}".replace("; ; ", ";;") if s.form == "for" else s.test
        return [f"{s.form} ({head}) {{", *body, "}"]

    def _helper(self, call):
        objects = self.objects_in(call.body)
        parameters = [item.parameter() for item in objects]
        parameters += [f"{type_} {name}" for name, type_ in self.variables_given_to(call).items()]
        body = "\n".join(self.lines((*call.body, "return sum;")))
        for item in objects:
            if item.is_local_scalar:
                body = re.sub(rf"\b{item.name}\b", f"(*{item.name})", body)
        return f"{call.storage}{self.sum_type} {call.name}({', '.join(parameters)})\n{{\n{body}\n}}"

    def source(self):
        calls = [statement for statement in walk(self.body) if isinstance(statement, Call)]
        names = set(NAME.findall(text_of(self.body))) | {"sum"}
        opening = [o.variable() for o in self.objects_in(self.body) if o.place == "kernel"]
        opening += [
            f"{t} {n} = {value};" for n, (t, value) in self.variables().items() if n in names
        ]
        parameters = ", ".join(item.parameter() for item in self.parameters())
        lines = [
            *(self._helper(call) for call in reversed(calls)),
            f"kernel void {self.name}({parameters})",
            "{",
            *self.lines((*opening, *self.body)),
            "}",
        ]
        return ASSERT * ("assert" in names) + "".join(f"{line}\n" for line in lines)

    def launch(self):
        sizes = (GROUPS * self.shape[0], *self.shape[1:]), self.shape
        range_ = "/".join("x".join(map(str, size)) for size in sizes)
        return Launch(self.name, range_, tuple(item.argument() for item in self.parameters()))

    def edited(self, replacements):
        return (replace(self, body=body) for body in edits(self.body, replacements))
