"""Worker processes for local work that would otherwise keep to one core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from arcgen.core.tuning import tune_process

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def process_pool(most_workers: int) -> ProcessPoolExecutor:
    """A pool whose workers leave Ctrl-C to the main process and end with it, however it ends."""
    workers = max(1, min(most_workers, core_count()))
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)


@contextmanager
def parallel_map(
    function: Callable[[Job], Outcome], jobs: Iterable[Job], most_workers: int, chunk: int = 1
) -> Iterator[Iterator[Outcome]]:
    """The outcomes in the order of the jobs. Work that is too little for two workers is done right here."""
    if min(most_workers, core_count()) < 2:
        yield map(function, jobs)
        return
    pool = process_pool(most_workers)
    try:
        yield pool.map(function, jobs, chunksize=chunk)
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
