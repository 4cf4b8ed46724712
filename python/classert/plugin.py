"""The pytest plugin: a fault fails the test that enqueued it, and its report is shown there."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from ._faults import Fault, FaultList
from ._library import is_active, library

WATCH = pytest.StashKey[FaultList]()
SHOWN = pytest.StashKey[list[Fault]]()
MOST_IN_FULL, MOST_NAMED = 3, 10


def pytest_report_header() -> str:
    return "classert: " + (
        "on" if is_active() else "off; use `classert run -- ...` to check kernels"
    )


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    if not is_active():
        yield
        return
    watch = item.stash[WATCH] = FaultList(library().classert_watch())
    yield
    del item.stash[WATCH]
    watch.close()


def distinct(faults: list[Fault]) -> list[Fault]:
    """A fault that repeats is shown once, as in the launcher's own text."""
    first: dict[object, Fault] = {}
    for fault in faults:
        place = (
            fault.kind,
            fault.file,
            fault.line,
            fault.kernel,
            fault.host_file,
            fault.host_line,
        )
        first.setdefault(place if fault.launch else (place, fault.message), fault)
    return list(first.values())


def text_of(faults: list[Fault], in_full: int) -> str:
    """The first reports whole, and the first line of the next."""
    texts = [fault.text.rstrip("\n") for fault in faults[:in_full]]
    texts += [fault.text.partition("\n")[0] for fault in faults[in_full:MOST_NAMED]]
    if len(faults) > MOST_NAMED:
        texts.append(f"and {len(faults) - MOST_NAMED} more")
    if len(faults) > in_full:
        texts.append("(the details are on standard error, or in the file of --log)")
    return "\n".join(texts)


def drop_from_output(report: pytest.TestReport, shown: list[Fault]) -> None:
    """The library has printed these too, and pytest has captured that."""
    sections = []
    for title, text in report.sections:
        for fault in shown if title.startswith("Captured stderr") else ():
            text = text.replace(fault.text, "", 1)
        if text:
            sections.append((title, text))
    report.sections = sections


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """This runs after each of setup, call and teardown, and waits for what that has enqueued."""
    report = (yield).get_result()
    faults = distinct(item.stash[WATCH].take()) if WATCH in item.stash else []
    # Unless pytest captures the descriptor, the reports have gone by already.
    in_full = MOST_IN_FULL if item.config.getoption("capture", "no") == "fd" else 0
    shown = item.stash.setdefault(SHOWN, [])
    shown += faults[:in_full]
    if shown:
        drop_from_output(report, shown)
    if faults and report.failed:
        report.sections.append(("classert", text_of(faults, in_full)))
    elif faults:
        # An xfail mark is no excuse, since the launcher fails the run in any case.
        vars(report).pop("wasxfail", None)
        report.outcome, report.longrepr = "failed", text_of(faults, in_full)
