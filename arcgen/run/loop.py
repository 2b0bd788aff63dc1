"""The loop that fills slots. A rejected attempt keeps its slot, and no worker waits for a round to end."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue

from arcgen.authors.author import Attempt, Author, Candidate, Failure
from arcgen.core.errors import Stopped
from arcgen.core.seeds import derive_seed
from arcgen.core.slots import Slot
from arcgen.core.terminal import ShowProgress, notice, progress
from arcgen.endpoint.client import DRAIN_SECONDS
from arcgen.endpoint.faults import RequestFailed
from arcgen.endpoint.workers import wait_for
from arcgen.plan import similar_slots
from arcgen.rules.rejection import Rejection
from arcgen.run.history import EXCLUDED, History
from arcgen.run.state import Run
from arcgen.sets.reference import Reference

_REFRESH_SECONDS = 0.25
# A slot that is reopened for difficulty has a sound task already, so little is spent on a better one.
_ROUNDS_WHEN_REOPENED = 4
_MOST_REOPENINGS = 2


class Pipeline:
    def __init__(
        self, run: Run, author: Author, history: History, reference: Reference, scored: Iterable[str]
    ) -> None:
        self._run = run
        self._ledger = run.ledger
        self._author = author
        self._history = history
        self._reference = reference
        self._fixed = run.ledger.fixed.union(scored)
        self._alternatives: dict[int, list[Slot]] = {}
        self._waiting: deque[int] = deque()
        self._running: dict[Future[Candidate], Attempt] = {}
        self._ended: SimpleQueue[Future[Candidate]] = SimpleQueue()
        self._failures_in_a_row: list[Failure] = []
        self._stopped: Stopped | None = None
        self._failed_request: RequestFailed | None = None

    def fill(self) -> None:
        """Work until every slot is filled or out of attempts. Raises Stopped once calls in flight end."""
        run = self._run
        self._author.fix([index for index in self._ledger.kept if self._is_fixed(index)])
        try:
            self._get_ready([run.plan.slots[index] for index in run.open_slots])
            with progress("Generating", len(run.plan.slots)) as show:
                self._work_on([*run.open_slots, *sorted(self._ledger.reopened)], show)
                while not run.open_slots and (slots := self._reopen_for_difficulty()):
                    self._work_on(slots, show)
            if not run.open_slots and not run.finished:
                run.finish()
        finally:
            self._author.stop()
            # Replies that are about to arrive still reach the journal.
            wait_for([future for future in self._running if not future.done()], DRAIN_SECONDS)

    def _get_ready(self, open_slots: list[Slot]) -> None:
        self._author.warm_up(len(open_slots))
        if open_slots and (forecast := self._author.forecast_notice(open_slots)):
            notice(forecast)

    def _work_on(self, slots: list[int], show: ShowProgress) -> None:
        for index in sorted(slots, key=lambda index: self._author.priority(self._run.plan.slots[index])):
            self._queue(index)
        while self._running or (self._waiting and not self._stopped):
            self._start_attempts()
            self._judge(self._next_ended(show))
        if stop := self._stopped or self._failed_request:
            raise stop

    def _queue(self, index: int, *, first: bool = False) -> None:
        if len(self._ledger.failures[index]) < self._rounds_for(index):
            self._waiting.insert(0 if first else len(self._waiting), index)
        elif index in self._ledger.reopened:
            self._run.restore(index)
            self._history.hand_to_author(self._ledger.kept[index])

    def _rounds_for(self, index: int) -> int:
        if index not in self._ledger.reopened:
            return self._run.max_rounds
        return 0 if self._is_fixed(index) else min(self._run.max_rounds, _ROUNDS_WHEN_REOPENED)

    def _reopen_for_difficulty(self) -> list[int]:
        if all(map(self._is_fixed, self._ledger.kept)):
            return []
        slots = []
        for index in dict.fromkeys(self._author.review()):
            if self._is_fixed(index) or self._ledger.times_reopened[index] >= _MOST_REOPENINGS:
                self._history.hand_to_author(self._ledger.kept[index])
            else:
                slots.append(index)
        if slots:
            self._run.reopen(slots)
        return slots

    def _is_fixed(self, index: int) -> bool:
        """Only the user replaces a task that may have been reviewed, scored or handed out."""
        return self._ledger.kept[index].task_id in self._fixed

    def _start_attempts(self) -> None:
        room = 0 if self._stopped else min(self._author.room(len(self._running)), len(self._waiting))
        attempts = [self._next_attempt(self._waiting.popleft()) for _ in range(room)]
        for attempt, future in zip(attempts, self._author.start(attempts), strict=True):
            self._running[future] = attempt
            if not self._author.in_order:
                future.add_done_callback(self._ended.put)

    def _next_attempt(self, index: int) -> Attempt:
        run = self._run
        slot, number = run.plan.slots[index], self._ledger.attempts[index] + 1
        earlier = tuple(self._ledger.failures[index].values())
        if moves := self._author.moves(earlier, run.max_rounds):
            slot = [slot, *self._alternatives_for(index)][: moves + 1][-1]
        return Attempt(index, number, slot, derive_seed(run.settings.secret, index, number), earlier)

    def _alternatives_for(self, index: int) -> list[Slot]:
        """Ranked once, so that no anchor is tried twice, and so as to undo the drift of earlier moves."""
        if index not in self._alternatives:
            planned, kept = self._run.plan.slots, sorted(self._ledger.kept.items())
            moved = [(planned[i], one.slot) for i, one in kept if i != index and one.slot != planned[i]]
            self._alternatives[index] = similar_slots(self._reference, planned[index], moved)
        return self._alternatives[index]

    def _next_ended(self, show: ShowProgress) -> Future[Candidate]:
        while True:
            done = len(self._ledger.kept) - len(self._ledger.reopened)
            show(done, f"{len(self._ledger.rejections)} rejected {self._author.status()}")
            with suppress(Empty, TimeoutError):
                if not self._author.in_order:
                    return self._ended.get(timeout=_REFRESH_SECONDS)
                oldest = next(iter(self._running))
                oldest.exception(_REFRESH_SECONDS)
                return oldest

    def _judge(self, future: Future[Candidate]) -> None:
        attempt = self._running.pop(future)
        try:
            candidate = future.result()
            self._history.check(candidate)
        except RequestFailed as failure:
            # The server's fault, so it costs the slot no attempt; a resume asks again.
            self._author.drop(attempt)
            self._failed_request = failure
        except Stopped as stop:
            self._stop(stop)
        except Rejection as rejection:
            self._reject(attempt, rejection)
        else:
            self._history.add(self._run.accept(attempt, candidate), candidate.rule)
            self._failures_in_a_row.clear()

    def _reject(self, attempt: Attempt, rejection: Rejection) -> None:
        sentence = self._author.drop(attempt)
        # A failure's sentence goes into later requests, and this one states an excluded set's rule.
        self._run.reject(attempt, rejection, None if rejection.reason == EXCLUDED else sentence)
        # A late retry would be the tail of a paid run, with every other worker idle. And a slot that
        # moves early leaves later moves the chance to undo its drift.
        self._queue(attempt.slot_index, first=True)
        self._failures_in_a_row.append(self._ledger.failures[attempt.slot_index][attempt.number])
        if self._author.stalled(self._failures_in_a_row):
            count = len(self._failures_in_a_row)
            mostly_cut = 2 * sum(one.was_cut for one in self._failures_in_a_row) > count
            advice = "raise --max-output-tokens" if mostly_cut else "try a more capable --model"
            self._stop(Stopped(f"the last {count} attempts were all rejected; {advice}"))

    def _stop(self, stop: Stopped) -> None:
        if not self._stopped:
            self._stopped = stop
            self._author.stop()
