"""Where a slot goes when it cannot be filled."""

from collections.abc import Iterable
from dataclasses import replace
from math import isqrt

from arcgen.core.seeds import derive_rng
from arcgen.core.slots import Slot
from arcgen.plan.anchors import draw_palette
from arcgen.plan.pools import Pool, anchor_slots, category_pool, mechanic_pool, whole_pool
from arcgen.plan.targets import UNIT, balance_targets
from arcgen.sets.reference import Reference

# What each difference costs. A colour more or less shifts that mean by about a fifth of a task's worth.
_PER_TASK_OF_A_MEAN = 400
_PER_PAIR = 60
_PER_LEVEL = 60
_OTHER_RELATION = 80
_OTHER_CATEGORY = 5


def similar_slots(reference: Reference, slot: Slot, others: Iterable[tuple[Slot, Slot]] = ()) -> list[Slot]:
    """The slot moved to each other anchor of its pool, with its planned labels and level.

    Those that disturb the set's means least come first. `others` are the moves made so far, each as the
    planned and the actual slot; what they have shifted is then shifted back. A slot whose shapes are the
    user's own, not an anchor's, is never moved.
    """
    bare = anchor_slots(reference)
    if slot.anchor not in bare or bare[slot.anchor].pair_shapes != slot.pair_shapes:
        return []
    moves = [(old.anchor, new.anchor) for old, new in others if old.anchor in bare and new.anchor in bare]
    # For each mean, its pulls and the pull that would leave the set's mean where the plan put it.
    wanted = [
        (pulls, pulls[slot.anchor] + sum(pulls[old] - pulls[new] for old, new in moves))
        for pulls in (target.pulls for target in balance_targets(reference) if target.is_size)
    ]

    def distance(anchor: str) -> int:
        shift = isqrt(sum((pulls[anchor] - ideal) ** 2 for pulls, ideal in wanted))
        other_category = slot.category not in (None, reference.categories.get(anchor))
        unlike = _difference(slot, bare[anchor]) + _OTHER_CATEGORY * other_category
        return _PER_TASK_OF_A_MEAN * shift // UNIT + unlike

    anchors = sorted((key for key in _pool(reference, slot).anchors if key != slot.anchor), key=distance)
    palettes = _palettes(reference, slot)
    return [
        replace(
            bare[anchor],
            palette=palettes[len(bare[anchor].palette)],
            category=slot.category,
            mechanic=slot.mechanic,
            level=slot.level,
            anchor_pool_borrowed=slot.anchor_pool_borrowed,
        )
        for anchor in anchors
    ]


def _pool(reference: Reference, slot: Slot) -> Pool:
    if slot.mechanic:
        return mechanic_pool(reference, slot.mechanic)
    return category_pool(reference, slot.category) if slot.category else whole_pool(reference)


def _difference(slot: Slot, other: Slot) -> int:
    return (
        _PER_PAIR * (abs(slot.n_train - other.n_train) + abs(slot.n_test - other.n_test))
        + _PER_LEVEL * (abs(slot.level - other.level) if slot.level and other.level else 0)
        + _OTHER_RELATION * (slot.shape_relation != other.shape_relation)
    )


def _palettes(reference: Reference, slot: Slot) -> dict[int, tuple[int, ...]]:
    """For each number of colours, a palette that shares as many as it can with the slot's."""
    rng = derive_rng("moved", slot.anchor or "", *slot.palette)
    frequency = reference.color_frequency
    kept = {color: frequency.get(color, 1) for color in slot.palette}
    rest = {color: count for color, count in frequency.items() if color not in kept}
    palettes = {count: draw_palette(kept, count, rng) for count in range(len(kept))}
    palettes[len(kept)] = slot.palette
    for extra in range(1, len(rest) + 1):
        palettes[len(kept) + extra] = tuple(sorted(slot.palette + draw_palette(rest, extra, rng)))
    return palettes
