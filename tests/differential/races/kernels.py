"""Random kernels that are free of races by construction, and the same with one race put in.

A kernel is a row of phases with barriers between. In a phase each array is either read by anyone,
or changed with atomics by anyone, or used by each work-item only at an element of its own. A model
runs the phases for every work-item, and finds the pairs of lines that race by brute force.
"""

import itertools
from collections import defaultdict
from dataclasses import dataclass, replace

GROUPS, SIZE = 2, 16  # more than llvmpipe runs in lockstep
FENCES = {"local": "CLK_LOCAL_MEM_FENCE", "global": "CLK_GLOBAL_MEM_FENCE"}
ARRAYS = {"near": "local", "given": "local", "far": "global"}

# The text of an access, and whether it writes. Stored values differ between work-items.
FORMS = {
    "read": ("sum += {array}[{index}];", False),
    "helper": ("sum += {space}_at({array}, {index});", False),
    "write": ("{array}[{index}] = id * 64 + {line} % 64;", True),
    "update": ("{array}[{index}] += 3;", True),
    "atomic": ("atomic_add({array} + {index}, me);", True),
}
HELPERS = [f"int {space}_at({space} int *p, int i) {{ return p[i]; }}" for space in FENCES]


@dataclass(frozen=True)
class Access:
    array: str
    form: str
    factor: int  # odd, so that the index is a permutation; or 0 for one element
    shift: int
    below: int  # only local ids under this make it

    def element(self, me):
        return (me * self.factor + self.shift) % SIZE

    def text(self, line):
        index = f"(me * {self.factor} + {self.shift}) % {SIZE}"
        space = ARRAYS[self.array]
        index = f"base + {index}" if space == "global" else index
        code = FORMS[self.form][0].format(array=self.array, index=index, space=space, line=line)
        return f"if (me < {self.below}) {code}" if self.below < SIZE else code


@dataclass(frozen=True)
class Barrier:
    spaces: tuple

    def text(self, _):
        return f"barrier({' | '.join(FENCES[space] for space in self.spaces)});"


def random_phase(rng):
    accesses = []
    for array in rng.sample(sorted(ARRAYS), 2):
        forms = rng.choice([("read", "helper"), ("atomic",), ("read", "write", "update")])
        own = rng.choice((1, 3, 5, 7)), rng.randrange(SIZE)
        for _ in range(rng.randint(1, 2)):
            index = own if "write" in forms else (rng.choice((0, 1, 3)), rng.randrange(SIZE))
            accesses.append(Access(array, rng.choice(forms), *index, rng.choice((SIZE, SIZE, 5))))
    return accesses


def random_steps(rng):
    steps = [Access(array, "write", 1, 0, SIZE) for array in ARRAYS]
    for _ in range(3):
        steps += [Barrier(tuple(FENCES)), *random_phase(rng)]
    return steps


def racing_pairs(steps):
    """The pairs of positions in `steps` that race. Groups share no element."""
    touches = defaultdict(list)
    interval = dict.fromkeys(FENCES, 0)
    for position, step in enumerate(steps):
        if isinstance(step, Barrier):
            for space in step.spaces:
                interval[space] += 1
            continue
        for me in range(step.below):
            place = step.array, step.element(me), interval[ARRAYS[step.array]]
            touches[place].append((me, position, step.form))
    return {
        frozenset((a[1], b[1]))
        for same_place in touches.values()
        for a, b in itertools.combinations(same_place, 2)
        if a[0] != b[0] and (FORMS[a[2]][1] or FORMS[b[2]][1]) and {a[2], b[2]} != {"atomic"}
    }


def with_race(rng, steps):
    """Removes a barrier or one of its fences, or shifts an index, until just two lines race."""
    for _ in range(200):
        changed = list(steps)
        at = rng.randrange(len(steps))
        if isinstance(steps[at], Barrier):
            kept = rng.choice([(), ("local",), ("global",)])
            changed[at : at + 1] = [Barrier(kept)] if kept else []
        else:
            changed[at] = replace(steps[at], shift=steps[at].shift + 1)
        if len(racing_pairs(changed)) == 1:
            return changed
    return None


def write_kernel(name, steps, lines):
    """Appends the kernel to `lines`. Returns the line at which each step is reported."""
    lines += [
        f"kernel void {name}(global int *far, global int *out, local int *given)",
        "{",
        f"    local int near[{SIZE}];",
        "    int me = get_local_id(0), id = get_global_id(0), base = id - me, sum = 0;",
    ]
    places = []
    for step in steps:
        lines.append("    " + step.text(len(lines) + 1))
        in_helper = isinstance(step, Access) and step.form == "helper"
        places.append(1 + list(FENCES).index(ARRAYS[step.array]) if in_helper else len(lines))
    lines += ["    out[id] = sum;", "}"]
    return places
