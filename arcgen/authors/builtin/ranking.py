"""Ranking every unused rule for a slot by the shipped tables, before any scene is drawn."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from arcgen.authors.builtin.forecast import forecasts, rule_effects, sizes
from arcgen.authors.builtin.rulebook import Numbers, rulebook
from arcgen.authors.builtin.sketches import Sketches, circumstances, sketch
from arcgen.authors.builtin.steering import Course
from arcgen.core.slots import Slot
from arcgen.core.taxonomy import MECHANICS
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import Aim, look_costs, mean_look

_FULLNESSES = (0.6, 1.0, 1.6)
# Costs are in the units of a look. Each of these misses in the columns of a forecast costs 1; twice it, 4.
_DIFFICULTY_UNITS = (0.55, 15.0, 0.65)
_SIDE_CATEGORY_COST = 2.0
_UNLUCKY_COST = 2.0
# Chance keeps two secrets from choosing the same rules.
_CHANCE = 0.6
_WEIGHED_FOR_CROWDING = 120


@dataclass(frozen=True)
class Order:
    """All that decides which rule a slot gets, so that any worker comes to the same one."""

    slot: Slot
    seed: int
    used_rules: frozenset[str]
    # The families that have room, each with what it costs to use it.
    family_costs: Mapping[str, float]
    course: Course
    # These follow the anchor, and are empty for a slot that has none.
    aims: tuple[Aim, ...] = ()
    steady: bool = False
    difficulty: tuple[float, ...] | None = None
    # The name of the reference, on whose scale `difficulty` is.
    scale: str = ""


class Prospect(NamedTuple):
    """A rule that may suit the slot. Its `cost` leaves out what a trial scene can correct."""

    variant: Family
    look: Numbers
    fullness: float
    cost: float
    look_cost: float
    shape_miss: float


def prospects(order: Order, rng: Random) -> Iterator[Prospect]:
    """The rules that the slot may take, the most promising first."""
    book, slot = rulebook(), order.slot
    family_costs = book.per_rule(order.family_costs, np.inf)
    rows = np.flatnonzero(book.open_to(slot, order.used_rules) & np.isfinite(family_costs))
    fullness, sketches, unlike = _best_sketches(rows, order)
    costs = family_costs[rows] + _UNLUCKY_COST * sketches.unlucky
    costs += _CHANCE * np.random.RandomState(rng.getrandbits(32)).standard_normal(len(rows))
    if order.difficulty:
        found = forecasts(
            rule_effects()[rows], sizes(slot.pair_shapes, slot.n_train), sketches.looks, order.scale
        )
        costs += difficulty_costs(found, np.add(order.difficulty, order.course.difficulty_shift))
    if not slot.mechanic:
        costs += np.array([order.course.mechanic_costs.get(name, 0) for name in MECHANICS])[
            _mechanics()[rows]
        ]
        if slot.category:
            costs += _SIDE_CATEGORY_COST * (book.best_categories[rows] != slot.category)
    # Rounded so that the last digits of a sum cannot make two machines choose differently.
    table = np.column_stack([fullness, costs, unlike, sketches.shape_misses]).round(4)
    totals = table[:, 1:].sum(axis=1).round(4)
    ranked = np.argsort(totals, kind="stable")
    if order.aims:
        top = ranked[:_WEIGHED_FOR_CROWDING]
        top[:] = top[
            np.argsort(totals[top] + order.course.crowding.costs(sketches.looks[top]), kind="stable")
        ]
    for index in ranked:
        yield Prospect(book.variants[rows[index]], sketches.looks[index], *table[index].tolist())


def difficulty_costs(found: Numbers, wanted: Numbers) -> Numbers:
    costs: Numbers = np.square((found - wanted) / _DIFFICULTY_UNITS).sum(axis=1)
    return costs


def usual_aims(slot: Slot) -> tuple[Aim, ...]:
    """Stand-ins for the aims of a slot that has no anchor: good enough to sketch by, not to judge a look."""
    return tuple(Aim.usual(before, len(slot.palette)) for before, _ in slot.pair_shapes)


def _best_sketches(rows: np.ndarray, order: Order) -> tuple[Numbers, Sketches, Numbers]:
    """For each rule, the fullness at which it comes closest to the anchor's look, the sketch and its cost."""
    if not order.aims:
        plain = sketch(rows, circumstances(order.slot, usual_aims(order.slot), 1))
        return np.ones(len(rows)), plain, np.zeros(len(rows))
    wanted = mean_look([aim.look for aim in order.aims])
    options = [sketch(rows, circumstances(order.slot, order.aims, fullness)) for fullness in _FULLNESSES]
    costs = np.array([look_costs(option.looks, wanted, order.course.look_prices) for option in options])
    best = costs.argmin(axis=0), np.arange(len(rows))
    sketches = Sketches(*(np.array(column)[best] for column in zip(*options, strict=True)))
    return np.array(_FULLNESSES)[best[0]], sketches, costs[best]


@cache
def _mechanics() -> np.ndarray:
    return np.array([list(MECHANICS).index(variant.mechanic) for variant in rulebook().variants])
