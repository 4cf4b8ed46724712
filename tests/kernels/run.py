"""Runs a .cl file under classert, and prints as TAP whether it did what its comments say.

    // needs: FEATURE          skip the file unless `launch --has FEATURE`
    // except: WORD            skip the file on a device that has this word in its name
    // build: OPTIONS          for the driver
    // classert: OPTIONS       for `classert run`
    // run: KERNEL RANGE ARG...    a launch, in the words of tests/hosts/launch.c
    // leaves I: VALUES        what buffer argument I of the launch above starts with afterwards
    // misuses the device      on purpose, so that Oclgrind has something to say as well
    code; // KIND: A | B | !C  one record of this kind at this line, with A and B and without C

A line may expect several records, each behind its own //. Any other record fails the test.

There is no list of kinds. Every other comment that starts with one lower-case word and a colon
expects a record of that kind, so a misspelt kind or setting fails the test.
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
SETTING = re.compile(r"// (needs|except|build|classert|run|leaves \d+): \S")
EXPECTATION = re.compile(r"//\s*([a-z][a-z_-]*(?: \d+)?):(.*?)(?= //|$)")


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
    if other := record.get("other"):
        words.append(f"{other['message']}; other line {other['line']};")
    words.append("id {},{},{};".format(*record["global_id"]))
    words.append("via " + " ".join(call["function"] for call in record.get("calls", [])) + ";")
    if other := record.get("other"):
        words.append(f"{other['line'] - record['line']:+} {other['message']};")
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
        if SETTING.match(line):
            continue
        for kind, wanted in EXPECTATION.findall(line):
            here = [r for r in records if (r["file"], r["line"]) == (str(path), number)]
            found = [r for r in here if r["kind"] == kind and says(r, wanted)][:1]
            tap.ok(found, f"line {number}: {kind}:{wanted}", f"{line}\n{describe(here)}")
            for record in found:
                records.remove(record)
    tap.ok(not records, "nothing else is reported", describe(records))


def dumps_by_launch(source, output):
    """For each launch, a map from a buffer's argument index to the line that shows its contents."""
    dumps = re.findall(r"^((\w+) (\d+):.*)$", output, re.MULTILINE)
    for run in settings(source, "run"):
        kernel, _, *arguments = run.split()
        shown = {}
        for index, argument in enumerate(arguments):
            is_buffer = "[" in argument and not argument.startswith("local[")
            if is_buffer and dumps and dumps[0][1:] == (kernel, str(index)):
                shown[str(index)] = dumps.pop(0)[0]
        yield kernel, shown


def check_buffers(tap, source, output):
    launches = dumps_by_launch(source, output)
    kernel, shown = None, {}
    for line in source.splitlines():
        if line.startswith("// run: "):
            kernel, shown = next(launches)
        elif leaves := re.match(r"// leaves (\d+): (.*)", line):
            dump = shown.get(leaves[1], "that launch has no such buffer")
            passed = f"{dump} ".startswith(f"{kernel} {leaves[1]}: {leaves[2]} ")
            tap.ok(passed, f"{kernel} {line[3:]}", dump[:200])


def reason_to_skip(source):
    for feature in settings(source, "needs"):
        status = subprocess.run([LAUNCH, "--has", feature], check=False).returncode
        if status == 1:
            return f"the device lacks {feature}"
        if status != 0:
            sys.exit(f"cannot tell whether the device has {feature}")
    for word in settings(source, "except"):
        if word in subprocess.check_output([LAUNCH, "--name"], text=True):
            return f"not for {word}"
    return None


def main(path):
    source = path.read_text()
    if reason := reason_to_skip(source):
        print("1..0 # SKIP", reason)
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
