"""Reading a slot from its anchor."""

import random

from arcgen.core.slots import Slot
from arcgen.core.tasks import shape
from arcgen.core.taxonomy import nearest_level
from arcgen.sets.reference import Reference


def slot_from_anchor(
    reference: Reference,
    anchor: str,
    rng: random.Random,
    *,
    category: str | None = None,
    mechanic: str | None = None,
    borrowed: bool = False,
) -> Slot:
    """Read a slot whole from one public task, so that its properties keep their joint distribution."""
    task, rating = reference.tasks[anchor], reference.ratings.get(anchor)
    return Slot(
        train_input_shapes=tuple(shape(pair.input) for pair in task.train),
        test_input_shapes=tuple(shape(pair.input) for pair in task.test),
        train_output_shapes=tuple(shape(pair.output) for pair in task.train),
        test_output_shapes=tuple(shape(pair.output) for pair in task.test),
        palette=draw_palette(reference.color_frequency, len(task.palette), rng),
        density=round(task.density, 2),
        test_new_colors=len(task.test_new_colors),
        category=category,
        mechanic=mechanic,
        level=nearest_level(rating.level) if rating else None,
        anchor=anchor,
        anchor_pool_borrowed=borrowed,
    )


def draw_palette(frequency: dict[int, int], count: int, rng: random.Random) -> tuple[int, ...]:
    left = dict(frequency)
    for _ in range(count):
        del left[rng.choices(list(left), list(left.values()))[0]]
    return tuple(sorted(frequency.keys() - left.keys()))
