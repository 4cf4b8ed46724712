"""Changes a module once the program has imported it.

Importing PyOpenCL ourselves would be too early: it reads variables that a conftest.py may yet set.
"""

from __future__ import annotations

import importlib.util
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Action = Callable[[ModuleType], None]


class _Finder:
    def __init__(self, name: str, action: Action) -> None:
        self.name, self.action = name, action
        self.is_asking = False

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> ModuleSpec | None:
        if name != self.name or self.is_asking:
            return None
        self.is_asking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.is_asking = False
        loader: Any = spec and spec.loader
        if loader:
            execute = loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                # One loader may serve many modules.
                if module.__spec__ is spec:
                    self.action(module)

            loader.exec_module = execute_and_act
        return spec


def after_import(name: str, action: Action) -> None:
    if name in sys.modules:
        action(sys.modules[name])
    else:
        sys.meta_path.insert(0, _Finder(name, action))
