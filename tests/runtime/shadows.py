"""shadows.py SCENE: a PyOpenCL host whose launches strain the race check's shadow memory."""

import os
import sys

import numpy as np
import pyopencl as cl

SOURCE = """#line 1 "shadows.cl"
kernel void last(local int *tile, int count, global int *out) {
    tile[count - 1 - get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[count - 1] = get_local_id(0);
    out[get_global_id(0)] = tile[count - 2];
}
kernel void copy(global const int *from, global int *to) {
    to[get_global_id(0)] = from[get_global_id(0) ^ 1];
}
kernel void mark(global char *bytes, int step) {
    bytes[get_global_id(0) * step] = get_global_id(0);
}
"""

platform, _, index = (os.environ.get("CLASSERT_DEVICE") or "0").partition(":")
device = cl.get_platforms()[int(platform)].get_devices()[int(index or 0)]
context = cl.Context([device])
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build(cache_dir=False)


def buffer(size):
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, size)


def all_local_memory():
    # NVIDIA's driver keeps a few bytes for itself.
    size = device.local_mem_size - 64
    program.last(
        queue, (8,), (8,), cl.LocalMemory(size), np.int32(size // 4), buffer(32)
    )


def sub_buffers():
    step = device.mem_base_addr_align // 8
    whole = buffer(4 * step)
    cl.enqueue_copy(queue, whole, np.zeros(step, np.int32))
    low, middle, high = (whole.get_sub_region(n * step, 2 * step) for n in range(3))
    for target in high, middle:
        program.copy(queue, (step // 2,), None, low, target).wait()


def overlapping_launches():
    """Only the last of them has a race."""
    any_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    other = cl.CommandQueue(context, properties=device.queue_properties & any_order)
    buffers = [buffer(64) for _ in range(40)]
    for number, target in enumerate(buffers, 1):
        program.mark(other, (64,), (8,), target, np.int32(number < len(buffers)))
    other.finish()


def no_room():
    size = device.global_mem_size // 12
    large, first = buffer(size), np.zeros(4, np.int8)
    program.mark(queue, (4,), None, large, np.int32(1))
    cl.enqueue_copy(queue, first, large)
    print(first.tolist(), 16 * size)


globals()[sys.argv[1]]()
queue.finish()
