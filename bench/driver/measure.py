"""Takes interleaved samples of several columns, and decides which of them can be trusted."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TypeVar

from process import Json, Process, RunError
from setting import Column, Setting

T = TypeVar("T")


@dataclass
class Cell:
    """The samples of one column in one row."""

    answers: list[Json] = field(default_factory=list)
    checksums: set[object] = field(default_factory=set)
    records: list[Json] = field(default_factory=list)
    error: str | None = None

    def fail(self, why: str) -> None:
        self.error = self.error or why

    def add(self, answer: Json) -> None:
        self.answers.append(answer)
        self.checksums.add(answer["checksum"])

    def seconds(self) -> float:
        return statistics.median(float(answer["seconds"]) for answer in self.answers)

    def ratio_to(self, other: "Cell") -> float:
        """Pairs the samples of each round, so that drift in the machine's speed cancels."""
        pairs = zip(self.answers, other.answers, strict=True)
        return statistics.median(float(a["seconds"] / b["seconds"]) for a, b in pairs)


Row = dict[str, Cell]


def rotated(items: Sequence[T], turn: int) -> list[T]:
    """A new order for each round, so that no column always has the same place."""
    turn %= len(items)
    return [*items[turn:], *items[:turn]]


def verify(columns: Iterable[Column], row: Row) -> None:
    for column in columns:
        cell, base = row[column.name], row[column.against]
        for record in cell.records:
            is_own = column.has_own_faults and not record.get("no_checks")
            if record["kind"] != column.expected_fault and not is_own:
                cell.fail(f"`{record['kind']}` record: {record.get('message', '')}")
        if base.error:
            cell.fail(f"no {column.against} result to compare with")
        if len(cell.checksums) > 1:
            cell.fail("the checksum changes from run to run")
        if column.same_results and cell.checksums != base.checksums:
            cell.fail(f"the checksum differs from {column.against}")


class _Sampler:
    """Keeps one process for a column, and starts another if that one dies."""

    def __init__(self, setting: Setting, column: Column, rows: Iterable[str]) -> None:
        self.setting, self.column = setting, column
        self.cells = {row: Cell() for row in rows}
        self.process: Process | None = None
        self.records: list[Json] = []

    def sample(self, row: str, request: str) -> None:
        if self.cells[row].error:
            return
        self.process = self.process or Process(self.setting, self.column)
        try:
            self.cells[row].add(self.process.ask(f"{request} {self.column.variant}"))
        except RunError as error:
            self.cells[row].fail(str(error))
            self.records += self.process.records()
            self.process = None

    def finish(self) -> None:
        failure = None
        if self.process:
            try:
                self.process.finish()
            except RunError as error:
                failure = str(error)
            self.records += self.process.records()
        for record in self.records:
            names = {record.get("kernel"), PurePath(record.get("file") or "").stem}
            for row in names & self.cells.keys() or self.cells.keys():
                self.cells[str(row)].records.append(record)
        # Records explain an exit status better, and spoil only their own rows.
        if failure and not self.records:
            for cell in self.cells.values():
                cell.fail(failure)


def compare(
    setting: Setting, columns: Sequence[Column], requests: Mapping[str, str], repeats: int
) -> dict[str, Row]:
    """Makes each request of each column, and returns one row for each request.

    A first round builds and warms up. Its answers are dropped, unless `repeats` is 0, which suits
    what is not a time.
    """
    samplers = [_Sampler(setting, column, requests) for column in columns]
    # PoCL fails builds when two processes put the same program into its cache at the same time.
    at_once = 1 if setting.is_cpu else len(samplers)
    for row, request in requests.items():
        with ThreadPoolExecutor(at_once) as pool:
            for future in [pool.submit(sampler.sample, row, request) for sampler in samplers]:
                future.result()
        if repeats:
            for sampler in samplers:
                sampler.cells[row].answers.clear()
        for turn in range(repeats):
            for sampler in rotated(samplers, turn):
                sampler.sample(row, request)
    for sampler in samplers:
        sampler.finish()
    rows = {row: {s.column.name: s.cells[row] for s in samplers} for row in requests}
    for cells in rows.values():
        verify(columns, cells)
    return rows
