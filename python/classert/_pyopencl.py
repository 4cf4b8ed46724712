"""Tells the library what PyOpenCL knows and OpenCL does not.

A pool hands out more bytes than were asked for, a view such as a[:10] is only the start of its
buffer, and an argument has a NumPy type. Each wrapper here runs PyOpenCL's own code first.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ._library import library

# By a NumPy type's kind and size. A complex number is two real ones.
TYPE_NAMES = {
    "i1": b"char", "i2": b"short", "i4": b"int", "i8": b"long",
    "u1": b"uchar", "u2": b"ushort", "u4": b"uint", "u8": b"ulong",
    "f2": b"half", "f4": b"float", "f8": b"double", "c8": b"float", "c16": b"double",
}  # fmt: skip


@dataclass
class Note:
    """What is known of one of PyOpenCL's memory objects."""

    dtype: Any = None
    is_mixed: bool = (
        False  # it has been used as several types, so none of them is wrong
    )
    size: int | None = (
        None  # the bytes that a pool was asked for, or that a view reaches
    )
    base: Any = None  # for an object that stands in for a view: the array's real one

    # PyOpenCL's newer objects take no weak references. The note then lasts while some array has
    # the object, and keeps the stand-ins for its views, by their sizes.
    arrays: int = 0
    kept: Any = None
    stand_ins: dict[int, Any] = field(default_factory=dict)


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
        for memory in (note.kept, *note.stand_ins.values()):
            notes.pop(id(memory), None)


def base_of(memory: Any) -> Any:
    note = notes.get(id(memory))
    return memory if note is None or note.base is None else note.base


def see_type(memory: object, dtype: Any) -> None:
    if memory is not None and dtype is not None:
        note = note_for(base_of(memory))
        note.is_mixed |= note.dtype is not None and note.dtype != dtype
        note.dtype = dtype


def check_type(kernel: Any, index: int, dtype: Any) -> None:
    if name := TYPE_NAMES.get(f"{dtype.kind}{dtype.itemsize}"):
        library().classert_check_argument_type(kernel.int_ptr, index, name)


def see_argument(kernel: Any, index: int, value: Any) -> None:
    note = notes.get(id(value))
    if note is not None and note.base is not None:
        library().classert_limit_argument(kernel.int_ptr, index, note.size)
        note = notes.get(id(note.base))
    if note is not None and note.dtype is not None and not note.is_mixed:
        check_type(kernel, index, note.dtype)
    elif (
        note is None and getattr(value, "shape", None) == () and hasattr(value, "dtype")
    ):
        check_type(kernel, index, value.dtype)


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


def after_set_arg(_: None, kernel: Any, *args: Any, **kwargs: Any) -> None:
    see_argument(
        kernel, *args, *(kwargs[name] for name in ("index", "arg") if name in kwargs)
    )


def after_set_args(_: None, kernel: Any, pairs: tuple[Any, ...]) -> None:
    for index, value in zip(pairs[::2], pairs[1::2]):
        see_argument(kernel, index, value)


def after_set_packed_args(_: None, kernel: Any, triples: tuple[Any, ...]) -> None:
    import numpy

    for index, letter in zip(triples[::3], triples[1::3]):
        check_type(kernel, index, numpy.dtype(letter.decode()))


def after_buffer(_: None, buffer: object, *args: Any, **kwargs: Any) -> None:
    hostbuf = args[3] if len(args) > 3 else kwargs.get("hostbuf")
    see_type(buffer, getattr(hostbuf, "dtype", None))


def after_write(
    _: object, queue: object, mem: object, hostbuf: Any, *_a: Any, **_k: Any
) -> None:
    see_type(mem, getattr(hostbuf, "dtype", None))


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
    # An array that is made from a view's data may rightly reach further than the view.
    array.base_data = base_of(array.base_data)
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
        """A short view gives a second object for the same cl_mem, by which it is recognised."""
        memory = original.fget(array)
        if not isinstance(memory, cl.MemoryObjectHolder):
            return memory
        size, note = bytes_reached(array), note_for(memory)
        if size >= (note.size or memory.size):
            return memory
        if note.kept is None:
            stand_in = cl.Buffer.from_int_ptr(memory.int_ptr)
            own = note_for(stand_in)
            own.size, own.base = size, memory
            return stand_in if id(stand_in) in notes else memory
        # This one may outlive its note, and would keep no pool's block or host's array in use.
        if (
            not isinstance(memory, cl.Buffer)
            or memory.flags & cl.mem_flags.USE_HOST_PTR
        ):
            return memory
        if size not in note.stand_ins:
            note.stand_ins[size] = cl.Buffer.from_int_ptr(memory.int_ptr)
            notes[id(note.stand_ins[size])] = Note(size=size, base=memory)
        return note.stand_ins[size]

    follow(module.Array, "__init__", after_array)
    module.Array.data = property(data, doc=original.__doc__)
