"""Knows the `data` of a view, such as a[:10].data, from that of the whole array.

The two are one object. But where the program writes the expression as an argument of the very call
that sets a kernel's arguments, its bytecode shows which one it means.
"""

from __future__ import annotations

import dis
import functools
import threading
from dataclasses import dataclass, field
from types import CodeType, FrameType

# These change nothing that an earlier instruction has left on the stack.
IDLE = {"EXTENDED_ARG", "KW_NAMES", "NOP", "NOT_TAKEN"}


@dataclass
class View:
    """One evaluation of `.data`."""

    size: int  # the bytes that the view reaches
    code: CodeType
    position: int
    indices: list[int] = field(
        default_factory=list
    )  # of the parameters that took the buffer


class Latest(threading.local):
    """The views of the frame that asked for one last, by the id() of their buffers."""

    def __init__(self) -> None:
        self.frame_id = 0
        self.views: dict[int, View] = {}


latest = Latest()


def note(memory: object, frame: FrameType, size: int | None) -> None:
    """The frame has asked for an array's data. The size is None if that is the whole buffer."""
    if size is None:
        latest.views.pop(id(memory), None)
        return
    if latest.frame_id != id(frame):
        latest.frame_id, latest.views = id(frame), {}
    latest.views[id(memory)] = View(size, frame.f_code, frame.f_lasti)


@functools.lru_cache(maxsize=1024)
def is_argument(code: CodeType, made: int, called: int) -> bool:
    """Whether what the instruction at `made` pushes stays on the stack until the call at `called`."""
    steps = [
        step for step in dis.get_instructions(code) if made < step.offset <= called
    ]
    between = steps[:-1]
    if between and between[-1].opname == "PRECALL":
        between.pop()
    above = 0
    for step in between:
        if step.opcode in dis.hasjrel or step.opcode in dis.hasjabs:
            return False
        above += dis.stack_effect(step.opcode, step.arg)
        if above <= 0 and step.opname not in IDLE:
            return False
    return bool(steps) and "CALL" in steps[-1].opname


def passed(memory: object, frame: FrameType) -> View | None:
    """The view whose data the frame is passing in its present call, if there is one."""
    view = latest.views.get(id(memory)) if latest.frame_id == id(frame) else None
    if (
        view
        and view.code is frame.f_code
        and is_argument(view.code, view.position, frame.f_lasti)
    ):
        return view
    return None
