"""Runs kernels through tests/hosts/launch, with classert or without."""

import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 900
PLAIN_TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Launch:
    kernel: str
    range: str
    arguments: tuple

    def words(self):
        return [self.kernel, self.range, *self.arguments]


@dataclass
class Run:
    status: int
    output: list  # the host's lines
    errors: str
    records: list  # classert's JSON
    prefix: list  # the command, up to its first launch

    def command_for(self, launch):
        """What to paste into a shell to repeat one launch."""
        return shlex.join(self.prefix + launch.words())

    def records_of(self, number):
        return [record for record in self.records if record.get("launch") == number]

    def proved_launches(self):
        found = re.search(r"(\d+)(?: launch(?:es)?)? proved", self.errors)
        return int(found[1]) if found else 0

    def trouble(self):
        """What went wrong with the run as a whole. Status 1 only says that there were faults."""
        problems = [
            f"outside any launch: {json.dumps(record)}"
            for record in self.records
            if not record.get("launch")
        ]
        if self.status != (1 if self.records else 0):
            problems.append(f"status {self.status} from {shlex.join(self.prefix)} ...")
            problems += self.output[-1:] + self.errors.splitlines()[-15:]
        return [problem[:300] for problem in problems]


class Host:
    def __init__(self, launch, classert, folder, scratch):
        self.launch = str(launch)
        self.classert = str(classert)
        self.folder = Path(folder)
        self.environment = {
            # Kernels that are used once do not belong in the user's cache.
            "POCL_CACHE_DIR": str(Path(scratch) / "pocl"),
            "XDG_CACHE_HOME": str(scratch),
            # Otherwise PoCL compiles a kernel again for every local size.
            "POCL_WORK_GROUP_SPECIALIZATION": "0",
            **os.environ,
        }
        self.has_doubles = self.has("cl_khr_fp64")
        self.has_generic = self.has("generic")
        self.generic_option = self._find_generic_option()

    def device_name(self):
        return subprocess.check_output([self.launch, "--name"], text=True).strip()

    def has(self, feature):
        return subprocess.call([self.launch, "--has", feature]) == 0

    def _find_generic_option(self):
        """The build option that brings the generic address space, or "" if none does."""
        if not self.has_generic:
            return ""
        # A 3.0 device need not accept CL2.0, and a 2.x device does not know CL3.0.
        path = self.write("generic.cl", "kernel void k(global int *p) { int *q = p; *q = 1; }")
        run = self.run(path, [Launch("k", "1", ("i32[1]",))], ["--options", "-cl-std=CL3.0"])
        return "-cl-std=CL2.0" if run.status else "-cl-std=CL3.0"

    def write(self, name, source):
        path = self.folder / name
        path.write_text(source)
        return path

    def run(
        self, path, launches, host_options=(), classert_options=None, seconds=None, **variables
    ):
        """Runs the launches in one process: under classert, unless its options are None."""
        host = [self.launch, *host_options, str(path)]
        log = path.with_suffix(".json")
        log.unlink(missing_ok=True)
        prefix = command = host
        if classert_options is not None:
            launcher = [self.classert, "run", *classert_options]
            prefix = [*launcher, "--", *host]
            command = [*launcher, "--json", str(log), "--", *host]
        words = [word for launch in launches for word in ("--", *launch.words())]
        seconds = seconds or (
            PLAIN_TIMEOUT_SECONDS if classert_options is None else TIMEOUT_SECONDS
        )
        # timeout(1) kills the launcher's child too.
        done = subprocess.run(
            ["timeout", "--signal=KILL", str(seconds), *command, *words[1:]],
            env={**self.environment, **variables},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        lines = log.read_text().splitlines() if log.exists() else []
        records = [json.loads(line) for line in lines]
        return Run(done.returncode, done.stdout.splitlines(), done.stderr, records, prefix)


def without_driver_crashes(kernels, run_plainly):
    """Random kernels find bugs in drivers too. Leaves out those that crash or hang it alone."""
    kept = [kernel for kernel in kernels if run_plainly([kernel]).status >= 0]
    left_out = ", ".join(kernel.name for kernel in kernels if kernel not in kept)
    return kept, f" (less {left_out}, which the driver alone fails on)" if left_out else ""


def line_of(source, mark):
    """The number of the line that holds the mark."""
    return source.count("\n", 0, source.index(mark)) + 1


def describe(records):
    found = [
        f"{record['kind']} at line {record.get('line')} ({record.get('message')})"
        for record in records
    ]
    return ", ".join(found) or "nothing"
