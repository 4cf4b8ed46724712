"""Plays the scenes of a C host, and compares the reports with the comments in its source.

A scene is a function `static void NAME(void)`. In it, `// KIND: WORDS` says that this line gets one
report with those words, which `|` may separate. `// other` marks the other place of the reports
below it. Any other report is a failure. A comment `/* Alone` above a scene gives it a process of its
own.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def read_scenes(path):
    """For each scene: its first and last line, what it expects, and whether it is alone."""
    source, scenes = path.read_text(), {}
    pattern = r"^(/\* Alone[^{]*?)?^static void (\w+)\(void\)\n\{.*?^\}"
    for found in re.finditer(pattern, source, re.MULTILINE | re.DOTALL):
        first, expected, other = source.count("\n", 0, found.start()) + 1, [], None
        for line, text in enumerate(found[0].split("\n"), first):
            if mark := re.search(r"// (\w+): (.*)", text):
                expected.append((mark[1], line, other, mark[2].split(" | ")))
            other = line if text.endswith("// other") else other
        if f"SCENE({found[2]})" in source:
            scenes[found[2]] = (range(first, line + 1), expected, bool(found[1]))
    return scenes


def play(command, names):
    with tempfile.NamedTemporaryFile("r") as log:
        launcher, host = command[:-1], command[-1]
        done = subprocess.run(
            ["timeout", "120", *launcher, "--error-exitcode=0", "--json", log.name, host, *names],
            capture_output=True,
            text=True,
            check=False,
        )
        return done, [json.loads(line) for line in log]


def fits(record, kind, line, other, words):
    return (
        (record["kind"], record["line"]) == (kind, line)
        and other in (None, record.get("other", {}).get("line"))
        and all(word in json.dumps(record) for word in words)
    )


def compare(expected, records):
    """Takes the records that were expected out of the list, and returns what is wrong."""
    problems = []
    for mark in expected:
        if record := next((record for record in records if fits(record, *mark)), None):
            records.remove(record)
        else:
            problems.append(f"missed: {mark}")
    return problems + [f"not expected: {json.dumps(record)[:600]}" for record in records]


def results(source, command):
    scenes = read_scenes(source)
    together = [name for name, (*_, alone) in scenes.items() if not alone]
    for names in [together, *([name] for name in scenes if name not in together)]:
        done, records = play(command, names)
        played = dict(re.findall(r"^(\w+): (.*)\n", done.stdout, re.MULTILINE))
        for name in names:
            lines, expected, _ = scenes[name]
            own = [record for record in records if record["line"] in lines]
            records = [record for record in records if record not in own]
            if played.get(name):
                yield f"{name} # SKIP {played[name]}", []
            else:
                yield name, compare(expected, own) if name in played else ["it did not end"]
        ending = [f"status {done.returncode}", *done.stderr.splitlines()[-3:]]
        yield (
            "the host ends well, with no other report",
            (ending if done.returncode else compare([], records)),
        )


def print_results(results):
    """Prints TAP for pairs of a title and its problems. Returns whether there was a problem."""
    results = list(results)
    for number, (title, problems) in enumerate(results, 1):
        print(f"{'not ok' if problems else 'ok'} {number} - {title}")
        print("".join(f"# {problem}\n" for problem in problems[:10]), end="")
    print(f"1..{len(results)}")
    return any(problems for _, problems in results)


def main():
    source, *command = sys.argv[1:]
    print_results(results(Path(source), command))


if __name__ == "__main__":
    main()
