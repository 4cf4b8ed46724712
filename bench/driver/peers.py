"""Sections that set classert beside other tools."""

import shutil
import subprocess
from dataclasses import replace

from measure import Row, compare
from process import RunError
from setting import BENCH, UNCHECKED, Column, Setting
from table import Table, UnavailableError

CUDA_TWINS = ("stream", "matmul", "stencil", "allpairs")


def oclgrind(setting: Setting) -> Table:
    program = shutil.which("oclgrind")
    if not program:
        raise UnavailableError("oclgrind is not installed")
    checked = setting.checked("default", debug=False)
    simulated = Column(
        "Oclgrind over default",
        [program, *checked.command],
        against=checked.name,
        environment={"CLASSERT_DEVICE": "0"},
        same_results=False,
    )
    columns = [replace(c, variant="small") for c in (setting.unchecked(), checked, simulated)]
    requests = {name: f"kernel {name}" for name in setting.kernels}
    return Table(
        "Oclgrind",
        "Device time with NDEBUG, at sizes small enough to simulate, which do not fill the\n"
        "device. Target on PoCL: Oclgrind takes 200 times as long as the default checks.",
        columns,
        compare(setting, columns, requests, min(setting.repeats, 3)),
        means=True,
    )


def _cuda_tool(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path="/usr/local/cuda/bin")


def _compile_twins(setting: Setting, nvcc: str, *options: str) -> str:
    program = str(setting.new_path("twins"))
    source = str(BENCH / "cuda" / "twins.cu")
    command = [nvcc, "-O2", "-arch=native", *options, "-o", program, source]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RunError(f"nvcc: {result.stderr}")
    return program


def cuda(setting: Setting) -> Table:
    nvcc, sanitizer = _cuda_tool("nvcc"), _cuda_tool("compute-sanitizer")
    requests = {name: f"kernel {name}" for name in setting.kernels if name in CUDA_TWINS}
    if "NVIDIA" not in setting.device or not nvcc or not requests:
        raise UnavailableError("it needs an NVIDIA device, nvcc and a kernel with a CUDA twin")

    plain = Column("CUDA", [_compile_twins(setting, nvcc, "-DNDEBUG")], against="CUDA")
    theirs = replace(plain, name="CUDA assert", command=[_compile_twins(setting, nvcc)])
    ours = setting.checked("assertions only", "--checks=assert", debug=True)
    columns = [setting.unchecked(), ours, plain, theirs]
    if sanitizer:
        command = [sanitizer, "--error-exitcode", "1", *plain.command]
        columns.append(replace(plain, name="compute-sanitizer", command=command))

    def gap(row: Row) -> str:
        our_ratio = row[ours.name].ratio_to(row[UNCHECKED])
        return f"{our_ratio - row[theirs.name].ratio_to(row[plain.name]):+.2f}"

    return Table(
        "CUDA",
        "Device time. CUDA's ratios are over CUDA with NDEBUG. Target: our assertions' ratio is\n"
        "within 0.05 of CUDA's." + ("" if sanitizer else " compute-sanitizer is not installed."),
        columns,
        compare(setting, columns, requests, setting.repeats),
        means=True,
        extra={"ours minus CUDA's": gap},
    )
