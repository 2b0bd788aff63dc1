"""The wording filter: a cheap first test that a model's rule is new, by the cosine between sentences."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from arcgen.endpoint.embeddings import Embedder
from arcgen.rules.rejection import Rejection
from arcgen.sets.reference import Reference, shipped_labels

SIMILAR_WORDING = "similar_wording"
PUBLIC_WORDING = "public_wording"

# The original arc-task-gen's thresholds, which belong to this model alone.
_KNOWN_MODEL = "text-embedding-3-small"
_KNOWN_THRESHOLDS = (0.80, 0.92)
# About where those two lie among that model's cosines from a public description to its nearest other one.
_PERCENTILES = (70, 95)
# Closer than this is the same sentence, and needs no judge.
_SAME_SENTENCE = 0.97
# A repeated sentence may fall short of a threshold of 1 by rounding.
_ROUNDING = 1e-5


class WordingFilter:
    """Holds the sentences of accepted rules and of attempts under way. Safe to call from any thread."""

    def __init__(
        self, embedder: Embedder, reference: Reference, dedup: float | None, public: float | None
    ) -> None:
        self._embedder = embedder
        # ARC-AGI-1's rules are public whichever set is matched.
        descriptions = shipped_labels()["descriptions"] | reference.descriptions
        self._public_ids = list(descriptions)
        self._public = embedder.embed(list(descriptions.values()))
        derived = self._default_thresholds() if dedup is None or public is None else (dedup, public)
        self.dedup_threshold = derived[0] if dedup is None else dedup
        self.eval_threshold = derived[1] if public is None else public
        # A threshold that the user gave is final. The default decides only where the judge does not.
        self._sure_repeat = max(_SAME_SENTENCE, derived[0]) if dedup is None else dedup
        self._lock = threading.Lock()
        self._rows: dict[str, int] = {}
        self._sentences: list[str] = []
        self._vectors = np.zeros((64, self._public.shape[1]), dtype=np.float32)

    @property
    def model(self) -> str:
        return self._embedder.model

    def prefetch(self, sentences: Sequence[str]) -> None:
        """Embed many sentences in one request, ahead of claiming them one by one."""
        if sentences:
            self._embedder.embed(sentences)

    def claim(self, holder: str, sentence: str) -> dict[str, Any]:
        """Hold a sentence in place of the holder's last one, and return its similarities, or reject it."""
        vector = self._embedder.embed([sentence])[0]
        to_public = self._public @ vector
        nearest_public = self._public_ids[int(to_public.argmax())]
        if to_public.max() >= self.eval_threshold - _ROUNDING:
            raise Rejection(PUBLIC_WORDING, other=nearest_public)
        with self._lock:
            self._hold(holder, sentence, 0)
            to_held = self._vectors[: len(self._sentences)] @ vector
            if to_held.max() >= self._sure_repeat - _ROUNDING:
                raise Rejection(SIMILAR_WORDING, other=self._sentences[int(to_held.argmax())])
            self._hold(holder, sentence, vector)
        return {"public_cosine": round(float(to_public.max()), 3), "nearest_public": nearest_public}

    def earlier_by_nearness(self, holder: str) -> list[tuple[str, str]]:
        """The holders and sentences that came before this holder's, so that the first of two twins stays."""
        with self._lock:
            row = self._rows[holder]
            cosines = self._vectors[:row] @ self._vectors[row]
            holders = {its_row: other for other, its_row in self._rows.items()}
            rows = np.argsort(-cosines, kind="stable").tolist()
            return [(holders[other], self._sentences[other]) for other in rows if other in holders]

    def arrival(self, holder: str) -> int:
        """Orders holders as they came. One that has let go meanwhile comes first."""
        return self._rows.get(holder, -1)

    def are_close(self, one: str, other: str) -> bool:
        vectors = self._embedder.embed([one, other])
        return bool(vectors[0] @ vectors[1] >= self.dedup_threshold - _ROUNDING)

    def hold(self, holder: str, sentence: str) -> None:
        """Hold a sentence that is accepted already."""
        vector = self._embedder.embed([sentence])[0]
        with self._lock:
            self._hold(holder, sentence, vector)

    def release(self, holder: str) -> str | None:
        """Let go of the holder's sentence, and return it."""
        with self._lock:
            row = self._rows.pop(holder, None)
            if row is None:
                return None
            self._vectors[row] = 0
            return self._sentences[row]

    def _hold(self, holder: str, sentence: str, vector: Any) -> None:
        row = self._rows.setdefault(holder, len(self._sentences))
        self._sentences[row : row + 1] = [sentence]
        if row == len(self._vectors):
            self._vectors = np.vstack([self._vectors, np.zeros_like(self._vectors)])
        self._vectors[row] = vector

    def _default_thresholds(self) -> tuple[float, float]:
        # Routers put the provider before the name.
        if self.model.rpartition("/")[2] == _KNOWN_MODEL:
            return _KNOWN_THRESHOLDS
        vectors = self._embedder.embed(list(shipped_labels()["descriptions"].values()))
        cosines = vectors @ vectors.T
        np.fill_diagonal(cosines, -1)
        dedup, public = np.percentile(cosines.max(axis=1), _PERCENTILES)
        return round(float(dedup), 3), round(float(public), 3)
