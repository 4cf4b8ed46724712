"""The pytest plugin: a fault fails the test that enqueued it, and its report is shown there."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from ._faults import Fault, FaultList
from ._library import is_active, library

WATCH = pytest.StashKey[FaultList]()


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


def text_of(faults: list[Fault]) -> str:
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
    return "".join(fault.text for fault in first.values()).rstrip("\n")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """This runs after each of setup, call and teardown, and waits for what that has enqueued."""
    report = (yield).get_result()
    faults = item.stash[WATCH].take() if WATCH in item.stash else []
    if faults and report.failed:
        report.sections.append(("classert", text_of(faults)))
    elif faults:
        # An xfail mark is no excuse, since the launcher fails the run in any case.
        vars(report).pop("wasxfail", None)
        report.outcome, report.longrepr = "failed", text_of(faults)
