"""Puts statements into control flow, and so makes whole kernels."""

from contextlib import contextmanager, nullcontext

from datatypes import DOUBLE, FLOAT, INTEGERS

from .builder import Builder, Fault
from .statements import COLLECTIVE_FORMS, FORMS

PRAGMAS = "".join(
    f"#pragma OPENCL EXTENSION cl_khr_{space}_int32_{level}_atomics : enable\n"
    for space in ("global", "local")
    for level in ("base", "extended")
)

# Each of these runs its body at least once, so a fault planted there is always reached.


@contextmanager
def branch(b):
    if b.rng.random() < 0.5:
        b.emit("if (zero) hash = 0; else")
    with b.block("if (!zero || hash & 1)"):
        yield


@contextmanager
def for_loop(b):
    i = b.fresh("i")
    with b.block(f"for (int {i} = zero; {i} < 4; {i}++)"):
        b.emit(f"if ({i} == 1) continue;")
        yield
        b.emit("if (hash & 4) break;")


@contextmanager
def while_loop(b):
    left = b.variable("uint", "hash % 2 + 1")
    with (
        b.block(f"while ({left}--)")
        if b.rng.random() < 0.5
        else b.block("do", f"while (--{left});")
    ):
        yield


@contextmanager
def switch(b):
    with b.block("switch (hash % 3)"):
        b.emit("case 0: hash += 7; /* falls through */")
        with b.block("default:"):
            yield
        b.emit("break;")
        b.emit("case 3: hash = 0;")


@contextmanager
def jumps(b):
    left, again, done = b.variable("int", "zero + 2"), b.fresh("again"), b.fresh("done")
    with b.block(f"{again}:"):
        yield
    b.emit(f"if (hash & 8) goto {done};")
    b.emit(f"if (--{left}) goto {again};")
    b.emit(f"{done}: hash++;")


CONTROL = (branch, for_loop, while_loop, switch, jumps)


def deal(rng, cards):
    """Endless random choices, in which everything comes up before anything comes twice."""
    while True:
        yield from rng.sample(cards, len(cards))


def add_statement(b, form, is_planted):
    fault = None
    if is_planted:
        fault = Fault(b.name, len(b.faults) + 1, form.__name__, overruns=b.rng.random() < 0.6)
        b.faults.append(fault)
    if form in COLLECTIVE_FORMS:
        form(b, fault)
        return
    control = b.rng.choice(CONTROL)(b) if b.rng.random() < 0.4 else nullcontext()
    guard = f"if (plant == {fault.number} && gid == {fault.item})" if fault else ""
    with control, b.block(guard):
        form(b, fault)


def generate(rng, has_doubles, has_generic, correct=8, planted=8):
    """Endless kernels, each with so many correct statements and so many planted faults."""
    scalars = deal(rng, [*INTEGERS, FLOAT, FLOAT, *[DOUBLE] * has_doubles])
    decks = {is_planted: deal(rng, FORMS + COLLECTIVE_FORMS) for is_planted in (False, True)}
    number = 0
    while True:
        number += 1
        b = Builder(rng, f"k{number}", next(scalars), has_generic)
        for is_planted in rng.sample([False] * correct + [True] * planted, correct + planted):
            add_statement(b, next(decks[is_planted]), is_planted)
        yield b


def program(kernels, has_doubles):
    doubles = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" * has_doubles
    return PRAGMAS + doubles + "\n".join(kernel.source() for kernel in kernels)
