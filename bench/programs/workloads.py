"""Work for other people's programs, sized for a GPU. usage: workloads.py NAME SCALE

Each line of standard input asks for one more round, and gets the answer that bench-host would give.
"""

import ctypes
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Step = Callable[[], object]


def scaled(count: int, scale: float) -> int:
    return max(1, round(count * scale))


def openmm(scale: float) -> Step:
    """Molecular dynamics of a box of water: dozens of small kernels a step, on two queues."""
    import openmm
    from openmm import app

    box = app.PDBFile(str(Path(app.__file__).with_name("data") / "tip3p.pdb"))
    system = app.ForceField("tip3p.xml").createSystem(
        box.topology, nonbondedMethod=app.PME, nonbondedCutoff=0.9, constraints=app.HBonds
    )
    dynamics = openmm.LangevinMiddleIntegrator(300, 1, 0.002)
    context = openmm.Context(system, dynamics, openmm.Platform.getPlatformByName("OpenCL"))
    context.setPositions(box.positions)

    def energy() -> int:
        return round(context.getState(getEnergy=True).getPotentialEnergy()._value, -1)

    # The trajectory is chaotic, so only its start can be compared.
    at_start = energy()

    def step() -> object:
        dynamics.step(scaled(100, scale))
        energy()
        return at_start

    return step


def opencv(scale: float) -> Step:
    """Filters, edges and optical flow on a video frame: many programs, and short launches."""
    import cv2

    if not cv2.ocl.useOpenCL():
        sys.exit("OpenCV has no OpenCL device")
    size = (1920, scaled(1080, scale))
    frame = cv2.UMat(np.random.default_rng(7).integers(256, size=(*size[::-1], 3), dtype=np.uint8))
    tilt = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), 1.5, 1)

    def step() -> object:
        before = cv2.equalizeHist(
            cv2.cvtColor(cv2.GaussianBlur(frame, (7, 7), 0), cv2.COLOR_BGR2GRAY)
        )
        after = cv2.warpAffine(before, tilt, size)
        cv2.calcOpticalFlowFarneback(before, after, None, 0.5, 3, 15, 3, 5, 1.2, 0)
        cv2.bilateralFilter(cv2.resize(frame, None, fx=0.5, fy=0.5), 7, 50, 50)
        cv2.dilate(cv2.Canny(cv2.medianBlur(after, 5), 50, 150), np.ones((3, 3), np.uint8))
        # The edges differ a little from run to run.
        return cv2.sumElems(after)[0]

    return step


def new_queue() -> Any:
    import pyopencl

    return pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))


def pyopencl(scale: float) -> Step:
    """Random numbers, a radix sort, a scan and reductions: generated kernels that fill local memory."""
    from pyopencl import algorithm, array, clmath, clrandom

    queue = new_queue()
    sort = algorithm.RadixSort(queue.context, "int *keys", "keys[i]", ["keys"])

    def step() -> object:
        source = clrandom.PhiloxGenerator(queue.context, seed=7)
        keys = source.uniform(queue, scaled(8_000_000, scale), np.int32, a=0, b=1 << 16)
        (in_order,), _ = sort(keys, key_bits=16)
        odd = array.max(array.cumsum(in_order & 1))
        root = array.max(clmath.sqrt(keys.astype(np.float32)))
        return f"{odd.get()} {root.get()}"

    return step


def sasmodels(scale: float) -> Step:
    """Small-angle scattering: long loops of floating-point arithmetic."""
    os.environ["SAS_OPENCL"] = "0"
    from sasmodels import core, direct_model

    side = np.linspace(-0.2, 0.2, scaled(400, scale))
    detector = [axis.ravel() for axis in np.meshgrid(side, side)]
    models = [
        core.load_model(shape, dtype="single", platform="ocl").make_kernel(detector)
        for shape in ("cylinder", "core_shell_ellipsoid")
    ]
    angles = {"theta_pd": 10, "theta_pd_n": 30, "phi_pd": 10, "phi_pd_n": 30}
    return lambda: " ".join(f"{direct_model.call_kernel(m, angles).sum():.4g}" for m in models)


def clblast(scale: float) -> Step:
    """A product of two matrices, in tiles."""
    from pyopencl import array

    queue, side, rng = new_queue(), scaled(3000, scale), np.random.default_rng(7)
    left, right, product = (
        array.to_device(queue, rng.random((side, side), np.float32)) for _ in range(3)
    )
    sgemm = ctypes.CDLL("libclblast.so.1").CLBlastSgemm
    row_major, as_it_is, n = 101, 111, ctypes.c_size_t(side)

    def matrix(values: Any) -> tuple[object, ...]:
        return ctypes.c_void_p(values.data.int_ptr), ctypes.c_size_t(0), n

    def step() -> object:
        if status := sgemm(
            *(row_major, as_it_is, as_it_is, n, n, n, ctypes.c_float(1)),
            *(*matrix(left), *matrix(right), ctypes.c_float(0), *matrix(product)),
            *(ctypes.byref(ctypes.c_void_p(queue.int_ptr)), None),
        ):
            sys.exit(f"CLBlastSgemm failed with {status}")
        return float(product[0, :1].get()[0])

    return step


# How many steps make a round, which takes about 0.2 s on a large GPU.
WORKLOADS = {openmm: 10, opencv: 20, pyopencl: 6, sasmodels: 8, clblast: 20}


def main() -> None:
    workload = next(known for known in WORKLOADS if known.__name__ == sys.argv[1])
    scale = float(sys.argv[2])
    step = workload(scale)
    for _ in sys.stdin:
        start = time.perf_counter()
        results = [step() for _ in range(scaled(WORKLOADS[workload], scale))]
        answer = {"seconds": time.perf_counter() - start, "checksum": results[-1]}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
