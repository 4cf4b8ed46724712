"""The functions of classert.h. The launcher preloads the library, so they are in the process."""

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_int32, c_size_t, c_uint, c_uint64, c_void_p


class CFault(ctypes.Structure):
    """struct classert_fault"""

    _fields_ = (
        ("kind", c_char_p),
        ("file", c_char_p),
        ("line", c_uint),
        ("function", c_char_p),
        ("kernel", c_char_p),
        ("launch", c_uint64),
        ("count", c_uint64),
        ("global_id", c_uint64 * 3),
        ("message", c_char_p),
        ("text", c_char_p),
        ("host_file", c_char_p),
        ("host_line", c_uint),
        ("label", c_char_p),
    )


# The result's type, and then those of the parameters.
SIGNATURES = {
    "classert_check_argument_type": (c_int32, c_void_p, c_uint, c_char_p),
    "classert_expect": (c_void_p, c_char_p, c_char_p),
    "classert_free_faults": (None, c_void_p),
    "classert_limit_argument": (c_int32, c_void_p, c_uint, c_size_t),
    "classert_set_bytes_in_use": (c_int32, c_void_p, c_size_t),
    "classert_set_label": (None, c_char_p),
    "classert_take_fault": (POINTER(CFault), c_void_p),
    "classert_wait": (None,),
    "classert_watch": (c_void_p,),
}


def is_active() -> bool:
    """Whether this process runs under `classert run`."""
    return hasattr(ctypes.CDLL(None), "classert_watch")


@functools.cache
def library() -> ctypes.CDLL:
    if not is_active():
        raise RuntimeError("kernels are not being checked: use `classert run -- ...`")
    loaded = ctypes.CDLL(None)
    for name, (result, *parameters) in SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, parameters
    return loaded
