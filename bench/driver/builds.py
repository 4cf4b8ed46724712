"""Sections on build time. Each sample is a new process, with caches in a known state."""

import shutil
import statistics
from dataclasses import replace
from pathlib import Path

from measure import Cell, Row, rotated, verify
from process import Process, RunError
from setting import BENCH, UNCHECKED, Column, Setting
from table import Table, time_or_ratio

READS = (32, 320, 1000)
KERNELS = 300


def sample_build(setting: Setting, column: Column, kernel: str, cell: Cell) -> None:
    process = Process(setting, column)
    try:
        cell.add(process.ask(f"build {kernel} {column.variant}"))
        process.finish()
    except RunError as error:
        if not cell.answers or not process.records():
            cell.fail(str(error))
    cell.records += process.records()


def _ratio_and_excess(column: Column, row: Row) -> str:
    if column.name == UNCHECKED:
        return time_or_ratio(column, row)
    pairs = zip(row[column.name].answers, row[UNCHECKED].answers, strict=True)
    excess = statistics.median(ours["seconds"] - plain["seconds"] for ours, plain in pairs)
    return f"{time_or_ratio(column, row)} ({excess * 1e3:+.0f} ms)"


def _reads(name: str, count: int) -> str:
    """A kernel whose reads no proof can spare, since their indices come from memory."""
    lines = (f"    sum += values[places[at + {n}]] * {n + 1};\n" for n in range(count))
    return (
        f"kernel void {name}(global const uint *values, global const uint *places, global uint *out)\n"
        f"{{\n    uint at = get_global_id(0), sum = 0;\n{''.join(lines)}    out[at] = sum;\n}}\n"
    )


def write_kernels(folder: Path) -> dict[str, str]:
    """Returns each row's title, by its kernel's name."""
    folder.mkdir()
    shutil.copy(BENCH / "kernels/tiny_checked.cl", folder)
    for count in READS:
        (folder / f"reads{count}.cl").write_text(_reads(f"reads{count}", count))
    others = "".join(_reads(f"idle{n}", 8 + n % 5) for n in range(1, KERNELS))
    (folder / "reads_among.cl").write_text(others + _reads("reads_among", 8))
    titles = {f"reads{count}": f"{count:,} indirect reads" for count in READS}
    return {**titles, "reads_among": f"one kernel of {KERNELS}"}


def build(setting: Setting) -> Table:
    folder = setting.new_path("kernels")
    titles = write_kernels(folder)
    command = setting.host_command(debug=False, kernels=folder)
    columns = [
        Column(UNCHECKED, command),
        Column("default", command, setting.launcher("--strict")),
        Column("all", command, setting.launcher("--strict", "--checks=all")),
    ]
    steps = {"a small first program": "tiny_checked"}
    for state in ("cold", "warm"):
        steps |= {f"{title}, {state}": name for name, title in titles.items()}
    rows = {step: {column.name: Cell() for column in columns} for step in steps}
    for turn in range(min(setting.repeats, 3)):
        cached = [replace(column, environment=setting.new_caches()) for column in columns]
        for step, name in steps.items():
            for column in rotated(cached, turn):
                sample_build(setting, column, name, rows[step][column.name])
    for row in rows.values():
        verify(columns, row)
    return Table(
        "Builds",
        "Wall time from creating a program to the end of its first launch. The first program finds\n"
        "every cache empty; a cold one has not been built before; a warm one has.\n"
        "Targets: cold, 2.5x for `default` and 5x for `all`; warm, plus 50 ms.",
        columns,
        rows,
        show=_ratio_and_excess,
    )
