"""Runs catalogue.cl, and holds the reports against its marks."""

import re
from pathlib import Path

from host import Launch, describe

SOURCE = Path(__file__).with_name("catalogue.cl")
MARK = re.compile(r" *// race ([\w-]+)(?:: (.*))?$")


def lines_of(record):
    return {record["line"], record.get("other", record)["line"]}


def words_of(record):
    ids = ", ".join(str(n) for n in record["global_id"][: record["dimensions"]])
    return " ".join(
        [
            record["message"],
            *record.get("notes", []),
            record.get("other", {}).get("message", ""),
            f"work-item ({ids}) launch {record['launch']}",
        ]
    )


def read_marks(source):
    """The lines and the words of each race, by its name."""
    races = {}
    for number, line in enumerate(source.splitlines(), 1):
        if found := MARK.search(line):
            lines, words = races.setdefault(found[1], (set(), []))
            lines.add(number)
            words += found[2].split(" | ") if found[2] else []
    return races


def check(host, title, prove):
    source = SOURCE.read_text()
    if "Oclgrind" in host.name:
        # It stops a kernel that waits for no event.
        source = source[: source.rindex("// launch:")]
    launches = [
        Launch(kernel, size, tuple(arguments))
        for kernel, size, *arguments in map(str.split, re.findall(r"// launch: (.*)", source))
    ]
    path = host.write(f"{title}.cl", source)
    run = host.run(path, launches, classert_options=[prove, "--checks=+race"])
    tests = [(f"{title}: the catalogue runs", run.trouble())]
    records = run.records
    for name, (lines, words) in read_marks(source).items():
        found = [r for r in records if r["kind"] == "race" and lines_of(r) == lines]
        records = [r for r in records if r not in found]
        said = [words_of(record) for record in found]
        right = len(found) == 1 and all(word in said[0] for word in words)
        tests.append((f"{title}: {name}", [] if right else [f"wanted {words}, got {said}"]))
    tests.append((f"{title}: nothing else", [describe(records)] if records else []))
    return tests
