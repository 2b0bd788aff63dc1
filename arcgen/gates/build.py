"""Building a task: drawing pairs from a rule until together they fill a slot."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from arcgen.core.slots import Slot
from arcgen.core.tasks import COLOR_NAMES, Pair, Task, colors, pair_colors
from arcgen.gates.draws import PairSource
from arcgen.gates.recolor import Recolorer
from arcgen.gates.structure import REPEATED_ANSWER, Flaw, structure_flaws
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule

# Draws per pair: to cure a flaw, to come closer to the slot, and to find one that leaves a colour out.
_CURING_DRAWS_BLIND = 25
_CURING_DRAWS_STEERED = 5
_POLISHING_DRAWS_BLIND = 4
_POLISHING_DRAWS_STEERED = 1
_THINNING_DRAWS = 12
_NEAR_DENSITY = 0.03
# A miss this large is another kind of picture, such as a black background for a coloured one.
_WRONG_DENSITY = 0.3
# The share of a pair's tries that is spent on it while colours are withheld, and when it is redrawn.
_BRIEF_EFFORT = 0.3


class _Misses(NamedTuple):
    """How far a task is from its slot, what matters most first."""

    flaws: int
    new_colors: int
    density: float


class Builder:
    """The same rule, slot and seed give the same task, and then the same redraws."""

    def __init__(self, rule: Rule, slot: Slot, seed: int) -> None:
        self._rule = rule
        self._slot = slot
        self._shapes = slot.pair_shapes
        self._rng = Random(seed)
        self._source = PairSource(rule, slot.palette, slot.density)
        self._recolorer = Recolorer(rule)
        # A rule that states its colours takes the others as offered. Any other draws them blindly.
        self._steered = rule.fixed_colors is not None
        self._in_every_draw = frozenset(slot.palette)

    def build(self) -> Task:
        """A task with the slot's pair counts, shapes and palette, and no flaw. Raises Rejection."""
        task = self._cured(self._first_draft())
        if not self._steered and 0 < self._slot.test_new_colors < len(self._slot.palette):
            task = self._with_test_only_colors(self._thinned(task))
        task = self._polished(task)
        if self._density_miss(task) > _WRONG_DENSITY:
            problem = (
                f"{task.density:.2f} of the input cells are not black; it must be near {self._slot.density}"
            )
            raise Rejection("wrong_density", problem)
        return task

    def redraw(self, task: Task, position: int, keep_new_colors: bool) -> Task | None:
        """The task with a fresh pair at this position, if that still fills the slot."""
        fresh = self._with_fresh_pair(task, position, withhold=keep_new_colors)
        if fresh is None or self._flaws(fresh) or self._density_miss(fresh) > _WRONG_DENSITY:
            return None
        return None if keep_new_colors and self._color_miss(fresh) > self._color_miss(task) else fresh

    def _first_draft(self) -> Task:
        n_train = self._slot.n_train
        free = self._shuffled(set(self._slot.palette) - (self._rule.fixed_colors or set()))
        withheld = free[: self._slot.test_new_colors] if self._steered else []
        tests: list[Pair] = []
        for position in range(n_train, len(self._shapes)):
            tests.append(self._draw(position, self._offer(withheld, self._lacking(tests))))
        withheld = [color for color in withheld if color in colors(*(pair.input for pair in tests))]
        train: list[Pair] = []
        while len(train) < n_train:
            offered = self._offer(self._lacking(train + tests), self._lacking(train), withheld=withheld)
            try:
                train.append(self._draw(len(train), offered, _BRIEF_EFFORT if withheld else 1))
            except Rejection:
                if not withheld:
                    raise
                del withheld[len(withheld) // 2 :]
        return Task(tuple(train), tuple(tests))

    def _cured(self, task: Task) -> Task:
        flaws = self._flaws(task)
        for position in self._rounds(_CURING_DRAWS_STEERED if self._steered else _CURING_DRAWS_BLIND):
            if not flaws:
                break
            fresh = self._with_fresh_pair(task, position, withhold=self._steered)
            # Taking an equally flawed task too lets the search leave a corner that one pair cannot.
            if fresh and len(fresh_flaws := self._flaws(fresh)) <= len(flaws):
                task, flaws = fresh, fresh_flaws
        if flaws:
            details = "; ".join(flaw.detail for flaw in flaws if flaw.kind == flaws[0].kind)
            raise Rejection(flaws[0].kind, f"however the pairs are redrawn, {details}")
        return task

    def _polished(self, task: Task) -> Task:
        best = _Misses(0, self._color_miss(task), self._density_miss(task))
        for position in self._rounds(_POLISHING_DRAWS_STEERED if self._steered else _POLISHING_DRAWS_BLIND):
            # More draws would not give more test-only colours, but they can give fewer.
            if not best.density and len(task.test_new_colors) <= self._slot.test_new_colors:
                break
            if fresh := self._with_fresh_pair(task, position, withhold=True):
                misses = _Misses(len(self._flaws(fresh)), self._color_miss(fresh), self._density_miss(fresh))
                if misses < best:
                    task, best = fresh, misses
        return task

    def _thinned(self, task: Task) -> Task:
        """Redraw examples that use too much of the palette to leave any of it to the tests."""
        for position in range(len(task.train)):
            for _ in range(_THINNING_DRAWS):
                left_out = len(self._lacking([task.train[position]]))
                if left_out >= self._slot.test_new_colors:
                    break
                fresh = self._with_fresh_pair(task, position, withhold=False)
                if (
                    fresh
                    and len(self._lacking([fresh.train[position]])) > left_out
                    and not self._flaws(fresh)
                ):
                    task = fresh
            if not self._lacking([task.train[position]]):
                break
        return task

    def _with_test_only_colors(self, task: Task) -> Task:
        """Take colours of the test inputs out of the examples, where the rule treats others the same."""
        for color in self._shuffled(colors(*(pair.input for pair in task.test)) & self._varying_colors()):
            if len(task.test_new_colors) >= self._slot.test_new_colors:
                break
            train = [self._without(pair, task.test_new_colors | {color}) for pair in task.train]
            recolored = Task(tuple(filter(None, train)), task.test)
            if all(train) and not self._flaws(recolored):
                task = recolored
        return task

    def _with_fresh_pair(self, task: Task, position: int, *, withhold: bool) -> Task | None:
        n_train, pairs = len(task.train), list(task.pairs)
        others = pairs[:position] + pairs[position + 1 :]
        # The colours that only the tests need to show.
        new = sorted(task.test_new_colors)[: self._slot.test_new_colors if withhold else 0]
        with suppress(Rejection):
            if position < n_train:
                offered = self._offer(
                    self._lacking(others), self._lacking(others[: n_train - 1]), withheld=new
                )
                pair = self._draw(position, offered, _BRIEF_EFFORT)
                pairs[position] = self._without(pair, frozenset(new)) or pair
            else:
                offered = self._offer(self._lacking(others), new, pair_colors(task.train))
                pairs[position] = self._draw(position, offered, _BRIEF_EFFORT)
            return Task(tuple(pairs[:n_train]), tuple(pairs[n_train:]))
        return None

    def _draw(self, position: int, offered: Sequence[int], effort: float = 1) -> Pair:
        pair = self._source.draw(self._rng, self._shapes[position], offered, effort)
        self._in_every_draw &= pair_colors([pair])
        return pair

    def _without(self, pair: Pair, unwanted: frozenset[int]) -> Pair | None:
        return self._recolorer.without(pair, unwanted, self._shuffled(self._varying_colors() - unwanted))

    def _varying_colors(self) -> frozenset[int]:
        """Colours that come and go between draws. Recolouring any other could make the sentence untrue."""
        words = re.findall("[a-z]+", self._rule.sentence.lower())
        unnamed = frozenset(color for color in self._slot.palette if COLOR_NAMES[color] not in words)
        return unnamed - self._in_every_draw

    def _offer(self, *first: Iterable[int], withheld: Sequence[int] = ()) -> list[int]:
        """The palette with these groups of colours at the front, each in random order."""
        order = [color for group in (*first, self._slot.palette) for color in self._shuffled(group)]
        return [color for color in dict.fromkeys(order) if color not in withheld]

    def _lacking(self, pairs: Iterable[Pair]) -> frozenset[int]:
        return frozenset(self._slot.palette) - pair_colors(pairs)

    def _flaws(self, task: Task) -> list[Flaw]:
        flaws = structure_flaws(task)
        if any(flaw.kind == REPEATED_ANSWER for flaw in flaws) and not self._source.gives_answer_away(task):
            flaws = [flaw for flaw in flaws if flaw.kind != REPEATED_ANSWER]
        for color in sorted(self._lacking(task.pairs)):
            flaws.append(Flaw("wrong_palette", f"colour {color} of the palette is in no grid"))
        for color in self._recolorer.unexplained(task):
            detail = f"colour {color} has its own meaning, but is in a test input and in no training pair"
            flaws.append(Flaw("unexplained_colour", detail))
        return flaws

    def _color_miss(self, task: Task) -> int:
        return abs(len(task.test_new_colors) - self._slot.test_new_colors)

    def _density_miss(self, task: Task) -> float:
        if self._steered or self._slot.density is None:
            return 0
        miss = abs(task.density - self._slot.density)
        return miss if miss > _NEAR_DENSITY else 0

    def _rounds(self, count: int) -> Iterable[int]:
        return islice(cycle(range(len(self._shapes))), count * len(self._shapes))

    def _shuffled(self, values: Iterable[int]) -> list[int]:
        ordered = sorted(values)
        self._rng.shuffle(ordered)
        return ordered
