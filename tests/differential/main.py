"""Tests classert on random kernels, and prints TAP.

A program depends only on its seed and on the device's features, so a failure can be repeated.
It needs nothing but Python and the two built programs. For a long run that keeps its kernels:

    python3 tests/differential/main.py --build . --seed 100 --count 50 --keep /tmp/kernels
"""

import argparse
import os
import random
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import forms.check
import forms.kernels
import groups.check
import groups.kernels
import hangs
import overflows
import proofs.check
import proofs.kernels
import races.catalogue
import races.check
import unwritten
from host import Host

FORM_KERNELS = 4  # enough for each form of statement to come up, correct and faulty
PROOF_KERNELS = 24
GROUP_KERNELS = 6
DIVERGENT_KERNELS = 2


def check_forms(host, seed, settings=forms.check.SETTINGS):
    kernels = forms.kernels.generate(random.Random(seed), host.has_doubles, host.has_generic)
    return forms.check.check(host, f"forms-{seed}", list(islice(kernels, FORM_KERNELS)), settings)


def check_slow_forms(host, seed):
    return check_forms(host, seed, forms.check.SLOW_SETTINGS)


def check_proofs(host, seed):
    kernels = proofs.kernels.generate(random.Random(seed))
    if "Oclgrind" in host.device_name():
        # Even without classert, it takes the wrong case of a switch on a masked value.
        kernels = (kernel for kernel in kernels if "switch" not in kernel.source())
    return proofs.check.check(host, f"proofs-{seed}", list(islice(kernels, PROOF_KERNELS)))


def check_groups(host, seed):
    cases = groups.kernels.generate(random.Random(seed))
    return groups.check.check(host, f"groups-{seed}", list(islice(cases, GROUP_KERNELS)))


def check_overflows(host, seed):
    return overflows.check(host, f"overflows-{seed}", random.Random(seed))


def check_hangs(host, seed):
    return hangs.check(host, f"hangs-{seed}", random.Random(seed))


def check_barriers(host, seed):
    cases = groups.kernels.generate_divergent(random.Random(seed))
    cases = list(islice(cases, DIVERGENT_KERNELS))
    return groups.check.check_divergent(host, f"barriers-{seed}", cases)


def check_races(host, seed):
    return races.check.check(host, f"races-{seed}", random.Random(seed))


def check_race_forms(host, seed):
    # With proofs the shadow of local memory is in local memory, and without them in global memory.
    return races.catalogue.check(host, "always" if seed % 2 else "never")


def check_unwritten(host, seed):
    return unwritten.check(host, f"unwritten-{seed}", random.Random(seed))


PARTS = {
    "forms": check_forms,
    "proofs": check_proofs,
    "groups": check_groups,
    "barriers": check_barriers,
    "overflows": check_overflows,
    "unwritten": check_unwritten,
    "hangs": check_hangs,
    "races": check_races,
    "race-forms": check_race_forms,
    "uninit-forms": check_slow_forms,
}
# These take minutes to build, there or anywhere, so they run only when they are named.
SLOW_PARTS = {"": {"uninit-forms"}, "llvmpipe": {"race-forms", "unwritten"}}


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
    add("--only", choices=PARTS, nargs="+", help="run just these parts")
    add("--jobs", type=int, default=2, help="programs at a time (default 2)")
    add("--keep", type=Path, metavar="FOLDER", help="leave the kernels here")
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")
    options.classert = (options.classert or options.build / "bin/classert").absolute()
    options.launch = (options.launch or options.build / "tests/hosts/launch").absolute()
    for program in (options.classert, options.launch):
        if not os.access(program, os.X_OK):
            parser.error(f"{program} is not a program")
    return options


def run_all(host, options):
    """Prints each test, and returns how many failed."""
    device = host.device_name()
    slow = {part for name, parts in SLOW_PARTS.items() if name in device for part in parts}
    parts = options.only or [part for part in PARTS if part not in slow]
    if not options.only:
        print(f"# left out, unless --only names them: {', '.join(sorted(slow))}")
    jobs = [(p, seed) for seed in range(options.seed, options.seed + options.count) for p in parts]
    number = failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(lambda job: PARTS[job[0]](host, job[1]), jobs)
        for (part, seed), tests in zip(jobs, results):
            for description, problems in tests:
                number += 1
                failures += bool(problems)
                print(f"{'not ok' if problems else 'ok'} {number} - {description}")
                if problems and not options.keep:
                    problems.append(
                        f"to see the kernels: --only {part} --seed {seed} --keep FOLDER"
                    )
                print("".join(f"# {problem}\n" for problem in problems), end="", flush=True)
    print(f"1..{number}")
    return failures


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        folder.mkdir(parents=True, exist_ok=True)
        host = Host(options.launch, options.classert, folder, scratch)
        print(f"# device: {host.device_name()}", flush=True)
        return 1 if run_all(host, options) else 0


if __name__ == "__main__":
    sys.exit(main())
