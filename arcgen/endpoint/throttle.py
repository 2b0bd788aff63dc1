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
from arcgen.endpoint.faults import Fault, GaveUp, Kind, RequestFailed

T = TypeVar("T")
# Given the job of each call in flight, and whether it is overdue: may one more start?
# Raises Stopped if none ever may.
Allowance = Callable[[list[tuple[str, bool]]], bool]

FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30
# How long a rate limit may keep every call out.
PATIENCE_SECONDS = 15 * 60
# A refusal comes at once, so a first call that has been out this long is being worked on.
TRIAL_SECONDS = 6
# A call that fails after this long has probably cost real money, so it gets few tries.
LONG_CALL_SECONDS = 60

_LONG_CALL_TRIES = 3
# This many requests given up with no success between them show that the trouble is not theirs alone.
_FAILURES_IN_A_ROW = 3
_OF_ONE_REQUEST = (Kind.REJECTED, Kind.FAILED, Kind.UNFINISHED, Kind.DROPPED, Kind.SERVER, Kind.TIMEOUT)
_SHORTEST_TRIAL_SECONDS = 0.5
_NOTICE_INTERVAL_SECONDS = 30
_POLL_SECONDS = 0.2


@dataclass(eq=False)
class _Call:
    job: str
    sent_at: float = 0
    retry_at: float = 0
    long_failures: int = 0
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
        # For each job that has been answered, its longest call.
        self._working_jobs: dict[str, float] = {}
        self._failures_in_a_row = 0
        self._trial_seconds: float = TRIAL_SECONDS
        self._stop_reason: str | None = None
        self._paused_until = self._slowed_at = self._quiet_until = 0.0
        # When each slowdown since the last success began.
        self._slowdowns: list[float] = []
        self._longest_wait = (0.0, "")

    def run(self, job: str, send: Callable[[], T]) -> T:
        """Call `send` in its turn, and again after a fault that may pass. Any other raises GaveUp."""
        call = _Call(job)
        while True:
            self._wait_for_turn(call)
            try:
                answer = send()
                self._note_success(call)
                return answer
            except Fault as fault:
                if not self._plan_retry(call, fault):
                    raise self._abandon(call, fault) from None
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
        oldest = monotonic() - min((call.sent_at for call in list(self._in_flight)), default=math.inf)
        if oldest > LONG_CALL_SECONDS:
            parts.append(f"{len(self._in_flight)} out, one for {oldest // 60:.0f} min")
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
        now = monotonic()
        if self._allowance and not self._allowance([self._progress(other, now) for other in self._in_flight]):
            return False
        if now < max(self._paused_until, call.retry_at) or len(self._in_flight) >= self._limit:
            return False
        trial = self._trials.setdefault(call.job, call)
        if self.works(call.job) or trial is call:
            return True
        return trial in self._in_flight and now - trial.sent_at >= self._trial_seconds

    def _progress(self, call: _Call, now: float) -> tuple[str, bool]:
        return call.job, now - call.sent_at > max(TRIAL_SECONDS, self._working_jobs.get(call.job, 0))

    def _abandon(self, call: _Call, fault: Fault) -> GaveUp:
        """Stop all calls, unless the fault looks like this request's own."""
        stop = self._give_up(fault)
        with self._changed:
            self._failures_in_a_row += 1
            # Until a job has worked once, a refused request more likely means a wrong setting.
            is_alone = self.works(call.job) and self._failures_in_a_row < _FAILURES_IN_A_ROW
            if is_alone and fault.kind in _OF_ONE_REQUEST and fault.retry_after is None:
                return RequestFailed(fault, stop.place)
            self.stop(str(stop))
            return stop

    def _note_success(self, call: _Call) -> None:
        with self._changed:
            round_trip = monotonic() - call.sent_at
            self._working_jobs[call.job] = max(round_trip, self._working_jobs.get(call.job, 0))
            self._failures_in_a_row = 0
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
            seconds = now - call.sent_at
            call.long_failures += seconds > LONG_CALL_SECONDS and fault.may_be_billed(seconds)
            if call.long_failures >= _LONG_CALL_TRIES:
                return False
            if call.faults[kind] >= (kind.tries_later if self._working_jobs else kind.tries_at_start):
                return False
            if kind in (Kind.RATE_LIMIT, Kind.NO_CAPACITY) or fault.retry_after is not None:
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
