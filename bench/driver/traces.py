"""The section on --trace."""

from builds import sample_build, write_kernels
from measure import Cell, compare, rotated, verify
from setting import UNCHECKED, Column, Setting
from table import Table

BUILT = "reads320"


def _columns(setting: Setting, command: list[str], caches: bool) -> list[Column]:
    traced = ("--strict", "--trace=1-1000000:0x0x0", "--trace-buffer=64K", "--log=/dev/null")
    launchers = {UNCHECKED: None, "traced": setting.launcher(*traced)}
    return [
        Column(
            name,
            command,
            launcher,
            environment=setting.new_caches() if caches else {},
            expected_fault="trace",
        )
        for name, launcher in launchers.items()
    ]


def trace(setting: Setting) -> Table:
    columns = _columns(setting, setting.host_command(debug=False), caches=False)
    requests = {name: f"gated {name}" for name in setting.kernels}
    rows = compare(setting, columns, requests, setting.repeats)

    folder = setting.new_path("kernels")
    title = write_kernels(folder)[BUILT]
    built = rows[f"cold build of {title}"] = {column.name: Cell() for column in columns}
    for turn in range(min(setting.repeats, 3)):
        command = setting.host_command(debug=False, kernels=folder)
        for column in rotated(_columns(setting, command, caches=True), turn):
            sample_build(setting, column, "tiny_checked", Cell())
            sample_build(setting, column, BUILT, built[column.name])
    verify(columns, built)
    for row in rows.values():
        for column in columns[1:]:
            if not row[column.name].records:
                row[column.name].fail("nothing was traced")
    return Table(
        "Traces",
        "Device time of a launch in which one work-item is traced. Each waits for a user event, so\n"
        "the host's own launch is the traced one. The last row is wall time as in Builds, and has\n"
        "both the usual twin and the one that traces. Targets for `traced`: on a GPU 3x; the build 5x.",
        columns,
        rows,
    )
