"""What the two authors that ask a model have in common."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arcgen.authors.author import Attempt, Author, Candidate, Failure
from arcgen.authors.model.briefs import Briefs
from arcgen.authors.model.calibration import Calibration
from arcgen.authors.model.excluded import ExcludedSentences
from arcgen.authors.model.judge import Judge
from arcgen.authors.model.wording import PUBLIC_WORDING, SIMILAR_WORDING, WordingFilter
from arcgen.core.seeds import derive_seed
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.workers import WorkerPool
from arcgen.gates.proof import Proof
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule
from arcgen.sets.reference import Reference, shipped_labels
from arcgen.stats.difficulty import Evidence

EXCLUDED_WORDING = "excluded_wording"

_SHIFT = "level_shift"
# A steered run has at most a third of its slots under way, so that most requests can learn from ratings.
_WAVES = 3
_SMALLEST_WAVE = 16
# Where this many slots still come later, the first wave may have this many attempts for each worker.
_ENOUGH_TO_STEER = 200
_BUSY_WAVE = 3
_AVOID_RECENT = 10
# With a fair model (one attempt in five kept), this many failures in a row come once in 1,200 tasks.
_PATIENCE = 32


@dataclass(frozen=True)
class Commission:
    """What a model author is to write."""

    slots: Sequence[Slot]
    reference: Reference
    secret: str


class ModelAuthor(Author):
    # Attempts under way for each worker: more than one, so that a thread at the gates leaves no call unused.
    attempts_per_worker = 2

    def __init__(self, endpoint: Endpoint, wording: WordingFilter, commission: Commission) -> None:
        slots, self._reference, self._secret = commission.slots, commission.reference, commission.secret
        self._endpoint = endpoint
        self._wording = wording
        self._judge = Judge(endpoint, wording)
        self._briefs = Briefs(slots, self._reference, self._secret)
        self._calibration = Calibration(endpoint, self._reference, slots, self._secret)
        self._pilot = {slots[index] for index in self._calibration.samples.pilot}
        self._excluded = ExcludedSentences(shipped_labels()["descriptions"].values())
        self.usage = endpoint.usage
        self._workers = min(endpoint.options.max_workers, len(slots))
        self._pool = WorkerPool(2 * self._workers)
        self._wave_size = self.attempts_per_worker * self._workers
        if self._pilot:
            keeps_busy = min(_BUSY_WAVE * self._workers, len(slots) - _ENOUGH_TO_STEER)
            steerable = max(_SMALLEST_WAVE, math.ceil(len(slots) / _WAVES), keeps_busy)
            self._wave_size = min(self._wave_size, steerable)
        self.window = self._wave_size
        order = sorted(
            slots, key=lambda slot: (slot not in self._pilot, derive_seed(self._secret, repr(slot)))
        )
        self._waves = {slot: place // self._wave_size for place, slot in enumerate(order)}
        self._kept_sentences: defaultdict[str, list[str]] = defaultdict(list)
        self._collisions: dict[int, str] = {}

    def room(self, running: int) -> int:
        """Unrated tasks finish sooner, so without a wait most of a set could be asked for unsteered."""
        if self._calibration.awaits_pilot:
            return 0 if running else self._wave_size
        return super().room(running)

    def priority(self, slot: Slot) -> tuple[float, ...]:
        """Waves are random, so that steering falls on all kinds alike, and the pilot leads the first.

        Within a wave each mechanic's slots are together: a batch can then meet all earlier rules of its kind.
        """
        wave, mechanic = self._waves[slot], self._briefs.first_mechanic(slot) or ""
        return (
            wave,
            slot not in self._pilot,
            derive_seed(self._secret, wave, mechanic),
        )

    def keep(self, attempt: Attempt, candidate: Candidate, *, replaced: bool = False) -> None:
        self._hold(attempt, candidate.sentence)
        self._kept_sentences[_topic(attempt.slot)].append(candidate.sentence)
        self._calibration.keep(attempt, candidate.task, candidate.details.get(_SHIFT, 0))
        if replaced:
            self._collisions[attempt.slot_index] = candidate.sentence

    def exclude(self, task: Task, sentence: str | None, rule: Rule | None) -> None:
        if sentence:
            self._excluded.add(sentence)

    def fix(self, slot_indexes: Collection[int]) -> None:
        self._calibration.fix(slot_indexes)

    def review(self) -> list[int]:
        return self._calibration.review(self._pool)

    def difficulty(self, kept: Mapping[str, int]) -> Evidence | None:
        return self._calibration.evidence(kept)

    def drop(self, attempt: Attempt) -> str | None:
        return self._wording.release(attempt.key)

    def moves(self, earlier: Sequence[Failure], max_rounds: int) -> int:
        return int(2 * len(earlier) >= max_rounds)

    def stalled(self, failures: Sequence[Failure]) -> bool:
        # Failures come back sooner than successes, so a whole wave of them at the start proves nothing.
        return sum(map(self._calls_wasted, failures)) >= _PATIENCE + self._workers

    def stop(self) -> None:
        self._endpoint.stop()

    def status(self) -> str:
        return f"{self._endpoint.usage.summary()} {self._endpoint.status()}".strip()

    def report(self) -> dict[str, Any]:
        return {
            "dedup_method": "wording, then behaviour",
            "models": {
                "chat": self._endpoint.options.model,
                "authors": self._endpoint.models_used(),
                "embedding": self._wording.model,
            },
            "thresholds": {"dedup": self._wording.dedup_threshold, "eval": self._wording.eval_threshold},
            "usage": self._endpoint.usage.to_json(),
        }

    def _calls_wasted(self, failure: Failure) -> float:
        return 1

    def _repeats(self, sentences: Mapping[Attempt, str]) -> dict[str, Rejection]:
        """Claim these sentences, and return why each that is not new is rejected, by attempt key."""
        self._wording.prefetch(list(sentences.values()))
        rejections = {}
        for attempt, sentence in sentences.items():
            try:
                self._claim(attempt, sentence)
            except Rejection as rejection:
                rejections[attempt.key] = rejection
        claimed = {a.key: text for a, text in sentences.items() if a.key not in rejections}
        rejections |= self._judge.repeats(claimed)
        for attempt in sentences:
            repeat = rejections.get(attempt.key)
            if repeat and repeat.reason == SIMILAR_WORDING and repeat.other:
                self._collisions[attempt.slot_index] = repeat.other
        return rejections

    def _claim(self, attempt: Attempt, sentence: str) -> dict[str, Any]:
        if sentence in self._excluded:
            raise Rejection(EXCLUDED_WORDING)
        self._judge.note(attempt.key, self._briefs.mechanic(attempt))
        return self._wording.claim(attempt.key, sentence)

    def _hold(self, attempt: Attempt, sentence: str) -> None:
        self._judge.note(attempt.key, self._briefs.mechanic(attempt))
        self._wording.hold(attempt.key, sentence)

    def _candidate(
        self, attempt: Attempt, proof: Proof, sentence: str, shift: float, **details: Any
    ) -> Candidate:
        details = {"checks": proof.checks, **details, **self._claim(attempt, sentence)}
        if attempt.slot.level:
            details[_SHIFT] = shift
        self._calibration.rate_ahead(attempt, proof.task)
        return Candidate(proof.task, sentence, proof.rule, details)

    def _avoid(self, attempts: Sequence[Attempt]) -> list[str]:
        """What these slots last tried or ran into, and the latest accepted rules of their kind."""
        own = [self._collisions.get(attempt.slot_index) for attempt in attempts]
        # A sentence that is close to a public or excluded one is as good as one, so it is never sent.
        own += [
            f.sentence
            for attempt in attempts
            for f in attempt.earlier[-2:]
            if f.reason not in (PUBLIC_WORDING, EXCLUDED_WORDING)
        ]
        topics = dict.fromkeys(_topic(attempt.slot) for attempt in attempts)
        share = max(1, _AVOID_RECENT // len(topics))
        recent = [sentence for topic in topics for sentence in self._kept_sentences.get(topic, [])[-share:]]
        return list(dict.fromkeys(filter(None, own + recent)))[: 2 * _AVOID_RECENT]


def _topic(slot: Slot) -> str:
    return slot.mechanic or slot.category or slot.shape_relation
