"""Timing a script through its command line."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parent.parent


class Row(NamedTuple):
    measure: str
    result: str
    target: str = ""


@dataclass(frozen=True)
class Timed:
    seconds: float
    # The peak, summed over the script and its worker processes.
    megabytes: float
    stdout: str

    @property
    def folder(self) -> Path:
        return Path(self.stdout.splitlines()[-1])

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def timed(script: str | Path, *flags: object, env: Mapping[str, str] | None = None, status: int = 0) -> Timed:
    """Run a script, which reaches no endpoint but the one in `env`, and may exit with up to `status`."""
    clean = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "PYTHONPATH"))
    }
    command = [sys.executable, str(ROOT / script), *map(str, flags)]
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, env=clean | dict(env or {}), stdout=stdout, stderr=stderr)
        while process.returncode is None:
            with suppress(psutil.Error):
                root = psutil.Process(process.pid)
                peak = max(
                    peak, sum(each.memory_info().rss for each in [root, *root.children(recursive=True)])
                )
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
        seconds = time.perf_counter() - start
        stdout.seek(0)
        stderr.seek(0)
        if not 0 <= process.returncode <= status:
            raise RuntimeError(f"{script} ended with {process.returncode}:\n{stderr.read()[-2000:]}")
        return Timed(seconds, peak / 1e6, stdout.read())
