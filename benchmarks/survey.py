"""Try the rules of each built-in family that has changed on the public tasks, and bar those that solve one.

A rule meets every public task of its size relation unless plain habits rule it out, such as erasing where
the rule never does. Its other orientations and constants meet the closest of these.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice, product
from random import Random
from typing import Any

import numpy as np

from arcgen.authors.builtin.recipes import choose_recipe
from arcgen.core.slots import Slot
from arcgen.core.tasks import Grid, Pair, Task, freeze
from arcgen.gates.known import public_sets
from arcgen.gates.signatures import nearest, signature
from arcgen.gates.solving import Puzzle, Solver
from arcgen.plan.anchors import slot_from_anchor
from arcgen.rules.builtin.catalog import variants
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.recipe import Recipe, RecipeRule
from arcgen.rules.builtin.view import VIEWS, View
from arcgen.rules.rule import Draw
from arcgen.sets.reference import load_reference
from benchmarks.tables import refresh_table

_OWN_PAIRS = 4
_DRAWS_PER_SLOT = 8
_CLOSEST = 30
# The closest tasks get this many matchings of colours, and the others one.
_TRIES_BY_RANK = (6, 6, 3, 3, 2, 2)
_MOST_CONSTANTS = 6


def deeds(pairs: Sequence[Pair]) -> frozenset[str]:
    """What these pairs do, whatever their colours. A rule that never does one of these cannot solve them."""
    found = set()
    for pair in pairs:
        before, after = np.array(pair.input), np.array(pair.output)
        if before.shape == after.shape:
            background, changed = np.bincount(before.ravel()).argmax(), before != after
            kinds = zip(
                (before[changed] == background).tolist(), (after[changed] == background).tolist(), strict=True
            )
            found |= {"paints" if old else "erases" if new else "recolours" for old, new in set(kinds)}
    return frozenset(found)


@cache
def _candidates(relation: str, done: frozenset[str]) -> list[int]:
    """Rules that resize do not always give the relation that they aim for, so they meet mixed ones too."""
    relations = {relation} if relation == "same_size" else {relation, "resize_mixed"}
    facts = enumerate(_public_facts())
    return [
        index for index, (its_relation, its_deeds) in facts if its_relation in relations and its_deeds <= done
    ]


@cache
def _public_facts() -> list[tuple[str, frozenset[str]]]:
    return [(task.shape_relation, deeds(task.train)) for task in public_sets().tasks.values()]


@cache
def _slots() -> list[Slot]:
    reference, rng = load_reference(), Random(0)
    return [replace(slot_from_anchor(reference, anchor, rng), density=None) for anchor in reference.tasks]


def own_task(variant: Family, rng: Random) -> tuple[Recipe, Task] | None:
    """A few pairs of the rule, which show what role each colour has."""
    for slot in rng.sample(_slots(), len(_slots())):
        if slot.shape_relation == variant.relation and (recipe := choose_recipe(variant, slot, rng)):
            rule = RecipeRule(recipe)
            draws = (
                Draw(rng.getrandbits(63), *slot.pair_shapes[-1], slot.palette) for _ in range(_DRAWS_PER_SLOT)
            )
            if pairs := [pair for pair, _ in islice(filter(None, map(rule.sample, draws)), _OWN_PAIRS)]:
                return recipe, Task(tuple(pairs), ())
    return None


def other_forms(recipe: Recipe, task: Task) -> Iterator[tuple[RecipeRule, Task]]:
    """The rule's orientations and constants that answer its own task in different ways."""
    constants = recipe.family.options("constant")
    choices = islice(product(*constants.values()), _MOST_CONSTANTS)
    settled = [replace(recipe.family, **dict(zip(constants, values, strict=True))) for values in choices]
    seen: set[tuple[Grid | None, ...]] = {tuple(pair.output for pair in task.train[:2])}
    for family, view in product(dict.fromkeys([recipe.family, *settled]), VIEWS):
        rule = RecipeRule(replace(recipe, family=family, view=view))
        if (
            family.coherent
            and (answers := tuple(rule.answer(pair.input) for pair in task.train[:2])) not in seen
        ):
            yield rule, _turned(task, recipe.view, view)
            # A form that declines the task may still differ from the next that does.
            seen |= {answers} if all(answers) else set()


def _turned(task: Task, old: View, new: View) -> Task:
    def turned(grid: Grid) -> Grid:
        return freeze(new.show(old.undo(np.array(grid))).tolist())

    return Task(tuple(Pair(turned(pair.input), turned(pair.output)) for pair in task.train), ())


def solved_task(recipe: Recipe, task: Task) -> str | None:
    public, candidates = public_sets(), _candidates(recipe.family.relation, deeds(task.train))
    signatures = public.signatures[candidates]
    forms = [(RecipeRule(recipe), task), *other_forms(recipe, task)] if candidates else []
    for number, (rule, own) in enumerate(forms):
        puzzle = Puzzle(own.train)
        solver = Solver(rule, own, puzzle)
        closest = nearest(signatures, signature(own.train[:2]), _CLOSEST if number else len(candidates))
        for rank, key in enumerate(public.keys[candidates[index]] for index in closest):
            theirs, tries = public.puzzle(key), _TRIES_BY_RANK[rank] if rank < len(_TRIES_BY_RANK) else 1
            likely = (
                rank < _CLOSEST
                or key in public.often_solved
                or puzzle.habits.allow(theirs.habits, in_part=True)
            )
            if likely and solver.solves(theirs, tries, as_is=tries > 1, patient=rank < _CLOSEST):
                return key
    return None


def survey(family: type[Family]) -> dict[str, Any]:
    """For each barred rule, the public task that it solves; None if it drew no scene to be tried with."""
    solved = {}
    for key, variant in variants(family).items():
        own = own_task(variant, Random(key))
        if own is None or (public := solved_task(*own)):
            solved[key] = public if own else None
    return {"solved": solved}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="also the families that have not changed")
    refresh_table("survey", survey, parser.parse_args().all)


if __name__ == "__main__":
    main()
