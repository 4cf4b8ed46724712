"""Runs a script as if it began with `import classert`."""

import os
import runpy
import sys

if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
    sys.exit("usage: classert run -- python3 -m classert SCRIPT [ARG...]")
del sys.argv[0]
if not os.path.exists(sys.argv[0]):
    sys.exit(f"classert: cannot run {sys.argv[0]}: there is no such file")
script = os.path.abspath(sys.argv[0])
sys.path[0] = os.path.dirname(os.path.realpath(script))
runpy.run_path(script, run_name="__main__")
