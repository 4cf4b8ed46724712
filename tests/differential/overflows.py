"""Random operations near their limits. Exactly those that overflow in Python's exact arithmetic
are reported, whatever a launch proves, and the others give what they do without classert."""

import math
import operator
import struct
from collections.abc import Callable
from dataclasses import dataclass

from datatypes import INT, INTEGERS, LONG, UINT, common
from host import Launch, describe, line_of

KERNELS, STATEMENTS, LAUNCHES, ITEMS = 8, 3, 12, 3
HOST_OPTIONS = ["--dump", "--options", "-w"]
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ROUNDINGS = {"": math.trunc, "_rte": round, "_rtp": math.ceil, "_rtn": math.floor}


@dataclass
class Term:
    """Source text, and its meaning as a function of the arguments and the work-item's `id`."""

    text: str
    value: Callable


def as_float(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def fits(type_, value):
    return type_.least <= value <= type_.greatest


def operand(rng, type_):
    """An expression of this type that cannot overflow itself."""
    name, shift = rng.choice("ab"), rng.choice([1, 8, 16, 31])
    text, value = rng.choice(
        [
            (name, lambda at: at[name]),
            (f"(ulong){name} + get_global_id(0)", lambda at: at[name] + at["id"]),
            (f"{name} >> {shift}", lambda at: at[name] >> shift),
            (f"max({name}, -3L)", lambda at: max(at[name], -3)),
            ("get_global_id(0)", lambda at: at["id"]),
        ]
    )
    return Term(f"({type_.name})({text})", lambda at: type_.wrap(value(at)))


def in_lanes(rng, type_, lanes, term):
    """A vector with the term in one lane and ones in the others, and that lane's number."""
    lane = rng.randrange(lanes)
    parts = [term.text if i == lane else "1" for i in range(lanes)]
    return f"({type_.name}{lanes})({', '.join(parts)})", lane


def scalar_operation(rng):
    """Each of these returns statements that set `r`, and whether they overflow."""
    types = rng.choices(INTEGERS + (INT, LONG) * 3, k=2)
    x, y = (operand(rng, type_) for type_ in types)
    sign, done_in = rng.choice("+-*"), common(*types)
    form = rng.choice([f"r = x {sign} {y.text}", f"r = x {sign}= {y.text}"])
    return Term(
        f"{types[0].name} x = {x.text}; {form};",
        lambda at: (
            done_in.is_signed and not fits(done_in, OPERATORS[sign](x.value(at), y.value(at)))
        ),
    )


def step(rng):
    type_ = rng.choice(INTEGERS + (INT, LONG) * 3)
    x, done_in = operand(rng, type_), type_.promoted()
    form, exact = rng.choice(
        [("-x", operator.neg)]
        + [(text, lambda v: v + 1) for text in ("x++", "++x")]
        + [(text, lambda v: v - 1) for text in ("x--", "--x")]
    )
    return Term(
        f"{type_.name} x = {x.text}; r = {form}; r ^= (ulong)x << 7;",
        lambda at: done_in.is_signed and not fits(done_in, exact(x.value(at))),
    )


def vector_operation(rng):
    type_, lanes, sign = rng.choice(INTEGERS), rng.choice([2, 3, 4, 8]), rng.choice("+-*")
    x, y = operand(rng, type_), operand(rng, type_)
    vector, lane = in_lanes(rng, type_, lanes, x)
    return Term(
        f"{type_.name}{lanes} x = {vector}; r = (x {sign}{rng.choice(['', '='])} {y.text}).s{lane};",
        lambda at: (
            type_.is_signed
            and not all(fits(type_, OPERATORS[sign](v, y.value(at))) for v in (1, x.value(at)))
        ),
    )


def narrow_product(rng):
    type_ = rng.choice([INT, UINT])
    x, y = operand(rng, type_), operand(rng, type_)
    least = -(1 << 23) if type_.is_signed else 0
    call = rng.choice([f"mul24({x.text}, {y.text})", f"mad24({x.text}, {y.text}, {x.text})"])
    return Term(
        f"r = (uint){call};",
        lambda at: not all(0 <= term.value(at) - least < 1 << 24 for term in (x, y)),
    )


def conversion(rng):
    type_, mode = rng.choice(INTEGERS), rng.choice(list(ROUNDINGS))
    forms = [
        f"r = convert_{type_.name}{mode}(f);",
        f"r = convert_{type_.name}2{mode}((float2)(1, f)).y;",
    ]
    if not mode:
        forms += [f"r = ({type_.name})f;", f"{type_.name} x = f; r = x;"]
        forms += [f"{type_.name} x = 0; r = x += f;"]
    return Term(
        rng.choice(forms),
        lambda at: not math.isfinite(at["f"]) or not fits(type_, ROUNDINGS[mode](at["f"])),
    )


def counted_sum(rng):
    """The prover has a range for a loop's counter."""
    x, turns = operand(rng, INT), rng.randrange(1, 4)
    return Term(
        f"for (int i = 0; i < {turns}; i++) r ^= {x.text} + i;",
        lambda at: not fits(INT, x.value(at) + turns - 1),
    )


FORMS = [scalar_operation] * 3 + [step, vector_operation, narrow_product, conversion, counted_sum]


def random_inputs(rng):
    def near_a_limit():
        limit = rng.choice([1, -1]) << rng.choice([0, 0, 2, 7, 15, 16, 23, 24, 31, 31, 32, 63])
        return LONG.saturate(limit + rng.randrange(-3, 3))

    power = rng.choice([0, 0, 1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 63, 1 << 64])
    real = power * rng.choice([1, 1, -1, 1 - 2**-24]) + rng.choice([-1, -0.75, -0.5, 0, 0.5, 0.75])
    real = rng.choice([math.nan, math.inf]) if rng.random() < 0.05 else as_float(real)
    return {"a": near_a_limit(), "b": near_a_limit(), "f": real}


def kernel_source(name, statements):
    lines = [
        f"    {{ ulong r = 0; {statement.text} out[get_global_id(0) * {STATEMENTS} + {slot}] = r; }}"
        f" // {name}.{slot}\n"
        for slot, statement in enumerate(statements)
    ]
    return (
        f"kernel void {name}(global ulong *out, long a, long b, float f)\n{{\n{''.join(lines)}}}\n"
    )


def compare(source, trials, plain, run):
    problems = run.trouble()
    if len(run.output) != len(trials) or len(plain.output) != len(trials):
        return [*problems, "the host stopped early", *plain.errors.splitlines()[-5:]]
    for number, (launch, faulty) in enumerate(trials, 1):
        records = run.records_of(number)
        expected = {("overflow", line_of(source, f"// {launch.kernel}.{slot}")) for slot in faulty}
        results = zip(*(done.output[number - 1].split()[2:] for done in (plain, run)))
        if {(record["kind"], record["line"]) for record in records} != expected:
            problems.append(f"expected {sorted(expected)}, but got {describe(records)}")
        elif any(a != b for i, (a, b) in enumerate(results) if i % STATEMENTS not in faulty):
            problems.append("a result that does not overflow has changed")
        else:
            continue
        problems.append(run.command_for(launch))
    return problems[:10]


def check(host, name, rng, prove):
    """Returns (description, problems) for each test."""
    source, trials = "", []
    for kernel in (f"k{number}" for number in range(KERNELS)):
        statements = [rng.choice(FORMS)(rng) for _ in range(STATEMENTS)]
        source += kernel_source(kernel, statements)
        for at in (random_inputs(rng) for _ in range(LAUNCHES)):
            words = (f"u64[{ITEMS * STATEMENTS}]", f"i64={at['a']}", f"i64={at['b']}")
            faulty = {
                slot
                for slot, statement in enumerate(statements)
                if any(statement.value({**at, "id": item}) for item in range(ITEMS))
            }
            trials.append((Launch(kernel, str(ITEMS), (*words, f"f32={at['f']!r}")), faulty))
    path, launches = host.write(f"{name}.cl", source), [launch for launch, _ in trials]
    plain = host.run(path, launches, HOST_OPTIONS)
    # A launch that is wholly proved runs the original, so a wrong proof shows as a missing report.
    run = host.run(path, launches, HOST_OPTIONS, [prove, "--checks=+overflow"])
    count = sum(bool(faulty) for _, faulty in trials)
    title = (
        f"{name}: {count} of {len(trials)} launches overflow, {run.proved_launches()} are proved"
    )
    return [(title, compare(source, trials, plain, run))]
