"""Tells the library what PyOpenCL knows and OpenCL does not.

A pool hands out more bytes than were asked for, a view such as a[:10] is only the start of its
buffer, and an argument has a NumPy type. Each wrapper here runs PyOpenCL's own code first.
"""

from __future__ import annotations

import ctypes
import functools
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from types import FrameType
from typing import Any

from . import _views
from ._library import library

# By a NumPy type's kind and size. A complex number is two real ones.
TYPE_NAMES = {
    "i1": b"char", "i2": b"short", "i4": b"int", "i8": b"long",
    "u1": b"uchar", "u2": b"ushort", "u4": b"uint", "u8": b"ulong",
    "f2": b"half", "f4": b"float", "f8": b"double", "c8": b"float", "c16": b"double",
}  # fmt: skip

# NumPy gives an array one of these if the program names no type.
DEFAULT_TYPES = ("f8", "c16", "i8")

# The modules that only pass a program's arguments on to a kernel.
GO_BETWEENS = {__name__, "pyopencl", "pyopencl._monkeypatch", "pyopencl.invoker"}

NO_LIMIT = ctypes.c_size_t(-1).value


@dataclass
class Note:
    """What is known of one of PyOpenCL's memory objects."""

    dtype: Any = None
    # The object has been used as several types, so none of them is wrong.
    is_mixed: bool = False
    # The host has put values into the object, and not only zeros.
    has_data: bool = False
    # A kernel of the program's has taken the object since. Any further one may use it as scratch.
    is_taken: bool = False
    # The bytes that a pool was asked for.
    size: int | None = None

    # PyOpenCL's newer objects take no weak references. The note then lasts while some array has
    # the object.
    arrays: int = 0
    kept: Any = None


notes: dict[int, Note] = {}  # by id(), since two objects for one cl_mem are equal


def note_for(memory: object) -> Note:
    if id(memory) not in notes:
        try:
            weakref.finalize(memory, notes.pop, id(memory), None)
        except TypeError:  # Nothing would say when the note is out of date.
            return Note()
        notes[id(memory)] = Note()
    return notes[id(memory)]


def keep_note_with(array: Any) -> None:
    memory = array.base_data
    note = note_for(memory)
    if id(memory) not in notes:
        note.kept = memory
        notes[id(memory)] = note
    if note.kept is not None:
        note.arrays += 1
        weakref.finalize(array, let_go, note)


def let_go(note: Note) -> None:
    note.arrays -= 1
    if not note.arrays:
        notes.pop(id(note.kept), None)


def code_of(dtype: Any) -> str:
    """Other libraries' types have no such attributes."""
    return f"{getattr(dtype, 'kind', '')}{getattr(dtype, 'itemsize', '')}"


def see_type(memory: object, dtype: Any) -> Note:
    note = note_for(memory)
    note.is_mixed |= note.dtype is not None and note.dtype != dtype
    note.dtype = dtype
    return note


