"""Lets the examples use the package in python/ without installing it.

In your own tests, `pip install ./python` and import from `classert`.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "python"))

from classert import Fault, expect_fault

__all__ = ["Fault", "expect_fault"]
