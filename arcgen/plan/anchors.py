"""Reading a slot from its anchor."""

import random
from fractions import Fraction

from arcgen.core.slots import Slot
from arcgen.core.tasks import MAX_SIDE, Pair, Shape, area, shape
from arcgen.core.taxonomy import nearest_level
from arcgen.sets.reference import Reference
from arcgen.stats.measures import Measures

# The public sets have at most ten training pairs. Of an anchor that has more, the first ten count.
MAX_PAIRS = 10


def slot_from_anchor(
    reference: Reference,
    anchor: str,
    rng: random.Random,
    *,
    category: str | None = None,
    mechanic: str | None = None,
    borrowed: bool = False,
) -> Slot:
    """Read a slot whole from one task, so that its properties keep their joint distribution."""
    task, rating = reference.tasks[anchor], reference.ratings.get(anchor)
    train, test = task.train[:MAX_PAIRS], task.test[:MAX_PAIRS]
    measures = Measures.of_task(task)
    palette = draw_palette(reference.color_frequency, max(1, measures.colors), rng)
    return Slot(
        train_input_shapes=tuple(shape(pair.input) for pair in train),
        test_input_shapes=tuple(shape(pair.input) for pair in test),
        train_output_shapes=tuple(shape(pair.output) for pair in train),
        test_output_shapes=tuple(_output_shape(pair, train) for pair in test),
        palette=palette,
        density=round(measures.density or 0, 2),
        test_new_colors=min(measures.test_new_colors, len(palette) - 1),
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


def _output_shape(pair: Pair, train: tuple[Pair, ...]) -> Shape:
    """A withheld answer is scaled as all training pairs are, or else is as large as the likest one's."""
    if pair.output:
        return shape(pair.output)
    scales = {tuple(map(Fraction, shape(each.output), shape(each.input))) for each in train}
    if len(scales) > 1:
        return shape(min(train, key=lambda each: abs(area(each.input) - area(pair.input))).output)
    rows, cols = (
        min(max(1, round(side * scale)), MAX_SIDE)
        for side, scale in zip(shape(pair.input), scales.pop(), strict=True)
    )
    return rows, cols
