"""The parts of the test. Each runs one job, and returns (description, problems) for each test."""

import random
from dataclasses import dataclass
from itertools import islice

import forms.check
import forms.kernels
import groups.check
import groups.kernels
import hangs
import harmless
import nonfinite
import overflows
import partings
import proofs.check
import proofs.kernels
import races.catalogue
import races.check
import samples
import sub_groups.check
import traces.check
import trials
import unwritten

FORM_KERNELS = 4  # enough for each form of statement to come up, correct and faulty
PROOF_KERNELS = 24
GROUP_KERNELS = 3
DIVERGENT_KERNELS = 2
SECONDS_A_SAMPLE = 40  # ten times what a driver should need to build one

# What the seeds of a harmless part take in turn: each check alone; and twice each, the sets that
# make the largest twins. `hang` stands for --timeout.
CHECKS = (
    *("all", "+race", "+uninit", "default", "assert", "bounds", "access", "division"),
    *("all", "+race", "+uninit", "barrier", "nan", "overflow", "hang", "race", "uninit"),
)


@dataclass(frozen=True)
class Job:
    part: str
    seed: int
    form: str  # of the twin: "never" or "always", as for --prove
    checks: str = ""  # a harmless part has one of CHECKS, or any other list for --checks
    kernels: tuple = ()  # the names of those that a harmless part is to run, if not all
    shrinks: bool = False

    @property
    def name(self):
        return "-".join(filter(None, (self.part, str(self.seed), self.checks, self.form)))

    @property
    def prove(self):
        return f"--prove={self.form}"

    def rng(self):
        return random.Random(self.seed)

    def options(self):
        """Those of main.py that run just this job."""
        checks = f" --checks={self.checks}" * bool(self.checks)
        return f"--only {self.part} --seed {self.seed}{checks} {self.prove}"


# Kernels with planted faults


def check_forms(host, job, setting=None):
    if not setting:
        is_arithmetic = job.seed % 2 == (job.form == "never")
        setting = forms.check.ARITHMETIC if is_arithmetic else forms.check.DEFAULT
    kernels = forms.kernels.generate(job.rng(), host.has_doubles, host.has_generic)
    kernels = list(islice(kernels, FORM_KERNELS))
    return forms.check.check(host, job.name, kernels, job.prove, *setting)


def check_proofs(host, job):
    kernels = proofs.kernels.generate(job.rng())
    if "Oclgrind" in host.name:
        # Even without classert, it takes the wrong case of a switch on a masked value.
        kernels = (kernel for kernel in kernels if "switch" not in kernel.source())
    return proofs.check.check(host, job.name, list(islice(kernels, PROOF_KERNELS)), job.prove)


def check_groups(host, job):
    """Each form of twin gets kernels of its own."""
    cases = islice(groups.kernels.generate(job.rng()), job.form == "always", 2 * GROUP_KERNELS, 2)
    return groups.check.check(host, job.name, list(cases), job.prove)


def check_barriers(host, job):
    cases = list(islice(groups.kernels.generate_divergent(job.rng()), DIVERGENT_KERNELS))
    return groups.check.check_divergent(host, job.name, cases, job.prove)


def seeded(check):
    return lambda host, job: check(host, job.name, job.rng(), job.prove)


FAULTY_PARTS = {
    "forms": check_forms,
    "proofs": check_proofs,
    "trials": seeded(trials.check),
    "groups": check_groups,
    "barriers": check_barriers,
    "overflows": seeded(overflows.check),
    "unwritten": seeded(unwritten.check),
    "nonfinite": seeded(nonfinite.check),
    "hangs": seeded(hangs.check),
    "partings": seeded(partings.check),
    "races": seeded(races.check.check),
    "race-forms": lambda host, job: races.catalogue.check(host, job.name, job.prove),
    "sub-groups": seeded(sub_groups.check.check),
    "uninit-forms": lambda host, job: check_forms(host, job, forms.check.UNINIT),
}


# Correct kernels, under any checks


def check_harmless(host, job, generate, count, host_options):
    checks = ["--checks=none", "--timeout=1000"] if job.checks == "hang" else None
    trial = harmless.Trial(
        host,
        job.name,
        [*(checks or [f"--checks={job.checks}"]), job.prove],
        host_options,
        SECONDS_A_SAMPLE,
        # PoCL's default. Each kernel has one local size here, so that costs no further build.
        {"POCL_WORK_GROUP_SPECIALIZATION": "1"},
    )
    made = list(islice(generate(host, job.rng()), count))
    if chosen := [sample for sample in made if sample.name in job.kernels or not job.kernels]:
        return harmless.check(trial, chosen, job.shrinks)
    return [(job.name, [f"its kernels are {', '.join(sample.name for sample in made)}"])]


def check_harmless_forms(host, job):
    options = ["--options", f"-w {host.generic_option}".strip()]
    return check_harmless(host, job, samples.of_forms, 2, options)


def check_harmless_sub_groups(host, job):
    return sub_groups.check.skipped(host, job.name) or check_harmless(
        host, job, sub_groups.check.samples, 2, sub_groups.check.HOST_OPTIONS
    )


HARMLESS_PARTS = {
    "harmless-idioms": lambda *job: check_harmless(*job, samples.of_idioms, 3, ["--dump"]),
    "harmless-groups": lambda *job: check_harmless(*job, samples.of_groups, 2, ["--dump"]),
    "harmless-forms": check_harmless_forms,
    "harmless-sub-groups": check_harmless_sub_groups,
}
PARTS = FAULTY_PARTS | HARMLESS_PARTS | {"traces": traces.check.check}
# These take minutes to build, there or anywhere, so they run only when they are named.
SLOW_PARTS = {"": {"uninit-forms"}, "llvmpipe": {"race-forms", "nonfinite", "unwritten"}}
