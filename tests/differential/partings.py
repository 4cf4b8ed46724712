"""Plants one changed operation on one side of each kernel. --compare must name just that line, and
must be silent if the change reaches no result. Fast math tells the sides apart: no-opt drops it."""

import re

from host import Launch, describe
from traces.check import ARGUMENTS
from traces.kernels import PRELUDE, write_kernel
from traces.model import GROUP, ITEMS

KERNELS = 2
SIDES = """#ifndef SIDE
#ifdef __FAST_RELAXED_MATH__
#define SIDE 1
#else
#define SIDE 0
#endif
#endif
"""
KEEP_ALL = "p[0] += (ulong)left + 3 * (ulong)right + 5 * (ulong)s + 7 * (ulong)t + 9 * (ulong)u;"
# Each of these has a value whose last bit, once flipped, stays flipped in what it assigns.
CHANGEABLE = re.compile(r"( *(?:return |(?! |for|float|v |record)[\w .\[\]&]+ [-+^]?= ))([^,;]*);")


def plant(rng, lines, steps):
    """Changes a line that has run. Returns the numbers of the lines that a report may name."""
    ran = sorted({step.line for step in steps if CHANGEABLE.fullmatch(lines[step.line - 1])})
    number = rng.choice([n for n in ran if not re.search(r"\bid\b", lines[n - 1])])
    line = lines[number - 1]
    start, value = CHANGEABLE.fullmatch(line).groups()
    if rng.random() < 0.5:
        lines[number - 1] = f"{start}({value}) ^ SIDE;"
        return {number}
    lines[number - 1 : number] = ["#if SIDE", f"{start}({value}) ^ 1;", "#else", line, "#endif"]
    return {number + 1, number + 3}


def check(host, name, rng, prove):
    if "Oclgrind" in host.name:
        return [(f"{name} # SKIP this driver has no fast math", [])]
    lines, places = (SIDES + PRELUDE).splitlines(), []
    for number in range(KERNELS):
        steps_of = write_kernel(rng, lines, f"k{number}", has_atomic=False)
        lines.insert(-1, KEEP_ALL)
        places.append(plant(rng, lines, steps_of(rng.randrange(ITEMS))))
    path = host.write(f"{name}.cl", "\n".join(lines) + "\n")
    launches = [Launch(f"k{i}", f"{ITEMS}/{GROUP}", ARGUMENTS) for i in range(KERNELS)]
    fast = ["--options", "-w -cl-fast-relaxed-math"]
    plain = [host.run(path, launches, ["--options", f"-w -DSIDE={side}"]) for side in (0, 1)]
    host.census.add(KERNELS)
    if plain[0].status or plain[1].status:
        return [(name + host.census.leave_out(), [])]
    run = host.run(path, launches, fast, [prove, "--compare", "no-opt"])
    tests = [(f"{name}: the run ends well", run.trouble())]
    for number, (launch, place) in enumerate(zip(launches, places), 1):
        results = [[r for r in side.output if r.startswith(f"{launch.kernel} ")] for side in plain]
        shows, records = results[0] != results[1], run.records_of(number)
        is_right = [r["kind"] == "differs" and r["line"] in place for r in records] == [
            True
        ] * shows
        title = f"line {min(place)} is named" if shows else "a change that is lost is no fault"
        problems = [f"it reports {describe(records)}", run.command_for(launch)] * (not is_right)
        tests.append((f"{name}, {launch.kernel}: {title}", problems))
    return tests
