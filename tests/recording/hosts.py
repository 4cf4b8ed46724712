"""Hosts for recordings.test. usage: hosts.py SCENE VARIANT

The variant is a number that the scene uses to be like another run, or another commit.
"""

import os
import signal
import sys
import threading

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void add(global int *out, int n)
{
    out[get_global_id(0)] += n + (n == 30 && WRONG == 2);
}
kernel void nudge(global float *data)
{
    data[get_global_id(0)] = WRONG ? nextafter(1.0f, 2.0f) : 1;
}
kernel void magnify(global float *data)
{
    data[get_global_id(0)] = (data[get_global_id(0)] - 1) * 4096 + 1;
}
kernel void gather(global int *list, global int *count)
{
    list[atomic_inc(count)] = WRONG ? 7 - get_global_id(0) : get_global_id(0);
}
kernel void many(global char *a, global float *b, global int *c, global long *d, global short *e,
                 global int *f, global float2 *g, int step)
{
    int i = get_global_id(0);
    a[i]++, b[i] += 0.5f, c[i] ^= step, d[i] -= step, e[i] += i, f[i] = 1;
    g[i] += step == WRONG ? 100.0f : 0.25f;
}
"""
os.environ["PYOPENCL_NO_CACHE"] = "1"
platform, index = map(int, os.environ.get("CLASSERT_DEVICE", "0:0").split(":"))
context = cl.Context([cl.get_platforms()[platform].get_devices()[index]])
variant = int(sys.argv[2])
program = cl.Program(context, SOURCE).build([f"-DWRONG={variant}"], cache_dir=False)


def buffer_of(values, flags=0):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR | flags, hostbuf=values)


def add(queue, out, n, **more):
    kernel = cl.Kernel(program, "add")
    return kernel(queue, (8,), None, out, np.int32(n), **more)


def in_thread(work, *arguments):
    thread = threading.Thread(target=work, args=arguments)
    thread.start()
    thread.join()


def pool():
    """The variant decides which thread gets which jobs. In variant 2, one job goes wrong."""

    def work(jobs):
        queue = cl.CommandQueue(context)
        for job in jobs:
            out = buffer_of(np.full(8, job, np.int32))
            add(queue, out, 1)
            add(queue, out, 10 * job)
        queue.finish()

    shares = ([4, 3], [2], [1, 0]) if variant else ([0, 1, 2], [3, 4])
    for share in shares:
        in_thread(work, share)


def shared():
    """Two threads add to one buffer, in an order that the variant decides."""
    queue, out = cl.CommandQueue(context), buffer_of(np.zeros(8, np.int32))
    add(queue, out, 1)
    for n in (20, 300) if variant else (300, 20):
        in_thread(add, queue, out, n)
    queue.finish()


def garbage():
    """The kernel writes a part of a buffer that the host cannot read, and the rest varies."""
    values = np.full(16, variant, np.int32)
    values[:8] = 0
    queue = cl.CommandQueue(context)
    add(queue, buffer_of(values, cl.mem_flags.HOST_NO_ACCESS), 1)
    queue.finish()


def drift():
    queue, data = cl.CommandQueue(context), buffer_of(np.zeros(8, np.float32))
    for name in ("nudge", "magnify", "magnify"):
        cl.Kernel(program, name)(queue, (8,), None, data)
    queue.finish()


def reordered():
    """Lists come in another order. Variant 2 also goes wrong elsewhere, and 3 reads a list."""
    queue = cl.CommandQueue(context)
    listed, count, other = (buffer_of(np.zeros(8, np.int32)) for _ in range(3))
    cl.Kernel(program, "gather")(queue, (8,), (8,), listed, count)
    add(queue, listed, 1)
    values = np.zeros(8, np.int32)
    if variant == 3:
        cl.enqueue_copy(queue, values, listed)
    add(queue, other, 30 + values[0])
    queue.finish()


def long():
    """Enough launches for the device to hash them, on two queues, and past a user event."""
    queues = [cl.CommandQueue(context) for _ in range(2)]
    types = (np.int8, np.float32, np.int32, np.int64, np.int16, np.int32)
    whole = buffer_of(np.ones(9000, np.complex64))
    buffers = [buffer_of(np.ones(13, sort)) for sort in types] + [whole[4096:]]
    kernel = cl.Kernel(program, "many")
    for step in range(1, 301):
        done = kernel(queues[0], (3,), None, *buffers, np.int32(step))
        if step % 10 == 0:
            values = np.full(13, step, np.int32)
            cl.enqueue_copy(queues[1], buffers[2], values, wait_for=[done])
    kernel(queues[0], (3,), None, *buffers, np.int32(0))
    gate = cl.UserEvent(context)
    add(queues[0], buffers[5], 1, wait_for=[gate])
    gate.set_status(cl.command_execution_status.COMPLETE)
    queues[0].finish()
    add(queues[0], buffers[5], 1)


def killed():
    """Dies after the launch that the variant names."""
    queue, out = cl.CommandQueue(context), buffer_of(np.zeros(8, np.int32))
    for step in range(1, 6):
        add(queue, out, step)
        if step == variant:
            os.kill(os.getpid(), signal.SIGKILL)
    queue.finish()


globals()[sys.argv[1]]()
