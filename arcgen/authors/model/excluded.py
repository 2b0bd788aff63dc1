"""The sentences of excluded sets. They are private, so they are compared here, by their words alone."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from arcgen.core.tasks import COLOR_NAMES

_STEM_LENGTH = 5
# Reached by 99 of 100 second descriptions of a public rule, and by 6% of new ideas against 400 rules.
_CLOSE = 0.35


class ExcludedSentences:
    def __init__(self, ordinary: Iterable[str]) -> None:
        """`ordinary` sentences show which words are too common in rules to tell one from another."""
        stems = list(map(_stems, ordinary))
        self._ordinary_count = len(stems)
        self._uses = Counter(stem for sentence in stems for stem in sentence)
        self._count = 0
        self._weights_by_stem: defaultdict[str, dict[int, float]] = defaultdict(dict)

    def add(self, sentence: str) -> None:
        for stem, weight in self._weights(sentence).items():
            self._weights_by_stem[stem][self._count] = weight
        self._count += 1

    def closeness(self, sentence: str) -> float:
        """The highest cosine between this sentence's weighted words and an excluded sentence's."""
        cosines: defaultdict[int, float] = defaultdict(float)
        for stem, weight in self._weights(sentence).items():
            for number, other in self._weights_by_stem.get(stem, {}).items():
                cosines[number] += weight * other
        return max(cosines.values(), default=0)

    def __contains__(self, sentence: str) -> bool:
        return self.closeness(sentence) >= _CLOSE

    def _weights(self, sentence: str) -> dict[str, float]:
        rarity = {s: math.log((self._ordinary_count + 6) / (self._uses[s] + 5)) for s in _stems(sentence)}
        length = math.hypot(*rarity.values())
        return {stem: value / length for stem, value in rarity.items()}


def _stems(sentence: str) -> set[str]:
    words = re.findall(r"\w+", sentence.lower())
    return {word.removesuffix("s")[:_STEM_LENGTH] for word in words if word not in COLOR_NAMES}
