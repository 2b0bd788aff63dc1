"""What a draw is balanced on, as whole numbers, so that every machine makes the same choices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import quantiles

from arcgen.core.taxonomy import LEVELS
from arcgen.plan.pools import anchor_slots
from arcgen.sets.reference import Reference
from arcgen.stats.measures import Measures

# One average task's worth of a mean, or one task of a share.
UNIT = 2000

# Multiples of the promised tolerance. Beyond its leeway, a figure is worth reusing anchors unevenly.
_PROMISED = 1
_NEAR = 4
_CLOSE = 10
# Even mechanics bring their own mix of categories, which no choice of anchors can undo.
_ANY = 1000

Values = Mapping[str, Sequence[int]]


@dataclass(frozen=True)
class Target:
    """A figure of the reference. A draw matches it exactly when the `pulls` of its anchors sum to zero."""

    pulls: dict[str, int]
    is_share: bool
    leeway: int
    weight: int
    # One of the four means that a moved slot should leave alone: input area, rows, columns and colours.
    is_size: bool = False

    @property
    def promised(self) -> bool:
        return self.leeway == _PROMISED

    def tolerance(self, n: int) -> int:
        """The largest sum of pulls allowed. The promise is 0.2% or 0.3 points, and more for a small n."""
        if self.is_share:
            return self.leeway * max(UNIT, UNIT * n * 3 // 1000)
        # A tenth less than promised: pulls are rounded, and assume the reference's number of grids a task.
        return self.leeway * max(UNIT * 7 // 10, UNIT * n * 18 // 10_000)


@lru_cache(maxsize=4)
def balance_targets(reference: Reference) -> list[Target]:
    tasks = {key: Measures.of_slot(slot) for key, slot in anchor_slots(reference).items()}
    areas = {key: task.input_areas for key, task in tasks.items()}
    low, median, high = quantiles(area for each in areas.values() for area in each)

    def read(values: Callable[[Measures], Sequence[int]]) -> Values:
        return {key: values(task) for key, task in tasks.items()}

    def areas_up_to(cut: float) -> Values:
        return {key: [area <= cut for area in each] for key, each in areas.items()}

    sizes = (
        areas,
        read(lambda task: [rows for rows, _ in task.input_shapes]),
        read(lambda task: [cols for _, cols in task.input_shapes]),
        read(lambda task: [task.colors]),
    )
    return [
        *(replace(_mean(values, _PROMISED, 4), is_size=True) for values in sizes),
        _share(read(lambda task: [task.n_train >= 4]), _PROMISED),
        _share(read(lambda task: [task.n_test >= 2]), _PROMISED),
        *_class_shares({key: task.n_train for key, task in tasks.items()}, _PROMISED),
        _mean(read(lambda task: [area**2 for area in task.input_areas]), _CLOSE, 2),
        _mean(read(lambda task: task.output_areas), _CLOSE, 4),
        _mean(read(lambda task: [round(100 * (task.density or 0))]), _CLOSE, 2),
        # Many grids have exactly the median area, so the shares on both sides of it are held.
        _share(areas_up_to(median - 1), _CLOSE, 6),
        _share(areas_up_to(median), _CLOSE, 6),
        _share(areas_up_to(low), _CLOSE, 2),
        _share(areas_up_to(high), _CLOSE, 2),
        _share(read(lambda task: [task.new_test_color]), _CLOSE),
        *_class_shares({key: task.shape_relation for key, task in tasks.items()}, _CLOSE),
        *_class_shares({key: reference.categories.get(key) for key in tasks}, _ANY),
        *_difficulty_targets(reference),
    ]


def _difficulty_targets(reference: Reference) -> list[Target]:
    """An anchor without a rating pulls neither way."""
    slots, ratings = anchor_slots(reference), reference.ratings
    levels = {key: [slot.level] if slot.level else [] for key, slot in slots.items()}
    chances = {key: [round(ratings[key].solve_chance)] if key in ratings else [] for key in slots}
    shares = ({key: [value == level for value in each] for key, each in levels.items()} for level in LEVELS)
    return [
        _mean(levels, _PROMISED, 4),
        _mean(chances, _NEAR, 4),
        *(_share(flags, _NEAR, 2) for flags in shares),
    ]


def _mean(values: Values, leeway: int, weight: int) -> Target:
    return Target(_pulls(values, is_share=False), False, leeway, weight)


def _share(flags: Values, leeway: int, weight: int = 1) -> Target:
    return Target(_pulls(flags, is_share=True), True, leeway, weight)


def _class_shares(classes: Mapping[str, object], leeway: int) -> list[Target]:
    return [
        _share({key: [value == name] for key, value in classes.items()}, leeway)
        for name in dict.fromkeys(classes.values())
    ]


def _pulls(values: Values, *, is_share: bool) -> dict[str, int]:
    """How far each anchor drags the pooled mean of these values: in points for a share, else relatively."""
    total = sum(sum(each) for each in values.values())
    count = sum(len(each) for each in values.values())
    # If all values are zero, or there are none, so are the pulls.
    divisor = count * (count if is_share else total) or 1
    return {
        key: ((sum(each) * count - total * len(each)) * len(values) * UNIT + divisor // 2) // divisor
        for key, each in values.items()
    }
