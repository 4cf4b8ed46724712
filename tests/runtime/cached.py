"""cached.py FOLDER: a PyOpenCL host that fails an assertion. FOLDER has assert.cl."""

import os
import sys

import numpy as np
import pyopencl as cl
from pyopencl.cache import create_built_program_from_source_cached

SOURCE = """#line 1 "halve.cl"
#include "assert.cl"
kernel void halve(global int *values) {
    size_t i = get_global_id(0);
    assert(values[i] % 2 == 0);
    values[i] /= 2;
}
"""

platform, _, index = (os.environ.get("CLASSERT_DEVICE") or "0").partition(":")
context = cl.Context([cl.get_platforms()[int(platform)].get_devices()[int(index or 0)]])
queue = cl.CommandQueue(context)

# Program.build leaves its cache out on drivers that have their own.
program, was_cached = create_built_program_from_source_cached(
    context,
    SOURCE,
    f"-I {sys.argv[1]}".encode(),
    cache_dir="binaries",
    include_path=[sys.argv[1]],
)
print("from binary" if was_cached else "from source")

values = np.array([2, 4, 7, 8], np.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
cl.Kernel(program, "halve")(queue, values.shape, None, buffer)
cl.enqueue_copy(queue, values, buffer)
print(values.tolist())
