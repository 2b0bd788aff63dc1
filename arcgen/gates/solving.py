"""Whether a rule solves another rule's task, once the colours are matched."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, cycle

from arcgen.core.tasks import Grid, Pair, Task, area, shape
from arcgen.gates.roles import AS_IS, Matching, Roles, color_roles, matchings
from arcgen.rules.rule import Draw, Rule, RuleError

# With fewer cells in its different answers, and fewer pairs, some recolouring can fit a task by chance.
_TELLING_CELLS = 16
_TELLING_PAIRS = 16
_FRESH_DRAWS = 48


class Puzzle:
    """The pairs that a rule must reproduce to count as solving a task."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        # A wrong rule nearly always fails its first pair, so that is a small one in which something happens.
        self.pairs = sorted(pairs, key=lambda pair: (pair.input == pair.output, area(pair.input)))
        answers = {pair.output for pair in pairs if pair.output != pair.input}
        self.telling = len(answers) > 1 and (
            sum(map(area, answers)) >= _TELLING_CELLS or len(pairs) >= _TELLING_PAIRS
        )
        self.trivial = not answers or len({pair.output for pair in pairs}) == 1 < len(pairs)

    @cached_property
    def roles(self) -> Roles:
        return color_roles(self.pairs)

    @cached_property
    def input_colors(self) -> frozenset[int]:
        return frozenset(chain.from_iterable(row for pair in self.pairs for row in pair.input))


class Solver:
    """A rule, with the roles that colours have in its own task."""

    def __init__(self, rule: Rule, task: Task, own: Puzzle) -> None:
        self._rule = rule
        self._task = task
        self._own = own

    @cached_property
    def _hurried(self) -> Rule:
        return self._rule.hurried(self._task)

    @cached_property
    def longer_puzzle(self) -> Puzzle:
        """Its own task with fresh pairs, for when that task's answers are too small to tell rules apart."""
        pairs = dict.fromkeys(self._own.pairs)
        palette, density = tuple(sorted(self._task.palette)), self._task.density
        for seed, model in zip(range(_FRESH_DRAWS), cycle(self._own.pairs)):
            if len(pairs) < _TELLING_PAIRS:
                with suppress(RuleError):
                    draw = Draw(seed, shape(model.input), shape(model.output), palette, density)
                    if grid := self._rule.make_input(draw):
                        pairs[Pair(grid, self._rule.transform(grid))] = None
        return Puzzle(list(pairs))

    def solves(self, puzzle: Puzzle, tries: int, *, as_is: bool = True) -> bool:
        """Try the `tries` likeliest matchings of colours. Tiny answers count only in their own colours."""
        if puzzle.telling:
            return self.solves_recolored(puzzle, tries, as_is=as_is)
        return not puzzle.trivial and self._hurried.fits(puzzle.pairs[:1]) and self._rule.fits(puzzle.pairs)

    def solves_recolored(self, puzzle: Puzzle, tries: int, *, as_is: bool = True) -> bool:
        candidates = [AS_IS] * as_is + matchings(puzzle.roles, self._own.roles, tries)
        different = {tuple(matching[c] for c in puzzle.input_colors): matching for matching in candidates}
        return any(self._fits(puzzle, matching) for matching in different.values())

    def _fits(self, puzzle: Puzzle, matching: Matching) -> bool:
        # Colours that only outputs have need no guess: the rule's answers show what stands for them.
        links = {(color, matching[color]) for color in puzzle.input_colors}
        for index, pair in enumerate(puzzle.pairs):
            answer = (self._rule if index else self._hurried).answer(_recolored(pair.input, matching))
            if answer is None or shape(answer) != shape(pair.output):
                return False
            links.update(zip(chain.from_iterable(pair.output), chain.from_iterable(answer), strict=True))
            if not len(links) == len(dict(links)) == len({ours for _, ours in links}):
                return False
        return True


def _recolored(grid: Grid, matching: Matching) -> Grid:
    table = bytes(matching).ljust(256)
    return grid if matching == AS_IS else tuple(tuple(bytes(row).translate(table)) for row in grid)
