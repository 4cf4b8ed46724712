"""Puts random statements together, and plants a fault in one that the first sub-group reaches."""

from dataclasses import dataclass
from itertools import count

from host import Launch

from . import steps
from .steps import DATA, GROUP_SIZE, ITEMS

# A width of 0 leaves the choice to the driver, and the twin must then make the same one.
WIDTHS = (8, 16, 32, 0)
DEEPEST = 2


@dataclass(frozen=True)
class Place:
    """Where a statement stands."""

    may_wait: bool  # for the work-group, all of which is here
    jumps: tuple  # (statement, whether the work-group may wait in what it skips)
    depth: int = 0

    def inside(self, may_wait, jumps=None):
        return Place(may_wait, self.jumps if jumps is None else jumps, self.depth + 1)


class Kernel:
    def __init__(self, rng, name, may_diverge):
        self.rng, self.name, self.width = rng, name, rng.choice(WIDTHS)
        self.may_diverge = may_diverge
        self.helpers, self.places = [], []
        may_wait = rng.random() < 0.5
        self.body = self.block(Place(may_wait, (("return", may_wait),)), 4)
        self.kind = self.plant()

    def number(self, is_own):
        return self.rng.choice(steps.OWN_NUMBERS if is_own else steps.GROUP_NUMBERS)

    def block(self, place, most=2):
        return [self.step(place) for _ in range(self.rng.randint((most + 1) // 2, most))]

    def step(self, place):
        rng = self.rng
        is_own = self.may_diverge and rng.random() < 0.6
        form = rng.choice(("plain",) * (1 + place.depth) + ("choice", "loop", "call", "jump"))
        if form == "plain" or place.depth == DEEPEST:
            waits = place.may_wait and rng.random() < 0.3
            plain = steps.plain_steps() + steps.splitting_steps() * self.may_diverge
            step = steps.group_exchange() if waits else rng.choice(plain)
            self.places.append((step, place))
            return step
        if form == "jump":
            safe = [
                jump for jump, waits in place.jumps if not waits or (place.may_wait and not is_own)
            ]
            return steps.Jump(self.number(is_own), rng.choice(safe)) if safe else self.step(place)
        may_wait = place.may_wait and not is_own and (form == "choice" or rng.random() < 0.7)
        if form == "choice":
            is_switch = rng.random() < 0.3
            jumps = tuple(jump for jump in place.jumps if not is_switch or jump[0] != "break")
            arms = [self.block(place.inside(may_wait, jumps), most) for most in (1, 2)]
            return steps.Choice(self.number(is_own), arms, is_switch)
        if form == "loop":
            jumps = place.jumps[0], ("break", may_wait), ("continue", may_wait)
            body = self.block(place.inside(may_wait, jumps), 3)
            return steps.Loop(self.number(is_own), body, place.depth)
        body = self.block(place.inside(may_wait, (("return v", may_wait),)))
        self.helpers.append(steps.Call(f"{self.name}_helper{len(self.helpers)}", body))
        return self.helpers[-1]

    def plant(self):
        """Returns the fault's kind, or None if there is no place for one."""
        reached = self.run(self.width or WIDTHS[0])[0].reached
        options = {}
        for step, place in self.places:
            jumps = [jump for jump, waits in place.jumps if not waits]
            for kind, text in step.faults if id(step) in reached else ():
                if jumps or "JUMP" not in text:
                    text = text.replace("JUMP", self.rng.choice(jumps or [""]))
                    options.setdefault(kind, []).append((step, text))
        if not options:
            return None
        kind = self.rng.choice(sorted(options))
        step, step.text = self.rng.choice(options[kind])
        return kind

    def run(self, width):
        """Returns the sub-groups as they end. Those that have returned early have no values."""
        subs, seen = [], [0] * ITEMS
        for start in range(0, ITEMS, GROUP_SIZE):
            tile = [0] * GROUP_SIZE
            group = [
                steps.SubGroup(number, first, DATA[first : first + width], tile, seen)
                for number, first in enumerate(range(start, start + GROUP_SIZE, width))
            ]
            running = [self.run_one(sub) for sub in group]
            while running:
                running = [each for each in running if next(each, "ended") != "ended"]
            subs += group
        return subs

    def run_one(self, sub):
        try:
            yield from steps.run_all(self.body, sub)
        except steps.Leaves:
            sub.values = [0] * len(sub.values)

    def output(self):
        """What the host prints of a correct launch, or None if that depends on the driver."""
        if not self.width:
            return None
        subs = self.run(self.width)
        buffers = DATA, subs[0].seen, [value for sub in subs for value in sub.values]
        return [
            f"{self.name} {at}: {' '.join(map(str, values))}"
            for at, values in enumerate(buffers, 1)
        ]

    def launch(self, plant=0):
        buffers = f"u32[{len(DATA)}]", f"u32[{ITEMS}]:zero", f"u32[{ITEMS}]:zero"
        return Launch(self.name, f"{ITEMS}/{GROUP_SIZE}", (f"u32={plant}", *buffers))

    def source(self):
        width = f"__attribute__((intel_reqd_sub_group_size({self.width}))) " * bool(self.width)
        parameters = steps.PARAMETERS.replace("local uint *tile", "global uint *out")
        lines = [
            steps.MACROS,
            *(line for helper in self.helpers for line in helper.definition()),
            f"{width}kernel void {self.name}({parameters})",
            "{",
            f"    local uint tile[{GROUP_SIZE}];",
            "    uint v = in[ITEM];",
            "    tile[ME] = 0;",
            "    barrier(CLK_LOCAL_MEM_FENCE);",
            *steps.lines_of(self.body),
            "    out[ITEM] = v;",
            "}",
        ]
        return "\n".join(lines) + "\n"


def generate(rng, may_diverge):
    """`may_diverge` says that the driver can run a work-group that splits near such functions."""
    for number in count():
        if (kernel := Kernel(rng, f"k{number}", may_diverge)).kind:
            yield kernel
