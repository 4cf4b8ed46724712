"""Random graphs of commands. The hazards reported must be those that a brute-force search finds.

Each graph is written out as a Python host with one command on a line, so that a report's lines name
its two commands. The search knows nothing of clocks: it has an edge for each of OpenCL's rules, and
a set of words for each command.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from scenes import print_results

WORDS = 256
# Each handle's memory, its first word there, and its size. graph_calls.py makes them so.
VIEWS = {"a": ("a", 0, WORDS), "b": ("b", 0, WORDS), "part": ("a", 64, 128)}


@dataclass(eq=False)
class Node:
    """A command, a user event, or a moment in the host's thread."""

    after: list
    line: int = 0
    reads: set = field(default_factory=set)
    writes: set = field(default_factory=set)
    unmap: "Node" = None  # of a map
    is_unset: bool = False
    # The user events that may hold it up, since a driver may run any queue in order.
    gates: set = field(default_factory=set)

    def ancestors(self):
        seen, stack = set(), list(self.after)
        while stack:
            if (node := stack.pop()) not in seen:
                seen.add(node)
                stack += node.after
        return seen

    def is_gated(self):
        return any(gate.is_unset for gate in self.gates)


@dataclass
class Queue:
    name: str
    out_of_order: bool
    commands: list = field(default_factory=list)
    barriers: list = field(default_factory=list)


def words(view, start, count, rows=1, pitch=0):
    memory, first, _ = VIEWS.get(view, (view, 0, 0))
    return {(memory, first + start + r * pitch + i) for r in range(rows) for i in range(count)}


class Graph:
    """It has user events or maps, since the check is lenient where both meet."""

    def __init__(self, seed, lines):
        self.random = random.Random(seed)
        self.lines = lines
        self.host = Node([])
        self.commands, self.gates, self.maps = [], [], []
        self.queues = [
            Queue(f"q{i}", self.random.random() < 0.4) for i in range(self.random.randint(1, 4))
        ]
        lines.append(f"begin()  # seed {seed}")
        lines += [f"{queue.name} = queue({queue.out_of_order})" for queue in self.queues]
        steps = [self.transfer] * 5 + [self.rectangle, self.launch, self.launch, self.marker]
        steps += [self.wait] * self.random.randint(0, 3)
        steps += [self.gate, self.open_gate] if seed % 2 else [self.map, self.unmap]
        for _ in range(self.random.randint(10, 50)):
            self.random.choice(steps)()
        while self.gates:
            self.open_gate()
        while self.maps:
            self.unmap()
        lines.append("end()")

    def stretch(self, count, view=None):
        view = view or self.random.choice(list(VIEWS))
        size = VIEWS[view][2] if view in VIEWS else 2 * WORDS
        # Most start on a grid, so that many just meet or just miss.
        start = self.random.randrange(0, size - count + 1, 8) + self.random.choice([0, 0, 0, -1])
        return view, max(start, 0)

    def enqueue(self, call, *arguments, blocks=None, needs=(), reads=(), writes=()):
        queue = self.random.choice(self.queues)
        events = self.commands[-6:] + self.gates
        count = min(len(events), self.random.choice([0, 0, 1, 1, 2, 4]))
        waits = [*self.random.sample(events, count), *needs]
        follows_all = not queue.out_of_order or (call in ("marker", "barrier") and not waits)
        node = Node([self.host, *waits, *(queue.commands if follows_all else queue.barriers)])
        node.reads, node.writes = set(reads), set(writes)
        node.gates.update(*(other.gates for other in waits + queue.commands[-1:]))
        if blocks is not None:
            blocks = blocks and not node.is_gated()
            arguments = (*arguments, blocks)
        node.line = len(self.lines) + 1
        names = ", ".join(f"e{wait.line}" for wait in waits)
        listed = "".join(f", {argument!r}" for argument in arguments)
        self.lines.append(f"e{node.line} = {call}({queue.name}, [{names}]{listed})")
        self.commands.append(node)
        queue.commands.append(node)
        if call == "barrier":
            queue.barriers.append(node)
        if blocks:
            self.host = Node([self.host, node])
        return node

    def transfer(self):
        count = self.random.choice([1, 8, 8, 32, 64])
        one, other, host = self.stretch(count), self.stretch(count), self.stretch(count, "host")
        ones, others, hosts = (words(*place, count) for place in (one, other, host))
        blocks = self.random.random() < 0.15
        call = self.random.choice(["read", "write", "fill", "copy"])
        if call == "read":
            self.enqueue(call, *one, count, host[1], blocks=blocks, reads=ones, writes=hosts)
        elif call == "write":
            self.enqueue(call, *one, count, host[1], blocks=blocks, reads=hosts, writes=ones)
        elif call == "fill" or VIEWS[one[0]][0] == VIEWS[other[0]][0]:
            self.enqueue("fill", *one, count, writes=ones)
        else:
            self.enqueue(call, *one, *other, count, reads=ones, writes=others)

    def rectangle(self):
        """Two slices of two rows, between the two buffers."""
        source, target = self.random.sample(["a", "b"], 2)
        width, row = self.random.choice([(1, 8), (4, 8), (8, 8), (7, 16)])
        pitch = row * self.random.randint(2, 4)
        starts = [self.random.randrange(WORDS - 2 * pitch) for _ in range(2)]
        reads, writes = (
            words(view, start, width, 2, row) | words(view, start + pitch, width, 2, row)
            for view, start in zip((source, target), starts)
        )
        arguments = (source, starts[0], target, starts[1], width, row, pitch)
        self.enqueue("copy_box", *arguments, reads=reads, writes=writes)

    def launch(self):
        source, target = self.stretch(16), self.stretch(16)
        self.enqueue(
            "launch", *source, *target, reads=words(*source, 16), writes=words(*target, 16)
        )

    def marker(self):
        self.enqueue(self.random.choice(["marker", "barrier"]))

    def wait(self):
        queue = self.random.choice(self.queues)
        how = self.random.choice(["finish", "wait", "poll", "callback"])
        nodes = queue.commands if how == "finish" else queue.commands[-3:][:1]
        if nodes and not any(node.is_gated() for node in nodes):
            self.lines.append(f"{how}({queue.name if how == 'finish' else f'e{nodes[0].line}'})")
            self.host = Node([self.host, *nodes])

    def gate(self):
        self.gates.append(Node([], len(self.lines) + 1, is_unset=True))
        self.gates[-1].gates.add(self.gates[-1])
        self.lines.append(f"e{self.gates[-1].line} = gate()")

    def open_gate(self):
        if self.gates:
            gate = self.gates.pop(self.random.randrange(len(self.gates)))
            gate.after, gate.is_unset = [self.host], False
            self.lines.append(f"open_gate(e{gate.line})")

    def map(self):
        view, start = self.stretch(32)
        bytes_, writes = words(view, start, 32), self.random.random() < 0.5
        # A driver may refuse maps that overlap.
        if not any(bytes_ & node.reads for node in self.maps):
            node = self.enqueue(
                "map_words",
                *(view, start, 32, writes),
                blocks=self.random.random() < 0.5,
                reads=bytes_,
                writes=bytes_ if writes else (),
            )
            self.maps.append(node)

    def unmap(self):
        if self.maps:
            node = self.maps.pop(self.random.randrange(len(self.maps)))
            node.unmap = self.enqueue("unmap", needs=[node])

    def hazards(self):
        """For each command's line, those of the earlier commands that it conflicts with."""
        before = {node: node.ancestors() for node in self.commands}
        found = {}
        for at, late in enumerate(self.commands):
            for early in self.commands[:at]:
                end = early.unmap or early
                shares = early.writes & (late.reads | late.writes) or early.reads & late.writes
                if shares and end not in before[late] and late not in before[early]:
                    found.setdefault(late.line, set()).update([early.line, end.line])
        return found


