"""Runs one column's program, passes requests to it, and gathers what classert said about it."""

import contextlib
import json
import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from typing import Any

from setting import Column, Setting

PATIENCE_SECONDS = 240

Json = dict[str, Any]


class RunError(Exception):
    """The program gave no result that can be trusted."""


class Process:
    def __init__(self, setting: Setting, column: Column) -> None:
        self._log = setting.new_path("records")
        self._errors = setting.new_path("stderr")
        self._has_own_faults = column.has_own_faults
        command = column.command
        if column.launcher:
            command = [*column.launcher, "--json", str(self._log), "--", *command]
        with self._errors.open("w") as errors:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env={**os.environ, **column.environment},
                errors="replace",
                # A group of its own, so that a hung host can be ended along with its launcher.
                start_new_session=True,
            )

    def ask(self, request: str) -> Json:
        requests, answers = self._child.stdin, self._child.stdout
        assert requests and answers
        with self._deadline(), contextlib.suppress(BrokenPipeError, json.JSONDecodeError):
            os.write(requests.fileno(), f"{request}\n".encode())
            for line in answers:
                if line.startswith("{"):
                    answer: Json = json.loads(line)
                    return answer
        self.finish()
        raise RunError("no answer")

    def finish(self) -> str:
        """Waits for the end, and returns the rest of standard output."""
        output = ""
        if self._child.returncode is None:
            with self._deadline():
                output = self._child.communicate()[0]
        is_explained = self._has_own_faults and self._child.returncode == 1 and self.records()
        if self._child.returncode != 0 and not is_explained:
            last_lines = self._errors.read_text(errors="replace").splitlines()[-2:]
            raise RunError(" ".join([f"exit status {self._child.returncode}.", *last_lines]))
        return output

    def records(self) -> list[Json]:
        if not self._log.exists():
            return []
        return [json.loads(line) for line in self._log.read_text().splitlines()]

    @contextlib.contextmanager
    def _deadline(self) -> Iterator[None]:
        timer = threading.Timer(PATIENCE_SECONDS, os.killpg, [self._child.pid, signal.SIGKILL])
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
