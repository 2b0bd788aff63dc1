"""Asking more of later tasks where earlier ones fell short, so that the whole set matches its anchors."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from arcgen.authors.builtin.rulebook import Numbers
from arcgen.rules.builtin.likeness import LOOK_FIELDS, STEPS, Look, Prices, reach

# A shortfall in difficulty is made up over this many tasks, or over half of those left if that is fewer.
_HORIZON = 8
_LEAST_HORIZON = 4
# Where the three pull apart, these limits let the solve chance win, since it forecasts the score.
_MOST_SHIFT = (0.6, 90.0, 0.4)
# For each task that the set lacks beyond some value of a statistic. At 1 it outweighs the slot's own anchor.
_LOOK_PRICE = 0.08
_MOST_LOOK_PRICE = 1.5
# Looks this far apart count as about a third alike.
_ALIKE = 5.0
_CROWDING_COST = 8.0
_MECHANIC_PRICE = 0.45
_MOST_MECHANIC_PRICE = 6.0
_STEADY_PRICE = 0.5
_MOST_STEADY_PRICE = 6.0


class Traits(NamedTuple):
    """What is steered, as a task has it or as its slot wants it. None is unknown, and is left out."""

    look: Look | None
    # As the columns of a forecast.
    difficulty: tuple[float, ...] | None
    mechanic: str | None
    # Whether the training inputs all have the same colours.
    steady: bool | None


class Crowding(NamedTuple):
    """The looks of the tasks so far, and of their anchors."""

    made: Numbers
    wanted: Numbers

    def costs(self, looks: Numbers) -> Numbers:
        """High where the set has more tasks of a like look than its anchors have, and negative where fewer.

        A family's tasks look alike, so a set forms clumps even if every statistic matches on its own.
        """
        ours, theirs = (np.exp(-cdist(looks, side, "cityblock") / _ALIKE).sum(axis=1) for side in self)
        costs: Numbers = (_CROWDING_COST * (ours - theirs)).round(4)
        return costs


class Course(NamedTuple):
    """How the next task should lean."""

    look_prices: Prices
    crowding: Crowding
    difficulty_shift: tuple[float, ...]
    mechanic_costs: Mapping[str, float]
    steady_price: float


class Steering:
    """The totals of the tasks in the set, which do not depend on the order in which they came."""

    def __init__(self, slot_count: int) -> None:
        self._left = slot_count
        self._look: Numbers = np.zeros((len(LOOK_FIELDS), len(STEPS)))
        self._difficulty: Numbers = np.zeros(len(_MOST_SHIFT))
        self._mechanics: Counter[str] = Counter()
        self._steady = 0
        self._crowding = Crowding(*np.empty((2, 0, len(LOOK_FIELDS))))

    def note(self, made: Traits, wanted: Traits) -> None:
        self._left -= 1
        if made.look and wanted.look:
            self._look += reach(wanted.look) - reach(made.look)
            sides = zip(self._crowding, (made.look, wanted.look), strict=True)
            self._crowding = Crowding(*(np.vstack([looks, look]) for looks, look in sides))
        if made.difficulty and wanted.difficulty:
            self._difficulty += np.subtract(wanted.difficulty, made.difficulty)
        if made.mechanic and wanted.mechanic:
            self._mechanics[made.mechanic] += 1
            self._mechanics[wanted.mechanic] -= 1
        if made.steady is not None and wanted.steady is not None:
            self._steady += wanted.steady - made.steady

    def course(self) -> Course:
        horizon = max(_LEAST_HORIZON, min(_HORIZON, self._left / 2))
        mechanic_costs = _bounded(
            _MECHANIC_PRICE * np.array([*self._mechanics.values()]), _MOST_MECHANIC_PRICE
        )
        return Course(
            look_prices=Prices((_LOOK_PRICE * self._look).clip(-_MOST_LOOK_PRICE, _MOST_LOOK_PRICE).round(6)),
            crowding=self._crowding,
            difficulty_shift=_bounded(self._difficulty / horizon, np.array(_MOST_SHIFT)),
            mechanic_costs=dict(zip(self._mechanics, mechanic_costs, strict=True)),
            steady_price=min(_MOST_STEADY_PRICE, max(-_MOST_STEADY_PRICE, _STEADY_PRICE * self._steady)),
        )


def _bounded(values: Numbers, most: float | Numbers) -> tuple[float, ...]:
    return tuple(values.clip(-most, most).round(6).tolist())
