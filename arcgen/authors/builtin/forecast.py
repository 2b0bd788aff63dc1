"""The rating that a blind rater will probably give a built-in task. `benchmarks.forecast` fits the weights.

A forecast adds up the effects of a rule's traits, of its task's sizes and of its scenes' look.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from arcgen.authors.builtin.rulebook import Numbers, options_of, rulebook, table
from arcgen.core.rating import Rating
from arcgen.core.tasks import Shape, Task, shape
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import Look

# Levels 1 and 2 are the plain ones.
PLAIN_BELOW = 2.5


class RuleFacts(NamedTuple):
    """What is known of a rule before it has a task."""

    family: str
    mechanic: str
    options: list[str]
    words: int
    sentences: int

    @classmethod
    def of(cls, variant: Family) -> Self:
        text = variant.sentence()
        return cls(
            type(variant).__name__, variant.mechanic, options_of(variant), len(text.split()), text.count(".")
        )

    def traits(self) -> dict[str, float]:
        """Each name starts with its kind, which decides how far the fit trusts it."""
        names = [
            "all:",
            f"mechanic:{self.mechanic}",
            f"family:{self.family}",
            *(f"option:{option}" for option in self.options),
            *(f"part:{self.family}/{option}" for option in self.options),
        ]
        text = {"text:words": 2 * math.log(self.words / 30), "text:sentences": self.sentences - 2.0}
        return dict.fromkeys(names, 1.0) | text


def sizes(pair_shapes: Sequence[tuple[Shape, Shape]], n_train: int) -> list[float]:
    """What makes a rule harder to find or to type out. All are near 0 for a usual task."""
    tests = pair_shapes[n_train:]
    to_read, to_write = (sum(math.prod(shapes[side]) for shapes in tests) for side in (0, 1))
    return [
        math.log(to_read / 200),
        math.log(to_write / 150),
        math.sqrt(to_write) / 8 - 1.5,
        len(tests) - 1,
        math.log(n_train / 3),
        all(before == after for before, after in pair_shapes) - 0.7,
    ]


def task_sizes(task: Task) -> list[float]:
    return sizes([(shape(pair.input), shape(pair.output)) for pair in task.pairs], len(task.train))


def forecast(variant: Family, task: Task, look: Look, scale: str) -> Rating:
    effects = np.array([_effects(variant)])
    level, solve_chance, _ = forecasts(effects, task_sizes(task), np.array([look]), scale)[0]
    return Rating(round(float(level), 2), round(float(solve_chance), 1))


def forecasts(effects: Numbers, slot_sizes: Sequence[float], looks: Numbers, scale: str) -> Numbers:
    """For each rule with its look: the level, the solve chance, and the chance of being rated plain.

    `scale` names the reference. Among harder tasks, raters find the same task easier.
    """
    effects = effects + table("forecast").get(f"scale:{scale}", 0)
    size_weights, look_weights = _weights()
    levels, log_odds = (effects + np.array(slot_sizes) @ size_weights + looks @ look_weights).T
    levels = levels.clip(1, 5)
    return np.column_stack([levels, 100 / (1 + np.exp(-log_odds)), plain_chance(levels)])


def plain_chance(levels: Numbers) -> Numbers:
    """Forecasts lie closer together than ratings do, so counting those below 2.5 would give too few."""
    chances: Numbers = 1 / (1 + np.exp((levels - PLAIN_BELOW) / table("forecast")["level_spread"]))
    return chances


@cache
def rule_effects() -> Numbers:
    """A row for each rule of the rulebook."""
    return np.array([_effects(variant) for variant in rulebook().variants])


def _effects(variant: Family) -> tuple[float, float]:
    """On the level and on the log odds of solving. A trait that no rated task had has none."""
    weights = table("forecast")
    known = [
        (value, weights[name]) for name, value in RuleFacts.of(variant).traits().items() if name in weights
    ]
    return sum(value * level for value, (level, _) in known), sum(value * odds for value, (_, odds) in known)


@cache
def _weights() -> tuple[Numbers, Numbers]:
    return np.array(table("forecast")["sizes"]), np.array(table("forecast")["look"])
