"""Keeping a model-written set as hard as its anchors: which tasks to rate, what to ask for, what to replace.

A gap is how many levels harder a task is than its slot wants. A shift is how many levels harder than
planned a request asks for. No solver's success enters anywhere.
"""

import math
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Self

from arcgen.authors.model.briefs import CHANCE_PER_LEVEL
from arcgen.authors.model.cost import sample_sizes
from arcgen.authors.model.rater import Rated
from arcgen.core.seeds import derive_seed
from arcgen.core.slots import Slot
from arcgen.sets.reference import Reference

# Asking for one level more gives about this much more.
_RESPONSE = 0.55
_MOST_SHIFT = 1.5
# A capable model overshot plain levels, and by less at each higher one. Ratings soon overrule this guess.
_LEVEL_MET = 4
_OVERSHOOT_PER_LEVEL = 0.35
# One gap varies by about 0.8 and models may differ by 0.3, so the guess counts as this many ratings.
_PRIOR_RATINGS = 7
# What earlier tasks missed by is spread over at least this share of the set, so the last are not extreme.
_LEAST_SPREAD = 0.25
_TOLERATED_GAP = 0.1
_FAR_OFF = 0.75
_MOST_REPLACED_SHARE = 0.05


@dataclass(frozen=True)
class Samples:
    """The slots whose tasks are rated.

    The pilot is written first, steers the rest, and may be replaced, so it is not like the set. The check
    is drawn apart from it, and is the sample that the report shows.
    """

    pilot: frozenset[int]
    check: frozenset[int]

    @classmethod
    def draw(cls, slots: Sequence[Slot], reference: Reference, secret: str) -> Self:
        indexes = [index for index, slot in enumerate(slots) if slot.level and slot.anchor in reference.tasks]

        def sample(name: str, size: int) -> frozenset[int]:
            return frozenset(sorted(indexes, key=lambda index: derive_seed(secret, name, index))[:size])

        pilot, check = sample_sizes([slots[index] for index in indexes])
        return cls(sample("pilot", pilot), sample("check", check))

    @property
    def rated(self) -> frozenset[int]:
        return self.pilot | self.check


def gap_of(rated: Rated, slot: Slot, reference: Reference) -> float:
    """The mean of what the level and the chance of solving say."""
    by_level = rated.task.level - rated.anchor.level
    by_chance = (rated.anchor.solve_chance - rated.task.solve_chance) / CHANCE_PER_LEVEL
    # An edited or moved slot may want another level than its anchor has.
    known = reference.ratings.get(slot.anchor or "")
    wanted = slot.level - known.level if known and slot.level else 0
    return fmean([by_level, by_chance]) - wanted


class Steering:
    """Safe to call from any thread."""

    def __init__(self, levels: Sequence[int]) -> None:
        """`levels` are those that the plan's slots want."""
        self._slot_count = len(levels)
        self._guessed_bias = _OVERSHOOT_PER_LEVEL * (_LEVEL_MET - fmean(levels or [_LEVEL_MET]))
        self._lock = threading.Lock()
        # By slot, for the task that it has or is about to have.
        self._shifts: dict[int, float] = {}
        self._gaps: dict[int, float] = {}
        # By attempt, the gap that no shift explains. Replaced tasks tell of the model's bias too.
        self._misses: dict[str, float] = {}

    def next_shift(self, indexes: Collection[int]) -> float:
        """The shift for these slots that cancels the model's bias and what the others have missed by."""
        with self._lock:
            for index in indexes:
                self._shifts.pop(index, None)
                self._gaps.pop(index, None)
            spread = max(self._slot_count - len(self._shifts), _LEAST_SPREAD * self._slot_count, 1)
            wanted = -(self._bias() + self._total_gap() / spread) / _RESPONSE
            shift = round(min(max(wanted, -_MOST_SHIFT), _MOST_SHIFT), 2)
            self._shifts |= dict.fromkeys(indexes, shift)
            return shift

    def note(self, index: int, attempt_key: str, shift: float, gap: float | None) -> None:
        """Learn of a slot's task, and of its gap if it was rated."""
        with self._lock:
            self._shifts[index] = shift
            self._gaps.pop(index, None)
            if gap is not None:
                self._gaps[index] = gap
                self._misses[attempt_key] = gap - _RESPONSE * shift

    def furthest_off(self, replaceable: Collection[int]) -> list[int]:
        """The fewest of these slots whose replacement would close the set's gap, if it has one."""
        with self._lock:
            total = self._total_gap()
            if abs(total) <= _TOLERATED_GAP * self._slot_count:
                return []
            sign = math.copysign(1, total)
            off = {index: sign * gap for index, gap in self._gaps.items() if index in replaceable}
        chosen: list[int] = []
        for index in sorted(off, key=lambda index: -off[index])[
            : int(_MOST_REPLACED_SHARE * self._slot_count)
        ]:
            if off[index] >= _FAR_OFF and sum(map(off.__getitem__, chosen)) < abs(total):
                chosen.append(index)
        return chosen

    def _bias(self) -> float:
        total = sum(self._misses.values()) + _PRIOR_RATINGS * self._guessed_bias
        return total / (len(self._misses) + _PRIOR_RATINGS)

    def _total_gap(self) -> float:
        bias = self._bias()
        return sum(self._gaps.get(index, bias + _RESPONSE * shift) for index, shift in self._shifts.items())
