"""The host that capture.test captures. Its argument is a number of launches, or a scene's name."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
flags = cl.mem_flags


def buffer_of(array, access=flags.READ_WRITE):
    return cl.Buffer(context, access | flags.COPY_HOST_PTR, hostbuf=array)


def walk(launches):
    """The third launch is the first to fail."""
    kernel = (
        cl.Program(context, Path("k.cl").read_text()).build("-I inc -D STRIDE=2").walk
    )
    item = np.dtype(
        {"names": ["key", "at"], "formats": ["i1", "2f4"], "offsets": [0, 8]}
    )
    a = cl.Buffer(context, flags.READ_WRITE, 4096)
    cl.enqueue_copy(queue, a, np.zeros(1024, "i4"))
    arguments = [
        a,
        buffer_of(np.arange(4, dtype="i4"), flags.READ_ONLY | flags.HOST_NO_ACCESS),
        a,
        a.get_sub_region(2048, 16),
        None,
        cl.LocalMemory(6),
        np.array((7, (0, 0)), item).tobytes(),
        buffer_of(np.array([(1, (1, 2)), (2, (3, 4))], item)),
        np.array([0.1, 2], "f4").tobytes(),
    ]
    for _ in range(launches):
        kernel(queue, (1, 1), (1, 1), *arguments, global_offset=(3, 0))


def linked():
    sources = [
        """int divide(int a, int b);
        kernel void k(read_only image2d_t in, sampler_t how, write_only image2d_t out, int n)
        {
            uint4 pixel = read_imageui(in, how, (int2)(5, 1));
            write_imageui(out, (int2)(1, 0), pixel + divide(pixel.x, n));
        }""",
        "int divide(int a, int b) { return a / b; }",
    ]
    units = [cl.Program(context, source).compile() for source in sources]
    pixels = np.arange(24, dtype="u1").reshape(2, 3, 4)
    images = [cl.image_from_array(context, pixels, 4, mode) for mode in "rw"]
    how = cl.Sampler(
        context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST
    )
    cl.link_program(context, units).k(
        queue, (1,), None, images[0], how, images[1], np.int32(0)
    )


def unwritten():
    source = (
        "kernel void k(global int *a) { if (a[0])\n a[2] = 1;\n if (a[1])\n a[2] = 2; }"
    )
    half = cl.Buffer(context, flags.READ_WRITE, 12)
    cl.enqueue_copy(queue, half, np.ones(1, "i4"))
    cl.Program(context, source).build().k(queue, (1,), None, half)


if sys.argv[1] == "linked":
    linked()
elif sys.argv[1] == "unwritten":
    unwritten()
else:
    walk(int(sys.argv[1]))
queue.finish()
