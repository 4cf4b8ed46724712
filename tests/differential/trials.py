"""A launch that runs clean proves its data-free guards. That must never hide a later fault.

Each kernel mixes data, ids and an argument through random statements, and is launched several
times in one shape, on other data each time. Without proofs, the same launches must fail alike.
"""

from collections import Counter

from host import Launch

KERNELS = 30
DATA = (0, 0, 1, 2, 3)
NAMES = "xyz"
SPOT = "/* here */;"  # one of these in each kernel becomes its only fault
HELPERS = """
uint mixed(uint a, uint b) { return a > b ? a - b : b + 1; }
uint first(uint a, uint b) { return a; }
void bump(uint *to, uint by) { *to += by; }
"""


class Maker:
    def __init__(self, rng):
        self.rng = rng
        self.counters = 0

    def value(self, depth=2):
        rng = self.rng
        if not depth or rng.random() < 0.3:
            leaves = [*NAMES, *NAMES, "id", "n", "pair.x", "pair.y", f"{rng.randrange(9)}u"]
            return "in[id]" if rng.random() < 0.03 else rng.choice(leaves)
        a, b = self.value(depth - 1), self.value(depth - 1)
        forms = ["({} + {})", "({} * 5 ^ {})", "mixed({}, {})", "first({}, {})", "min({}, {})"]
        return rng.choice([*forms, f"({self.test()} ? {{}} : {{}})"]).format(a, b)

    def test(self):
        value = "in[id]" if self.rng.random() < 0.3 else self.value(1)
        return f"({value} & {self.rng.choice((1, 2, 3))})"

    def block(self, depth, jumps):
        lines = [self.statement(depth, jumps) for _ in range(self.rng.randint(1, 3))]
        return "{\n" + "\n".join(lines) + "\n}"

    def statement(self, depth, jumps):
        rng, name = self.rng, self.rng.choice(NAMES)
        simple = [
            f"{name} = {self.value()};",
            f"{name} += {self.value()};",
            f"pair.{rng.choice('xy')} = {self.value()};",
            f"{{ uint own = {name}; bump(&own, {self.value()}); {name} = own; }}",
            f"{self.test()} && ++{name};",
            f"if {self.test()} {rng.choice(jumps)};",
            f"if {self.test()} {rng.choice(jumps)};",
            *[SPOT] * 3,
        ]
        if not depth or rng.random() < 0.55:
            return rng.choice(simple)
        self.counters += 1
        i, depth = f"i{self.counters}", depth - 1
        form = rng.choice(("if", "else", "for", "do", "switch"))
        if form == "switch":
            first, rest = (self.block(depth, [*jumps, "break"]) for _ in range(2))
            return f"switch {self.test()} {{\ncase 0: {first}\ndefault: {rest}\n}}"
        if form in ("if", "else"):
            other = f" else {self.block(depth, jumps)}" if form == "else" else ""
            return f"if {self.test()} {self.block(depth, jumps)}{other}"
        body = self.block(depth, ["return", "break", "continue"])
        if form == "for":
            return f"for (uint {i} = 0; {i} < 3 && {i} <= {self.test()}; {i}++) {body}"
        return f"{{ uint {i} = 0; do {body} while (++{i} < 2); }}"

    def fault(self):
        """It fails wherever it is reached, or for one value in two. No formula can tell which."""
        index = f"popcount({self.value()} * 2654435761u >> 31 | {self.rng.choice((126, 127))})"
        return self.rng.choice((f"sum += table[{index}];", f"sum += 99 / ({index} ^ 7);"))

    def kernel(self, name):
        parts = "\n".join([*(self.statement(2, ["return"]) for _ in range(3)), SPOT]).split(SPOT)
        at = self.rng.randrange(1, len(parts))
        body = ";".join(parts[:at]) + self.fault() + ";".join(parts[at:])
        return (
            f"kernel void {name}(global const uint *in, global const uint *table, "
            "global uint *out, uint n)\n{\nuint id = get_global_id(0), sum = 0;\n"
            "uint x = id, y = n, z = 3;\nuint2 pair = (uint2)(1, 2);\n"
            f"{body}\nout[id] = sum;\n}}\n"
        )


def failures(run):
    found = Counter()
    for record in run.records:
        found[record["kernel"], record["line"], record["kind"]] += record.get("count", 1)
    return found


def check(host, title, rng, prove):
    if prove == "--prove=never":
        return []
    names = [f"k{number}" for number in range(KERNELS)]
    path = host.write(f"{title}.cl", HELPERS + "".join(map(Maker(rng).kernel, names)))
    launches = [
        Launch(name, "2", (f"u32[2]:fill={data}", "u32[7]", "u32[2]", f"u32={n}"))
        for name in names
        for n, data in [*((4, data) for data in DATA), (6, 0)]
    ]
    options = ["--options", "-w", "--finish-each"]
    proved, plain = (host.run(path, launches, options, o) for o in ([prove], ["--prove=never"]))
    ours, theirs = failures(proved), failures(plain)
    wrong = [f"{k}: {ours[k]}, not {theirs[k]}" for k in ours | theirs if ours[k] != theirs[k]]
    return [
        (f"{title}: both runs end well", proved.trouble() + plain.trouble()),
        (f"{title}: the results are the same", [] if proved.output == plain.output else ["no"]),
        (f"{title}: each of {len(theirs)} places fails as often as without proofs", wrong),
    ]
