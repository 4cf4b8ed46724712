"""Statements that touch memory or divide. Each is correct, unless it is given a fault to plant."""

from datatypes import FLOAT, HALF, INT, LONG, UCHAR, UINT

from .builder import (
    CONSTANT,
    GLOBAL,
    GROUP_SIZE,
    INPUT,
    LOCAL,
    PRIVATE,
    READ_ONLY,
    READABLE,
    WRITABLE,
    WRITE_ONLY,
    Region,
    marked,
    vector,
)
from .pointers import (
    address,
    any_lvalue,
    choose_position,
    index,
    lvalue,
    member,
    number,
    place,
    pointer_into,
)

ATOMICS = ("add", "sub", "xchg", "min", "max", "and", "or", "xor", "inc", "dec", "cmpxchg")


def _operand(b, element):
    return any_lvalue(b, element) if b.rng.random() < 0.3 else b.small(element)


def _operators(element):
    """The compound assignments that cannot overflow when their right side is small."""
    scalar = element.scalar
    if scalar.is_float:
        return ["+=", "-=", "*="]
    operators = ["&=", "|=", "^=", ">>=", "/=", "%="]
    if not scalar.is_signed:
        return [*operators, "+=", "-=", "*=", "<<="]
    # Narrow scalars are promoted before they are added. Narrow vectors are not.
    return operators + (["+=", "-="] if element.lanes == 1 or scalar.bits >= 32 else [])


def _modify(b, element, target, fault):
    """Assigns to an lvalue in some way, and sometimes uses the value of that."""
    if b.rng.random() < 0.3:
        expression = f"{target} = {_operand(b, element)}"
    else:
        expression = f"{target} {b.rng.choice(_operators(element))} {b.small(element)}"
    if b.rng.random() < 0.5:
        b.fold(element, expression, fault)
    else:
        b.emit(f"{expression};", fault)


def _read_or_modify(b, element, make_lvalue, fault):
    if b.rng.random() < 0.4:
        b.fold(element, make_lvalue(READABLE), fault)
    else:
        _modify(b, element, make_lvalue(WRITABLE), fault)


def read(b, fault):
    element = b.rng.choice((b.scalar, b.scalar, b.vector))
    b.fold(element, any_lvalue(b, element, READABLE, fault), fault)


def write(b, fault):
    element = b.rng.choice((b.scalar, b.scalar, b.vector))
    b.emit(f"{any_lvalue(b, element, WRITABLE, fault)} = {_operand(b, element)};", fault)


def chained_assignment(b, fault):
    inner = any_lvalue(b, b.scalar, (GLOBAL,), fault)
    b.emit(f"{any_lvalue(b, b.scalar, (LOCAL, PRIVATE))} = {inner} = {b.small(b.scalar)};", fault)


def compound_assignment(b, fault):
    element = b.rng.choice((b.scalar, b.scalar, b.vector))
    _modify(b, element, any_lvalue(b, element, WRITABLE, fault), fault)


def multiply_add(b, fault):
    """The last bit changes if a rewrite keeps the compiler from fusing the two operations."""
    element = b.rng.choice((b.scalar, b.vector)) if b.scalar.scalar.is_float else vector(FLOAT)
    target, x, y = any_lvalue(b, element, WRITABLE, fault), any_lvalue(b, element), b.small(element)
    form = b.rng.choice(
        ("{t} += {x} * {y};", "{t} -= {y} * {x};", "{t} += ({x} * {y});", "{t} = {x} * {y} + {y};")
    )
    b.emit(form.format(t=target, x=x, y=y), fault)


def increment(b, fault):
    element = vector(UINT) if b.scalar.scalar.is_float else b.scalar
    form = b.rng.choice(("{}++", "{}--", "++{}", "--{}"))
    b.fold(element, form.format(any_lvalue(b, element, WRITABLE, fault)), fault)