def see_contents(memory: object, hostbuf: Any) -> None:
    import numpy

    if isinstance(hostbuf, numpy.ndarray):
        note = see_type(memory, hostbuf.dtype)
        # A sample is enough to know numpy.zeros, which is how scratch space is made.
        sample = numpy.asarray(hostbuf).flat[:: hostbuf.size // 61 + 1]
        note.has_data, note.is_taken = any(sample.tobytes()), False


def check_type(kernel: Any, index: int, dtype: Any, prefix: bytes = b"") -> None:
    if name := TYPE_NAMES.get(code_of(dtype)):
        library().classert_check_argument_type(kernel.int_ptr, index, prefix + name)


def programs_frame() -> FrameType | None:
    """The frame that is setting a kernel's arguments, unless that is one of PyOpenCL's own kernels."""
    frame: FrameType | None = sys._getframe()
    while frame and (
        frame.f_globals.get("__name__") in GO_BETWEENS
        or "pyopencl invoker" in frame.f_code.co_filename
    ):
        frame = frame.f_back
    is_own = frame and str(frame.f_globals.get("__name__")).startswith("pyopencl.")
    return None if is_own else frame


def limit_to_view(kernel: Any, index: int, view: _views.View) -> None:
    view.indices.append(index)
    # Where a call has the buffer twice, it is not known which of the two is the view.
    size = view.size if len(view.indices) == 1 else NO_LIMIT
    library().classert_limit_argument(kernel.int_ptr, view.indices[0], size)


def check_buffer(kernel: Any, index: int, note: Note) -> None:
    note.is_taken = True
    if note.has_data:
        check_type(kernel, index, note.dtype)
    elif code_of(note.dtype) in DEFAULT_TYPES:
        check_type(kernel, index, note.dtype, b"empty ")


def see_argument(kernel: Any, index: int, value: Any) -> None:
    note = notes.get(id(value))
    if note is None:
        if getattr(value, "shape", None) == () and hasattr(value, "dtype"):
            check_type(kernel, index, value.dtype)
        return
    is_due = note.dtype is not None and not note.is_mixed and not note.is_taken
    frame = programs_frame() if is_due or id(value) in _views.latest.views else None
    if frame and (view := _views.passed(value, frame)):
        limit_to_view(kernel, index, view)
    if frame and is_due:
        check_buffer(kernel, index, note)


def follow(owner: Any, name: str, action: Callable[..., None]) -> None:
    """Has action(result, *arguments) run after each call of a function, if PyOpenCL has it."""
    original = getattr(owner, name, None)
    if original is None:
        return

    @functools.wraps(original)
    def followed(*args: Any, **kwargs: Any) -> Any:
        result = original(*args, **kwargs)
        action(result, *args, **kwargs)
        return result

    setattr(owner, name, followed)


def after_set_arg(_: None, kernel: Any, /, *args: Any, **kwargs: Any) -> None:
    # The name of the index differs between versions.
    value = kwargs.pop("arg") if "arg" in kwargs else args[-1]
    see_argument(kernel, (*args, *kwargs.values())[0], value)


def after_set_args(_: None, kernel: Any, pairs: tuple[Any, ...]) -> None:
    for index, value in zip(pairs[::2], pairs[1::2]):
        see_argument(kernel, index, value)


def after_set_packed_args(_: None, kernel: Any, triples: tuple[Any, ...]) -> None:
    import numpy

    for index, letter in zip(triples[::3], triples[1::3]):
        check_type(kernel, index, numpy.dtype(letter.decode()))


def after_buffer(_: None, buffer: object, *args: Any, **kwargs: Any) -> None:
    see_contents(buffer, args[3] if len(args) > 3 else kwargs.get("hostbuf"))


def after_write(
    _: object, queue: object, mem: object, hostbuf: Any, *_a: Any, **_k: Any
) -> None:
    see_contents(mem, hostbuf)


def after_allocation(memory: Any, pool: object, size: int) -> None:
    if memory is not None and size:
        handle = memory.svm_ptr if hasattr(memory, "svm_ptr") else memory.int_ptr
        library().classert_set_bytes_in_use(handle, size)
        note_for(memory).size = size


def watch_core(cl: Any) -> None:
    follow(cl.Kernel, "set_arg", after_set_arg)
    follow(cl.Kernel, "_set_arg_multi", after_set_args)
    follow(cl.Kernel, "_set_arg_buf_pack_multi", after_set_packed_args)
    follow(cl.Buffer, "__init__", after_buffer)
    follow(cl._cl, "_enqueue_write_buffer", after_write)
    for pool in ("MemoryPool", "SVMPool"):
        for method in ("allocate", "__call__"):
            follow(getattr(cl._cl, pool, None), method, after_allocation)


def after_array(_: None, array: Any, *_args: Any, **_kwargs: Any) -> None:
    if array.base_data is not None:
        keep_note_with(array)
        see_type(array.base_data, array.dtype)


def bytes_reached(array: Any) -> int:
    steps = ((count - 1) * stride for count, stride in zip(array.shape, array.strides))
    return (
        int(sum(step for step in steps if step > 0) + array.dtype.itemsize)
        if array.size
        else 0
    )


def watch_arrays(module: Any) -> None:
    import pyopencl as cl

    original = module.Array.data

    def data(array: Any) -> Any:
        memory = original.fget(array)
        if isinstance(memory, cl.MemoryObjectHolder):
            size, whole = bytes_reached(array), note_for(memory).size or memory.size
            _views.note(memory, sys._getframe(1), size if size < whole else None)
        return memory

    follow(module.Array, "__init__", after_array)
    module.Array.data = property(data, doc=original.__doc__)
