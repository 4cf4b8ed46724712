"""Puts steps into loops, conditions and helpers that a whole group takes together."""

from dataclasses import dataclass, replace
from itertools import count
from math import prod

from . import model, steps
from .steps import BINS, DATA_LENGTH, count_to, for_loop
from .tree import GROUPS, Call, If, Kernel, Loop, Object, is_barrier, walk

SHAPES = ((4,), (8,), (8,), (16,), (64,), (4, 2), (2, 2, 2))
TURNS = 3  # the argument n
JOBS = 4
MOST_BARRIERS = 8  # PoCL copies the rest of a kernel for each conditional one


@dataclass(frozen=True)
class Place:
    room: int  # for further levels of nesting
    exits: tuple  # the statements of each jump that may stand here
    unit: str = "group"  # the number of the group's piece of work
    turn: str = "0"  # a number below 16 that the whole group shares
    is_top: bool = False

    def inside(self, **changes):
        return replace(self, room=self.room - 1, is_top=False, **changes)


class Maker:
    def __init__(self, rng, name):
        self.rng, self.name, self.numbers = rng, name, count(1)
        self.shape = rng.choice(SHAPES)
        self.size = prod(self.shape)
        self.lid = self.pick("lid", "lid", "get_local_id(0)") if len(self.shape) == 1 else "lid"
        self.objects = [
            Object("data", *self.pick(*self.inputs()), (DATA_LENGTH,), self.pick("", ":ro")),
            Object("atoms", "global", "const float4", (8,)),
            Object("table", "constant", "int", (4,)),
            Object("out", "global", "int", (GROUPS * self.size,), self.pick("", ":fresh", ":wo")),
            Object("work", "global", self.volatile("int"), (JOBS * self.size,)),
            Object("done", "global", "int", (JOBS * self.size,), ":zero"),
            Object("totals", "global", "int", (JOBS,), ":zero"),
            Object("counts", "global", "int", (BINS,), ":zero"),
            Object("n", "", "int", value=TURNS),
            Object("limit", "", "int", value=GROUPS * self.size - 3),
        ]

    @staticmethod
    def inputs():
        """Only from memory that nobody can change is a value known to be the same for a group."""
        return ("global", "const int"), ("global", "const int"), ("global", "int")

    def pick(self, *choices):
        return self.rng.choice(choices)

    # Names. The model knows a local scalar by its name, and the tree a private variable.

    def counter(self):
        return f"i{next(self.numbers)}"

    def variable(self):
        return f"v{next(self.numbers)}"

    def volatile(self, type_):
        return f"volatile {type_}" if self.rng.random() < 0.15 else type_

    def local(self, stem, type_, sizes):
        place = self.pick("kernel", "argument") if len(sizes) == 1 else "kernel"
        name = f"{stem}{next(self.numbers)}"
        self.objects.append(Object(name, "local", self.volatile(type_), sizes, place=place))
        return name

    def tile(self, length=None):
        sizes = (length or self.size,)
        known = [o.name for o in self.objects if o.name.startswith("tile") and o.sizes == sizes]
        if known and self.rng.random() < 0.5:
            return self.pick(*known)
        return self.local("tile", self.pick("int", "uint", "float"), sizes)

    def word(self):
        """An int in local memory."""
        if self.rng.random() < 0.7:
            return self.local("word", "int", ())
        return f"{self.local('single', 'int', (1,))}[0]"

    @staticmethod
    def address(word):
        return word.removesuffix("[0]") if word.endswith("]") else f"&{word}"

    # Expressions and simple statements

    def size_text(self):
        return self.pick("size", str(self.size))

    def leader(self, at):
        return f"{self.lid} == {self.pick(0, 0, 0, f'{self.size_text()} - 1', f'{at.turn} % 4')}"

    def shared_value(self, at):
        turn = at.turn
        return self.pick(f"data[{turn}]", f"data[{at.unit} + {turn}]", f"table[{turn} % 4]")

    def own_value(self, at):
        return self.pick(
            "(sum & 255)",
            f"data[{self.lid} + {at.turn}]",
            f"data[{at.unit} * {self.size} + {self.lid}]",
            f"data[data[{self.lid}]]",
        )

    def shared_test(self, at):
        return self.pick(
            f"n > {self.pick(1, 2, 3)}",
            f"{at.unit} == {self.pick(0, 1)}",
            f"({at.unit} + {at.turn}) % 2 == 0",
            f"{self.shared_value(at)} % 2 == {self.pick(0, 1)}",
        )

    def mix(self, value):
        value = f"(int){value}"
        return self.pick(
            f"sum += {value};", f"sum ^= {value};", f"sum = (sum * 3 + {value}) & 1023;"
        )

    def barrier(self):
        return self.pick(steps.LOCAL, steps.LOCAL, steps.LOCAL, steps.BOTH)

    # Control flow

    def block(self, at):
        """At least one barrier, and maybe something before and after."""
        before, after = (self.side(at) if self.rng.random() < 0.3 else () for _ in range(2))
        return *before, *self.together(at), *after

    def side(self, at):
        return self.pick(self.together, self.alone, self.alone, self.jump)(at)

    def alone(self, at):
        return self.pick(*steps.ALONE)(self, at)

    def together(self, at):
        if not at.room:
            return self.pick(*steps.TOGETHER)(self, at)
        loops = self.counted_loop, self.counted_loop, self.endless_loop, self.converging_loop
        return self.pick(*loops, self.job_queue, self.branch, self.shared_branch, self.call)(at)

    def jump(self, at):
        return (If(self.shared_test(at), self.pick(*at.exits)),) if at.exits else ()

    def loop_body(self, at, turn, may_continue=True, **changes):
        exits = (*at.exits, ("break;",), *[("continue;",)] * may_continue)
        return self.block(at.inside(**{"turn": turn, "exits": exits, **changes}))

    def counted_loop(self, at):
        i = self.counter()
        end = self.pick("n", "n", 2, f"{at.unit} % 2 + 1", "table[1]", f"data[{at.unit}] % 3 + 1")
        form, body = self.pick("for", "for", "down", "while", "do"), self.loop_body(at, i)
        if form == "for":
            return (count_to(i, end, *body),)
        if form == "down":
            return (for_loop(i, end, "> 0", " -= 1", *body),)
        return f"int {i} = 0;", Loop(form, f"{i} < {end}", (f"{i}++;", *body))

    def forever(self, *body):
        return self.pick(Loop("for", "", body), Loop("for", "", body), Loop("while", "1", body))

    def leave(self, at):
        """Mostly a break, or else a return."""
        returns = [jump for jump in at.exits if jump[-1].startswith("return")]
        return self.pick(("break;",), ("break;",), *returns)

    def endless_loop(self, at):
        i = self.counter()
        test = self.pick(f"{i} >= n", f"data[{i}] > 2", f"{i} > {at.unit} % 2 + 1")
        leave, body = If(test, self.leave(at)), self.loop_body(at, i, may_continue=False)
        parts = self.pick((leave, *body), (*body, leave), (*body, leave, *self.alone(at)))
        return f"int {i} = 0;", self.forever(f"{i}++;", *parts)

    def converging_loop(self, at):
        """Goes on while any work-item sets a flag."""
        i, flag, v = self.counter(), self.word(), self.variable()
        body = (
            f"{i}++;",
            If(self.leader(at), (f"{flag} = 0;",)),
            self.barrier(),
            *self.pick((), self.loop_body(at, i, may_continue=False)),
            If(f"{i} < {self.lid} % 4", (f"{flag} = 1;", self.mix(i))),
            self.barrier(),
        )
        end = self.pick(
            (If(f"{flag} == 0", self.leave(at)), self.barrier()),
            (f"int {v} = {flag};", self.barrier(), If(f"{v} == 0", self.leave(at))),
        )
        return f"int {i} = 0;", self.forever(*body, *end, *self.pick((), (self.mix(i),)))

    def job_queue(self, at):
        """One work-item takes the group's next job. The groups may share the queue, and then no
        result may depend on which group took which job."""
        word, job, queue = self.word(), self.variable(), f"queue{next(self.numbers)}"
        is_shared = at.is_top and self.rng.random() < 0.6
        self.objects.append(Object(queue, "global", self.volatile("int"), (JOBS,), ":zero"))
        counter = queue if is_shared else f"{queue} + {at.unit}"
        take = (
            If(self.leader(at), (f"{word} = atomic_inc({counter});",)),
            self.barrier(),
            f"int {job} = {word};",
            self.barrier(),
            If(f"{job} >= {self.pick('n', JOBS)}", ("break;",)),
        )
        inner = at.inside(unit=job, exits=()) if is_shared else at.inside(turn=job)
        work = self.pick(self.block, self.alone, lambda _: ())(inner)
        if not is_shared:
            return (self.forever(*take, *work, self.mix(f"data[{job}]")),)
        slot = f"{job} * {self.size_text()} + {self.lid}"
        work = f"sum = data[{slot}];", *work, f"done[{slot}] = sum;"
        return self.forever(*take, *work), f"sum = {self.lid};"

    def branch(self, at, test=None):
        otherwise = self.pick(self.block, self.alone)(at.inside()) * (self.rng.random() < 0.4)
        return (If(test or self.shared_test(at), self.block(at.inside()), otherwise),)

    def shared_branch(self, at):
        """Nothing in the source says that the group goes one way here, so its twin has to vote."""
        word = self.word()
        store = If(self.leader(at), (f"{word} = {self.shared_value(at)};",))
        return store, self.barrier(), *self.branch(at, f"{word} % 2 == 1"), self.barrier()

    def call(self, at):
        body = self.block(replace(at.inside(exits=(("return sum;",),)), room=self.pick(0, 1)))
        storage = self.pick("", "static ", "static inline ")
        return (Call(f"{self.name}_helper{next(self.numbers)}", storage, body),)

    def kernel(self):
        store = "out[gid] = sum;"
        top = Place(self.pick(0, 1, 1, 1, 1, 2, 2, 3), ((store, "return;"),), is_top=True)
        ending = self.pick(store, store, If("gid < limit", (store,)))
        types = self.pick("int", "int", "uint", "size_t"), self.pick("int", "uint")
        body = (*self.block(top), ending)
        return Kernel(self.name, self.shape, tuple(self.objects), *types, body)


def without_spare_barriers(rng, kernel):
    """Each step ends with a barrier. People leave out many of those that nothing needs."""
    for _ in range(rng.choice((0, 1, 3))):
        fewer = list(kernel.edited(lambda statement: [()] * is_barrier(statement)))
        if len(fewer) > 1 and model.is_correct(candidate := rng.choice(fewer)):
            kernel = candidate
    return kernel


def generate(rng):
    """Endless correct kernels."""
    for number in count(1):
        while True:
            kernel = Maker(rng, f"k{number}").kernel()
            if sum(map(is_barrier, walk(kernel.body))) <= MOST_BARRIERS and model.is_correct(
                kernel
            ):
                break
        yield without_spare_barriers(rng, kernel)
