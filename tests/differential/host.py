"""Runs kernels through tests/hosts/launch, with classert or without."""

import json
import os
import re
import shlex
import signal
import subprocess
import threading
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

TIMEOUT_SECONDS = 900
PLAIN_TIMEOUT_SECONDS = 60
# Oclgrind reports the faults that classert lets a kernel carry out, in the words of the twin.
OCLGRIND_REPORT = re.compile(r"^.*\n\tKernel: .*\n(?:\t.*\n)*", re.MULTILINE)


@dataclass(frozen=True)
class Launch:
    kernel: str
    range: str
    arguments: tuple

    def words(self):
        return [self.kernel, self.range, *self.arguments]


def words_of(launches):
    return [word for launch in launches for word in ("--", *launch.words())][1:]


@dataclass
class Run:
    status: int
    output: list  # the host's lines
    errors: str
    log: str  # classert's text
    records: list  # classert's JSON
    prefix: list  # the command, up to its first launch
    seconds: float  # the time limit
    stray: list = field(default_factory=list)  # lines that the host would not have printed alone

    def command_for(self, *launches):
        """What to paste into a shell to repeat these launches."""
        return shlex.join(self.prefix + words_of(launches))

    def records_of(self, number):
        return [record for record in self.records if record.get("launch") == number]

    def proved_launches(self):
        found = re.search(r"(\d+)(?: launch(?:es)?)? proved", self.log)
        return int(found[1]) if found else 0

    def without_goto_records(self):
        """Leaves out the one limit that random kernels meet: a function with a goto cannot vote."""
        self.records = [r for r in self.records if not r["message"].endswith("because of a goto")]
        return self

    def ending(self):
        """How the run ended, if that was wrong. Status 1 only says that there were faults."""
        if self.status == -signal.SIGKILL:
            return f"still running after {self.seconds:g} s"
        if self.status < 0:
            return f"killed by {signal.Signals(-self.status).name}"
        return f"status {self.status}" if self.status not in (0, bool(self.records)) else ""

    def trouble(self):
        """What went wrong with the run as a whole."""
        problems = [
            f"outside any launch: {json.dumps(record)}"
            for record in self.records
            if not record.get("launch")
        ]
        faults = [record for record in self.records if record["kind"] != "unchecked"]
        if self.ending() or (faults and not self.status):
            problems.append(f"{self.ending() or 'status 0'}, from {shlex.join(self.prefix)} ...")
            problems += self.errors.splitlines()[-15:] + self.log.splitlines()[-3:]
        else:
            problems += [f"not printed alone: {line}" for line in self.stray[:15]]
        return [problem[:300] for problem in problems]


class Census:
    """Counts the kernels that were made, and those that were left out as the driver's failures."""

    def __init__(self):
        self.made = self.left_out = 0
        self._lock = threading.Lock()

    def add(self, count):
        with self._lock:
            self.made += count

    def leave_out(self):
        """Returns the end of that kernel's line of TAP."""
        with self._lock:
            self.left_out += 1
        return " # SKIP the driver alone fails on it"


class Host:
    def __init__(self, launch, classert, layer, folder, scratch, seconds=None):
        self.census = Census()
        self.seconds = seconds  # if given, the time limit of every run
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
        # A generated kernel need not ask for an id on each axis of its range.
        self.rules = self.write(
            "axes.supp", 'kind=api message="*never asks for an id*"\n'
        ).resolve()
        # The layer that is named first is nearest to the driver.
        self.layers = f"{layer}:{self._launchers_layers()}"
        self.name = subprocess.check_output([self.launch, "--name"], text=True).strip()
        self.has_doubles = self.has("cl_khr_fp64")
        self.has_generic = self.has("generic")
        self.generic_option = self._find_generic_option()

    def _launchers_layers(self):
        command = [self.classert, "run", "--", "printenv", "OPENCL_LAYERS"]
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True).strip()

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
        log, records = path.with_suffix(".log"), path.with_suffix(".json")
        log.unlink(missing_ok=True)
        records.unlink(missing_ok=True)
        prefix = command = host
        is_checked = classert_options is not None
        environment = {**self.environment, **variables}
        if is_checked:
            launcher = [self.classert, "run", f"--suppressions={self.rules}", *classert_options]
            prefix = [*launcher, "--", *host]
            command = [*launcher, "--log", str(log), "--json", str(records), "--", *host]
            environment["OPENCL_LAYERS"] = self.layers
        seconds = self.seconds or seconds
        seconds = seconds or (TIMEOUT_SECONDS if is_checked else PLAIN_TIMEOUT_SECONDS)
        # timeout(1) kills the launcher's child too.
        done = subprocess.run(
            ["timeout", "--signal=KILL", str(seconds), *command, *words_of(launches)],
            env=environment,
            cwd=self.folder,  # PoCL leaves graphs there when its compiler gives up.
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        run = Run(
            done.returncode,
            done.stdout.splitlines(),
            done.stderr,
            text_of(log),
            [json.loads(line) for line in text_of(records).splitlines()],
            prefix,
            seconds,
        )
        if is_checked and not run.ending():
            run.stray = self._stray_lines(run, path, launches, host_options)
        return run

    def _stray_lines(self, run, path, launches, host_options):
        names = tuple(f"{launch.kernel} " for launch in launches)
        lines = [line for line in run.output if not line.startswith(names)]
        errors = run.errors
        if run.records and "Oclgrind" in self.name:
            errors = OCLGRIND_REPORT.sub("", errors)
        lines += [line for line in errors.splitlines() if line]
        if not lines:
            return []
        # A launch with a fault may crash or hang alone, but it comes after the build's warnings.
        alone = self.run(path, launches, host_options)
        return list((Counter(lines) - Counter(alone.output + alone.errors.splitlines())).elements())


def text_of(path):
    return path.read_text(errors="replace") if path.exists() else ""


def without_driver_crashes(host, kernels, run_plainly):
    """Random kernels find bugs in drivers too. Leaves out those that fail on it alone."""
    kept = [kernel for kernel in kernels if not run_plainly([kernel]).status]
    left_out = [kernel.name for kernel in kernels if kernel not in kept]
    for _ in left_out:
        host.census.leave_out()
    return kept, f" (less {', '.join(left_out)}, which the driver alone fails on)" * bool(left_out)


def line_of(source, mark):
    """The number of the line that holds the mark."""
    return source.count("\n", 0, source.index(mark)) + 1


def describe(records):
    found = [
        f"{record['kind']} at line {record.get('line')} ({record.get('message')})"
        for record in records
    ]
    return ", ".join(found) or "nothing"
