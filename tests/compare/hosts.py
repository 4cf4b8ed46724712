"""Hosts for devices.test. Each line that differs between the sides ends with `// parts`."""

import os
import sys
import threading
from pathlib import Path

import numpy as np
import pyopencl as cl

os.environ["PYOPENCL_NO_CACHE"] = "1"
platform, index = map(int, os.environ.get("CLASSERT_DEVICE", "0:0").split(":"))
device = cl.get_platforms()[platform].get_devices()[index]
context = cl.Context([device])
SIDE = "#ifdef THERE\n#define SIDE 1\n#else\n#define SIDE 0\n#endif\n"
KERNEL = "kernel void k(global int *out) {\nout[get_global_id(0)] = SIDE; // parts\n}"


def launch(kernel, size=8, local=None):
    queue = cl.CommandQueue(context)
    out = cl.Buffer(
        context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(size, np.int32)
    )
    kernel(queue, (size,), local, out)
    queue.finish()


def build(source, options=""):
    return cl.Program(context, source).build(options, cache_dir=False)


def fitted_groups():
    size = min(device.max_work_group_size, 64)
    launch(build(Path("failures.cl").read_text()).plain, size, (size,))


def fitted_source():
    options = "-DFEATURE" if "cl_khr_" in device.extensions else ""
    launch(build(Path("failures.cl").read_text(), options).plain)


def linked():
    header = cl.Program(context, SIDE)
    library = '#include "side.h"\nint side(void) {\nreturn SIDE; // parts\n}'
    units = [
        cl.Program(context, library).compile(headers=[("side.h", header)]),
        cl.Program(
            context,
            "int side(void);\nkernel void k(global int *out) { out[0] = side(); }",
        ).compile(),
    ]
    launch(cl.link_program(context, units).k, 1)


def threads():
    # Oclgrind is not thread-safe.
    turn = threading.Lock()

    def work():
        with turn:
            launch(build(SIDE + KERNEL).k)

    workers = [threading.Thread(target=work) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()


def children():
    """A host that waits for all its children must not wait for the reference."""
    launch(build(SIDE + KERNEL).k)
    if not os.fork():
        os._exit(0)
    os.wait()
    try:
        os.wait()
    except ChildProcessError:
        os.closerange(3, 100)


def images():
    source = """kernel void k(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        float4 pixel = read_imagef(in, sampler, at);
        pixel.y = at.y == 2 ? SIDE : 0; // parts
        write_imagef(out, at, pixel);
    }"""
    pair = [
        cl.image_from_array(context, np.ones((4, 4, 4), np.uint8), 4, m, True)
        for m in "rw"
    ]
    sampler = cl.Sampler(
        context, False, cl.addressing_mode.CLAMP, cl.filter_mode.NEAREST
    )
    queue = cl.CommandQueue(context)
    build(SIDE + source).k(queue, (4, 4), None, pair[0], sampler, pair[1])
    queue.finish()


globals()[sys.argv[1].replace("-", "_")]()
print("done")
