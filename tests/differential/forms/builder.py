"""A kernel under construction: its text, its element types and the objects that it works on.

Three rules keep a kernel free of races and undefined behaviour. A work-item writes only its own
slice of a shared object. Stored values stay small, so signed sums never overflow and floats stay
finite. Whatever is read is folded into the unsigned `hash`, which steers later indices and branches
and is the kernel's result, so that one wrong value shows.
"""

from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from datatypes import DOUBLE, FLOAT, HALF, Scalar

GROUP_SIZE = 4
ITEMS = 2 * GROUP_SIZE
MEMBER_LENGTH = 4


@dataclass(frozen=True)
class Element:
    """A scalar, a vector or a struct, as so many scalars with no padding."""

    name: str
    scalar: Scalar
    lanes: int = 1
    is_struct: bool = False


def vector(scalar, lanes=1):
    return Element(f"{scalar.name}{lanes if lanes > 1 else ''}", scalar, lanes)


@dataclass(frozen=True)
class Space:
    qualifier: str
    flags: str = ""  # of the host's buffer


GLOBAL, INPUT, CONSTANT = Space("global"), Space("global const"), Space("constant")
LOCAL, PRIVATE = Space("local"), Space("private")
READ_ONLY, WRITE_ONLY = Space("global", ":ro"), Space("global", ":wo")
WRITABLE = (GLOBAL, GLOBAL, LOCAL, PRIVATE)
READABLE = (*WRITABLE, INPUT, CONSTANT)


@dataclass(frozen=True)
class Region:
    """The part of an object that a work-item may use: `length` elements from name[start] on.

    It begins the object for the first work-item, and ends it for the last.
    """

    name: str
    element: Element
    space: Space
    length: int
    start: str = ""
    is_buffer: bool = False
    is_isolated: bool = False  # no other buffer can lie next to it

    def pointer(self):
        return f"({self.name} + {self.start})" if self.start else self.name


@dataclass
class Fault:
    """A statement that is wrong, and runs only when the argument `plant` is its number."""

    kernel: str
    number: int
    form: str
    overruns: bool  # or else it goes below the object's start
    kind: str = "bounds"
    is_collective: bool = False  # no single work-item is to blame

    @property
    def item(self):
        return ITEMS - 1 if self.overruns else 0

    @property
    def mark(self):
        return f"/* {self.kernel} plant {self.number} */"


def marked(line, fault):
    return f"{line} {fault.mark}" if fault else line


