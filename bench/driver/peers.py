"""Sections that set classert beside other tools."""

import shutil
import subprocess
from collections.abc import Collection
from dataclasses import replace

from measure import Row, compare
from process import RunError
from setting import BENCH, UNCHECKED, Column, Setting
from table import Table, UnavailableError

WITH_ASSERTIONS = ("stream", "matmul", "stencil", "allpairs")
WITH_LOCAL_MEMORY = ("matmul", "reduce", "scan", "histogram")


def oclgrind(setting: Setting) -> Table:
    program = shutil.which("oclgrind")
    if not program:
        raise UnavailableError("oclgrind is not installed")
    columns = [setting.unchecked()]
    for name, ours, theirs in [
        ("default", [], []),
        ("+race", ["--checks=+race"], ["--data-races"]),
        ("all", ["--checks=all"], ["--data-races", "--uninitialized"]),
    ]:
        checked = setting.checked(name, *ours, debug=False)
        simulated = Column(
            f"Oclgrind over {name}",
            [program, *theirs, *checked.command],
            against=name,
            environment={"CLASSERT_DEVICE": "0"},
            same_results=False,
        )
        columns += [checked, simulated]
    columns = [replace(column, variant="small") for column in columns]
    requests = {name: f"kernel {name}" for name in setting.kernels}
    return Table(
        "Oclgrind",
        "Device time with NDEBUG, at sizes small enough to simulate, which do not fill the\n"
        "device. Oclgrind has `--data-races` against `+race`, and `--uninitialized` too against\n"
        "`all`.",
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


def _plain_cuda(setting: Setting, kernels: Collection[str]) -> tuple[str, Column, dict[str, str]]:
    """Gives nvcc, the column of the CUDA twins with NDEBUG, and the requests."""
    nvcc = _cuda_tool("nvcc")
    requests = {name: f"kernel {name}" for name in setting.kernels if name in kernels}
    if "NVIDIA" not in setting.device or not nvcc or not requests:
        raise UnavailableError("it needs an NVIDIA device, nvcc and a kernel with a CUDA twin")
    plain = Column("CUDA", [_compile_twins(setting, nvcc, "-DNDEBUG")], against="CUDA")
    return nvcc, plain, requests


def _beside_sanitizer(setting: Setting, kind: str, tool: str, kernels: Collection[str]) -> Table:
    sanitizer = _cuda_tool("compute-sanitizer")
    if not sanitizer:
        raise UnavailableError("compute-sanitizer is not installed")
    _, plain, requests = _plain_cuda(setting, kernels)
    command = [sanitizer, "--tool", tool, "--error-exitcode", "1", *plain.command]
    ours = setting.checked(f"+{kind}", f"--checks=+{kind}", debug=False)
    columns = [setting.unchecked(), ours, plain, replace(plain, name=tool, command=command)]
    return Table(
        f"compute-sanitizer's {tool}",
        f"Device time. The ratio of {tool} is over CUDA.",
        columns,
        compare(setting, columns, requests, 1),
        means=True,
    )


def racecheck(setting: Setting) -> Table:
    return _beside_sanitizer(setting, "race", "racecheck", WITH_LOCAL_MEMORY)


def initcheck(setting: Setting) -> Table:
    return _beside_sanitizer(setting, "uninit", "initcheck", WITH_ASSERTIONS)


def cuda(setting: Setting) -> Table:
    nvcc, plain, requests = _plain_cuda(setting, WITH_ASSERTIONS)
    sanitizer = _cuda_tool("compute-sanitizer")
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
        "Device time. CUDA's ratios are over CUDA with NDEBUG."
        + ("" if sanitizer else " compute-sanitizer is not installed."),
        columns,
        compare(setting, columns, requests, setting.repeats),
        means=True,
        extra={"ours minus CUDA's": gap},
    )
