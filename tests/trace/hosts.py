"""Launches that cannot be waited for or run again. The argument names the scene."""

import sys

import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
ADD = "kernel void add(global int *a, int n) { a[get_global_id(0)] += n; }"
COUNT = "global int total; kernel void add(global int *a, int n) { a[1] = total += n; }"


def run(source, options, properties, is_gated):
    queue = cl.CommandQueue(context, properties=properties)
    kernel = cl.Program(context, source).build(options).add
    values = np.zeros(2, np.int32)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    gate = cl.UserEvent(context) if is_gated else None
    events, size = [gate] * is_gated, (2 if is_gated else 1,)
    for n in (1, 10, 100):
        events = [kernel(queue, size, None, buffer, np.int32(n), wait_for=events)]
    if gate:
        gate.set_status(cl.command_execution_status.COMPLETE)
    cl.enqueue_copy(queue, values, buffer, wait_for=events)
    print(values[1])


if sys.argv[1] == "stateful":
    run(COUNT, sys.argv[2:], 0, False)
else:
    out_of_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    run(ADD, [], out_of_order if sys.argv[1] == "out-of-order" else 0, True)
