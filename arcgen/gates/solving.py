"""Whether a rule solves another rule's task, once the colours are matched."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, cycle

from arcgen.core.tasks import Grid, Pair, Task, area, shape
from arcgen.gates.habits import Habits
from arcgen.gates.roles import AS_IS, Matching, Roles, color_roles, matchings
from arcgen.rules.rule import Draw, Rule, RuleError

# With fewer cells in its different answers, and fewer pairs, some recolouring can fit a task by chance.
_TELLING_CELLS = 16
_TELLING_PAIRS = 16
_FRESH_DRAWS = 48
_ROTATED: Matching = (0, *range(2, 10), 1)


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
    def habits(self) -> Habits:
        return Habits(self.pairs)

    @cached_property
    def input_colors(self) -> frozenset[int]:
        return frozenset(chain.from_iterable(row for pair in self.pairs for row in pair.input))


class Solver:
    """A rule, with the roles that colours have in its own task."""

    def __init__(self, rule: Rule, task: Task, own: Puzzle, *, strict: bool = False) -> None:
        """Unless `strict`, a rule may solve a task although it declines some of its pairs."""
        self._strict = strict
        self._rule = rule
        self._task = task
        self._own = own

    @cached_property
    def _hurried(self) -> Rule:
        return self._rule.hurried(self._task)

    @cached_property
    def _unguarded(self) -> Rule | None:
        return None if self._strict else self._rule.unguarded(self._task)

    @cached_property
    def _meaningful_colors(self) -> Sequence[int]:
        """Two matchings that agree on these get the same answers."""
        if self._rule.fixed_colors is not None:
            return [0, *self._rule.fixed_colors]
        rotated = (
            Pair(_recolored(p.input, _ROTATED), _recolored(p.output, _ROTATED)) for p in self._own.pairs
        )
        return [0] if self._hurried.fits(rotated) else range(10)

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

    def solves(self, puzzle: Puzzle, tries: int, *, as_is: bool = True, patient: bool = False) -> bool:
        """Try the `tries` likeliest matchings of colours. Tiny answers count only in their own colours.

        Only if `patient` does it go on when the rule declines the first pair.
        """
        if puzzle.telling:
            return self.solves_recolored(puzzle, tries, as_is=as_is, patient=patient)
        return not puzzle.trivial and all(
            self._answer(pair.input, hurry=not index) == pair.output
            for index, pair in enumerate(puzzle.pairs)
        )

    def solves_recolored(
        self, puzzle: Puzzle, tries: int, *, as_is: bool = True, patient: bool = False
    ) -> bool:
        candidates = [AS_IS] * as_is + matchings(puzzle.roles, self._own.roles, tries)
        if len(candidates) > 1:
            candidates = list({self._effect(matching, puzzle): matching for matching in candidates}.values())
        return any(self._fits(puzzle, matching, patient) for matching in candidates)

    def _effect(self, matching: Matching, puzzle: Puzzle) -> frozenset[tuple[int, int]]:
        meaningful = self._meaningful_colors
        return frozenset((c, matching[c]) for c in puzzle.input_colors if matching[c] in meaningful)

    def _fits(self, puzzle: Puzzle, matching: Matching, patient: bool) -> bool:
        # Colours that only outputs have need no guess: the rule's answers show what stands for them.
        links = {(color, matching[color]) for color in puzzle.input_colors}
        solved: list[Pair] = []
        declines_left = 0 if self._strict else min(len(puzzle.pairs) - 2, len(puzzle.pairs) // 2)
        for pair in puzzle.pairs:
            grid = _recolored(pair.input, matching)
            answer = self._answer(grid, hurry=not solved)
            if answer is None or (answer == grid and pair.output != pair.input):
                if declines_left <= 0 or not (solved or patient):
                    return False
                declines_left -= 1
            elif shape(answer) == shape(pair.output) and _link(links, pair.output, answer):
                solved.append(pair)
            else:
                return False
        return len(solved) == len(puzzle.pairs) or Puzzle(solved).telling

    def _answer(self, grid: Grid, *, hurry: bool) -> Grid | None:
        answer = (self._hurried if hurry else self._rule).answer(grid)
        if answer in (None, grid) and self._unguarded:
            return self._unguarded.answer(grid) or answer
        return answer


def _link(links: set[tuple[int, int]], theirs: Grid, ours: Grid) -> bool:
    """Add the colours that stand for each other in these grids, and say if that is still one to one."""
    for their_row, our_row in zip(theirs, ours, strict=True):
        known = len(links)
        links.update(zip(their_row, our_row, strict=True))
        if len(links) > known and not len(links) == len(dict(links)) == len({color for _, color in links}):
            return False
    return True


def _recolored(grid: Grid, matching: Matching) -> Grid:
    table = bytes(matching).ljust(256)
    return grid if matching == AS_IS else tuple([tuple(bytes(row).translate(table)) for row in grid])