def run_host(build, lines, folder):
    host, log = folder / "host.py", folder / "records.json"
    host.write_text("\n".join(lines) + "\n")
    # A report names the innermost line that is not in an installed package.
    package = folder / "site-packages"
    package.mkdir()
    shutil.copy(Path(__file__).with_name("graph_calls.py"), package)
    command = [build / "bin/classert", "run", "--error-exitcode=0", "--json", log, "--"]
    done = subprocess.run(
        ["timeout", "--signal=KILL", "900", *command, sys.executable, host],
        env={**os.environ, "PYTHONPATH": str(package)},
        capture_output=True,
        text=True,
        check=False,
    )
    return done, [json.loads(line) for line in log.read_text().splitlines()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build tree")
    parser.add_argument("--seed", type=int, default=1, help="of the first graph")
    parser.add_argument("--graphs", type=int, default=150)
    options = parser.parse_args()
    device = subprocess.check_output([options.build / "tests/hosts/launch", "--name"], text=True)
    # The first hangs in a flush behind a user event, and the second refuses some of the unmaps.
    if "Oclgrind" in device or "llvmpipe" in device:
        print("1..0 # SKIP this driver cannot run the graphs")
        return 0
    lines, expected, commands = ["from graph_calls import *"], {}, 0
    for seed in range(options.seed, options.seed + options.graphs):
        graph = Graph(seed, lines)
        expected.update(graph.hazards())
        commands += len(graph.commands)
    with tempfile.TemporaryDirectory() as folder:
        done, records = run_host(options.build, lines, Path(folder))

    def shown(line):
        begin = next(text for text in reversed(lines[: line or 2]) if text.startswith("begin"))
        return f"line {line}, {lines[line - 1]}, after {begin}"

    reported = [record["line"] for record in records]
    results = {
        "the host ends well": done.stderr.splitlines()[-10:] if done.returncode else [],
        f"{len(expected)} of {commands} commands have a hazard, which is some and not most": (
            [] if commands / 20 < len(expected) < commands / 2 else ["the generator is off"]
        ),
        "each of them is reported": [shown(line) for line in expected.keys() - reported],
        "only once": [shown(line) for line in set(reported) if reported.count(line) > 1],
        "and with a command that it conflicts with, and nothing else is": [
            f"{shown(record['line'])}: {record['message']}"
            for record in records
            if record["kind"] != "hazard"
            or record.get("other", {}).get("line") not in expected.get(record["line"], ())
        ],
    }
    return print_results(results.items())


if __name__ == "__main__":
    sys.exit(main())
