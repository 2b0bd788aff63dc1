"""Decides, for all workers together, when a request may go out and when to try it again."""

import math
import random
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import TypeVar

from arcgen.core.errors import Stopped
from arcgen.core.terminal import notice
from arcgen.endpoint.faults import Fault, GaveUp, Kind

T = TypeVar("T")
# Given the jobs in flight: may one more start? Raises Stopped if none ever may.
Allowance = Callable[[list[str]], bool]

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30
# How long a rate limit may keep every call out.
PATIENCE_SECONDS = 15 * 60
# A refusal comes at once, so a first call that has been out this long is being worked on.
TRIAL_SECONDS = 6

_SHORTEST_TRIAL_SECONDS = 0.5
_NOTICE_INTERVAL_SECONDS = 30
_POLL_SECONDS = 0.2


@dataclass(eq=False)
class _Call:
    job: str
    sent_at: float = 0
    retry_at: float = 0
    faults: Counter[Kind] = field(default_factory=Counter)


class Throttle:
    """The first call of each job goes alone, so that a wrong setting costs one request, not one a worker."""

    def __init__(
        self, max_workers: int, give_up: Callable[[Fault], GaveUp], allowance: Allowance | None = None
    ) -> None:
        self._max_workers = self._limit = max_workers
        self._give_up = give_up
        self._allowance = allowance
        self._changed = threading.Condition()
        self._in_flight: list[_Call] = []
        self._trials: dict[str, _Call] = {}
        self._working_jobs: set[str] = set()
        self._trial_seconds: float = TRIAL_SECONDS
        self._stop_reason: str | None = None
        self._paused_until = self._slowed_at = self._quiet_until = 0.0
        # When each slowdown since the last success began.
        self._slowdowns: list[float] = []
        self._longest_wait = (0.0, "")

    def run(self, job: str, send: Callable[[], T]) -> T:
        """Call `send` in its turn, and again after a fault that may pass. Any other stops all calls."""
        call = _Call(job)
        while True:
            self._wait_for_turn(call)
            try:
                answer = send()
                self._note_success(call)
                return answer
            except Fault as fault:
                if not self._plan_retry(call, fault):
                    stop = self._give_up(fault)
                    self.stop(str(stop))
                    raise stop from None
            except BaseException as error:
                self.stop(str(error))
                raise
            finally:
                with self._changed:
                    self._in_flight.remove(call)
                    self._changed.notify_all()

    def works(self, job: str) -> bool:
        """Whether a call of this job has been answered."""
        return job in self._working_jobs

    def retrying(self, job: str) -> bool:
        """Whether the first call of this job has met a fault."""
        return job in self._trials and bool(self._trials[job].faults)

    def stop(self, reason: str) -> None:
        with self._changed:
            self._stop_reason = self._stop_reason or reason
            self._changed.notify_all()

    def status(self) -> str:
        until, cause = self._longest_wait
        left = until - monotonic()
        parts = [f"{cause}: waiting {math.ceil(left)} s"] if left > 0 and not self._stop_reason else []
        if self._limit < self._max_workers:
            parts.append(f"slowed to {self._limit} at once")
        return ", ".join(parts)

    def _wait_for_turn(self, call: _Call) -> None:
        with self._changed:
            while not self._may_send(call):
                pause = max(self._paused_until, call.retry_at) - monotonic()
                self._changed.wait(pause if pause > 0 else _POLL_SECONDS)
            call.sent_at = monotonic()
            self._in_flight.append(call)

    def _may_send(self, call: _Call) -> bool:
        if self._stop_reason is not None:
            raise Stopped(self._stop_reason)
        if self._allowance and not self._allowance([other.job for other in self._in_flight]):
            return False
        now = monotonic()
        if now < max(self._paused_until, call.retry_at) or len(self._in_flight) >= self._limit:
            return False
        trial = self._trials.setdefault(call.job, call)
        if self.works(call.job) or trial is call:
            return True
        return trial in self._in_flight and now - trial.sent_at >= self._trial_seconds

    def _note_success(self, call: _Call) -> None:
        with self._changed:
            self._working_jobs.add(call.job)
            round_trip = monotonic() - call.sent_at
            self._trial_seconds = min(self._trial_seconds, _SHORTEST_TRIAL_SECONDS + 2 * round_trip)
            self._slowdowns.clear()
            # Only a call sent since the last slowdown shows that there is room again.
            if call.sent_at > self._slowed_at:
                self._limit = min(self._limit + 1, self._max_workers)

    def _plan_retry(self, call: _Call, fault: Fault) -> bool:
        """Set the time of the next try, or return False if there is to be none."""
        with self._changed:
            kind, now = fault.kind, monotonic()
            call.faults[kind] += 1
            if call.faults[kind] >= (kind.tries_later if self._working_jobs else kind.tries_at_start):
                return False
            if kind is Kind.RATE_LIMIT or fault.retry_after is not None:
                call.retry_at = self._slow_down(call, fault.retry_after, now)
                if call.retry_at - min(self._slowdowns, default=now) > PATIENCE_SECONDS:
                    return False
            else:
                call.retry_at = now + _back_off(call.faults[kind])
            self._longest_wait = max(self._longest_wait, (call.retry_at, kind.cause))
            if now >= self._quiet_until and not self._stop_reason:
                self._quiet_until = now + _NOTICE_INTERVAL_SECONDS
                notice(f"Endpoint: {fault}; waiting {call.retry_at - now:.1f} s to try again.")
            return True

    def _slow_down(self, call: _Call, retry_after: float | None, now: float) -> float:
        # Calls that were already out at the last slowdown bring the same news, so they halve nothing.
        if call.sent_at > self._slowed_at:
            self._slowed_at = now
            self._slowdowns.append(now)
            self._limit = max(1, min(self._limit, len(self._in_flight)) // 2)
        back_off = _back_off(len(self._slowdowns) or 1)
        # A server that keeps saying "at once" is not taken at its word.
        wait = back_off if retry_after is None else max(retry_after, back_off / 10)
        self._paused_until = max(self._paused_until, now + wait)
        return self._paused_until


def _back_off(failures: int) -> float:
    doubled = FIRST_WAIT_SECONDS * 2.0 ** min(failures - 1, 20)
    return min(doubled, LONGEST_WAIT_SECONDS) * random.uniform(0.75, 1)
