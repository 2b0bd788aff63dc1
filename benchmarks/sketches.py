"""Fit, for each built-in family that has changed, how its scenes look. The author ranks rules by this."""

import argparse
import math
from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import Any, NamedTuple

import numpy as np

from arcgen.authors.builtin.recipes import choose_recipe
from arcgen.authors.builtin.rulebook import Numbers, options_of
from arcgen.authors.builtin.sketches import SCALE, circumstances
from arcgen.core.slots import Slot
from arcgen.core.tasks import shape
from arcgen.plan.anchors import slot_from_anchor
from arcgen.rules.builtin.catalog import variants
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import Aim, Brief, Look, shape_distance
from arcgen.rules.builtin.recipe import RecipeRule
from arcgen.rules.rule import Draw
from arcgen.sets.reference import load_reference
from benchmarks.tables import refresh_table

_SCENES = 90
_MOST_TRIES = 4000
# Ridge penalties, as a number of scenes that show no effect.
_SLOPE_PENALTY = 2.0
_OPTION_PENALTY = 3.0


class Trial(NamedTuple):
    given: list[float]
    options: list[str]
    # The scene's look and then its shape miss; None for an unlucky draw.
    outcome: Look | None


@cache
def _slots() -> list[tuple[Slot, tuple[Aim, ...]]]:
    reference, rng = load_reference(), Random(0)
    return [
        (slot_from_anchor(reference, key, rng), tuple(map(Aim.of, task.pairs)))
        for key, task in reference.tasks.items()
    ]


def trials(family: type[Family]) -> Iterator[Trial]:
    rng, rules, scenes = Random(family.__name__), list(variants(family).values()), 0
    for _ in range(_MOST_TRIES):
        variant, (slot, aims) = rng.choice(rules), rng.choice(_slots())
        if variant.relation != slot.shape_relation or not (recipe := choose_recipe(variant, slot, rng)):
            continue
        position, fullness = rng.randrange(len(aims)), math.exp(rng.uniform(-0.6, 0.6))
        rule = RecipeRule(recipe, Brief((aims[position],) * len(aims), fullness=fullness))
        shapes, colors = slot.pair_shapes[position], tuple(rng.sample(slot.palette, len(slot.palette)))
        outcome = None
        if sample := rule.sample(Draw(rng.getrandbits(63), *shapes, colors, slot.density)):
            outcome = (*Aim.of(sample[0]).look, shape_distance(shape(sample[0].output), shapes[1]))
            scenes += 1
        yield Trial(circumstances(slot, [aims[position]], fullness), options_of(variant), outcome)
        if scenes == _SCENES:
            return


def _ridge(rows: Sequence[Trial], options: list[str], targets: Numbers) -> Numbers:
    design = np.array([[1, *row.given, *(option in row.options for option in options)] for row in rows])
    penalties = [0, *[_SLOPE_PENALTY] * len(rows[0].given), *[_OPTION_PENALTY] * len(options)]
    return np.linalg.solve(design.T @ design + np.diag(penalties), design.T @ targets).astype(float)


def fit(family: type[Family]) -> dict[str, Any]:
    tried = list(trials(family))
    drawn = [trial for trial in tried if trial.outcome]
    if not drawn:
        raise SystemExit(f"{family.__name__} drew no scene for any task of the evaluation set")
    options = sorted({option for trial in tried for option in trial.options})
    looks = _ridge(drawn, options, np.array([trial.outcome for trial in drawn]))
    unlucky = _ridge(tried, options, np.array([[trial.outcome is None] for trial in tried], float))
    base, *weights = np.rint(SCALE * np.hstack([looks, unlucky])).astype(int).tolist()
    count = len(drawn[0].given)
    return {
        "base": base,
        "slopes": weights[:count],
        "options": dict(zip(options, weights[count:], strict=True)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="also the families that have not changed")
    refresh_table("sketches", fit, parser.parse_args().all)


if __name__ == "__main__":
    main()
