"""The built-in author: hands out slots to worker processes and keeps rules and families from repeating."""

import math
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from arcgen.authors.author import NO_FAMILY_FITS, Attempt, Author, Candidate, Failure
from arcgen.authors.builtin.compose import Order, compose
from arcgen.core.processes import process_pool
from arcgen.core.slots import Slot
from arcgen.rules.builtin.catalog import all_families, rule_key
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import Steering
from arcgen.rules.builtin.recipe import RecipeRule
from arcgen.rules.rejection import Rejection
from arcgen.sets.reference import Reference

# 3% of a 400-task set, which is also 48% of a mechanic's 25.
_FAMILY_CAP = 12
_FAMILY_SHARE_OF_SET = 0.03
_FAMILY_SHARE_OF_MECHANIC = 0.48
# With no planned mechanic, the anchor's own is tried first, so that the set has about the public mix.
_ANCHOR_MECHANIC_WEIGHT = 60
_SEARCHES_PER_ANCHOR = 3


class BuiltinAuthor(Author):
    # Fixed, not a multiple of the worker count: what an attempt knows of the others must not depend on it.
    window = 16
    in_order = True

    def __init__(self, slots: Sequence[Slot], reference: Reference, max_workers: int) -> None:
        self._reference = reference
        self._pool = process_pool(min(max_workers, self.window, math.ceil(len(slots) / 4)))
        per_mechanic = max(Counter(slot.mechanic for slot in slots if slot.mechanic).values(), default=0)
        self._family_cap = max(
            _FAMILY_CAP, int(_FAMILY_SHARE_OF_SET * len(slots)), int(_FAMILY_SHARE_OF_MECHANIC * per_mechanic)
        )
        self._used_rules: set[str] = set()
        self._family_uses: Counter[str] = Counter()
        self._steering = Steering()

    def start(self, attempts: Sequence[Attempt]) -> list[Future[Candidate]]:
        return [self._pool.submit(_write, self._order(attempt)) for attempt in attempts]

    def priority(self, slot: Slot) -> tuple[float, ...]:
        """Slots that few families fit come first, while those families still have room."""
        smallest = min(math.prod(shapes[0]) for shapes in slot.pair_shapes)
        return (min(smallest, 150) * min(len(slot.palette), 4) * (1 + (slot.shape_relation == "same_size")),)

    def check(self, candidate: Candidate) -> None:
        variant = _variant(candidate)
        if rule_key(variant) in self._used_rules:
            raise Rejection("same_recipe")
        if self._family_uses[type(variant).__name__] >= self._family_cap:
            raise Rejection("family_full")
        # Even if the last gate rejects it: it would only be chosen, and rejected, again.
        self._used_rules.add(rule_key(variant))

    def keep(self, attempt: Attempt, candidate: Candidate, *, replaced: bool = False) -> None:
        # A task whose recipe is retired comes without a rule.
        if candidate.rule:
            self._used_rules.add(rule_key(_variant(candidate)))
        self._family_uses[candidate.details["family"]] += not replaced
        if anchor := self._reference.tasks.get(attempt.slot.anchor or ""):
            self._steering.note(candidate.task.pairs, anchor.pairs)

    def moves(self, earlier: Sequence[Failure], max_rounds: int) -> int:
        misses = sum(failure.reason == NO_FAMILY_FITS for failure in earlier)
        return max(0, misses - _SEARCHES_PER_ANCHOR + 1)

    def stop(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def report(self) -> dict[str, Any]:
        return {
            "dedup_method": "structure and behaviour; sentences come from templates, so none is embedded",
            "family_cap": self._family_cap,
        }

    def _order(self, attempt: Attempt) -> Order:
        slot = attempt.slot
        anchor = self._reference.tasks.get(slot.anchor or "")
        favourite = self._reference.mechanics.get(slot.anchor or "")
        weights = {
            name: (_ANCHOR_MECHANIC_WEIGHT if family.mechanic == favourite else 1)
            / (1 + self._family_uses[name])
            for name, family in all_families().items()
            if slot.mechanic in (None, family.mechanic) and self._family_uses[name] < self._family_cap
        }
        used = frozenset(key for key in self._used_rules if key.partition("/")[0] in weights)
        return Order(slot, attempt.seed, used, weights, self._steering.aims(anchor.pairs if anchor else ()))


def _write(order: Order) -> Candidate:
    rule, proof = compose(order)
    variant = rule.recipe.family
    details = {
        "checks": proof.checks,
        "family": type(variant).__name__,
        "family_mechanic": variant.mechanic,
        "family_categories": list(variant.categories),
    }
    return Candidate(proof.task, rule.sentence, rule, details)


def _variant(candidate: Candidate) -> Family:
    if not isinstance(candidate.rule, RecipeRule):
        raise TypeError("the built-in author only knows its own rules")
    return candidate.rule.recipe.family
