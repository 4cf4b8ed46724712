"""Tests and PyOpenCL programs that run under `classert run`.

Importing this tells classert what only Python knows: how much of a buffer is in use, and the NumPy
type of each argument. Without the launcher it changes nothing.
"""

from . import _imports, _pyopencl
from ._faults import Fault, expect_fault, set_label, wait
from ._library import is_active

__all__ = ["Fault", "expect_fault", "is_active", "set_label", "wait"]

if is_active():
    _imports.after_import("pyopencl", _pyopencl.watch_core)
    _imports.after_import("pyopencl.array", _pyopencl.watch_arrays)
