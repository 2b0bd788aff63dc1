"""Asking more of later tasks where earlier ones fell short, so that the whole set matches its anchors."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arcgen.authors.builtin.rulebook import Numbers
from arcgen.rules.builtin.likeness import LOOK_FIELDS, Look

# A shortfall in difficulty is made up over this many tasks, or over half of those left if that is fewer.
_HORIZON = 12
_LEAST_HORIZON = 5
_MOST_SHIFT = (1.2, 35.0, 0.8)
# The price of a statistic for each unit that the set lacks. At 1, more of it would always be better.
_LOOK_PRICE = 0.03
_MOST_LOOK_PRICE = 0.9
_MECHANIC_PRICE = 0.45
_MOST_MECHANIC_PRICE = 6.0
_SHARE_PRICE = 0.5
_MOST_SHARE_PRICE = 6.0


class Traits(NamedTuple):
    """What is steered, as a task has it or as its slot wants it. None is unknown, and is left out."""

    look: Look | None
    # As the columns of a forecast.
    difficulty: tuple[float, ...] | None
    mechanic: str | None
    # Whether the training inputs all have the same colours.
    steady: bool | None
    # 1 if a task of the reference has the same idea, and 0 if none has. A slot wants the share that may.
    twin: float


class Course(NamedTuple):
    """How the next task should lean."""

    look_prices: Look
    difficulty_shift: tuple[float, ...]
    mechanic_costs: Mapping[str, float]
    steady_price: float
    twin_cost: float


class Steering:
    """The totals of the tasks in the set, which do not depend on the order in which they came."""

    def __init__(self, slot_count: int) -> None:
        self._left = slot_count
        self._look: Numbers = np.zeros(len(LOOK_FIELDS))
        self._difficulty: Numbers = np.zeros(len(_MOST_SHIFT))
        self._mechanics: Counter[str] = Counter()
        self._steady = 0
        self._twins = 0.0

    def note(self, made: Traits, wanted: Traits) -> None:
        self._left -= 1
        if made.look and wanted.look:
            self._look += np.subtract(wanted.look, made.look)
        if made.difficulty and wanted.difficulty:
            self._difficulty += np.subtract(wanted.difficulty, made.difficulty)
        if made.mechanic and wanted.mechanic:
            self._mechanics[made.mechanic] += 1
            self._mechanics[wanted.mechanic] -= 1
        if made.steady is not None and wanted.steady is not None:
            self._steady += wanted.steady - made.steady
        self._twins += made.twin - wanted.twin

    def course(self) -> Course:
        horizon = max(_LEAST_HORIZON, min(_HORIZON, self._left / 2))
        return Course(
            _bounded(_LOOK_PRICE * self._look, _MOST_LOOK_PRICE),
            _bounded(self._difficulty / horizon, np.array(_MOST_SHIFT)),
            dict(
                zip(
                    self._mechanics,
                    _bounded(_MECHANIC_PRICE * np.array([*self._mechanics.values()]), _MOST_MECHANIC_PRICE),
                    strict=True,
                )
            ),
            min(_MOST_SHARE_PRICE, max(-_MOST_SHARE_PRICE, _SHARE_PRICE * self._steady)),
            min(_MOST_SHARE_PRICE, max(0, 1 + _SHARE_PRICE * self._twins)),
        )


def _bounded(values: Numbers, most: float | Numbers) -> tuple[float, ...]:
    return tuple(values.clip(-most, most).round(6).tolist())
