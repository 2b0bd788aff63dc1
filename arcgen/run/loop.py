"""The loop that fills slots. A rejected attempt keeps its slot, and no worker waits for a round to end."""

from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue

from arcgen.authors.author import Attempt, Author, Candidate, Failure
from arcgen.core.errors import Stopped
from arcgen.core.seeds import derive_seed
from arcgen.core.terminal import ShowProgress, progress
from arcgen.endpoint.client import DRAIN_SECONDS
from arcgen.endpoint.workers import wait_for
from arcgen.gates.proof import Accepted
from arcgen.plan import similar_slots
from arcgen.rules.rejection import Rejection
from arcgen.rules.stored import load_rule
from arcgen.run.state import Kept, Run
from arcgen.sets.reference import Reference

_REFRESH_SECONDS = 0.25


class Pipeline:
    def __init__(self, run: Run, author: Author, reference: Reference) -> None:
        self._run = run
        self._author = author
        self._reference = reference
        self._accepted = Accepted()
        self._running: dict[Future[Candidate], Attempt] = {}
        self._ended: SimpleQueue[Future[Candidate]] = SimpleQueue()
        self._failures_in_a_row: list[Failure] = []
        self._stopped: Stopped | None = None
        slots = filter(self._has_attempts_left, run.open_slots)
        self._waiting = deque(sorted(slots, key=lambda index: author.priority(run.plan.slots[index])))

    def fill(self) -> None:
        """Work until every slot is filled or out of attempts. Raises Stopped once calls in flight end."""
        for kept in [*self._run.kept.values(), *self._run.replaced.values()]:
            self._remember(kept)
        try:
            with progress("Generating", len(self._run.plan.slots)) as show:
                while self._running or (self._waiting and not self._stopped):
                    self._start_attempts()
                    self._judge(self._next_ended(show))
        finally:
            self._author.stop()
            # Replies that are about to arrive still reach the journal.
            wait_for([future for future in self._running if not future.done()], DRAIN_SECONDS)
        if self._stopped:
            raise self._stopped

    def _remember(self, kept: Kept) -> None:
        rule = load_rule(kept.source) if kept.source else None
        self._accepted.add(kept.task_id, kept.task, rule)
        self._author.keep(
            Attempt(kept.slot_index, kept.attempt, kept.slot, seed=0),
            Candidate(kept.task, kept.sentence, rule, kept.details),
            replaced=kept.task_id in self._run.replaced,
        )

    def _start_attempts(self) -> None:
        room = 0 if self._stopped else min(self._author.window - len(self._running), len(self._waiting))
        attempts = [self._next_attempt(self._waiting.popleft()) for _ in range(room)]
        for attempt, future in zip(attempts, self._author.start(attempts), strict=True):
            self._running[future] = attempt
            if not self._author.in_order:
                future.add_done_callback(self._ended.put)

    def _next_attempt(self, index: int) -> Attempt:
        run = self._run
        slot, earlier, number = run.plan.slots[index], tuple(run.failures[index]), run.attempts[index] + 1
        if moves := self._author.moves(earlier, run.max_rounds):
            slot = [slot, *similar_slots(self._reference, slot)][: moves + 1][-1]
        return Attempt(index, number, slot, derive_seed(run.settings.secret, index, number), earlier)

    def _next_ended(self, show: ShowProgress) -> Future[Candidate]:
        while True:
            show(len(self._run.kept), f"{len(self._run.rejections)} rejected {self._author.status()}")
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
            self._author.check(candidate)
            self._accepted.check(candidate.task, candidate.rule)
        except Stopped as stop:
            self._stop(stop)
        except Rejection as rejection:
            self._reject(attempt, rejection)
        else:
            kept = self._run.accept(attempt, candidate)
            self._accepted.add(kept.task_id, candidate.task, candidate.rule)
            self._author.keep(attempt, candidate)
            self._failures_in_a_row.clear()

    def _reject(self, attempt: Attempt, rejection: Rejection) -> None:
        self._run.reject(attempt, rejection, self._author.drop(attempt))
        if self._has_attempts_left(attempt.slot_index):
            self._waiting.append(attempt.slot_index)
        self._failures_in_a_row.append(Failure(rejection.reason))
        if self._author.stalled(self._failures_in_a_row):
            count = len(self._failures_in_a_row)
            self._stop(Stopped(f"the last {count} attempts were all rejected; try a more capable --model"))

    def _stop(self, stop: Stopped) -> None:
        if not self._stopped:
            self._stopped = stop
            self._author.stop()

    def _has_attempts_left(self, index: int) -> bool:
        return len(self._run.failures[index]) < self._run.max_rounds
