"""Finding, among the rules still unused, the one whose scenes come closest to a slot."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from random import Random

from arcgen.authors.author import NO_FAMILY_FITS
from arcgen.core.slots import Slot
from arcgen.core.tasks import Shape, density, shape, shape_relation
from arcgen.gates.proof import Proof, prove
from arcgen.rules.builtin.catalog import all_families, named_colors, variants
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import Aim
from arcgen.rules.builtin.recipe import Recipe, RecipeRule
from arcgen.rules.builtin.view import VIEWS, View
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Draw

# Above this density a slot asks for a coloured background or a grid-filling pattern.
_DENSE = 0.72
_DRAWS_PER_SHAPE = 6
_CONSTANTS_TRIED = 12
_RULES_PER_FAMILY = 6
_SHORTLIST = 22
_MOST_PROOFS = 44
_DENSITY_WEIGHT = 5.0
_VARIETY_WEIGHT = 0.5
_SIDE_CATEGORY_COST = 2.0


@dataclass(frozen=True)
class Order:
    """All that decides which rule a slot gets, so that any worker comes to the same one."""

    slot: Slot
    seed: int
    used_rules: frozenset[str]
    # The families that still have room, each with how eagerly it is tried.
    family_weights: Mapping[str, float]
    aims: tuple[Aim, ...] = ()


def compose(order: Order) -> tuple[RecipeRule, Proof]:
    """Prove the best of a shortlist of rules that can draw the slot; then of the next shortlist."""
    rng = Random(order.seed)
    drawable = islice(_drawable(order, rng), _MOST_PROOFS)
    while shortlist := list(islice(drawable, _SHORTLIST)):
        for _, rule in sorted(shortlist, key=lambda entry: entry[0]):
            with suppress(Rejection):
                proof = prove(rule, order.slot, rng.getrandbits(63))
                if rule.is_shown_by(proof.task):
                    return rule, proof
    raise Rejection(NO_FAMILY_FITS)


def _drawable(order: Order, rng: Random) -> Iterator[tuple[float, RecipeRule]]:
    """Rules that can draw the slot, with how far they are from it. The families take turns."""
    names = sorted(order.family_weights, key=lambda name: rng.expovariate(order.family_weights[name]))
    queues = {name: _recipes(all_families()[name], order, rng) for name in names}
    for _ in range(_RULES_PER_FAMILY):
        for name, queue in queues.items():
            rule = next(queue, None)
            if rule and (misfit := _misfit(rule, order.slot, rng)) is not None:
                misfit += _SIDE_CATEGORY_COST * _in_side_category(rule.recipe.family, order.slot)
                yield round(misfit - _VARIETY_WEIGHT * math.log(order.family_weights[name]), 6), rule


def _in_side_category(variant: Family, slot: Slot) -> bool:
    """Whether a category plan's slot asks for a category that is only this rule's second best."""
    return not slot.mechanic and slot.category not in (None, variant.categories[0])


def _recipes(family: type[Family], order: Order, rng: Random) -> Iterator[RecipeRule]:
    slot, relation = order.slot, order.slot.shape_relation
    unused = [
        variant
        for key, variant in variants(family).items()
        if key not in order.used_rules
        and variant.relation == relation
        and (slot.mechanic or slot.category is None or slot.category in variant.categories)
    ]
    rng.shuffle(unused)
    for variant in unused:
        if recipe := choose_recipe(variant, slot, rng):
            yield RecipeRule(recipe, order.aims)


def choose_recipe(variant: Family, slot: Slot, rng: Random) -> Recipe | None:
    """Choose constants, colours and a view for the slot, unless its sizes or palette rule the variant out."""
    constants = variant.options("constant")
    choices = list(product(*constants.values()))
    for values in rng.sample(choices, min(len(choices), _CONSTANTS_TRIED)):
        settled = replace(variant, **dict(zip(constants, values, strict=True)))
        views = _suiting_views(settled, slot) if settled.coherent else []
        if views:
            return _colored(settled, rng.choice(views), slot, rng)
    return None


def _suiting_views(variant: Family, slot: Slot) -> list[View]:
    shapes = slot.pair_shapes
    suits = (
        all(variant.suits(before, after) for before, after in shapes),
        all(variant.suits(before[::-1], after[::-1]) for before, after in shapes),
    )
    return [view for view in VIEWS if suits[view.transpose]]


def _colored(variant: Family, view: View, slot: Slot, rng: Random) -> Recipe | None:
    named, palette = named_colors(variant), rng.sample(slot.palette, len(slot.palette))
    fewest, most = variant.inks
    free = len(palette) - len(named)
    wants_background = not variant.fills_grid and (slot.density or 0) > _DENSE
    background = palette.pop() if wants_background and free > fewest else 0
    if not fewest <= free - bool(background) <= most * len(slot.pair_shapes):
        return None
    return Recipe(replace(variant, **dict(zip(named, palette, strict=False))), view, background)


def _misfit(rule: RecipeRule, slot: Slot, rng: Random) -> float | None:
    """How far scenes for the slot's smallest and largest input are from it; None if one does not come out."""
    by_area = sorted(slot.pair_shapes, key=lambda shapes: math.prod(shapes[0]))
    misses = []
    for shapes in (by_area[0], by_area[-1]):
        miss = _sample_miss(rule, slot, shapes, rng)
        if miss is None:
            return None
        misses.append(miss)
    return sum(misses) / len(misses)


def _sample_miss(rule: RecipeRule, slot: Slot, shapes: tuple[Shape, Shape], rng: Random) -> float | None:
    for _ in range(_DRAWS_PER_SHAPE):
        if sample := rule.sample(Draw(rng.getrandbits(63), *shapes, slot.palette, slot.density)):
            pair, miss = sample
            if shape_relation([(shapes[0], shape(pair.output))]) == shape_relation([shapes]):
                return miss + (
                    0 if slot.density is None else _DENSITY_WEIGHT * abs(density(pair.input) - slot.density)
                )
    return None
