"""The anchors that a slot may be read from."""

import random
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from arcgen.core.slots import Slot
from arcgen.plan.anchors import slot_from_anchor
from arcgen.sets.reference import Reference

# With fewer anchors than this, a mechanic's tasks would repeat a handful of shapes.
MIN_ANCHORS = 8


@dataclass(frozen=True)
class Pool:
    own: tuple[str, ...]
    borrowed: tuple[str, ...] = ()

    @property
    def anchors(self) -> tuple[str, ...]:
        return self.own + self.borrowed


@lru_cache(maxsize=4)
def anchor_slots(reference: Reference) -> dict[str, Slot]:
    """Each anchor read once, without labels. Only the length of these palettes means anything."""
    rng = random.Random(0)
    return {anchor: slot_from_anchor(reference, anchor, rng) for anchor in sorted(reference.tasks)}


def whole_pool(reference: Reference) -> Pool:
    return Pool(tuple(anchor_slots(reference)))


def category_pool(reference: Reference, category: str) -> Pool:
    return Pool(tuple(key for key in anchor_slots(reference) if reference.categories.get(key) == category))


def mechanic_pool(reference: Reference, mechanic: str) -> Pool:
    """The mechanic's anchors, with borrowed ones if it has too few."""
    slots = anchor_slots(reference)
    own = tuple(key for key in slots if reference.mechanics.get(key) == mechanic)
    if len(own) >= MIN_ANCHORS:
        return Pool(own)
    if not own:
        return Pool((), tuple(slots))
    relations = {slots[key].shape_relation for key in own}
    fitting = tuple(key for key in slots if key not in own and slots[key].shape_relation in relations)
    [(commonest, _)] = Counter(sorted(reference.categories.get(key, "") for key in own)).most_common(1)
    related = tuple(key for key in fitting if reference.categories.get(key) == commonest)
    others = tuple(key for key in slots if key not in own)
    return Pool(own, next((keys for keys in (related, fitting) if len(own + keys) >= MIN_ANCHORS), others))
