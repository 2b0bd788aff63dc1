"""Drawing single pairs from a rule: seeded, bounded, and with the exact trouble if none comes."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from random import Random

from arcgen.core.tasks import Grid, Pair, Shape, Task, area, colors, shape, shape_relation
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Draw, Rule, RuleError

# A paid rule is worth many tries. A free one is quickly replaced by another.
_TRIES_EXACT = 300
_TRIES_LOOSE = 40
# A crash may be a loop that ran to its limit, so it uses up this share of the tries.
_CRASH_SHARE = 0.1
_CHOICES_OF_OUTPUT_SHAPE = 4
# With more answers than this, a test answer that repeats a training output is a giveaway.
FEW_ANSWERS = 10
# So many draws in a row with no new answer end the count.
_STALE_DRAWS = 15


class PairSource:
    def __init__(self, rule: Rule, palette: Iterable[int], density: float | None) -> None:
        self._rule = rule
        self._palette = frozenset(palette)
        self._density = density
        self._has_many_answers = cache(self._count_answers)

    def draw(self, rng: Random, shapes: tuple[Shape, Shape], offered: Sequence[int], effort: float) -> Pair:
        """A pair of these shapes that shows the rule. Raises Rejection with the commonest trouble."""
        near = []
        for pair in islice(self._pairs(rng, shapes, offered, effort), _CHOICES_OF_OUTPUT_SHAPE):
            if shape(pair.output) == shapes[1]:
                return pair
            near.append(pair)
        return min(near, key=lambda pair: abs(area(pair.output) - math.prod(shapes[1])))

    def gives_answer_away(self, task: Task) -> bool:
        """Whether a test repeats a training output though the rule has many answers for grids of its size."""
        shown = {pair.output for pair in task.train}
        repeats = (pair for pair in task.test if pair.output in shown)
        return any(self._has_many_answers((shape(pair.input), shape(pair.output))) for pair in repeats)

    def _count_answers(self, shapes: tuple[Shape, Shape]) -> bool:
        # The seed is fixed so that an audit comes to the same verdict.
        rng, palette = Random(0), sorted(self._palette)
        answers: set[Grid] = set()
        stale = 0
        with suppress(Rejection):
            while stale < _STALE_DRAWS and len(answers) <= FEW_ANSWERS:
                answer = next(self._pairs(rng, shapes, rng.sample(palette, len(palette)), 1)).output
                stale = stale + 1 if answer in answers else 0
                answers.add(answer)
        return len(answers) > FEW_ANSWERS

    def _pairs(
        self, rng: Random, shapes: tuple[Shape, Shape], offered: Sequence[int], effort: float
    ) -> Iterator[Pair]:
        """Sound pairs until the tries are spent. Raises Rejection if there was none."""
        tries = (_TRIES_EXACT if self._rule.exact_output_shapes else _TRIES_LOOSE) * effort
        spent, found = 0.0, False
        troubles: list[Rejection] = []
        while spent < tries:
            spent += 1
            try:
                yield self._try(Draw(rng.getrandbits(63), *shapes, tuple(offered), self._density))
                found = True
            except RuleError as error:
                troubles.append(Rejection("program_error", str(error)))
                spent += tries * _CRASH_SHARE
            except Rejection as trouble:
                troubles.append(trouble)
        if not found:
            raise _commonest(troubles, shapes)

    def _try(self, draw: Draw) -> Pair:
        grid = self._rule.make_input(draw)
        if grid is None:
            raise Rejection("no_input", "make_input returned None")
        if shape(grid) != draw.shape:
            raise Rejection("wrong_shape", f"make_input returned a {size_text(shape(grid))} grid")
        self._check_colors(grid, "make_input")
        output = self._rule.transform(grid)
        if not self._output_shape_will_do(shape(output), draw):
            raise Rejection("wrong_shape", f"transform returned a {size_text(shape(output))} grid")
        self._check_colors(output, "transform")
        if output == grid:
            raise Rejection("identity_pair", "transform returned its input unchanged")
        return Pair(grid, output)

    def _check_colors(self, grid: Grid, maker: str) -> None:
        used = colors(grid)
        if not used:
            raise Rejection("blank_grid", f"{maker} returned an all-black grid")
        if strays := used - self._palette:
            problem = f"{maker} used colours {sorted(strays)}, outside the palette {sorted(self._palette)}"
            raise Rejection("wrong_palette", problem)

    def _output_shape_will_do(self, found: Shape, draw: Draw) -> bool:
        if self._rule.exact_output_shapes:
            return found == draw.output_shape
        return shape_relation([(draw.shape, found)]) == shape_relation([(draw.shape, draw.output_shape)])


def size_text(size: Shape) -> str:
    return "{}x{}".format(*size)


def _commonest(troubles: list[Rejection], shapes: tuple[Shape, Shape]) -> Rejection:
    """An unlucky draw says least, so any other trouble is named before it."""
    counts = Counter(trouble.reason for trouble in troubles)
    reasons = sorted(counts, key=lambda reason: (reason == "no_input", -counts[reason]))
    examples = {trouble.reason: trouble.problem for trouble in troubles}
    found = "; ".join(f"{counts[reason]} like this: {examples[reason]}" for reason in reasons)
    arguments = "rows={}, cols={}, out_rows={}, out_cols={}".format(*shapes[0], *shapes[1])
    return Rejection(reasons[0], f"all {len(troubles)} draws with {arguments} failed. {found}")
