"""A PyOpenCL program with planted faults. The tests find lines by the marks in the comments."""

import os
import sys
import threading
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pyopencl.tools as cl_tools

platform, _, number = os.environ.get("CLASSERT_DEVICE", "0").partition(":")
context = cl.Context(
    [cl.get_platforms()[int(platform)].get_devices()[int(number or 0)]]
)
queue = cl.CommandQueue(context)

STRING = """\
    typedef float real;
    kernel void scale(global real *x, real factor, int last)
    {
        x[last] *= factor;  // @string
    }
"""
GENERATED = f"kernel void made(global float *x)\n{{\n    x[{100 - 1}] = 0;\n}}\n"
OTHERS = """
kernel void copy(global float *to, global float *from) { to[15] = *from; }
kernel void bits(global int *bits) { *bits += 1; }
kernel void wide(global long *scratch) { *scratch = 1; }
"""

parts = ["#define LAST 8\n", STRING, Path(sys.argv[1]).read_text(), GENERATED]
program = cl.Program(context, "".join(parts)).build(sys.argv[3:])
scale = program.scale
others = cl.Program(context, OTHERS).build()
ONE = np.float32(1)


def places():
    x = cl_array.to_device(queue, np.ones(8, np.float32))  # @array
    scale(queue, (1,), None, x.data, ONE, np.int32(8))  # @scale
    program.made(queue, (1,), None, x.data)
    thread = threading.Thread(target=in_thread, args=[x])
    thread.start()
    thread.join()


def in_thread(x):
    program.shift(queue, (1,), None, x.data)  # @thread


def touch(memory, last):
    scale(queue, (1,), None, memory, ONE, np.int32(last))
    queue.finish()


def sizes():
    """Each pair of launches touches the last element, and then one more."""
    pool = cl_tools.MemoryPool(cl_tools.ImmediateAllocator(queue))
    for count in (1001, 1003, 1002):
        x = cl_array.empty(queue, count, np.float32, allocator=pool)  # @pool
        touch(x.data, count - 1)
        touch(x.data, count)
        del x
    x = cl_array.empty(queue, 16, np.float32)
    for last in (4, 5):
        scale(queue, (1,), None, x[:5].data, ONE, np.int32(last))
        queue.finish()
    # None of these is a fault.
    whole = x.data
    assert x[:5].data is whole and x[:5].base_data is whole
    scale(queue, (1,), None, whole, ONE, np.int32(15))
    scale(queue, (1,), None, whole, ONE, np.int32(x[:5].data.size // 4 - 1))
    scale(queue, (1,), None, x[::2].data, ONE, np.int32(14))
    for is_whole in (False, True):
        scale.set_arg(0, whole if is_whole else x[:5].data)
    cl.enqueue_nd_range_kernel(queue, scale, (1,), None)
    touch(cl_array.Array(queue, 16, np.float32, data=x[:5].data).data, 15)
    others.copy(queue, (1,), None, whole, x[:5].data)


def types():
    x = cl_array.empty(queue, 8, np.float32)
    scale.set_args(x.data, np.int32(1), np.int32(0))  # @int_for_real
    scale.set_arg(2, ONE)
    doubles = cl_array.empty(queue, 8, np.float64)
    scale.set_arg(0, doubles.data)
    integers = cl_array.to_device(queue, np.arange(8, dtype=np.int32))
    scale.set_arg(0, integers.data)
    scale.set_arg(
        0, cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(8))
    )
    # These are as programs do it on purpose.
    scale.set_arg(2, np.uint32(0))
    for dtype in (np.uint8, np.complex64):
        scale.set_arg(0, cl_array.empty(queue, 8, dtype).data)
    scale.set_arg(0, cl_array.empty(queue, 8, np.int32).view(np.float32).data)
    for make in (np.ones, np.zeros):
        floats = cl_array.to_device(queue, make(8, np.float32))
        others.bits(queue, (1,), None, floats.data)
        others.wide(queue, (1,), None, floats.data)
    others.wide(queue, (1,), None, cl_array.to_device(queue, np.zeros(8, "f4")).data)
    others.bits(queue, (1,), None, cl_array.empty(queue, 8, np.float64).data)
    # Only newer versions have names for these arguments.
    if "arg_index" in cl.Kernel.set_arg.__doc__:
        scale.set_arg(arg=ONE, arg_index=1)
        scale.set_arg(1, arg=ONE)


for scene in sys.argv[2].split(","):
    globals()[scene]()
queue.finish()
