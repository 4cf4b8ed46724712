"""Makes control flow at random, and has the model say which kernels are correct."""

from dataclasses import dataclass, replace
from itertools import count

from . import model

MOST_BARRIERS = 4  # PoCL copies the rest of a kernel for each conditional one


@dataclass(frozen=True)
class Place:
    depth: int
    exits: tuple  # the jumps that may stand here
    turn: str = "0"


class Maker:
    def __init__(self, rng, name, numbers):
        self.rng, self.name, self.numbers = rng, name, numbers
        self.helpers = []
        self.barriers = 0

    def value(self, place, limit, shared):
        source = "group" if shared else self.rng.choice(("lid", "hash"))
        kind = self.rng.choice((model.Value, model.PlainValue))
        return kind(source, self.rng.randrange(9), limit, place.turn)

    def choice(self, place, limit=3):
        return self.value(place, limit, shared=self.rng.random() < 0.7)

    def block(self, place):
        inner = replace(place, depth=place.depth + 1)
        return [self.statement(inner) for _ in range(self.rng.randint(1, 3))]

    def statement(self, place):
        simple = (self.mix, self.store, self.own_branch, self.barrier, self.barrier, self.sum)
        compound = (self.branch, self.branch, self.loop, self.loop, self.call)
        rare = (self.switch, self.labelled)
        nests = self.rng.random() < (0.8, 0.35, 0.2, 0)[place.depth]
        return self.rng.choice(compound * 2 + rare if nests else (*simple, self.jump))(place)

    def mix(self, place):
        return model.Mix(self.choice(place, 50))

    def store(self, _):
        return model.Store(next(self.numbers))

    def sum(self, place):
        return model.Sum(f"{self.name}_sum", self.choice(place, model.TABLE_LENGTH + 1))

    def own_branch(self, place):
        return model.If(self.value(place, 2, shared=False), [self.store(place)], [])

    def barrier(self, _):
        self.barriers += 1
        return self.rng.choice((model.Barrier, model.Barrier, model.Exchange))(next(self.numbers))

    def jump(self, place):
        return model.If(self.choice(place, 2), [self.rng.choice(place.exits)], [])

    def branch(self, place):
        otherwise = self.block(place) if self.rng.random() < 0.3 else []
        return model.If(self.choice(place), self.block(place), otherwise)

    def loop(self, place):
        counter = f"i{next(self.numbers)}"
        exits = (model.Leave("break", "break;"), model.Leave("continue", "continue;"))
        body = self.block(replace(place, exits=place.exits + exits, turn=counter))
        return model.Loop(counter, self.choice(place, 4), body, self.rng.random() < 0.2)

    def switch(self, place):
        leave = model.Leave("break", "break;")
        inner = replace(place, exits=(*place.exits, leave))
        cases = [self.block(inner) + [leave] * (self.rng.random() < 0.7) for _ in range(2)]
        return model.Switch(self.choice(place), cases)

    def labelled(self, place):
        label = f"done{next(self.numbers)}"
        leave = model.Leave(label, f"goto {label};")
        body = self.block(replace(place, exits=(*place.exits, leave)))
        return model.Labelled(label, [model.If(self.choice(place, 2), [leave], []), *body])

    def call(self, place):
        body = self.block(Place(place.depth, (model.Leave("return", "return hash;"),)))
        storage = self.rng.choice(("", "static ", "static inline "))
        self.helpers.append(model.Helper(f"{self.name}_{len(self.helpers)}", storage, body))
        return model.Call(self.helpers[-1], self.choice(place) if self.rng.random() < 0.3 else None)

    def kernel(self):
        first = next(self.numbers)
        top = Place(0, (model.Leave("return", "return;"),))
        body = [self.jump(top)] * (self.rng.random() < 0.3)
        body += [self.statement(top) for _ in range(self.rng.randint(1, 3))]
        body += [self.store(top)] * (self.rng.random() < 0.7)
        return model.Kernel(self.name, self.helpers, body, range(first, next(self.numbers)))


def random_kernels(rng):
    numbers = count(1)
    for number in count(1):
        maker = Maker(rng, f"k{number}", numbers)
        kernel = maker.kernel()
        if 0 < maker.barriers <= MOST_BARRIERS:
            yield kernel


def generate(rng):
    """Endless pairs of a correct kernel and the number of a store that it reaches."""
    for kernel in random_kernels(rng):
        try:
            plants = [plant for plant in kernel.stores if kernel.outcome(plant)[1]]
        except model.Diverges:
            continue
        if plants:
            yield kernel, rng.choice(plants)


def generate_divergent(rng):
    """Endless pairs of a faulty kernel and the barriers at which its group is first seen apart."""
    for kernel in random_kernels(rng):
        try:
            kernel.outcome(0)
        except model.Diverges as fault:
            # A function with a goto has no votes, and so may never end.
            if "goto" not in kernel.source():
                yield kernel, fault.args[0]
