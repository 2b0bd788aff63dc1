"""The loop that holds a model author's set to its anchors' difficulty: rate, steer, replace."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from arcgen.authors.author import Attempt
from arcgen.authors.model.rater import Rated, Rater
from arcgen.authors.model.steering import Samples, Steering, gap_of
from arcgen.core.errors import Stopped
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.workers import WorkerPool
from arcgen.sets.reference import Reference
from arcgen.stats.difficulty import Evidence

# Waiting for the last of the pilot would leave the workers idle behind its slowest calls.
_ENOUGH_OF_PILOT = 0.7
_ENOUGH_RATINGS = 16


class _Made(NamedTuple):
    attempt: Attempt
    task: Task
    shift: float


class Calibration:
    def __init__(self, endpoint: Endpoint, reference: Reference, slots: Sequence[Slot], secret: str) -> None:
        self._reference = reference
        self._rater = Rater(endpoint, reference)
        self._levelled = {index for index, slot in enumerate(slots) if slot.level}
        self._steering = Steering([slot.level for slot in slots if slot.level])
        self.samples = Samples.draw(slots, reference, secret)
        self._made: dict[int, _Made] = {}
        self._rated: dict[int, Rated] = {}
        self._replaceable = set(self.samples.pilot)

    @property
    def awaits_pilot(self) -> bool:
        pilot = self.samples.pilot
        return len(pilot & self._made.keys()) < min(_ENOUGH_OF_PILOT * len(pilot), _ENOUGH_RATINGS)

    def next_shift(self, attempts: Sequence[Attempt]) -> float:
        return self._steering.next_shift(self._levelled.intersection(a.slot_index for a in attempts))

    def rate_ahead(self, attempt: Attempt, task: Task) -> None:
        """Pay, in a worker's thread, for the ratings that `keep` will look up."""
        if attempt.slot_index in self.samples.rated:
            # The task is paid for and must not wait for a budget; `review` asks again.
            with suppress(Stopped):
                self._rater.rate(attempt.slot_index, attempt.slot, task, may_call=True)

    def keep(self, attempt: Attempt, task: Task, shift: float) -> None:
        index = attempt.slot_index
        if index not in self._levelled:
            return
        self._made[index] = _Made(attempt, task, shift)
        self._rated.pop(index, None)
        gap = None
        if index in self.samples.rated and (
            rated := self._rater.rate(index, attempt.slot, task, may_call=False)
        ):
            self._rated[index] = rated
            gap = gap_of(rated, attempt.slot, self._reference)
        self._steering.note(index, attempt.key, shift, gap)

    def fix(self, slot_indexes: Collection[int]) -> None:
        self._replaceable.difference_update(slot_indexes)

    def review(self, pool: WorkerPool) -> list[int]:
        """Rate what a stop left unrated, and name the slots to fill again, once. Raises Stopped."""
        unrated = [
            self._made[index] for index in self.samples.check - self._rated.keys() if index in self._made
        ]
        calls = [
            pool.submit(
                self._rater.rate, made.attempt.slot_index, made.attempt.slot, made.task, may_call=True
            )
            for made in unrated
        ]
        for made, call in zip(unrated, calls, strict=True):
            call.result()
            self.keep(*made)
        replaceable, self._replaceable = self._replaceable, set()
        return self._steering.furthest_off(replaceable)

    def evidence(self, kept: Mapping[str, int]) -> Evidence | None:
        shown = self.samples.check & self._rated.keys()
        rated = {task_id: self._rated[index] for task_id, index in kept.items() if index in shown}
        if not rated:
            return None
        return Evidence(
            "rated",
            self._rater.model,
            {task_id: pair.task for task_id, pair in rated.items()},
            {task_id: pair.anchor for task_id, pair in rated.items()},
        )