def swizzle(b, fault):
    lanes = b.vector.lanes
    choices = [("x", 1), ("s1", 1), ("yx", 2), ("hi", lanes // 2), ("even", lanes // 2)]
    if lanes >= 4:
        choices += [("s302", 3), ("lo.y", 1), ("s3210.odd", 2)]
    name, width = b.rng.choice(choices)
    _read_or_modify(
        b,
        vector(b.scalar.scalar, width),
        lambda spaces: f"{any_lvalue(b, b.vector, spaces, fault)}.{name}",
        fault,
    )


def struct_member(b, fault):
    name, width = b.rng.choice(
        [("head", 1), ("tail", 1), ("pair.y", 1), ("lanes", 4), ("lanes.zx", 2), ("cells[2]", 1)]
    )
    _read_or_modify(
        b,
        vector(b.scalar.scalar, width),
        lambda spaces: member(b, *place(b, b.struct, spaces, fault), name),
        fault,
    )


def struct_copy(b, fault):
    at_source = b.rng.random() < 0.5
    source = any_lvalue(b, b.struct, READABLE, fault if at_source else None)
    if at_source and b.rng.random() < 0.5:
        b.fold(b.struct, source, fault)
    else:
        target = any_lvalue(b, b.struct, WRITABLE, None if at_source else fault)
        b.emit(f"{target} = {source};", fault)


def _grid(b, rows, columns):
    name = b.fresh("grid")
    values = ", ".join(b.initializers(b.scalar, columns) for _ in range(rows))
    b.emit(f"{b.scalar.name} {name}[{rows}][{columns}] = {{{values}}};")
    return name


def nested_array(b, fault):
    grid = _grid(b, 3, 2)
    # In the middle row, a wrong column is still inside the whole array.
    row, column = 1, b.rng.randrange(2)
    if fault and b.rng.random() < 0.5:
        row = 3 if fault.overruns else -1
    elif fault:
        column = 2 if fault.overruns else -1
    _modify(b, b.scalar, f"{grid}[{number(b, row)}][{number(b, column)}]", fault)
    b.fold(b.scalar, f"{grid}[hash % 3][hash >> 4 & 1]")


def flattened_array(b, fault):
    grid = _grid(b, 2, 3)
    region = Region(f"(&{grid}[0][0])", b.scalar, PRIVATE, 6)
    p = pointer_into(b, region, fault)
    b.fold(b.scalar, lvalue(b, p, choose_position(b, region, fault)), fault)


def address_of_variable(b, fault):
    name = b.variable(b.scalar.name, b.small(b.scalar))
    region = Region(f"(&{name})", b.scalar, PRIVATE, 1)
    p = pointer_into(b, region, fault)
    _modify(b, b.scalar, lvalue(b, p, choose_position(b, region, fault)), fault)
    b.fold(b.scalar, name)


def read_as_bytes(b, fault):
    p, position = place(b, b.scalar, READABLE, fault)
    size = b.scalar.scalar.bits // 8
    # With a fault, the byte that is nearest to the object.
    byte = b.rng.randrange(size) if not fault else 0 if fault.overruns else size - 1
    b.fold(vector(UCHAR), f"(({p.qualifier} uchar *){address(b, p, position)})[{byte}]", fault)


def cast_to_vector(b, fault):
    # Only buffers are sure to be aligned for a vector.
    region = b.region(b.scalar, GLOBAL, 4)
    p, wide = pointer_into(b, region, fault), vector(b.scalar.scalar, 4)
    count = region.length // 4
    position = b.rng.randrange(count) if not fault else count if fault.overruns else -1
    cast = f"(({p.qualifier} {wide.name} *){address(b, p, 0)})"
    _modify(b, wide, f"{cast}[{number(b, position)}]", fault)


def _offset_and_pointer(b, p, position, stride):
    """The last two arguments of a vload or vstore that starts at this position."""
    offset = b.rng.randint(0, position // stride) if position and position > 0 else 0
    rest = position if position is None else position - offset * stride
    return f"{number(b, offset)}, {address(b, p, rest)}"


def vload(b, fault):
    width = b.rng.choice((2, 3, 4, 4, 8, 16))
    where = _offset_and_pointer(b, *place(b, b.scalar, READABLE, fault, width), width)
    b.fold(vector(b.scalar.scalar, width), f"vload{width}({where})", fault)


def vstore(b, fault):
    width = b.rng.choice((2, 3, 4, 4, 8, 16))
    where = _offset_and_pointer(b, *place(b, b.scalar, WRITABLE, fault, width), width)
    b.emit(f"vstore{width}({b.small(vector(b.scalar.scalar, width))}, {where});", fault)


def half_precision(b, fault):
    loads, width = b.rng.random() < 0.5, b.rng.choice((1, 2, 3, 4))
    aligned = width > 1 and b.rng.random() < 0.5
    if aligned and width == 3 and not loads and not fault:
        width = 4  # Intel's runtime stores whatever it has at hand in the fourth place.
    stride = 4 if aligned and width == 3 else width
    spaces = (GLOBAL, INPUT, CONSTANT) if loads else (GLOBAL,)
    p, position = place(b, vector(HALF), spaces, fault, stride)
    if aligned:
        position += -position % stride if position > 0 and fault else -(position % stride)
    name = f"{'a' if aligned else ''}_half{width if width > 1 else ''}"
    where, floats = _offset_and_pointer(b, p, position, stride), vector(FLOAT, width)
    if loads:
        b.fold(floats, f"vload{name}({where})", fault)
    else:
        rounding = b.rng.choice(("", "_rte", "_rtz", "_rtp", "_rtn"))
        b.emit(f"vstore{name}{rounding}({b.small(floats)}, {where});", fault)


def atomic(b, fault):
    element = vector(UINT)
    p, position = place(b, element, (GLOBAL, LOCAL), fault, may_be_generic=False)
    target = b.rng.choice((address, lambda *where: f"&{lvalue(*where)}"))(b, p, position)
    operation = b.rng.choice(ATOMICS)
    operands = f", {b.small(element)}" * {"inc": 0, "dec": 0, "cmpxchg": 2}.get(operation, 1)
    if b.has_generic and operation in ("add", "sub", "min", "or") and b.rng.random() < 0.7:
        call = (
            f"atomic_fetch_{operation}_explicit((volatile {p.qualifier} atomic_uint *){target}"
            f"{operands}, memory_order_relaxed, memory_scope_work_group)"
        )
    else:
        call = f"{b.rng.choice(('atomic', 'atomic', 'atom'))}_{operation}({target}{operands})"
    b.fold(element, call, fault)


def output_pointer(b, fault):
    name = b.rng.choice(("fract", "modf", "sincos", "frexp", "remquo"))
    floats = vector(FLOAT, b.rng.choice((1, 1, 2)))
    output = vector(INT, floats.lanes) if name in ("frexp", "remquo") else floats
    operands = f"{b.small(floats)} * 9" + (f", {b.small(floats)}" if name == "remquo" else "")
    target = address(b, *place(b, output, WRITABLE, fault))
    b.fold(floats, f"{name}({operands}, {target})", fault)


def in_helper(b, fault):
    element = b.scalar
    p, position = place(b, element, WRITABLE, fault)
    # An array parameter with no qualifier is private, even where a pointer would be generic.
    as_array = f"{p.qualifier} {element.name} p[]".lstrip()
    pointer = b.rng.choice(
        (f"{p.type}p", as_array if p.qualifier or not b.has_generic else f"{p.type}p")
    )
    parameters = f"{pointer}, long i, {element.name} value"
    access = b.rng.choice(("p[i] += value", "*(p + i) = value", "value + p[i]", "*(p += i)"))
    name = b.helper(element.name, parameters, marked(f"return {access};", fault))
    if b.rng.random() < 0.5:
        name = b.helper(element.name, parameters, f"return {name}(p + 1, i - 1, value);")
    b.fold(element, f"{name}({p.text}, {index(b, p, position)}, {b.small(element)})")
    # The helper must not remember the bounds of its last caller.
    b.fold(element, f"{name}({b.region(element, p.region.space).pointer()}, 1, 1)")


def in_condition(b, fault):
    value = any_lvalue(b, b.scalar, READABLE, fault)
    form = b.rng.choice(
        (
            "if ({} > 20) hash++;",
            "hash += !zero && {} > 20;",
            "hash += {} > 20 ? 3 : 5;",
            "for (int n = {} > 20; n < 2; n++) hash *= 3;",
            "switch ({} > 20 ? 1 : 2) {{ case 1: hash++; break; default: hash--; }}",
            "do hash++; while ({} > 20 && zero);",
        )
    )
    b.emit(form.format(value), fault)


def not_an_access(b, fault):
    """Wrong indices that are never evaluated, beside one that is."""
    region = b.region(b.scalar, b.rng.choice(READABLE))
    wild = f"{region.pointer()}[zero + 100000]"
    form = b.rng.choice(
        (
            f"sizeof {wild}",
            f"zero && {wild} > 1",
            f"!zero || {wild} > 1",
            f"zero ? {wild} > 1 : 2",
            f"&{region.pointer()}[{region.length}] - {region.pointer()}",
        )
    )
    b.emit(f"hash += {form};")
    read(b, fault)


def buffer_flags(b, fault):
    if fault:
        fault.kind = "access"
    if b.rng.random() < 0.5:
        space = WRITE_ONLY if fault else READ_ONLY
        b.fold(b.scalar, lvalue(b, *_flagged_place(b, space, fault)), fault)
    else:
        space = READ_ONLY if fault else WRITE_ONLY
        b.emit(f"{lvalue(b, *_flagged_place(b, space, fault))} = {b.small(b.scalar)};", fault)


def _flagged_place(b, space, fault):
    region = b.region(b.scalar, space)
    return pointer_into(b, region, fault), choose_position(b, region)


def division(b, fault):
    scalar = b.rng.choice((INT, LONG)) if b.scalar.scalar.is_float else b.scalar.scalar
    element = vector(scalar, b.rng.choice((1, 1, b.vector.lanes)))
    dividend = b.variable(element.name, _operand(b, element))
    divisor = b.variable(element.name, b.small(element))
    if fault:
        fault.kind = "division"
        lane = f".s{b.rng.randrange(element.lanes)}" if element.lanes > 1 else ""
        if scalar in (INT, LONG) and b.rng.random() < 0.5:
            b.emit(f"{dividend}{lane} = {scalar.name.upper()}_MIN; {divisor}{lane} = zero - 1;")
        else:
            b.emit(f"{divisor}{lane} = zero;")
    b.fold(element, f"{dividend} {b.rng.choice(('/', '%', '/=', '%='))} {divisor}", fault)


def division_in_memory(b, fault):
    element = vector(INT) if b.scalar.scalar.is_float else b.scalar
    if fault:
        fault.kind = "division"
    divisor = "zero" if fault else b.small(element)
    b.emit(f"{any_lvalue(b, element, WRITABLE)} {b.rng.choice(('/=', '%='))} {divisor};", fault)


def not_a_number(b, fault):
    element = vector(FLOAT, b.rng.choice((1, 1, 4)))
    if fault:
        fault.kind = "nan"
    x = b.variable(element.name, f"({element.name})(zero)" if fault else b.small(element))
    # Without fabs, NVIDIA would fuse the product in x with the difference, which `nan` prevents.
    form = b.rng.choice(("1.0f / {x}", "{x} / {x}", "sqrt(fabs({x}) - 0.001f)", "rsqrt({x})"))
    b.fold(element, form.format(x=x), fault)


# These need the whole work-group, so they stand outside all branches and switch their own faults.


def _barrier(b):
    b.emit("barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);")


def exchange(b, fault):
    region = b.region(b.scalar, LOCAL)
    neighbour = f"{region.name}[(lid + 1) % {GROUP_SIZE} * {region.length}]"
    if fault:
        stray = GROUP_SIZE * region.length if fault.overruns else -1
        neighbour = (
            f"{region.name}[plant == {fault.number} && gid == {fault.item}"
            f" ? {stray} : ({GROUP_SIZE - 1} - lid) * {region.length}]"
        )
    _barrier(b)
    b.fold(b.scalar, neighbour, fault)
    _barrier(b)


def async_copy(b, fault):
    element = b.rng.choice((b.scalar, b.vector))
    tile, buffer = b.region(element, LOCAL), b.region(element, GLOBAL)
    stride, count = b.rng.choice((1, 1, 2)), b.rng.randint(2, 4)
    # Each side ends or starts with the group's share of its object, so one step is too far.
    at_end = fault.overruns if fault else b.rng.random() < 0.5
    tile_start = GROUP_SIZE * tile.length - count if at_end else 0
    buffer_start = GROUP_SIZE * buffer.length - (count - 1) * stride - 1 if at_end else 0
    sides = [
        f"{tile.name} + {tile_start}",
        f"{buffer.name} + get_group_id(0) * {GROUP_SIZE * buffer.length} + {buffer_start}",
    ]
    if fault:
        fault.is_collective = True
        sides[b.rng.randrange(2)] += f" {'+' if at_end else '-'} (plant == {fault.number})"
    b.rng.shuffle(sides)
    name, size = ("copy", count) if stride == 1 else ("strided_copy", f"{count}, {stride}")
    _barrier(b)
    event = b.variable("event_t", f"async_work_group_{name}({', '.join(sides)}, {size}, 0)", fault)
    b.emit(f"wait_group_events(1, &{event});")
    _barrier(b)


FORMS = (
    read,
    write,
    chained_assignment,
    compound_assignment,
    multiply_add,
    increment,
    swizzle,
    struct_member,
    struct_copy,
    nested_array,
    flattened_array,
    address_of_variable,
    read_as_bytes,
    cast_to_vector,
    vload,
    vstore,
    half_precision,
    atomic,
    output_pointer,
    in_helper,
    in_condition,
    not_an_access,
    buffer_flags,
    division,
    division_in_memory,
    not_a_number,
)
COLLECTIVE_FORMS = (exchange, async_copy)
