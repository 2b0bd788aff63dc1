"""What the two authors that ask a model have in common."""

from collections import defaultdict
from collections.abc import Sequence
from string import Template
from typing import Any

from arcgen.authors.author import Attempt, Author, Candidate, Failure
from arcgen.authors.wording import PUBLIC_WORDING, SIMILAR_WORDING, WordingFilter
from arcgen.core.slots import Slot
from arcgen.core.taxonomy import LABEL_LISTS
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.replies import load_prompt
from arcgen.endpoint.workers import WorkerPool
from arcgen.rules.rejection import Rejection

MAX_SENTENCE_LENGTH = 1000

_AVOID_RECENT = 10
# With a fair model (one attempt in five kept), this many failures in a row come once in 1,200 tasks.
_PATIENCE = 32


def instructions(job: str) -> str:
    limits = load_prompt("sandbox_limits").strip()
    return Template(load_prompt(job)).substitute(LABEL_LISTS, sandbox_limits=limits)


def read_sentence(value: object) -> str | None:
    """A model's sentence on one line, or None if it is not one."""
    if not isinstance(value, str) or len(value) > MAX_SENTENCE_LENGTH:
        return None
    return " ".join(value.encode(errors="replace").decode().split()) or None


class ModelAuthor(Author):
    def __init__(self, endpoint: Endpoint, wording: WordingFilter, slot_count: int) -> None:
        self._endpoint = endpoint
        self._wording = wording
        self.usage = endpoint.usage
        self._workers = min(endpoint.options.max_workers, slot_count)
        # Twice as many threads as calls, so that a thread busy with the gates leaves no call unused.
        self._pool = WorkerPool(2 * self._workers)
        self.window = 2 * self._workers
        self._kept_sentences: defaultdict[str, list[str]] = defaultdict(list)
        self._collisions: dict[int, str] = {}

    def keep(self, attempt: Attempt, candidate: Candidate, *, replaced: bool = False) -> None:
        self._wording.hold(attempt.key, candidate.sentence)
        self._kept_sentences[_topic(attempt.slot)].append(candidate.sentence)
        if replaced:
            self._collisions[attempt.slot_index] = candidate.sentence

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

    def _claim(self, attempt: Attempt, sentence: str) -> dict[str, Any]:
        try:
            return self._wording.claim(attempt.key, sentence)
        except Rejection as rejection:
            if rejection.reason == SIMILAR_WORDING and rejection.other:
                self._collisions[attempt.slot_index] = rejection.other
            raise

    def _avoid(self, attempts: Sequence[Attempt]) -> list[str]:
        """What these slots last tried or ran into, and the latest accepted rules of their kind."""
        own = [self._collisions.get(attempt.slot_index) for attempt in attempts]
        # A sentence that is close to a public description is as good as one, so it is never sent.
        own += [
            f.sentence for attempt in attempts for f in attempt.earlier[-2:] if f.reason != PUBLIC_WORDING
        ]
        topics = dict.fromkeys(_topic(attempt.slot) for attempt in attempts)
        share = max(1, _AVOID_RECENT // len(topics))
        recent = [sentence for topic in topics for sentence in self._kept_sentences.get(topic, [])[-share:]]
        return list(dict.fromkeys(filter(None, own + recent)))[: 2 * _AVOID_RECENT]


def _topic(slot: Slot) -> str:
    return slot.mechanic or slot.category or slot.shape_relation
