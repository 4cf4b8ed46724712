"""Builds kernels from strings, in the ways that libraries do. The argument names the scene."""

import sys

import numpy as np
import pyopencl as cl

# The program has all this on one line.
JOINED = (
    "kernel void run(global int *a) {"
    "    int n = SCALE * SCALE;"
    "    n += 5;"  # joined
    "    a[0] = n;"
    "}"
)
VARIED = """
kernel void run(global int *a)
{
#if SCALE > 2
    a[0] = SCALE; // varied
#endif
}
"""
CALLEE = "int callee(int n)\n{\n    return n + 1;\n}"
CALLER = "int callee(int n);\nkernel void run(global int *a) { a[0] = callee(4); }"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)


def run(program):
    buffer = cl.Buffer(
        context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(1, np.int32)
    )
    program.run(queue, (1,), None, buffer).wait()


if sys.argv[1] == "sources":
    for scale in (2, 3):
        run(cl.Program(context, VARIED).build([f"-DSCALE={scale}"]))
    run(cl.Program(context, JOINED).build(["-DSCALE=(1+2)"]))
elif sys.argv[1] == "save":
    with open("binary", "wb") as file:
        file.write(cl.Program(context, VARIED).build(["-DSCALE=7"]).binaries[0])
elif sys.argv[1] == "load":
    with open("binary", "rb") as file:
        run(cl.Program(context, context.devices, [file.read()]).build())
else:
    units = [cl.Program(context, text).compile() for text in (CALLEE, CALLER)]
    run(cl.link_program(context, units))
