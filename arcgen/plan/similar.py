"""Where a slot goes when it cannot be filled."""

from dataclasses import replace

from arcgen.core.seeds import derive_rng
from arcgen.core.slots import Slot
from arcgen.plan.anchors import draw_palette
from arcgen.plan.pools import Pool, anchor_slots, category_pool, mechanic_pool, whole_pool
from arcgen.sets.reference import Reference
from arcgen.stats.measures import Measures

# What each difference costs, against 100 for sides that are all twice as long.
_PER_PAIR = 80
_PER_COLOR = 15
_OTHER_RELATION = 60
_OTHER_CATEGORY = 5
# A colour shifts the set's mean by about the same share as 45 cells of input area do.
_CELLS_PER_POINT = 3


def similar_slots(reference: Reference, slot: Slot) -> list[Slot]:
    """The slot moved to each other anchor of its pool, most similar first, with its planned labels.

    A slot whose shapes are the user's own, not an anchor's, is never moved.
    """
    bare = anchor_slots(reference)
    if slot.anchor not in bare or bare[slot.anchor].pair_shapes != slot.pair_shapes:
        return []

    def distance(anchor: str) -> int:
        other_category = slot.category not in (None, reference.categories.get(anchor))
        return _difference(slot, bare[anchor]) + _OTHER_CATEGORY * other_category

    others = sorted((key for key in _pool(reference, slot).anchors if key != slot.anchor), key=distance)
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
        for anchor in others
    ]


def _pool(reference: Reference, slot: Slot) -> Pool:
    if slot.mechanic:
        return mechanic_pool(reference, slot.mechanic)
    return category_pool(reference, slot.category) if slot.category else whole_pool(reference)


def _difference(slot: Slot, other: Slot) -> int:
    return (
        _PER_PAIR * (abs(slot.n_train - other.n_train) + abs(slot.n_test - other.n_test))
        + _PER_COLOR * abs(len(slot.palette) - len(other.palette))
        + _OTHER_RELATION * (slot.shape_relation != other.shape_relation)
        + abs(_mean_area(slot) - _mean_area(other)) // _CELLS_PER_POINT
        + sum(75 * abs(a - b) // (a + b) for a, b in zip(_mean_sides(slot), _mean_sides(other), strict=True))
    )


def _mean_area(slot: Slot) -> int:
    areas = Measures.of_slot(slot).input_areas
    return sum(areas) // len(areas)


def _mean_sides(slot: Slot) -> list[int]:
    """Mean rows and columns of inputs and of outputs, in hundredths."""
    sides = [before + after for before, after in slot.pair_shapes]
    return [100 * sum(values) // len(sides) for values in zip(*sides, strict=True)]


def _palettes(reference: Reference, slot: Slot) -> dict[int, tuple[int, ...]]:
    """For each number of colours, a palette that shares as many as it can with the slot's."""
    rng = derive_rng("moved", slot.anchor or "", *slot.palette)
    frequency = reference.color_frequency
    kept = {color: frequency[color] for color in slot.palette}
    rest = {color: count for color, count in frequency.items() if color not in kept}
    palettes = {count: draw_palette(kept, count, rng) for count in range(len(kept))}
    palettes[len(kept)] = slot.palette
    for extra in range(1, len(rest) + 1):
        palettes[len(kept) + extra] = tuple(sorted(slot.palette + draw_palette(rest, extra, rng)))
    return palettes
