"""Random kernels, launched in pairs on two queues. Each hazard must be in words that both write.

The host first runs each launch alone, to see which words it writes. Those are what the reports are
compared with. Indices and conditions mix ids, arguments, loops and values from memory.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from scenes import print_results

WORDS = 512
HEAD = """
typedef struct { char tag; int first, more[2]; } job;
int twice(int v, int2 w) { if (v > w.y) return w.x; return 2 * v; }
int seek(int v) { for (int k = 0; k < 4; k++) if (k * k >= v) return k; return 9; }
void put(global int *p, int at) { if (at >= 0 && at < 512) p[at] = 1; }
"""
ATOMS = ["m", "n", "w.x", "w.s1", "j.first", "j.more[1]", "x", "x", "x", "y", "u"]
IDS = ["group_id(0)", "local_id(0)", "local_size(0)", "global_size(0)", "num_groups(0)"]


class Kernel:
    def __init__(self, seed):
        self.random, self.counters = random.Random(seed), []
        # No formula gives these, so most kernels go without them.
        self.atoms = ATOMS if seed % 4 else [*ATOMS, "d[m & 7]", "d[x & 7]", "seek(n)"]
        self.text = (
            f"kernel void k{seed}(global int *a, global int *b, global const int *d, int m, int n,"
            " int2 w, job j) {\nint x = get_global_id(0), y = get_global_id(1), u = m;\n"
            f"global int *p = a;\n{self.block(3)}\n{self.store()}\n}}\n"
        )

    def number(self, depth=2):
        pick = self.random.choice
        if not depth or self.random.random() < 0.25:
            other = pick([f"(int)get_{pick(IDS)}", str(self.random.randrange(9))])
            return pick([pick(self.atoms), pick(self.atoms), other, *self.counters[-2:]])
        left, right = self.number(depth - 1), self.number(depth - 1)
        return pick(
            [f"({left} + {right})"] * 4
            + [f"({left} - {right})", f"({left} * {pick([2, 3, 16])} + {right})"] * 2
            + [f"({left} {pick('%/&')} {pick([2, 3, 7])})", f"min({left}, {right})"]
            + [f"({self.test(depth - 1)} ? {left} : {right})", f"(int)(uchar){left}"]
            + [f"twice({left}, w + (int2)({right}, 1))", self.test(depth - 1)]
        )

    def test(self, depth=1):
        operator = self.random.choice(["<", "<", ">=", "==", "!="])
        plain = f"({self.number(depth)} {operator} {self.number(depth)})"
        if depth and self.random.random() < 0.3:
            return f"(!{plain} {self.random.choice(['&&', '||'])} {self.test(depth - 1)})"
        return plain

    def store(self):
        index = self.number()
        return self.random.choice([f"put(p, {index});", f"p[(uint){index} % {WORDS}] = 1;"])

    def loop(self, depth):
        name, start, limit = f"i{depth}", self.number(1), self.number(1)
        step = self.random.choice(["1", "2", "(int)get_global_size(0)", "(1 + (u & 1))"])
        self.counters.append(name)
        body = self.block(depth - 1)
        self.counters.pop()
        return self.random.choice(
            [
                f"for (int {name} = {start}; {name} < min({limit}, 40); {name} += {step}) {body}",
                f"for (int {name} = min({start}, 9); {name} > -3; {name} -= {step}) {body}",
                f"{{ int {name} = 0; while ({name} != 6) {{ {name}++; {body} }} }}",
                f"{{ int {name} = 0; do {body} while (++{name} < min({limit}, 5)); }}",
            ]
        )

    def statement(self, depth):
        kinds = ["store", "store", "set", "jump"] + ["if", "if", "loop", "loop", "switch"] * depth
        kind = self.random.choice(kinds)
        if kind == "set":
            return self.random.choice(
                [f"u = {self.number()} % 64;", "u = (u + 1) % 64;", f"p = {self.test()} ? a : b;"]
            )
        if kind == "jump":
            jump = self.random.choice(["return"] + ["break", "continue"] * len(self.counters))
            return f"if {self.test()} {jump};"
        if kind == "if":
            return f"if {self.test()} {self.block(depth - 1)} else {self.block(depth - 1)}"
        if kind == "switch":
            first, second, third = (self.statement(depth - 1) for _ in range(3))
            cases = f"case 0: {first} case 1: case 2: {second} break; default: {third}"
            return f"switch ({self.number(1)}) {{ {cases} }}"
        return self.loop(depth) if kind == "loop" else self.store()

    def block(self, depth):
        statements = [self.statement(depth) for _ in range(self.random.randint(1, 2))]
        return f"{{ {' '.join(statements)} }}"


def host(seeds, pairs):
    """Prints the number of each pair's later launch, and the words that both write in a buffer."""
    import numpy as np
    import pyopencl as cl

    platform, _, index = (os.environ.get("CLASSERT_DEVICE") or "0").partition(":")
    context = cl.Context([cl.get_platforms()[int(platform)].get_devices()[int(index or 0)]])
    queues = [cl.CommandQueue(context) for _ in range(2)]
    program = cl.Program(context, HEAD + "".join(Kernel(seed).text for seed in seeds))
    kernels = program.build("-w", cache_dir=False).all_kernels()
    chance, launches = random.Random(seeds[0]), 0

    def buffer(values):
        return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.array(values, np.int32))

    def numbers(count):
        return np.array([chance.randrange(-2, 24) for _ in range(count)], np.int32)

    def launch(queue, a, b, kernel, size, local, values):
        nonlocal launches
        launches += 1
        kernel(queue, size, local, a, b, data, *values)

    def written(*how):
        targets, words = [buffer([0] * WORDS) for _ in range(2)], np.empty(WORDS, np.int32)
        launch(queues[0], *targets, *how)
        for name, target in zip("ab", targets):
            cl.enqueue_copy(queues[0], words, target)
            yield from ((name, int(word)) for word in words.nonzero()[0])

    data = buffer(numbers(8))
    for _ in range(pairs):
        sides, choices = [], chance.sample(kernels, 2)
        for _ in queues:
            size, local = chance.choice([((1, 1), (1, 1)), ((8, 2), (4, 1)), ((12, 1), None)])
            values = [*numbers(2), numbers(2), numbers(4)]
            sides.append((chance.choice(choices), size, local, values))
        shared = set(written(*sides[0])) & set(written(*sides[1]))
        targets = [buffer([0] * WORDS) for _ in range(2)]
        for queue, side in zip(queues, sides):
            launch(queue, *targets, *side)
        for queue in queues:
            queue.finish()
        print(json.dumps([launches, sorted(shared), [side[0].function_name for side in sides]]))


