"""Worker processes for local work that would otherwise keep to one core."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def process_pool(most_workers: int) -> ProcessPoolExecutor:
    """A pool whose workers leave Ctrl-C to the main process and end with it, however it ends."""
    workers = max(1, min(most_workers, core_count()))
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
