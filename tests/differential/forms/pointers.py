"""The ways from an object to one of its elements: pointers, indices and lvalues.

Each expression that these functions return may have side effects, and must be used exactly once.
"""

from dataclasses import dataclass, replace

from datatypes import HALF

from .builder import MEMBER_LENGTH, PRIVATE, READABLE, Region


@dataclass(frozen=True)
class Pointer:
    text: str
    region: Region
    qualifier: str
    offset: int = 0  # where it points, in elements from the region's start
    bias: str = ""  # what an index must add, when the text is the whole object's name

    @property
    def type(self):
        return f"{self.qualifier} {self.region.element.name} *".lstrip()

    def then(self, text, step=0):
        return replace(self, text=text, offset=self.offset + step)


def number(b, value):
    """An integer expression that has this value."""
    if abs(value) >= 1 << 31:
        return b.rng.choice((f"({value}L)", f"(zero + {value}L)"))
    fitting = ["int", "long"] + (["uint", "size_t", "uchar"] if 0 <= value < 256 else [])
    type_name = b.rng.choice(fitting)
    form = b.rng.randrange(8)
    if form < 3:
        return f"({value})" if value < 0 else str(value)
    if form == 3:
        return f"({type_name})(zero + {value})"
    if form == 4:
        return f"(zero ? 1000 : {value})"
    if form == 5:
        return f"{b.variable('int', f'zero + {value}')}++"
    if form == 6:
        # If this were evaluated twice, it would give another value.
        take = b.helper("int", "int *counter", "return (*counter)--;")
        return f"{take}(&{b.variable('int', value)})"
    return b.variable(f"const {type_name}", value)


# Steps from one pointer to the next


def _step(b, p):
    return b.rng.randint(0, p.region.length) - p.offset


def _decoy(b, p):
    """A pointer of the same type, into what may be another object."""
    return b.region(p.region.element, p.region.space).pointer()


def added(b, p):
    step = _step(b, p)
    forms = ["({p} + {n})", "({n} + {p})"] + (["(&{p}[{n}])"] * (p.region.element.scalar != HALF))
    return p.then(b.rng.choice(forms).format(p=p.text, n=number(b, step)), step)


def subtracted(b, p):
    step = _step(b, p)
    return p.then(f"({p.text} - {number(b, -step)})", step)


def moved_in_bytes(b, p):
    step = _step(b, p)
    size = p.region.element.lanes * p.region.element.scalar.bits // 8
    return p.then(f"(({p.type})(({p.qualifier} uchar *){p.text} + {number(b, step * size)}))", step)


def through_void(b, p):
    return p.then(f"(({p.type}){b.variable(f'{p.qualifier} void *', p.text)})")


def chosen(b, p):
    form = b.rng.choice(("(zero ? {other} : {p})", "(!zero ? {p} : {other})", "(!zero ? {p} : 0)"))
    return p.then(form.format(p=p.text, other=_decoy(b, p)))


def after_comma(b, p):
    return p.then(f"((void){_decoy(b, p)}, {p.text})")


def declared(b, p):
    return p.then(b.variable(p.type, p.text))


def reassigned(b, p):
    name = b.variable(p.type, _decoy(b, p))
    form = b.rng.choice(("{v} = {p};", "if (!zero) {v} = {p};", "{v} = zero ? {v} : {p};"))
    b.emit(form.format(v=name, p=p.text))
    return p.then(name)


def assigned_in_place(b, p):
    first, second = (b.variable(p.type, _decoy(b, p)) for _ in range(2))
    return p.then(f"({first} = {second} = {p.text})")


def swapped(b, p):
    first, second = b.variable(p.type, p.text), b.variable(p.type, _decoy(b, p))
    times = b.rng.randint(1, 3)
    with b.block(f"for (int turn = zero; turn < {times}; turn++)"):
        b.emit(f"{p.type}spare = {first}; {first} = {second}; {second} = spare;")
    return p.then(second if times % 2 else first)


def walked(b, p):
    name, step = b.variable(p.type, p.text), _step(b, p)
    if b.rng.random() < 0.5:
        return p.then(f"({name} += {number(b, step)})", step)
    b.emit(f"for (int n = zero; n < {abs(step)}; n++) {name}{'++' if step > 0 else '--'};")
    return p.then(name, step)


def returned(b, p):
    step = _step(b, p)
    name = b.helper(
        p.type,
        f"{p.type}other, int which, {p.type}p, long step",
        "if (which)",
        "    return other;",
        b.rng.choice(("return p + step;", "p += step; return p;")),
    )
    return p.then(f"{name}({_decoy(b, p)}, zero, {p.text}, {number(b, step)})", step)


def kept_in_struct(b, p):
    holder = b.variable(f"struct {{ int tag; {p.type}at; }}", f"{{zero, {p.text}}}")
    return p.then(f"{holder}.at")


