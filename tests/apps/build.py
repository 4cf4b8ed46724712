"""Builds a file on the first device, and fails unless that gives at least one kernel.

Usage: build.py FILE
"""

import sys
from pathlib import Path

import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
# PyOpenCL's cache asks for binaries, for which PoCL would spend minutes on machine code.
program = cl.Program(context, Path(sys.argv[1]).read_bytes()).build(
    ["-w"], cache_dir=False
)
sys.exit(0 if program.num_kernels else "the program has no kernels")
