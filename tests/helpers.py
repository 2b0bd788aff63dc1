"""What tests in several files need."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(__file__).parent / "data"


def grid(text):
    """`grid("10 01")` is a 2x2 grid: digits are cells, spaces part the rows."""
    return tuple(tuple(map(int, row)) for row in text.split())


def start_script(name, *args, env=None, **options):
    return subprocess.Popen(
        [sys.executable, str(ROOT / name), *map(str, args)],
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        **options,
    )


def run_script(name, *args, env=None, **options):
    """Run a script as a user would. No input may end in a traceback."""
    with start_script(name, *args, env=env, **options) as process:
        stdout, stderr = process.communicate()
    assert "Traceback" not in stderr, stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
