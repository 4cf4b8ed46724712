"""Runs the random kernels: the correct ones must be silent and give the same bits, and each of the
others must be reported at its two lines. Oclgrind, where it is the device, gives its opinion too."""

import re

from host import Launch, describe

from . import kernels
from .catalogue import lines_of

PAIRS = 2
ITEMS = kernels.GROUPS * kernels.SIZE


def launch_of(name):
    arguments = f"i32[{ITEMS}]", f"i32[{ITEMS}]", f"local[{4 * kernels.SIZE}]"
    return Launch(name, f"{ITEMS}/{kernels.SIZE}", arguments)


def second_opinion(host, path, correct, racy, wanted):
    """Oclgrind names both lines of each race that it finds."""
    problems = []
    for launch, lines in [*((launch, None) for launch in correct), *zip(racy, wanted)]:
        errors = host.run(path, [launch], OCLGRIND_DATA_RACES="1").errors
        found = {int(line) for line in re.findall(r"At line (\d+)", errors)}
        if found != (lines or set()):
            problems.append(f"{launch.kernel}: Oclgrind names the lines {found}, not {lines}")
    return problems


def check(host, name, rng, prove):
    lines, wanted = list(kernels.HELPERS), []
    while len(wanted) < PAIRS:
        steps = kernels.random_steps(rng)
        assert not kernels.racing_pairs(steps)
        if racy := kernels.with_race(rng, steps):
            kernels.write_kernel(f"correct{len(wanted)}", steps, lines)
            places = kernels.write_kernel(f"racy{len(wanted)}", racy, lines)
            wanted.append({places[at] for at in kernels.racing_pairs(racy).pop()})
    path = host.write(f"{name}.cl", "\n".join(lines) + "\n")
    correct = [launch_of(f"correct{n}") for n in range(PAIRS)]
    racy = [launch_of(f"racy{n}") for n in range(PAIRS)]
    options = [prove, "--checks=+race"]
    plain = host.run(path, correct)
    run = host.run(path, correct + racy, classert_options=options)

    alarms = [record for record in run.records if record["launch"] <= PAIRS]
    problems = run.trouble() + ([f"false alarm: {describe(alarms)}"] if alarms else [])
    if plain.status or not plain.output or run.output[: len(plain.output)] != plain.output:
        problems.append(f"the results differ from those of {plain.command_for(correct[0])}")
    missed = [
        f"wanted a race between the lines {lines}, got "
        f"{describe(run.records_of(number))}: {run.command_for(launch)}"
        for number, (launch, lines) in enumerate(zip(racy, wanted), PAIRS + 1)
        if [lines_of(record) for record in run.records_of(number)] != [lines]
    ]
    tests = [
        (f"{name}: kernels with no race are silent, and give the same bits", problems),
        (f"{name}: each race is reported at its two lines", missed),
    ]
    if "Oclgrind" in host.name:
        tests.append(
            (f"{name}: Oclgrind agrees", second_opinion(host, path, correct, racy, wanted))
        )
    return tests