def is_true(record, shared):
    """Whether the two launches do share the bytes that the report names."""
    name = re.search(r"writes (\w),", record["message"])[1]
    some, first, last = re.search(r"(some of )?bytes (\d+) to (\d+)", record["notes"][0]).groups()
    found = [[name, word] in shared for word in range(int(first) // 4, int(last) // 4 + 1)]
    return any(found) if some else all(found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the build tree")
    parser.add_argument("--seed", type=int, default=1, help="of the first kernel")
    parser.add_argument("--kernels", type=int, default=40)
    parser.add_argument("--pairs", type=int, default=600)
    parser.add_argument("--host", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.host:
        return host(range(options.seed, options.seed + options.kernels), options.pairs)
    with tempfile.NamedTemporaryFile("r") as log:
        command = [options.build / "bin/classert", "run", "--checks=hazard", "--error-exitcode=0"]
        command += ["--json", log.name, "--", sys.executable, *sys.argv, "--host"]
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=900)
        records = [json.loads(line) for line in log]
    pairs = {launch: rest for launch, *rest in map(json.loads, done.stdout.splitlines())}
    faulty = sum(bool(shared) for shared, _ in pairs.values())
    results = {
        "the host ends well": done.stderr.splitlines()[-10:] if done.returncode else [],
        "each report names bytes that both launches write": [
            f"{pairs.get(record['launch'])}: {record['message']}; {record.get('notes')}"
            for record in records
            if record["kind"] != "hazard" or not is_true(record, pairs[record["launch"]][0])
        ],
        f"{len(records)} of the {faulty} faulty pairs among {len(pairs)} are reported": (
            [] if len(pairs) / 8 < faulty < 5 * len(records) else ["that is too few"]
        ),
    }
    return print_results(results.items())


if __name__ == "__main__":
    sys.exit(main())
