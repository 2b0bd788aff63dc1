"""Plain things that a rule does in every pair. Most tasks that it cannot solve show so without running it."""

from collections.abc import Sequence
from enum import IntFlag, auto
from functools import reduce
from operator import and_, or_

import numpy as np

from arcgen.core.cells import as_cells
from arcgen.core.tasks import Pair
from arcgen.gates.signatures import contains


class Habit(IntFlag):
    KEEPS_SIZE = auto()
    SHRINKS = auto()
    GROWS = auto()
    CUTS_OUT = auto()
    CHANGES_ONLY_BACKGROUND = auto()
    ERASES_NOTHING = auto()
    PAINTS_ONE_COLOR = auto()
    PAINTS_ONLY_NEW_COLORS = auto()
    KEEPS_COUNTS = auto()
    ADDS_NO_COLOR = auto()
    CHANGES_BACKGROUND = auto()
    ERASES = auto()
    ADDS_COLOR = auto()
    LOSES_COLOR = auto()


# A task that needs only a part of a rule may lack these, though the rule solves it.
_DEEDS = int(Habit.CHANGES_BACKGROUND | Habit.ERASES | Habit.ADDS_COLOR | Habit.LOSES_COLOR)
# A rule that cuts something out may cut out the whole grid, so shrinking does not bind it.
_SIZES = int(Habit.KEEPS_SIZE | Habit.GROWS)


class Habits:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        each = [int(_habits(pair)) for pair in pairs]
        always, ever = reduce(and_, each), reduce(or_, each)
        self._limits, self._deeds = always & ~_DEEDS, always & _DEEDS
        self._deeds_seen = ever & _DEEDS

    def allow_size(self, other: "Habits") -> bool:
        return not self._limits & _SIZES & ~other._limits

    def allow(self, other: "Habits", *, in_part: bool) -> bool:
        """Whether a rule with these habits may solve the other task, or with `in_part`, a part of it may."""
        return not self._limits & ~other._limits and (in_part or not self._deeds & ~other._deeds_seen)


def _habits(pair: Pair) -> Habit:
    before, after = as_cells(pair.input), as_cells(pair.output)
    had, has = (np.bincount(grid.ravel(), minlength=10) for grid in (before, after))
    background = int(had.argmax())
    adds, loses = bool(has[had == 0].any()), bool(had[has == 0].any())
    found = {
        Habit.SHRINKS: after.size < before.size,
        Habit.GROWS: after.size > before.size,
        Habit.KEEPS_COUNTS: had.tolist() == has.tolist(),
        Habit.ADDS_COLOR if adds else Habit.ADDS_NO_COLOR: True,
        Habit.LOSES_COLOR: loses,
    }
    if before.shape == after.shape:
        changed = before != after
        sources, targets = set(before[changed].tobytes()), set(after[changed].tobytes())
        found |= {
            Habit.KEEPS_SIZE: True,
            Habit.CHANGES_ONLY_BACKGROUND: sources <= {background},
            Habit.CHANGES_BACKGROUND: background in sources,
            Habit.PAINTS_ONLY_NEW_COLORS: not had[list(targets)].any(),
            Habit.PAINTS_ONE_COLOR: len(targets) <= 1,
            Habit.ERASES if background in targets else Habit.ERASES_NOTHING: True,
        }
    else:
        found[Habit.CUTS_OUT] = contains(before, after)
    return Habit(sum(habit for habit, holds in found.items() if holds))
