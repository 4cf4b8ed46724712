"""What one work-item does, step by step, in the words of a trace."""

from dataclasses import dataclass, field

ITEMS, GROUP, INPUTS, OUTPUTS = 8, 4, 32, 4


def text_of(value):
    """A tuple is a vector, a list an array and a dict a struct. A pointer is text already."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"({', '.join(map(text_of, value))})"
    if isinstance(value, list):
        return f"{{{', '.join(map(text_of, value))}}}"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{name} = {text_of(v)}' for name, v in value.items())}}}"
    return f"{value:g}" if isinstance(value, float) else str(value)


def input_at(index):
    """As tests/hosts/launch fills a buffer."""
    return index % 97 + 1


@dataclass
class Step:
    line: int
    values: list  # (name, text) of what the statement assigns, in order
    outcome: str
    reads: set  # (name, text) that the trace must list
    may_read: set  # and those that it may list


class Jump(Exception):
    def __init__(self, word, value=None):
        super().__init__(word)
        self.word, self.value = word, value


@dataclass
class Frame:
    """One call of a function. All the frames of a work-item share `steps`."""

    item: int
    steps: list
    variables: dict = field(default_factory=dict)
    reads: set = field(default_factory=set)
    may_read: set = field(default_factory=set)

    def read(self, name, value, must=True):
        (self.reads if must else self.may_read).add((name, text_of(value)))
        return value

    def step(self, line, *assigned, outcome=None):
        """Ends a statement. Each of `assigned` is a name and a value."""
        known = {(name, text_of(value)) for name, value in self.variables.items()}
        values = [(name, text_of(value)) for name, value in assigned]
        ending = None if outcome is None else text_of(outcome)
        self.steps.append(
            Step(line, values, ending, self.reads, known | self.reads | self.may_read)
        )
        self.reads, self.may_read = set(), set()
        self.variables.update((name, value) for name, value in assigned if name.isidentifier())
        return outcome
