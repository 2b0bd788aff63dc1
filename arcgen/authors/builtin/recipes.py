"""Settling a rule's constants, colours and view for a slot."""

from dataclasses import replace
from itertools import product
from random import Random

from arcgen.authors.builtin.sketches import DENSE
from arcgen.core.slots import Slot
from arcgen.rules.builtin.catalog import named_colors
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.recipe import Recipe
from arcgen.rules.builtin.view import VIEWS, View

_CONSTANTS_TRIED = 12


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
    wants_background = not variant.fills_grid and (slot.density or 0) > DENSE
    background = palette.pop() if wants_background and free > fewest else 0
    if not fewest <= free - bool(background) <= most * len(slot.pair_shapes):
        return None
    return Recipe(replace(variant, **dict(zip(named, palette, strict=False))), view, background)
