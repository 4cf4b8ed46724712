"""Random nests of loops under --timeout. They give the same results as without classert, and the
one that is made endless is the one reported."""

from host import Launch, describe, line_of

KERNELS, ITEMS, STUCK_ITEM = 3, 4, 2
HOST_OPTIONS = ["--dump", "--options", "-w"]
TURNS = (3, 20, 300)  # below and above the periods at which loops poll

# In each form, GO is whether to take another turn. AT marks the line that is to be reported.
FORMS = (
    "for (int I = 0; GO; I++) { AT\nBODY}",
    "#pragma unroll 2\nfor (int I = 0;; I++) { AT\nif (!GO) break;\nBODY}",
    "int I = 0; while (GO) { AT\nI++; if (I % 3 == 1) continue;\nBODY}",
    "int I = 0; do { AT\nBODY I++; } while (GO);",
    "int I = 0; again_I: {\nBODY} I++; if (GO) goto again_I; AT",
)


class Nest:
    """One kernel. Its loop number `stuck` never ends for one work-item."""

    def __init__(self, rng, name):
        self.rng, self.name, self.loops, self.helpers = rng, name, 0, ""
        body = self.loop(rng.randint(2, 3), 2000)
        self.source = (
            f"{self.helpers}kernel void {name}(volatile global uint *out, int stuck)\n"
            f"{{\nuint sum = 0;\n{body}\nout[get_global_id(0)] = sum;\n}}\n"
        )

    def mark(self, number):
        return f"// {self.name}.{number}."

    def loop(self, depth, room):
        rng = self.rng
        self.loops += 1
        number, turns = self.loops, rng.choice([n for n in TURNS if n <= room] or TURNS[:1])
        counter = f"i{number}"
        body = f"sum = sum * 3 + {counter} + out[get_global_id(0)];\n"
        if depth > 1:
            body += self.loop(depth - 1, room // turns)
        endless = f"stuck == {number} && get_global_id(0) == {STUCK_ITEM}"
        text = rng.choice(FORMS).replace("GO", f"(I < {turns} || {endless})").replace("I", counter)
        text = text.replace("AT", self.mark(number)).replace("BODY", body)
        if rng.random() < 0.7:
            return f"{{\n{text}\n}}\n"
        helper = f"{self.name}_{number}"
        self.helpers += (
            f"uint {helper}(volatile global uint *out, int stuck, uint sum)\n"
            f"{{\n{text}\nreturn sum;\n}}\n"
        )
        return f"sum = {helper}(out, stuck, sum);\n"

    def launch(self, stuck):
        return Launch(self.name, str(ITEMS), (f"u32[{ITEMS}]", f"i32={stuck}"))


def check(host, name, rng, prove):
    """Returns (description, problems) for each test."""
    if "llvmpipe" in host.name:
        return [(f"{name} # SKIP llvmpipe ends every loop after 65,535 turns", [])]
    nests = [Nest(rng, f"k{number}") for number in range(KERNELS)]
    source = "\n".join(nest.source for nest in nests)
    path, sound = host.write(f"{name}.cl", source), [nest.launch(0) for nest in nests]
    plain = host.run(path, sound, HOST_OPTIONS)
    run = host.run(path, sound, HOST_OPTIONS, [prove, "--timeout", "100"])
    same = run.trouble() + ([f"false alarm: {describe(run.records)}"] if run.records else [])
    same += [] if run.output == plain.output else ["the results have changed"]

    plants = [(nest, rng.randint(1, nest.loops)) for nest in nests]
    launches = [nest.launch(stuck) for nest, stuck in plants]
    run = host.run(path, launches, HOST_OPTIONS, [prove, "--timeout", "0.4"])
    found = run.trouble()
    for number, (nest, stuck) in enumerate(plants, 1):
        records, line = run.records_of(number), line_of(source, nest.mark(stuck))
        if [(r["kind"], r["line"], r["global_id"][0]) for r in records] != [
            ("hang", line, STUCK_ITEM)
        ]:
            found.append(f"line {line} is endless, but classert reports {describe(records)}")
            found.append(run.command_for(launches[number - 1]))
    return [
        (f"{name}: same results and no report", same),
        (f"{name}: each of {KERNELS} endless loops is found at its line", found),
    ]
