"""A histogram of 8-bit pixels with PyOpenCL. It knows nothing of classert's library:

    classert run -- python3 histogram.py [--fault]

With --fault the limit is the largest pixel, 255, where it should be one more.
"""

# The system's NumPy and PyOpenCL need not be visible to mypy's own interpreter.
# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import os
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from numpy.typing import ArrayLike

ROOT = Path(__file__).resolve().parents[2]
KERNEL = ROOT / "kernel" / "histogram.cl"


def choose_device() -> cl.Device:
    """The device that CLASSERT_DEVICE names as P[:D], or else the first."""
    platforms = cl.get_platforms()
    if choice := os.environ.get("CLASSERT_DEVICE"):
        platform, _, device = choice.partition(":")
        return platforms[int(platform)].get_devices()[int(device or 0)]
    return next(device for p in platforms for device in p.get_devices())


class Histogram:
    def __init__(self) -> None:
        # Intel's runtime ends a context when it is released, even if a queue still uses it.
        self.context = context = cl.Context([choose_device()])
        self.queue = cl.CommandQueue(context)
        # The #line puts the file's name in reports. The launcher supplies assert.cl.
        source = f'#line 1 "{KERNEL.relative_to(ROOT)}"\n{KERNEL.read_text()}'
        self.kernel = cl.Program(context, source).build().histogram

    def __call__(self, values: ArrayLike, limit: int, bins: int) -> list[int]:
        """Counts `values`, which must be in range(limit), into equal bins."""
        data = cl_array.to_device(self.queue, np.asarray(values, np.int32))
        counts = cl_array.to_device(self.queue, np.zeros(bins, np.int32))
        arguments = data.data, np.int32(limit), counts.data, np.int32(bins)
        self.kernel(self.queue, data.shape, None, *arguments)
        return [int(count) for count in counts.get()]


def main() -> int:
    parser = argparse.ArgumentParser(description="Count pixels into 16 bins.")
    parser.add_argument("--fault", action="store_true", help="plant an off-by-one")
    limit = 255 if parser.parse_args().fault else 256

    pixels = np.arange(1024) % 256
    counts = Histogram()(pixels, limit, bins=16)
    print("counts:", *counts)
    correct = counts == np.bincount(pixels // 16).tolist()
    print("the result is", "correct" if correct else "WRONG")
    return 0 if correct else 1


if __name__ == "__main__":
    sys.exit(main())
