"""Runs a .cl file under classert, and prints as TAP whether it did what its comments say.

    // needs: FEATURE          skip the file unless `launch --has FEATURE`
    // build: OPTIONS          for the driver
    // classert: OPTIONS       for `classert run`
    // run: KERNEL RANGE ARG...    a launch, in the words of tests/hosts/launch.c
    // leaves I: VALUES        what buffer argument I of the launch above starts with afterwards
    // misuses the device      on purpose, so that Oclgrind has something to say as well
    code; // KIND: A | B | !C  one record of this kind at this line, with A and B and without C

A line may expect several records, each behind its own //. Any other record fails the test.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(os.environ["top_builddir"])
LAUNCH = BUILD / "tests/hosts/launch"
EXPECTATION = re.compile(
    r"// (assert|bounds|access|division|nan|api|print|unchecked):(.*?)(?= //|$)"
)


class Tap:
    def __init__(self):
        self.count = 0

    def ok(self, passed, description, evidence):
        self.count += 1
        print("ok" if passed else "not ok", self.count, "-", description.replace("#", ""))
        for line in [] if passed else evidence.splitlines()[:60]:
            print("#", line)


def settings(source, name):
    return re.findall(rf"^// {name}: (.*)$", source, re.MULTILINE)


def words_of(record):
    """All that a record says, but for its source line, which holds the expectation itself."""
    words = [record["message"] + ";", *record.get("notes", [])]
    words += [f"{value['name']} = {value['value']};" for value in record.get("values", [])]
    words += [f"{field} {record[field]};" for field in ("function", "kernel", "count", "launch")]
    words.append("id {},{},{};".format(*record["global_id"]))
    words.append("via " + " ".join(call["function"] for call in record.get("calls", [])) + ";")
    return " ".join(words)


def says(record, wanted):
    words = words_of(record)
    parts = [part.strip() for part in wanted.split(" | ")]
    return all(part[1:] not in words if part[:1] == "!" else part in words for part in parts)


def describe(records):
    return "\n".join(f"{r['file']}:{r['line']}: {r['kind']}: {words_of(r)}" for r in records)


def launch(path, source):
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "json")
        command = [BUILD / "bin/classert", "run", "--error-exitcode=0", "--json", log]
        command += ["--log", Path(folder, "text")]
        command += shlex.split(" ".join(settings(source, "classert")))
        command += ["--", LAUNCH, "--dump", "--options", " ".join(settings(source, "build")), path]
        command += " -- ".join(settings(source, "run")).split()
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=600, check=False
        )
        return result, [json.loads(line) for line in log.read_bytes().splitlines()]


def check_records(tap, path, source, records):
    for number, line in enumerate(source.splitlines(), 1):
        for kind, wanted in EXPECTATION.findall(line):
            here = [r for r in records if (r["file"], r["line"]) == (str(path), number)]
            found = [r for r in here if r["kind"] == kind and says(r, wanted)][:1]
            tap.ok(found, f"line {number}: {kind}:{wanted}", f"{line}\n{describe(here)}")
            for record in found:
                records.remove(record)
    tap.ok(not records, "nothing else is reported", describe(records))


def check_buffers(tap, source, output):
    kernel = None
    for line in source.splitlines():
        if line.startswith("// run: "):
            kernel = line.split()[2]
        elif line.startswith("// leaves "):
            wanted = f"{kernel} {line.removeprefix('// leaves ')} "
            dumps = [dump for dump in output.splitlines() if dump.startswith(f"{kernel} ")]
            passed = any(f"{dump} ".startswith(wanted) for dump in dumps)
            tap.ok(passed, f"{kernel} {line[3:]}", "\n".join(dump[:200] for dump in dumps))


def main(path):
    source = path.read_text()
    for feature in settings(source, "needs"):
        status = subprocess.run([LAUNCH, "--has", feature], check=False).returncode
        if status == 1:
            print(f"1..0 # SKIP the device lacks {feature}")
            return
    tap = Tap()
    result, records = launch(path, source)
    tap.ok(result.returncode == 0, "the host runs to its end", result.stderr)
    if result.returncode == 0:
        check_records(tap, path, source, records)
        check_buffers(tap, source, result.stdout)
    tap.ok("MESA" not in result.stderr, "the driver warns of nothing", result.stderr)
    if "\n// misuses the device" not in source:
        tap.ok("\tKernel: " not in result.stderr, "the driver finds no fault", result.stderr)
    print(f"1..{tap.count}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
