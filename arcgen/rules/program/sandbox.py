"""Running text in pydantic-monty, an interpreter with no files, environment, network or subprocesses."""

import atexit
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime
from functools import cache
from importlib.util import find_spec
from typing import Any, TypeVar

from pydantic_monty import Monty, MontyCrashedError, MontySession, OSPolicy, ResourceLimits

from arcgen.core.interrupts import ctrl_c_held
from arcgen.core.processes import core_count
from arcgen.rules.rule import RuleError

MEMORY_MB = 64
# Enough for a recursive fill of a 30x30 grid.
RECURSION_DEPTH = 2000

# Only Linux can time a worker by its CPU. Elsewhere a busy machine stretches the time, so it gets more.
_CPU_CLOCK = sys.platform == "linux"
_WALL_SLACK = 1 if _CPU_CLOCK else 6
_HUNG_SECONDS = 600
_POLICY: OSPolicy = {"datetime": datetime(2019, 11, 5), "sleep": "zero", "random_start": {"seed": 0}}
_CRASHES_TO_CONVICT = 3
_STARTING = threading.Lock()

Result = TypeVar("Result")


class Session:
    """One interpreter. Its variables last from one `run` to the next."""

    def __init__(self, monty: MontySession) -> None:
        self._monty = monty

    def run(self, text: str, inputs: dict[str, Any] | None = None) -> Any:
        """The value of the text's last expression. Raises MontyError."""
        return self._monty.feed_run(text, inputs=inputs, print_callback=lambda stream, printed: None)

    def snapshot(self) -> bytes:
        return self._monty.dump()


def in_session(snapshot: bytes | None, seconds: float, work: Callable[[Session], Result]) -> Result:
    """Do the work in a fresh interpreter restored from the snapshot, with `seconds` for each run.

    A worker can die through no fault of the program, as on Ctrl-C, so the work may be done again.
    """
    limits: ResourceLimits = {
        "max_feed_duration_secs": seconds * _WALL_SLACK,
        "max_memory": MEMORY_MB << 20,
        "max_recursion_depth": RECURSION_DEPTH,
    }
    crashes = 0
    while crashes < _CRASHES_TO_CONVICT:
        try:
            # The client swallows a KeyboardInterrupt that is raised while it runs.
            with ctrl_c_held(), _pool().checkout(limits=limits, os_policy=_POLICY) as monty:
                if snapshot:
                    monty.load_session(snapshot)
                return work(Session(monty))
        except MontyCrashedError as crash:
            crashes += not _interrupted(crash)
    raise RuleError("the program hangs or crashes the interpreter")


def _interrupted(crash: MontyCrashedError) -> bool:
    windows_ctrl_c = 0xC000013A
    by_signal = any(name in str(crash) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    return by_signal or (crash.exit_status or 0) % 2**32 == windows_ctrl_c


def _pool() -> Monty:
    with _STARTING:
        return _start_pool()


@cache
def _start_pool() -> Monty:
    # The client looks for this optional package on every call, and a failed search takes a third of it.
    if find_spec("opentelemetry") is None:
        sys.modules["opentelemetry"] = None  # type: ignore[assignment]
    stack = ExitStack()
    atexit.register(stack.close)
    pool = Monty(
        max_processes=core_count(),
        execution_clock="cpu" if _CPU_CLOCK else "wall",
        request_timeout=_HUNG_SECONDS,
    )
    return stack.enter_context(pool)
