"""The things that a group does together, and those that a work-item does alone. Each returns its
statements, and leaves what it has read in `sum`, so that one wrong value shows in the results.

`m` is the Maker, and `at` the Place.
"""

from .tree import If, Loop

LOCAL, GLOBAL = "barrier(CLK_LOCAL_MEM_FENCE);", "barrier(CLK_GLOBAL_MEM_FENCE);"
BOTH = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
DATA_LENGTH = 256
BINS = 4


def for_loop(counter, start, test, step, *body):
    return Loop("for", f"{counter} {test}", body, f"int {counter} = {start}", f"{counter}{step}")


def count_to(counter, end, *body):
    return for_loop(counter, 0, f"< {end}", "++", *body)


# With barriers


def broadcast(m, at):
    word, i = m.word(), m.counter()
    value = m.pick(m.shared_value(at), m.shared_value(at), "sum", m.own_value(at))
    store = m.pick(
        (f"{word} = {value};",),
        (f"{word} = {value};",),
        (f"{word} = 0;", count_to(i, "n", f"{word} += data[{i}];")),
    )
    return If(m.leader(at), store), m.barrier(), m.mix(word), m.barrier()


def reduction(m, at):
    tile, s, size, lid = m.tile(), m.counter(), m.size_text(), m.lid

    def combine(test, other):
        own, theirs = f"{tile}[{lid}]", f"{tile}[{lid} + {other}]"
        forms = f"{own} += {theirs};", If(f"{theirs} > {own}", (f"{own} = {theirs};",))
        return If(test, (m.pick(*forms, forms[0]),))

    halving = combine(f"{lid} < {s}", s)
    steps = m.pick(
        (m.barrier(), for_loop(s, f"{size} / 2", "> 0", " >>= 1", halving, m.barrier())),
        (for_loop(s, f"{size} / 2", "> 0", " >>= 1", m.barrier(), halving), m.barrier()),
        (
            m.barrier(),
            for_loop(
                s, 1, f"< {size}", " *= 2", combine(f"{lid} % (2 * {s}) == 0", s), m.barrier()
            ),
        ),
        (m.barrier(), combine(f"{lid} < 2", 2), m.barrier(), combine(f"{lid} < 1", 1), m.barrier()),
    )
    use = m.pick(m.mix(f"{tile}[0]"), If(f"{lid} == 0", (f"totals[{at.unit}] += (int){tile}[0];",)))
    return f"{tile}[{lid}] = {m.own_value(at)};", *steps, use, m.barrier()


def scan(m, at):
    tile, d, v, lid = m.tile(), m.counter(), m.variable(), m.lid
    earlier, test = f"(int){tile}[{lid} - {d}]", f"{lid} >= {d}"
    add = f"{tile}[{lid}] += {v};"
    body = m.pick(
        (f"int {v} = {test} ? {earlier} : 0;", m.barrier(), add),
        (f"int {v};", If(test, (f"{v} = {earlier};",)), m.barrier(), If(test, (add,))),
    )
    return (
        f"{tile}[{lid}] = {m.own_value(at)};",
        m.barrier(),
        for_loop(d, 1, f"< {m.size_text()}", " <<= 1", *body, m.barrier()),
        m.mix(f"{tile}[{lid}]"),
        m.barrier(),
    )


def tiled_sum(m, at):
    tile, i, lid = m.tile(), m.counter(), m.lid
    load = m.pick(
        f"{tile}[{lid}] = {m.own_value(at)};",
        If(f"{lid} < n", (f"{tile}[{lid}] = {m.own_value(at)};",), (f"{tile}[{lid}] = 0;",)),
        If(m.leader(at), (count_to(i, m.size_text(), f"{tile}[{i}] = data[{i}];"),)),
    )
    use = count_to(i, m.pick("n", 4, f"{lid} % 4"), m.mix(f"{tile}[{i}]"))
    return load, m.barrier(), use, m.barrier()


def stencil(m, at):
    tile, lid = m.tile(m.size + 2), m.lid
    return (
        f"{tile}[{lid} + 1] = {m.own_value(at)};",
        If(f"{lid} == 0", (f"{tile}[0] = {m.shared_value(at)};",)),
        If(f"{lid} == {m.size_text()} - 1", (f"{tile}[{lid} + 2] = 0;",)),
        m.barrier(),
        m.mix(f"({tile}[{lid}] + {tile}[{lid} + 2])"),
        m.barrier(),
    )


def transposition(m, at):
    rows, lid = m.size // 2, m.lid
    grid = m.local("grid", m.pick("int", "float"), (rows, 2))
    return (
        f"{grid}[{lid} / 2][{lid} % 2] = {m.own_value(at)};",
        m.barrier(),
        m.mix(f"{grid}[{lid} % {rows}][{lid} / {rows}]"),
        m.barrier(),
    )


