"""Finding, among the rules still unused, one that fills a slot and comes close to its anchor."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np

from arcgen.authors.author import NO_FAMILY_FITS
from arcgen.authors.builtin.ranking import Order, Prospect, prospects
from arcgen.authors.builtin.recipes import choose_recipe
from arcgen.core.tasks import Pair, colors, shape, shape_relation
from arcgen.gates.draws import PairSource
from arcgen.gates.proof import Proof, prove
from arcgen.rules.builtin.likeness import Aim, Brief
from arcgen.rules.builtin.recipe import Recipe, RecipeRule
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Draw
from arcgen.sets.reference import Reference

_DRAWS_PER_TRIAL = 4
_SHORTLIST = 8
_MOST_PROOFS = 24
# A family's rules fit much the same sizes, so after this many the search passes over the others.
_TRIALS_PER_FAMILY = 2
_MISFITS_PER_FAMILY = 6
# One scene is a noisy sample of a rule's look, so the sketch keeps the rest of the weight.
_TRIAL_WEIGHT = 0.5
_UNSTEADY_COST = 2.0


def compose(order: Order, reference: Reference | None = None) -> tuple[RecipeRule, Proof]:
    """Prove the best of a shortlist of rules that can draw the slot; then of the next shortlist."""
    rng = Random(order.seed)
    drawable = islice(_drawable(order, rng), _MOST_PROOFS)
    while shortlist := list(islice(drawable, _SHORTLIST)):
        for _, rule in sorted(shortlist, key=lambda entry: entry[0]):
            with suppress(Rejection):
                proof = prove(rule, order.slot, rng.getrandbits(63), reference)
                # An audit has the recipe without its brief, and so may draw more different answers.
                stored = RecipeRule(rule.recipe)
                source = PairSource(stored, proof.task.palette, order.slot.density)
                if stored.is_shown_by(proof.task) and not source.gives_answer_away(proof.task):
                    return stored, proof
    raise Rejection(NO_FAMILY_FITS)


def _drawable(order: Order, rng: Random) -> Iterator[tuple[float, RecipeRule]]:
    """The most promising rules that draw a trial scene, each with its cost."""
    trials: Counter[type] = Counter()
    misfits: Counter[type] = Counter()
    for prospect in prospects(order, rng):
        family = type(prospect.variant)
        if trials[family] == _TRIALS_PER_FAMILY or misfits[family] == _MISFITS_PER_FAMILY:
            continue
        recipe = choose_recipe(prospect.variant, order.slot, rng)
        if recipe and (tried := _tried(recipe, prospect, order, rng)):
            trials[family] += 1
            yield tried
        else:
            misfits[family] += 1


def _tried(recipe: Recipe, prospect: Prospect, order: Order, rng: Random) -> tuple[float, RecipeRule] | None:
    """Draw the slot's smallest example, which is the likeliest to fail."""
    slot = order.slot
    palette = tuple(rng.sample(slot.palette, len(slot.palette)))
    brief = Brief(order.aims, order.course.look_prices, prospect.fullness)
    rule = RecipeRule(recipe, brief)
    free = [color for color in palette if color not in rule.fixed_colors]
    steady = order.steady and len(free) - slot.test_new_colors <= recipe.family.inks[1]
    if steady:
        rule = RecipeRule(recipe, brief._replace(steady_colors=palette, test_new_colors=slot.test_new_colors))
        palette = tuple(color for color in palette if color not in free[: slot.test_new_colors])
    shapes = min(slot.pair_shapes, key=lambda shapes: math.prod(shapes[0]))
    sample = _sample(rule, Draw(0, *shapes, palette, slot.density), rng)
    if sample is None:
        return None
    pair, miss = sample
    if steady and not set(palette) - rule.fixed_colors <= colors(pair.input):
        steady, rule = False, RecipeRule(recipe, brief)
    cost = (
        prospect.cost
        + _TRIAL_WEIGHT * miss
        + (1 - _TRIAL_WEIGHT) * (prospect.look_cost + prospect.shape_miss)
    )
    if order.aims:
        seen = _TRIAL_WEIGHT * np.array(Aim.of(pair).look) + (1 - _TRIAL_WEIGHT) * prospect.look
        cost += order.course.crowding.costs(seen[None])[0]
    if order.steady and not steady:
        cost += max(0, _UNSTEADY_COST + order.course.steady_price)
    return round(cost, 6), rule


def _sample(rule: RecipeRule, draw: Draw, rng: Random) -> tuple[Pair, float] | None:
    wanted = shape_relation([(draw.shape, draw.output_shape)])
    for _ in range(_DRAWS_PER_TRIAL):
        sample = rule.sample(replace(draw, seed=rng.getrandbits(63)))
        if sample and shape_relation([(draw.shape, shape(sample[0].output))]) == wanted:
            return sample
    return None
