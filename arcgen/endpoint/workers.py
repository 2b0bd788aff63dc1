"""Worker threads that do not keep the process alive: after Ctrl-C, nobody waits ten minutes for a call."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class WorkerPool:
    """Runs work in the order given, on at most `size` daemon threads, which end when there is none left."""

    def __init__(self, size: int) -> None:
        self._vacancies = size
        self._lock = threading.Lock()
        self._waiting: deque[tuple[Future[Any], Callable[[], Any]]] = deque()

    def submit(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            self._waiting.append((future, partial(function, *args, **kwargs)))
            if not self._vacancies:
                return future
            self._vacancies -= 1
        threading.Thread(target=self._work, daemon=True).start()
        return future

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._vacancies += 1
                    return
                future, work = self._waiting.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except BaseException as error:
                    future.set_exception(error)


def wait_for(futures: Iterable[Future[Any]], seconds: float) -> bool:
    """Whether all of these end within that time."""
    return not wait(futures, seconds).not_done