def histogram(m, at):
    bins, lid = m.local("bins", "int", (BINS,)), m.lid
    return (
        If(f"{lid} < {BINS}", (f"{bins}[{lid}] = 0;",)),
        m.barrier(),
        f"atomic_inc({bins} + {m.own_value(at)} % {BINS});",
        m.barrier(),
        If(f"{lid} < {BINS}", (f"atomic_add(counts + {lid}, {bins}[{lid}]);",)),
        m.barrier(),
    )


def frontier(m, at):
    """Work-items append to a queue in any order, as in a breadth-first search."""
    length, queue = m.word(), m.tile(2 * m.size)
    edge, slot, i, lid = m.counter(), m.variable(), m.counter(), m.lid
    append = (
        f"int {slot} = atomic_inc({m.address(length)});",
        If(f"{slot} < {2 * m.size}", (f"{queue}[{slot}] = data[{lid} + {edge}];",), ("sum++;",)),
    )
    edges = count_to(edge, f"data[{lid}] % 3", If(f"data[{lid} * 2 + {edge}] % 4 > 0", append))
    return (
        If(m.leader(at), (f"{length} = 0;",)),
        m.barrier(),
        If(f"{lid} < n + 2", (edges,)),
        m.barrier(),
        count_to(i, length, f"sum += (int){queue}[{i}];"),
        m.barrier(),
    )


def sorting(m, at):
    tile, k, j, v, lid = m.tile(), m.counter(), m.counter(), m.variable(), m.lid
    own, theirs = f"{tile}[{lid}]", f"{tile}[{lid} ^ {j}]"
    swap = f"int {v} = (int){own};", f"{own} = {theirs};", f"{theirs} = {v};"
    step = If(f"({lid} ^ {j}) > {lid} && {own} > {theirs}", swap)
    passes = for_loop(k, 2, "<= 4", " <<= 1", for_loop(j, f"{k} / 2", "> 0", " >>= 1", step, LOCAL))
    return f"{own} = {m.own_value(at)};", m.barrier(), passes, m.mix(own), m.barrier()


def global_exchange(m, at):
    first, wait, i = f"{at.unit} * {m.size_text()}", m.pick(GLOBAL, BOTH), m.counter()
    alone = count_to(i, "n", f"work[{first} + {i} + 1] += work[{first} + {i}] & 15;")
    return (
        f"work[{first} + {m.lid}] = sum;",
        wait,
        *m.pick((), (If(m.leader(at), (alone,)), wait)),
        m.mix(f"work[{first} + ({m.lid} + 1) % {m.size}]"),
        wait,
    )


# With none


def mixing(m, at):
    return (m.mix(m.pick(m.own_value(at), m.shared_value(at), f"({m.own_value(at)} / n)")),)


def guarded_update(m, at):
    own = f"work[{at.unit} * {m.size_text()} + {m.lid}]"
    test = m.pick(f"{at.unit} * {m.size} + {m.lid} < limit", f"{m.lid} < n", "sum % 2 == 0")
    return (If(test, (f"{own} = ({own} + {m.own_value(at)}) / n;", m.mix(own))),)


def search(m, at):
    i = m.counter()
    found = If(f"data[{m.lid} + {i}] % 4 == 0", (m.pick("break;", "continue;"),))
    return (count_to(i, m.pick("n", f"{m.lid} % 5"), found, m.mix(f"data[{i}]")),)


def private_array(m, at):
    own, i = m.variable(), m.counter()
    fill = count_to(i, 4, f"{own}[{i}] = data[{m.lid} + {i}];")
    return f"int {own}[4];", fill, m.mix(f"{own}[sum % 4]")


def assertion(m, at):
    return (f"assert({m.own_value(at)} < 1 << 24);",)


def potentials(m, at):
    """A row of conditional sums of floats in a nest of loops, as in a molecular simulation."""
    i, j, charge, distance = m.counter(), m.counter(), m.variable(), m.variable()
    energies = [m.variable() for _ in range(m.rng.randint(1, 4))]
    atom = f"atoms[{i} * 2 + {j}]"
    body = [f"{charge} = {atom}.w;", If(f"{charge} == 12.0f", ("break;",))]
    for energy, lane in zip(energies, "xyzx"):
        body += [
            f"{distance} = {atom}.{lane} * {atom}.y + (float){m.lid};",
            If(f"{distance} < 200.0f", (f"{energy} += {charge} * fmin({distance}, 9.0f);",)),
        ]
    return (
        f"float {charge};",
        f"float {distance};",
        *(f"float {energy} = 0.0f;" for energy in energies),
        count_to(i, "table[2]", count_to(j, 2, *body)),
        m.mix(f"({' + '.join(energies)})"),
    )


TOGETHER = (
    *(broadcast,) * 4,
    *(reduction,) * 2,
    scan,
    tiled_sum,
    stencil,
    transposition,
    histogram,
    frontier,
    sorting,
    global_exchange,
)
ALONE = (mixing, guarded_update, guarded_update, search, private_array, assertion, potentials)
