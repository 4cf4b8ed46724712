"""Runs one of PyOpenCL's kernel generators and prints a digest of each result.

Usage: pyopencl_work.py arrays|reduction|scan|sort|random

Sizes are not multiples of a work-group, so that the kernels' own guards are needed.
"""

import hashlib
import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl import algorithm, clmath, clrandom, scan

SIZE = 10007
FLOATS = np.linspace(0.5, 9.5, SIZE, dtype=np.float32)
INTEGERS = (np.arange(SIZE) * 7919 % 1009).astype(np.int32)


def arrays(queue):
    x = cla.to_device(queue, FLOATS)
    k = cla.to_device(queue, INTEGERS)
    yield "linear", 2 * x + x, 3 * FLOATS
    yield "sine", clmath.sin(x), np.sin(FLOATS)
    yield "take", cla.take(x, k), FLOATS[INTEGERS]
    yield "slices", x[1:] * x[:-1], FLOATS[1:] * FLOATS[:-1]


def reduction(queue):
    x = cla.to_device(queue, FLOATS)
    k = cla.to_device(queue, INTEGERS)
    yield "dot", cla.dot(x, x), np.dot(FLOATS, FLOATS)
    yield "max", cla.max(k), INTEGERS.max()


def prefix_sum(queue):
    kernel = scan.InclusiveScanKernel(queue.context, np.int32, "a+b", neutral="0")
    yield "inclusive", kernel(cla.to_device(queue, INTEGERS)), np.cumsum(INTEGERS)


def sort(queue):
    kernel = algorithm.RadixSort(
        queue.context, "int *a", key_expr="a[i]", sort_arg_names=["a"]
    )
    (result,), _ = kernel(cla.to_device(queue, INTEGERS), key_bits=10)
    yield "radix", result, np.sort(INTEGERS)


def random(queue):
    philox = clrandom.PhiloxGenerator(queue.context, seed=1)
    threefry = clrandom.ThreefryGenerator(queue.context, seed=2)
    yield "uniform", philox.uniform(queue, SIZE, np.float32), None
    yield "normal", threefry.normal(queue, SIZE, np.float32), None


def main():
    work = {
        "arrays": arrays,
        "reduction": reduction,
        "scan": prefix_sum,
        "sort": sort,
        "random": random,
    }[sys.argv[1]]
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    for name, array, expected in work(queue):
        result = array.get()
        if expected is None:
            assert len(np.unique(result)) > SIZE // 2, name
        else:
            np.testing.assert_allclose(
                result, expected, rtol=1e-4, atol=1e-5, err_msg=name
            )
        print(name, hashlib.sha256(result.tobytes()).hexdigest())


if __name__ == "__main__":
    main()