class Builder:
    def __init__(self, rng, name, scalar, has_generic):
        self.rng = rng
        self.name = name
        self.has_generic = has_generic
        self.scalar = vector(scalar)
        self.vector = vector(scalar, rng.choice((2, 4, 4, 8)))
        self.struct = Element(f"{name}_struct", scalar, 8 + MEMBER_LENGTH, is_struct=True)
        struct = (
            f"typedef struct {{ {scalar.name}4 lanes; {scalar.name} cells[{MEMBER_LENGTH}];"
            f" struct {{ {scalar.name} x, y; }} pair; {scalar.name} head, tail;"
            f" }} {self.struct.name};"
        )
        self.declarations = [struct]
        # The compiler cannot know that `zero` is 0, so indices and branches stay in the code.
        self.parameters = ["int zero", "global uint *result"]
        self.arguments = ["i32=0", f"u32[{ITEMS}]"]
        self.prologue = [
            "int gid = get_global_id(0), lid = get_local_id(0);",
            "uint hash = result[gid] * 2654435761u + lid;",
        ]
        self.body = []
        self.epilogue = []
        self.faults = []
        self._depth = 0
        self._numbers = count()
        self._regions = {}
        self._folders = set()

    # Text

    def fresh(self, stem):
        return f"{stem}{next(self._numbers)}"

    def emit(self, line, fault=None):
        self.body.append("    " * self._depth + marked(line, fault))

    @contextmanager
    def block(self, opening="", closing=""):
        self.emit(f"{opening} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.emit(f"}} {closing}".rstrip())

    def variable(self, type_name, value, fault=None):
        name = self.fresh("v")
        self.emit(f"{type_name} {name} = {value};", fault)
        return name

    def helper(self, result, parameters, *lines):
        name = self.fresh(f"{self.name}_helper")
        body = "".join(f"    {line}\n" for line in lines)
        storage = self.rng.choice(("", "static ", "static inline "))
        self.declarations.append(f"{storage}{result} {name}({parameters})\n{{\n{body}}}")
        return name

    def parameter(self, declaration, argument):
        self.parameters.append(declaration)
        self.arguments.append(argument)

    def source(self):
        lines = [*self.prologue, *self.body, *self.epilogue, "result[gid] = hash;"]
        parameters = ",\n    ".join(["int plant", *self.parameters])
        body = "".join(f"    {line}\n" for line in lines)
        kernel = f"kernel void {self.name}({parameters})\n{{\n{body}}}\n"
        return "\n".join([*self.declarations, kernel])

    # Values

    def folded(self, element, value):
        """An expression for the hash with every bit of the value mixed in."""
        name = f"{self.name}_fold_{element.name}"
        if element not in self._folders:
            self._folders.add(element)
            cast = {FLOAT: "as_uint", DOUBLE: "as_ulong"}.get(element.scalar, "")
            steps = "".join(f" h = h * 31 + {cast}(v{path});" for path in scalar_paths(element))
            self.declarations.append(
                f"static uint {name}(ulong h, {element.name} v) {{{steps} return h ^ h >> 29; }}"
            )
        return f"{name}(hash, {value})"

    def fold(self, element, value, fault=None):
        self.emit(f"hash = {self.folded(element, value)};", fault)

    def small(self, element):
        """A value that differs between work-items: from 1 to 61, or below a half for floats."""
        scalar = element.scalar
        value = f"({scalar.name})((hash >> {self.rng.randrange(16)}) % 61 + 1)"
        if scalar.is_float:
            value = f"({value} * 0.0081f)"
        return value if element.lanes == 1 else f"({element.name})({value})"

    def initializer(self, element, varying=""):
        scalar = element.scalar.name
        values = [f"({scalar})({self.rng.randrange(1, 90)}{varying})" for _ in range(element.lanes)]
        if not element.is_struct:
            return values[0] if element.lanes == 1 else f"({element.name})({', '.join(values)})"
        lanes, cells, pair, ends = (
            ", ".join(part) for part in (values[:4], values[4:-4], values[-4:-2], values[-2:])
        )
        return f"{{({scalar}4)({lanes}), {{{cells}}}, {{{pair}}}, {ends}}}"

    def initializers(self, element, length, space=PRIVATE):
        # rusticl 22.3 crashes on a private array of bytes whose initializer is constant.
        varying = " + zero" if space == PRIVATE and element.scalar.bits == 8 else ""
        return f"{{{', '.join(self.initializer(element, varying) for _ in range(length))}}}"

    # Objects

    def region(self, element, space, at_least=1):
        """One of the objects of this type and space. They are made when first asked for."""
        known = self._regions.setdefault((element, space), [])
        fitting = [region for region in known if region.length >= at_least]
        if fitting and (len(fitting) > 1 or self.rng.random() < 0.7):
            return self.rng.choice(fitting)
        length = self.rng.choice((4, 8, 12) if element.lanes == 1 else (2, 3))
        make = {PRIVATE: self._private, LOCAL: self._local, CONSTANT: self._constant}
        known.append(make.get(space, self._buffer)(element, space, max(length, at_least)))
        return known[-1]

    def _buffer(self, element, space, length):
        name = self.fresh("buffer")
        is_shared = space in (INPUT, CONSTANT, READ_ONLY)
        scalars = length * element.lanes * (1 if is_shared else ITEMS)
        sub = self.rng.choice(("", ":sub"))
        self.parameter(
            f"{space.qualifier} {element.name} *{name}",
            f"{element.scalar.code}[{scalars}]{space.flags}{sub}",
        )
        start = "" if is_shared else f"gid * {length}"
        return Region(name, element, space, length, start, is_buffer=True, is_isolated=bool(sub))

    def _constant(self, element, space, length):
        # Only eight constant arguments are guaranteed, and tables may count among them.
        arguments = sum(parameter.startswith("constant") for parameter in self.parameters)
        if element.scalar == HALF or (arguments < 3 and self.rng.random() < 0.5):
            return self._buffer(element, space, length)
        name = self.fresh(f"{self.name}_table")
        values = self.initializers(element, length, space)
        self.declarations.append(f"constant {element.name} {name}[] = {values};")
        return Region(name, element, space, length)

    def _private(self, element, space, length):
        name = self.fresh("own")
        self.prologue.append(
            f"{element.name} {name}[{length}] = {self.initializers(element, length)};"
        )
        return self._folded_at_end(Region(name, element, space, length))

    def _local(self, element, space, length):
        name = self.fresh("tile")
        if self.rng.random() < 0.5:
            self.prologue.append(f"local {element.name} {name}[{GROUP_SIZE * length}];")
        else:
            size = GROUP_SIZE * length * element.lanes * element.scalar.bits // 8
            self.parameter(f"local {element.name} *{name}", f"local[{size}]")
        self.prologue.append(
            f"for (int i = 0; i < {length}; i++) {{"
            f" {element.name} v = {self.initializer(element, ' + i + gid')};"
            f" {name}[lid * {length} + i] = v; }}"
        )
        return self._folded_at_end(Region(name, element, space, length, f"lid * {length}"))

    def _folded_at_end(self, region):
        """The host cannot read this object, so what was written to it goes into the result."""
        value = self.folded(region.element, f"{region.pointer()}[i]")
        self.epilogue.append(f"for (int i = 0; i < {region.length}; i++) hash = {value};")
        return region


def scalar_paths(element):
    if element.is_struct:
        cells = [f".cells[{i}]" for i in range(MEMBER_LENGTH)]
        lanes = [f".lanes.{lane}" for lane in "xyzw"]
        return [*lanes, *cells, ".pair.x", ".pair.y", ".head", ".tail"]
    return [f".s{lane:x}" for lane in range(element.lanes)] if element.lanes > 1 else [""]
