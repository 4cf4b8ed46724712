"""Checks the rules of the source tree that no compiler does, and prints TAP."""

import graphlib
import itertools
import re
import sys
from collections import defaultdict
from pathlib import Path


def find_circles(sources):
    """Describes the include circles among the modules and sub-folders of each folder.

    `sources` maps paths to texts. A module is a .c file with its header.
    """
    folders = defaultdict(lambda: defaultdict(dict))
    for path, text in sources.items():
        for included in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            ours, theirs = (
                Path(name).with_suffix(".h").parts for name in (path, included)
            )
            # The include is an edge in the folder at which the two paths part.
            parting = [
                depth for depth, (a, b) in enumerate(zip(ours, theirs)) if a != b
            ]
            if parting and included in sources:
                depth = parting[0]
                folders[ours[:depth]][ours[depth]][theirs[depth]] = (
                    f"{path} includes {included}"
                )
    circles = []
    for graph in folders.values():
        try:
            graphlib.TopologicalSorter(graph).prepare()
        except graphlib.CycleError as error:
            names = error.args[1][::-1]
            circles.append("; ".join(graph[a][b] for a, b in itertools.pairwise(names)))
    return circles


def find_own_locks(sources):
    """Lists the process-wide locks and the fork handlers that go past base/lock.h."""
    pattern = r"^(?: *static (?:\w+ )*)?pthread_(?:mutex|rwlock|spinlock)_t .*|.*pthread_atfork.*"
    return [
        f"{path}: {line}"
        for path, text in sources.items()
        if not path.startswith("base/lock.")
        for line in re.findall(pattern, text, re.MULTILINE)
    ]


def main(root):
    sources = {
        str(path.relative_to(root)): path.read_text()
        for path in sorted(root.rglob("*.[ch]"))
    }
    modules = {
        "a/x.c": '#include "a/y.h"',
        "a/y.c": '#include "a/x.h"',
        "a/x.h": "",
        "a/y.h": "",
    }
    folders = {
        "a/x.c": '#include "b/y.h"',
        "b/z.c": '#include "a/w.h"',
        "a/w.h": "",
        "b/y.h": "",
    }
    lock = {"x.c": "{\n    static pthread_mutex_t lock;\n}"}
    results = {
        "the sources are found": []
        if "base/lock.h" in sources
        else [f"none in {root}"],
        "a circle of modules would be found": []
        if find_circles(modules)
        else ["it is not"],
        "so would a circle of folders": [] if find_circles(folders) else ["it is not"],
        "and a static mutex": [] if find_own_locks(lock) else ["it is not"],
        "includes point one way": find_circles(sources),
        "each process-wide lock is a PROCESS_LOCK": find_own_locks(sources),
    }
    for number, (title, problems) in enumerate(results.items(), 1):
        print(f"{'not ok' if problems else 'ok'} {number} - {title}")
        print("".join(f"# {problem}\n" for problem in problems), end="")
    print(f"1..{len(results)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
