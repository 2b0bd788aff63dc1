"""Drawing new pairs from a task's rule, at sizes around the task's own."""

from collections.abc import Container, Iterator
from random import Random

from arcgen.core.tasks import MAX_SIDE, Grid, Pair, Shape, Task, colors, shape, shape_relation
from arcgen.gates.copies import is_rich_copy
from arcgen.rules.builtin.recipe import RecipeRule
from arcgen.rules.rule import Draw, Rule, RuleError

Shapes = tuple[Shape, Shape]

# So many draws in a row without a new pair mean that the rule has run dry.
_PATIENCE = 400
# A crash may be a loop that ran to its limit.
_COST_OF_A_CRASH = 10
# How far a side may lie from that of one of the task's own grids.
_SPREAD = 0.3
_SMALLEST_SIDE = 3


def fresh_pairs(rule: Rule, task: Task, taken: Container[int], rng: Random) -> Iterator[Pair]:
    """Checked pairs with distinct inputs, until no more come. `taken` has the hashes of forbidden inputs."""
    sizes, palette, density = _Sizes(task), task.palette, task.density
    seen: set[Grid] = set()
    misses = 0
    while misses < _PATIENCE:
        misses += 1
        shapes = sizes.choose(rng)
        draw = Draw(rng.getrandbits(63), *shapes, _offered(rule, palette, rng), density)
        try:
            pair = _drawn(rule, draw)
            is_new = pair and pair.input not in seen and hash(pair.input) not in taken
            if pair and is_new and _is_sound(rule, draw, pair) and not _gives_test_away(pair, task):
                seen.add(pair.input)
                sizes.worked(shapes)
                misses = 0
                yield pair
        except RuleError:
            misses += _COST_OF_A_CRASH if sizes.is_proven(shapes) else 1


def _offered(rule: Rule, palette: frozenset[int], rng: Random) -> tuple[int, ...]:
    """As many colours as the task has. They are other ones only where the rule is known not to mind."""
    if rule.fixed_colors is None:
        return tuple(rng.sample(sorted(palette), len(palette)))
    free = [color for color in range(1, 10) if color not in rule.fixed_colors]
    return (*rng.sample(free, len(palette - rule.fixed_colors)), *sorted(rule.fixed_colors))


def _drawn(rule: Rule, draw: Draw) -> Pair | None:
    if isinstance(rule, RecipeRule):
        sample = rule.sample(draw)
        return sample[0] if sample else None
    grid = rule.make_input(draw)
    return Pair(grid, rule.transform(grid)) if grid else None


def _is_sound(rule: Rule, draw: Draw, pair: Pair) -> bool:
    """The pair has the sizes and colours that were asked for, shows a change, and replays."""
    asked, found = (draw.shape, draw.output_shape), (shape(pair.input), shape(pair.output))
    fits = found == asked if rule.exact_output_shapes else shape_relation([found]) == shape_relation([asked])
    if not fits or pair.input == pair.output:
        return False
    shown = colors(pair.input), colors(pair.output)
    return all(used and used.issubset(draw.colors) for used in shown) and rule.fits([pair])


def _gives_test_away(pair: Pair, task: Task) -> bool:
    return any(test.output and is_rich_copy(pair, test) for test in task.test)


class _Sizes:
    """Which sizes a rule can draw is learnt by trying. The fewer new ones work, the fewer are tried."""

    def __init__(self, task: Task) -> None:
        self._own = [(shape(pair.input), shape(pair.output)) for pair in task.answered_pairs]
        self._proven = list(dict.fromkeys(self._own))
        self._is_square = all(rows == cols for (rows, cols), _ in self._own)
        self._keeps = [all(before[axis] == after[axis] for before, after in self._own) for axis in (0, 1)]
        self._tried = self._found = 0

    def choose(self, rng: Random) -> Shapes:
        if rng.random() > (self._found + 8) / (self._tried + 10):
            return rng.choice(self._proven)
        self._tried += 1
        before, after = rng.choice(self._own)
        rows, cols = (_sides(before[axis], after[axis], self._keeps[axis], rng) for axis in (0, 1))
        if self._is_square and after[0] == after[1] and rng.random() < 0.5:
            cols = rows
        return (rows[0], cols[0]), (rows[1], cols[1])

    def is_proven(self, shapes: Shapes) -> bool:
        return shapes in self._proven

    def worked(self, shapes: Shapes) -> None:
        if not self.is_proven(shapes):
            self._proven.append(shapes)
            self._found += 1


def _sides(before: int, after: int, keeps: bool, rng: Random) -> tuple[int, int]:
    """A nearby length for an input's side, and a guess at the output's: fixed, shifted or in proportion."""
    proportional = (before // after, 1) if before >= after else (1, round(after / before))
    steps = (1, 1) if keeps else rng.choice([(1, 0), (1, 1), proportional])
    reach = max(2, round(_SPREAD * before)) // steps[0] or 1
    change = rng.randint(-reach, reach)
    new = before + change * steps[0], after + change * steps[1]
    is_possible = new[0] >= min(before, _SMALLEST_SIDE) and new[1] >= 1 and max(new) <= MAX_SIDE
    return new if is_possible else (before, after)
