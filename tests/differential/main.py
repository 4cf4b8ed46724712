"""Tests classert on random kernels, and prints TAP. docs/contributing.md says what each part does.

A program depends only on its seed and on the device's features, so a failure can be repeated.
This needs nothing but Python and what `make check` builds. For a long run that keeps its kernels:

    python3 tests/differential/main.py --seed 100 --count 50 --keep /tmp/kernels
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from host import Host
from parts import CHECKS, HARMLESS_PARTS, PARTS, SLOW_PARTS, Job

FORMS = ("never", "always")


def parse_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--build", type=Path, default=".", help="the build tree")
    add("--classert", type=Path, help="the launcher, if it is not BUILD/bin/classert")
    add("--launch", type=Path, help="the host, if it is not BUILD/tests/hosts/launch")
    add("--seed", type=int, default=1, help="the first seed (default 1)")
    add("--count", type=int, default=1, help="how many seeds (default 1)")
    add("--only", choices=PARTS, nargs="+", metavar="PART", help=f"of {', '.join(PARTS)}")
    add("--prove", choices=FORMS, help="run just this form of each twin")
    add("--limit", type=float, metavar="SECONDS", help="the time limit of each run of the host")
    add("--jobs", type=int, default=2, help="programs at a time (default 2)")
    add("--keep", type=Path, metavar="FOLDER", help="leave the kernels here")
    add = parser.add_argument_group("for the harmless parts").add_argument
    add(
        "--checks",
        action="append",
        metavar="LIST",
        help="run every seed with these checks, or with `hang`; may be repeated. `each` stands for "
        f"all that the seeds otherwise take in turn: {' '.join(dict.fromkeys(CHECKS))}",
    )
    add("--kernel", nargs="+", default=(), metavar="NAME", help="run just these kernels, as k1")
    add("--shrink", action="store_true", help="make each failing kernel of idioms smaller")
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")
    if options.limit is not None and options.limit <= 0:
        parser.error("--limit must be more than 0")
    if "each" in (options.checks or ()):
        options.checks = list(dict.fromkeys(CHECKS))
    options.classert = (options.classert or options.build / "bin/classert").absolute()
    options.launch = (options.launch or options.build / "tests/hosts/launch").absolute()
    options.layer = (options.build / "tests/hosts/.libs/refusals.so").absolute()
    for program in (options.classert, options.launch, options.layer):
        if not os.access(program, os.X_OK):
            parser.error(f"{program} is not a program; `make check TESTS=` builds the tests' own")
    return options


def list_jobs(parts, options):
    for seed in range(options.seed, options.seed + options.count):
        in_turn = [CHECKS[(seed - 1) % len(CHECKS)]]
        for part in parts:
            for checks in (options.checks or in_turn) if part in HARMLESS_PARTS else [""]:
                for form in [options.prove] if options.prove else FORMS:
                    yield Job(part, seed, form, checks, tuple(options.kernel), options.shrink)


def run_job(host, job, options):
    tests = PARTS[job.part](host, job)
    again = f"to repeat it: {job.options()} --keep FOLDER"
    return [(title, [*problems, again] if problems else []) for title, problems in tests]


def all_tests(host, options):
    slow = {part for name, parts in SLOW_PARTS.items() if name in host.name for part in parts}
    parts = options.only or [part for part in PARTS if part not in slow]
    if not options.only:
        print(f"# left out, unless --only names them: {', '.join(sorted(slow))}")
    with ThreadPoolExecutor(options.jobs) as pool:
        for tests in pool.map(lambda job: run_job(host, job, options), list_jobs(parts, options)):
            yield from tests
    # A wrong generator or model would look like a driver that fails on everything.
    made, left_out = host.census.made, host.census.left_out
    if made:
        problems = ["that is too many"] * (left_out > max(2, made / 4))
        yield f"the driver alone fails on {left_out} of {made} kernels", problems


def main():
    options = parse_options()
    number = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        host = Host(options.launch, options.classert, options.layer, folder, scratch, options.limit)
        print(f"# device: {host.name}", flush=True)
        for number, (description, problems) in enumerate(all_tests(host, options), 1):
            failures += bool(problems)
            print(f"{'not ok' if problems else 'ok'} {number} - {description}")
            print("".join(f"# {problem}\n" for problem in problems), end="", flush=True)
    print(f"1..{number}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