def kept_in_array(b, p):
    name = b.fresh("pointers")
    b.emit(f"{p.type}{name}[2] = {{{_decoy(b, p)} + zero, {p.text}}};")
    return p.then(f"{name}[zero + 1]")


def set_through_address(b, p):
    name = b.variable(p.type, _decoy(b, p))
    b.emit(f"{b.helper('void', f'{p.type}*to, {p.type}p', '*to = p;')}(&{name}, {p.text});")
    return p.then(name)


def through_integer(b, p):
    return p.then(f"(({p.type}){b.variable('uintptr_t', f'(uintptr_t){p.text}')})")


KEEP_ORIGIN = (
    added,
    subtracted,
    moved_in_bytes,
    through_void,
    chosen,
    after_comma,
    declared,
    reassigned,
    assigned_in_place,
    swapped,
    walked,
    returned,
)
LOSE_ORIGIN = (kept_in_struct, kept_in_array, set_through_address)


def pointer_into(b, region, fault=None, may_be_generic=True):
    qualifier = region.space.qualifier
    if region.space == PRIVATE and b.rng.random() < 0.5:
        qualifier = ""
    count = b.rng.choice((0, 0, 1, 1, 2, 3))
    if count == 0:
        return Pointer(region.name, region, qualifier, bias=region.start)

    steps = list(KEEP_ORIGIN)
    is_global = qualifier.startswith("global")
    # Without its origin, a pointer is only known to be wrong when it lies in no buffer at all.
    if not fault or (is_global and region.is_isolated and fault.kind == "bounds"):
        steps += LOSE_ORIGIN + ((through_integer,) if is_global else ())
    p = Pointer(region.pointer(), region, qualifier)
    if (
        b.has_generic
        and may_be_generic
        and qualifier in ("global", "local")
        and b.rng.random() < 0.4
    ):
        p = declared(b, replace(p, qualifier=""))
        steps = KEEP_ORIGIN if fault else KEEP_ORIGIN + LOSE_ORIGIN
    for _ in range(count):
        p = b.rng.choice(steps)(b, p)
    return p


# Elements


def choose_region(b, element, spaces, width=1):
    """An object of its own, or now and then an array that is a member of a struct."""
    space = b.rng.choice(spaces)
    if element == b.scalar and width <= MEMBER_LENGTH and b.rng.random() < 0.2:
        owner = pointer_into(b, b.region(b.struct, space), may_be_generic=False)
        cells = member(b, owner, choose_position(b, owner.region), "cells")
        # An unqualified pointer may be generic, and so is then the member.
        if owner.qualifier or not b.has_generic:
            return Region(cells, element, space, MEMBER_LENGTH)
    return b.region(element, space, width)


def choose_position(b, region, fault=None, width=1):
    """Where an access of `width` elements starts. With a fault, mostly just one too far."""
    last = region.length - width
    if not fault or fault.kind != "bounds":
        return b.rng.choice((0, last, b.rng.randint(0, last)))
    if region.is_buffer and region.space.qualifier == "global" and b.rng.random() < 0.1:
        # In 32 bits this would look like a good index.
        return 1 << 32 if fault.overruns else -(1 << 32)
    return last + 1 if fault.overruns else -1


def index(b, p, position):
    """The index that takes the pointer to a position; None is any that the data choose."""
    if position is None:
        text = f"((int)(hash % {p.region.length}) - {p.offset})"
    else:
        text = number(b, position - p.offset)
    return f"({p.bias} + {text})" if p.bias else text


def address(b, p, position):
    return f"({p.text} + {index(b, p, position)})"


def lvalue(b, p, position):
    form = b.rng.randrange(8)
    if form < 4:
        return f"{p.text}[{index(b, p, position)}]"
    if form == 4:
        return f"({index(b, p, position)})[{p.text}]"
    if form == 5:
        return f"(*{address(b, p, position)})"
    if form == 6:
        return f"(*{b.variable(p.type, address(b, p, position))}++)"
    return f"(*--{b.variable(p.type, address(b, p, position) + ' + 1')})"


def member(b, p, position, name):
    if b.rng.random() < 0.5:
        return f"{address(b, p, position)}->{name}"
    return f"{lvalue(b, p, position)}.{name}"


def place(b, element, spaces=READABLE, fault=None, width=1, may_be_generic=True):
    """A pointer and a position: inside the object, or with a fault outside it."""
    region = choose_region(b, element, spaces, width)
    p = pointer_into(b, region, fault, may_be_generic)
    if width == 1 and not fault and b.rng.random() < 0.3:
        return p, None
    return p, choose_position(b, region, fault, width)


def any_lvalue(b, element, spaces=READABLE, fault=None):
    return lvalue(b, *place(b, element, spaces, fault))
