"""pytest.raises for kernels. Copy this file, and run the tests under the launcher:

    classert run -- python3 -m pytest

The launcher preloads the library, so its functions are in the process already.
"""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

REPORT, EXPECTED = 0, 1


@dataclass(frozen=True)
class Fault:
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


class _Fault(ctypes.Structure):
    """struct classert_fault, from classert.h."""

    _fields_ = (
        ("kind", ctypes.c_char_p),
        ("file", ctypes.c_char_p),
        ("line", ctypes.c_uint),
        ("function", ctypes.c_char_p),
        ("kernel", ctypes.c_char_p),
        ("launch", ctypes.c_uint64),
        ("count", ctypes.c_uint64),
        ("global_id", ctypes.c_uint64 * 3),
        ("message", ctypes.c_char_p),
        ("text", ctypes.c_char_p),
    )

    def copy(self) -> Fault:
        """The library's strings last only until the handler returns."""
        return Fault(
            self.kind.decode(),
            self.file.decode(errors="replace"),
            self.line,
            self.function.decode(errors="replace"),
            self.kernel.decode(errors="replace"),
            self.launch,
            self.count,
            tuple(self.global_id),
            self.message.decode(errors="replace"),
            self.text.decode(errors="replace"),
        )


_Handler = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(_Fault), ctypes.c_void_p)


@contextmanager
def expect_fault(kind: str, message: str = "") -> Iterator[list[Fault]]:
    """Fails unless the block has a fault of this kind, with this text in its message.

    The block must wait for its kernels. Faults that match go into the list. Others are
    reported as usual, and set the launcher's exit status.
    """
    library = ctypes.CDLL(None)
    if not hasattr(library, "classert_set_handler"):
        raise RuntimeError("kernels are not being checked: use `classert run -- ...`")
    faults: list[Fault] = []

    def receive(pointer: "ctypes._Pointer[_Fault]", _data: object) -> int:
        fault = pointer.contents.copy()
        if fault.kind != kind or message not in fault.message:
            return REPORT
        faults.append(fault)
        return EXPECTED

    # The name keeps the callback alive for as long as the library has it.
    handler = _Handler(receive)
    library.classert_set_handler(handler, None)
    try:
        yield faults
    finally:
        library.classert_set_handler(None, None)
    if not faults:
        raise AssertionError(f"no {kind} fault with {message!r} in its message")
