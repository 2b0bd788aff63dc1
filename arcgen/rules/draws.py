"""Drawing single pairs from a rule: seeded, bounded, and with the exact trouble if none comes."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Draw, Rule, RuleError
from arcgen.tasks import Grid, Pair, Shape, area, colors, shape, shape_relation

# A paid rule is worth many tries. A free one is quickly replaced by another.
_TRIES_EXACT = 300
_TRIES_LOOSE = 40
# A crash may be a loop that ran to its limit, so it uses up this share of the tries.
_CRASH_SHARE = 0.1
_CHOICES_OF_OUTPUT_SHAPE = 4
# With more answers than this, a test answer that repeats a training output is a giveaway.
FEW_ANSWERS = 10
_DRAWS_TO_COUNT_ANSWERS = 24


class PairSource:
    def __init__(self, rule: Rule, palette: Sequence[int], density: float | None, rng: Random) -> None:
        self._rule = rule
        self._palette = frozenset(palette)
        self._density = density
        self._rng = rng

    def draw(self, shapes: tuple[Shape, Shape], offered: Sequence[int], effort: float = 1) -> Pair:
        """A pair of these shapes that shows the rule. Raises Rejection with the commonest trouble."""
        tries = (_TRIES_EXACT if self._rule.exact_output_shapes else _TRIES_LOOSE) * effort
        spent = 0.0
        troubles: list[Rejection] = []
        near: list[Pair] = []
        while spent < tries and len(near) < _CHOICES_OF_OUTPUT_SHAPE:
            spent += 1
            try:
                pair = self._try(Draw(self._rng.getrandbits(63), *shapes, tuple(offered), self._density))
            except RuleError as error:
                troubles.append(Rejection("program_error", str(error)))
                spent += tries * _CRASH_SHARE
            except Rejection as trouble:
                troubles.append(trouble)
            else:
                if shape(pair.output) == shapes[1]:
                    return pair
                near.append(pair)
        if not near:
            raise _commonest(troubles, shapes)
        return min(near, key=lambda pair: abs(area(pair.output) - math.prod(shapes[1])))

    def has_many_answers(self, shapes: tuple[Shape, Shape]) -> bool:
        """Whether fresh draws of these shapes give more than FEW_ANSWERS different outputs."""
        answers: set[Grid] = set()
        offered = sorted(self._palette)
        for _ in range(_DRAWS_TO_COUNT_ANSWERS):
            self._rng.shuffle(offered)
            try:
                answers.add(self.draw(shapes, offered).output)
            except Rejection:
                return False
            if len(answers) > FEW_ANSWERS:
                return True
        return False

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
