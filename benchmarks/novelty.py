"""Recall and cost of the shortlists that find repeated and public rules: `python -m benchmarks.novelty`."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random
from time import process_time

import numpy as np

from arcgen.authors.builtin.recipes import choose_recipe
from arcgen.core.slots import Slot
from arcgen.core.tasks import Grid, Pair, Task, freeze
from arcgen.core.terminal import show_table
from arcgen.gates.build import Builder
from arcgen.gates.known import SIGNATURES_FILE, training_signatures
from arcgen.gates.novelty import RuleIndex, solved_public_task, solved_public_tasks
from arcgen.plan.anchors import slot_from_anchor
from arcgen.rules.builtin.catalog import all_families, rule_key, variants
from arcgen.rules.builtin.recipe import RecipeRule
from arcgen.rules.builtin.view import VIEWS
from arcgen.rules.rejection import Rejection
from arcgen.sets.public import all_public
from arcgen.sets.reference import load_reference

_SLOTS_PER_RULE = 40


@dataclass(frozen=True)
class NoveltyFigures:
    """At one number of accepted tasks. Times are CPU time for a task with a new built-in rule."""

    accepted: int
    repeats_found_by_all_pairs: int
    repeats_found_by_shortlist: int
    same_rule_ms: float
    public_rule_ms: float

    @property
    def recall(self) -> float:
        return self.repeats_found_by_shortlist / self.repeats_found_by_all_pairs


def measure_novelty(
    sizes: Sequence[int] = (400, 4000), newcomers: int = 100, seed: int = 0
) -> list[NoveltyFigures]:
    """A repeat is an accepted rule's task, drawn again in another anchor's sizes and recoloured."""
    rng = Random(seed)
    slots = anchor_slots(rng)
    supply = different_rules(slots, rng)
    fresh = list(islice(supply, newcomers))
    accepted = list(islice(supply, max(sizes)))
    solved_public_task(*fresh[0])  # Builds the public index, which a process does once.
    return [_figures(accepted[:size], fresh, slots, rng) for size in sizes]


def _figures(
    accepted: list[tuple[RecipeRule, Task]],
    fresh: list[tuple[RecipeRule, Task]],
    slots: list[Slot],
    rng: Random,
) -> NoveltyFigures:
    shortlisted, all_pairs = RuleIndex(), RuleIndex(shortlist=len(accepted))
    for number, (rule, task) in enumerate(accepted):
        shortlisted.add(str(number), task, rule)
        all_pairs.add(str(number), task, rule)
    redrawn = (_redrawn(rule, task, slots, rng) for rule, task in rng.sample(accepted, len(accepted)))
    repeats = [_recolored(task, rng) for task in islice(filter(None, redrawn), len(fresh))]
    missed = [task for task in repeats if shortlisted.same_rule(task, None) is None]
    found = len(repeats) - len(missed)
    found_later = sum(all_pairs.same_rule(task, None) is not None for task in missed)

    # A repeat ends the search early, so only the rules that pass are timed.
    new = [(rule, task) for rule, task in fresh if shortlisted.same_rule(task, rule) is None]
    start = process_time()
    for rule, task in new:
        shortlisted.same_rule(task, rule)
    middle = process_time()
    for rule, task in new:
        solved_public_task(rule, task)
    times = (1000 * seconds / len(new) for seconds in (middle - start, process_time() - middle))
    return NoveltyFigures(len(accepted), found + found_later, found, *times)


def public_recall(rules: int = 800, seed: int = 0) -> tuple[int, int]:
    """Of this many built-in rules, how many the shortlist finds to solve a public task, and how many do."""
    rng = Random(seed)
    slots = anchor_slots(rng)
    drawn = islice(different_rules(slots, rng), rules)
    solving = [
        (rule, task) for rule, task in drawn if any(solved_public_tasks(rule, task, len(all_public())))
    ]
    return sum(solved_public_task(rule, task) is not None for rule, task in solving), len(solving)


def different_rules(slots: list[Slot], rng: Random) -> Iterator[tuple[RecipeRule, Task]]:
    """Built-in rules, each with a task. A variant comes in several orientations only if these differ."""
    recipes = [
        (variant, view)
        for family in all_families().values()
        for variant in variants(family).values()
        for view in VIEWS
    ]
    siblings: defaultdict[str, RuleIndex] = defaultdict(RuleIndex)
    for variant, view in rng.sample(recipes, len(recipes)):
        for slot in _slots_like(variant.relation, slots, rng):
            if recipe := choose_recipe(variant, slot, rng):
                rule, earlier = RecipeRule(replace(recipe, view=view)), siblings[rule_key(variant)]
                if (task := _built(rule, slot, rng)) and earlier.same_rule(task, rule) is None:
                    earlier.add(rule.sentence, task, rule)
                    yield rule, task
                break


def anchor_slots(rng: Random) -> list[Slot]:
    reference = load_reference()
    return [slot_from_anchor(reference, anchor, rng) for anchor in reference.tasks]


def _slots_like(relation: str, slots: list[Slot], rng: Random) -> Iterator[Slot]:
    return (slot for slot in rng.sample(slots, _SLOTS_PER_RULE) if slot.shape_relation == relation)


def _redrawn(rule: RecipeRule, task: Task, slots: list[Slot], rng: Random) -> Task | None:
    palette = tuple(sorted(task.palette))
    for slot in _slots_like(task.shape_relation, slots, rng):
        if again := _built(rule, replace(slot, palette=palette, test_new_colors=0), rng):
            return again
    return None


def _built(rule: RecipeRule, slot: Slot, rng: Random) -> Task | None:
    with suppress(Rejection):
        return Builder(rule, slot, rng.getrandbits(63)).build()
    return None


def _recolored(task: Task, rng: Random) -> Task:
    table = [0, *rng.sample(range(1, 10), 9)]

    def repaint(grid: Grid) -> Grid:
        return freeze(map(table.__getitem__, row) for row in grid)

    train, test = (
        tuple(Pair(repaint(p.input), repaint(p.output)) for p in part) for part in (task.train, task.test)
    )
    return Task(train, test)


def store_signatures() -> None:
    """To be run after a change to the signature's features."""
    path = Path(__file__).parent.parent / "arcgen" / SIGNATURES_FILE
    np.savez_compressed(path, signatures=training_signatures(all_public().values()))


def main() -> None:
    rows = [
        [
            figures.accepted,
            f"{figures.repeats_found_by_shortlist} of {figures.repeats_found_by_all_pairs}",
            f"{figures.same_rule_ms:.0f}",
            f"{figures.public_rule_ms:.0f}",
        ]
        for figures in measure_novelty()
    ]
    show_table("Same rule", ["Accepted", "Repeats found", "Same-rule ms", "Public-rule ms"], rows)
    show_table("Public rule", ["Found by the shortlist", "Found by all pairs"], [public_recall()])


if __name__ == "__main__":
    store_signatures() if sys.argv[1:] == ["--store"] else main()
