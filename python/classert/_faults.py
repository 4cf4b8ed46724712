"""Faults, as a test sees them.

The library collects them in lists. A Python callback would need the interpreter's lock while the
library holds its own, and two threads could then wait for each other.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._library import is_active, library


@dataclasses.dataclass(frozen=True)
class Fault:
    """The members of struct classert_fault."""

    kind: str
    file: str
    line: int
    function: str
    kernel: str
    launch: int
    count: int
    global_id: tuple[int, ...]
    message: str
    text: str
    host_file: str
    host_line: int
    label: str


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value if isinstance(value, int) else tuple(value)


class FaultList:
    """A struct classert_faults, from classert_expect or classert_watch."""

    def __init__(self, handle: int | None) -> None:
        if not handle:
            raise MemoryError
        self._handle = handle

    def take(self) -> list[Fault]:
        """Waits for the launches so far, and returns the faults that are new."""
        wait()
        faults = []
        while found := library().classert_take_fault(self._handle):
            values = (
                getattr(found.contents, field.name)
                for field in dataclasses.fields(Fault)
            )
            faults.append(Fault(*map(_plain, values)))
        return faults

    def close(self) -> None:
        library().classert_free_faults(self._handle)


def wait() -> None:
    """Waits for the launches so far, and has their faults reported."""
    if is_active():
        library().classert_wait()


def set_label(label: str | None) -> None:
    """Names the running test in the reports of later launches. None goes back to pytest's name."""
    if is_active():
        library().classert_set_label(
            None if label is None else label.encode(errors="replace")
        )


@contextmanager
def expect_fault(kind: str, message: str = "") -> Iterator[list[Fault]]:
    """Fails unless the block has a fault of this kind, with this text in its message.

    Only launches and calls that are made inside the block count, and its end waits for them. The
    faults that match are then in the list. Others go to an enclosing block, or are reported.
    """
    __tracebackhide__ = True
    expected = FaultList(library().classert_expect(kind.encode(), message.encode()))
    faults: list[Fault] = []
    try:
        yield faults
    finally:
        try:
            faults += expected.take()
        finally:
            expected.close()
    if not faults:
        raise AssertionError(f"no {kind} fault with {message!r} in its message")
