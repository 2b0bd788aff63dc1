"""Which colours a rule treats alike, found by running it, and recolouring pairs on the strength of that."""

from collections.abc import Iterable
from functools import cache

from arcgen.core.tasks import Grid, Pair, Task, colors, freeze, pair_colors
from arcgen.rules.rule import Rule


class Recolorer:
    def __init__(self, rule: Rule) -> None:
        self._fixed = rule.fixed_colors
        self._answer = cache(rule.answer)

    def without(self, pair: Pair, unwanted: Iterable[int], spare: Iterable[int]) -> Pair | None:
        """The pair with spare colours in place of the unwanted ones, if the rule cannot tell them apart."""
        spare = list(spare)
        for color in sorted(pair_colors([pair]).intersection(unwanted)):
            used = pair_colors([pair])
            swaps = (self._swapped(pair, color, other) for other in spare if other not in used)
            swapped = next(filter(None, swaps), None)
            if swapped is None:
                return None
            pair = swapped
        return pair

    def unexplained(self, task: Task) -> list[int]:
        """Test-only colours with a meaning of their own, which no example could have taught."""
        if self._fixed is not None:
            return sorted(task.test_new_colors & self._fixed)
        return [color for color in sorted(task.test_new_colors) if not self._has_stand_in(task, color)]

    def _has_stand_in(self, task: Task, color: int) -> bool:
        """Whether it can change places with a colour of some example, there and in the tests."""
        return any(
            all(self._swapped(pair, color, other) for pair in (*task.test, example))
            for example in task.train
            for other in sorted(colors(example.input))
        )

    def _swapped(self, pair: Pair, one: int, other: int) -> Pair | None:
        swapped = Pair(_swap(pair.input, one, other), _swap(pair.output, one, other))
        return swapped if self._answer(swapped.input) == swapped.output else None


def _swap(grid: Grid, one: int, other: int) -> Grid:
    table = list(range(10))
    table[one], table[other] = other, one
    return freeze(map(table.__getitem__, row) for row in grid)
