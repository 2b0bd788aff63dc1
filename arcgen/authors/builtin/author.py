"""The built-in author: hands out slots, keeps rules and families from repeating, and steers the set."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import Any

import numpy as np

from arcgen.authors.author import NO_FAMILY_FITS, Attempt, Author, Candidate, Failure
from arcgen.authors.builtin.anchors import Anchors, keeps_palette
from arcgen.authors.builtin.forecast import forecast, plain_chance
from arcgen.authors.builtin.ranking import Order
from arcgen.authors.builtin.rehearsal import far_apart, rehearse, shortfalls
from arcgen.authors.builtin.steering import Course, Steering, Traits
from arcgen.authors.builtin.workers import Workers
from arcgen.core.rating import Rating
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task
from arcgen.rules.builtin.catalog import all_families, rule_key
from arcgen.rules.builtin.likeness import Look, look
from arcgen.rules.builtin.recipe import RecipeRule
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule
from arcgen.sets.reference import Reference
from arcgen.stats.difficulty import Evidence

# 1.5% of a 400-task set, which is also 24% of a mechanic's 25.
_FAMILY_CAP = 6
_FAMILY_SHARE_OF_SET = 0.015
_FAMILY_SHARE_OF_MECHANIC = 0.24
# What a family costs once it is full; the first of its tasks is free.
_FULL_FAMILY_COST = 6.0
_SEARCHES_PER_ANCHOR = 2
_LARGE_AREA = 225
# With more, attempts often choose the same rule. The main process could not keep more workers busy.
_MOST_AT_ONCE = 8


class BuiltinAuthor(Author):
    in_order = True

    def __init__(self, slots: Sequence[Slot], reference: Reference, max_workers: int) -> None:
        # Not a multiple of the worker count: what an attempt knows of the others must not depend on it.
        self.window = max(2, min(_MOST_AT_ONCE, len(slots) // 12))
        self._reference = reference
        self._anchors = Anchors(reference)
        self._workers = Workers(reference, min(max_workers, self.window), len(slots))
        per_mechanic = max(Counter(slot.mechanic for slot in slots if slot.mechanic).values(), default=0)
        self._family_cap = max(
            _FAMILY_CAP, int(_FAMILY_SHARE_OF_SET * len(slots)), int(_FAMILY_SHARE_OF_MECHANIC * per_mechanic)
        )
        self._used_rules: set[str] = set()
        self._family_uses: Counter[str] = Counter()
        self._steering = Steering(len(slots))
        # By slot index: the anchor of its task, and the task's forecast.
        self._forecasts: dict[int, tuple[str | None, Rating]] = {}

    def start(self, attempts: Sequence[Attempt]) -> list[Future[Candidate]]:
        course = self._steering.course()
        return [self._workers.submit(self._order(attempt, course)) for attempt in attempts]

    def priority(self, slot: Slot) -> tuple[float, ...]:
        """Slots that few families fit come first, while those families still have room."""
        smallest = min(math.prod(shapes[0]) for shapes in slot.pair_shapes)
        # If one of these has to move, the set loses many cells, which only later moves can bring back.
        if smallest >= _LARGE_AREA and slot.shape_relation != "same_size":
            return (0,)
        return (min(smallest, 150) * min(len(slot.palette), 4) * (1 + (slot.shape_relation == "same_size")),)

    def check(self, candidate: Candidate) -> None:
        if _key(candidate.rule) in self._used_rules:
            raise Rejection("same_recipe")
        if self._family_uses[candidate.details["family"]] >= self._family_cap:
            raise Rejection("family_full")
        # Even if the last gate rejects it: it would only be chosen, and rejected, again.
        self._bar(candidate.rule)

    def keep(self, attempt: Attempt, candidate: Candidate, *, replaced: bool = False) -> None:
        self._bar(candidate.rule)
        if replaced:
            return
        family, task = candidate.details["family"], candidate.task
        self._family_uses[family] += 1
        seen, difficulty = look(task.pairs), None
        if rating := _forecast_of(candidate, seen, self._anchors.scale):
            self._forecasts[attempt.slot_index] = attempt.slot.anchor, rating
            difficulty = (*rating, float(plain_chance(np.array(rating.level))))
        made = Traits(seen, difficulty, candidate.details["family_mechanic"], keeps_palette(task))
        self._steering.note(made, self._anchors.wanted(attempt.slot))

    def exclude(self, task: Task, sentence: str | None, rule: Rule | None) -> None:
        self._bar(rule)

    def moves(self, earlier: Sequence[Failure], max_rounds: int) -> int:
        misses = sum(failure.reason == NO_FAMILY_FITS for failure in earlier)
        return max(0, misses - _SEARCHES_PER_ANCHOR + 1)

    def difficulty(self, kept: Mapping[str, int]) -> Evidence | None:
        known = {key: self._forecasts[index] for key, index in kept.items() if index in self._forecasts}
        shipped = self._reference.shipped_ratings
        rated = shipped or self._reference.ratings
        tasks = {key: rating for key, (_, rating) in known.items()}
        anchors = {key: rated[anchor] for key, (anchor, _) in known.items() if anchor in rated}
        # The user's own rater has another scale than the forecast, so it can show a miss but not a match.
        if not shipped and not far_apart([(rating, tasks[key]) for key, rating in anchors.items()]):
            anchors = {}
        return Evidence("forecast", None, tasks, anchors) if tasks else None

    def forecast_notice(self, slots: Sequence[Slot]) -> str | None:
        room = {name: self._family_cap - self._family_uses[name] for name in all_families()}
        rehearsal = rehearse(sorted(slots, key=self.priority), self._anchors, self._used_rules, room)
        return "\n".join(shortfalls(rehearsal, len(slots))) or None

    def warm_up(self, slot_count: int) -> None:
        self._workers.warm_up(slot_count)

    def stop(self) -> None:
        self._workers.stop()

    def report(self) -> dict[str, Any]:
        return {
            "dedup_method": "structure and behaviour; sentences come from templates, so none is embedded",
            "family_cap": self._family_cap,
        }

    def _bar(self, rule: Rule | None) -> None:
        if key := _key(rule):
            self._used_rules.add(key)

    def _order(self, attempt: Attempt, course: Course) -> Order:
        slot = attempt.slot
        wanted = self._anchors.wanted(slot)
        costs = {
            name: _FULL_FAMILY_COST * math.sqrt(self._family_uses[name] / self._family_cap)
            + self._anchors.idea_cost(slot, family)
            for name, family in all_families().items()
            if self._family_uses[name] < self._family_cap
        }
        aims, used = self._anchors.aims(slot.anchor), frozenset(self._used_rules)
        return Order(
            slot,
            attempt.seed,
            used,
            costs,
            course,
            aims,
            bool(wanted.steady),
            wanted.difficulty,
            self._anchors.scale,
        )


def _key(rule: Rule | None) -> str | None:
    """None for a program, and for the missing rule of a retired recipe."""
    return rule_key(rule.recipe.family) if isinstance(rule, RecipeRule) else None


def _forecast_of(candidate: Candidate, seen: Look, scale: str) -> Rating | None:
    """A run of the first release stored none, but its recipes may still have one."""
    if stored := candidate.details.get("forecast"):
        return Rating(**stored)
    rule = candidate.rule
    return forecast(rule.recipe.family, candidate.task, seen, scale) if isinstance(rule, RecipeRule) else None
