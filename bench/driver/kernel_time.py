"""Sections on what the checks cost while a kernel runs."""

from dataclasses import replace

from measure import compare
from setting import Setting
from table import Table, times


def kernels(setting: Setting) -> Table:
    columns = [
        setting.unchecked(),
        setting.checked("assertions only", "--checks=assert", debug=True),
        setting.checked("default", debug=False),
        setting.checked("default + assertions", debug=True),
        setting.checked("+uninit", "--checks=+uninit", debug=False),
        setting.checked("+overflow", "--checks=+overflow", debug=False),
        setting.checked("+race", "--checks=+race", debug=False),
        setting.checked("timeout", "--timeout=600", debug=False),
        setting.checked("all", "--checks=all", debug=True),
    ]
    requests = {name: f"kernel {name}" for name in setting.kernels}
    return Table(
        "Kernel time",
        "Device time, once each kernel has its fast variant. `unchecked` and the `default`\n"
        "columns without assertions have NDEBUG.\n"
        "Targets for `default`: on a GPU 1.04x, and at worst 1.2x; on a CPU 1.1x and 1.5x.\n"
        "For the means on a GPU: `+uninit` 2x, `+overflow` 1.3x, `timeout` 1.15x, `all` 4x, and\n"
        "`+race` 3x with no kernel over 10x.",
        columns,
        compare(setting, columns, requests, setting.repeats),
        means=True,
    )


def floors(setting: Setting) -> Table:
    columns = [setting.unchecked(), setting.by_hand(), setting.checked("default", debug=False)]
    requests = {name: f"kernel {name}" for name in ("spmv", "chase", "search")}
    return Table(
        "Checks by hand",
        "Device time. The floor has the checks that are kept written by hand. It only counts\n"
        "the work-items that failed.",
        columns,
        compare(setting, columns, requests, 2 * setting.repeats + 1),
    )


def votes(setting: Setting) -> Table:
    columns = [
        setting.unchecked(),
        setting.checked("-barrier", "--checks=-barrier", debug=False),
        setting.checked("default", debug=False),
    ]
    return Table(
        "Votes",
        "Device time of a short loop that has three barriers, and needs a vote in every turn.",
        columns,
        compare(setting, columns, {"votes": "kernel votes"}, setting.repeats),
    )


def flood(setting: Setting) -> Table:
    passing = setting.checked("none failing", debug=True)
    failing = [
        replace(passing, name=f"all failing: {kind}", variant=kind, expected_fault=kind)
        for kind in ("assert", "bounds")
    ]
    columns = [setting.unchecked(), passing, *failing]
    row = compare(setting, columns, {"flood": "flood flood"}, setting.repeats)["flood"]
    items = max((answer["items"] for cell in row.values() for answer in cell.answers), default=0)
    for column in failing:
        counts = [record.get("count") for record in row[column.name].records]
        if counts != [items] * (setting.repeats + 1):
            row[column.name].fail(f"each launch should give one count of {items}; got {counts}")
    return Table(
        "Every work-item failing",
        "Device time. Each failing launch must give one report, with the exact count.",
        columns,
        {f"{items:,} work-items": row},
        extra={
            "worst over none failing": lambda row: times(
                max(row[column.name].ratio_to(row[passing.name]) for column in failing)
            )
        },
    )
