"""Whether the training pairs single out the rule among its rivals, and redrawing them until they do."""

from collections.abc import Callable
from dataclasses import dataclass, field

from arcgen.core.source import RuleSource
from arcgen.core.tasks import Grid, Pair, Task, area
from arcgen.gates.shortcuts import SHORTCUT_COUNT, Shortcut, fitting_shortcuts
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule

MAX_REDRAWS = 20
# Later redraws may show a colour that was kept for the test, since a rival may hang on just that colour.
_REDRAWS_KEEPING_COLORS = 8
# A fresh test may be an easier one, so it is the last resort before a paid program is given up.
_REDRAWS_KEEPING_TESTS = 12
# A shortcut that still solves the whole task after so many redraws is the rule, not the luck of a draw.
_REDRAWS_OF_PLAIN_TASK = 8

# Gives the task with a fresh pair at this position, or None if the draw did not suit it.
Redraw = Callable[[Task, int, bool], Task | None]


@dataclass
class _Rival:
    """A rival with what is known of it, so that it meets no grid twice."""

    rule: Rule
    answers: dict[Grid, Grid | None] = field(default_factory=dict)

    def fits(self, pair: Pair) -> bool:
        return self._answer(pair.input) == pair.output

    def disputes(self, test: Pair) -> bool:
        answer = self._answer(test.input)
        return self.rule.failure_is_telling if answer is None else answer != test.output

    def survives(self, task: Task) -> bool:
        tests = [pair for pair in task.test if pair.output]
        if not all(self.fits(pair) for pair in task.train if pair.input in self.answers):
            return False
        if all(pair.input in self.answers and not self.disputes(pair) for pair in tests):
            return False
        # Most rivals fail on the smallest example, and most of the rest are the rule in other words.
        smallest, *others = sorted(task.train, key=lambda pair: area(pair.input))
        if not self.rule.seldom_differs and not self.fits(smallest):
            return False
        return any(map(self.disputes, tests)) and all(map(self.fits, (smallest, *others)))

    def _answer(self, grid: Grid) -> Grid | None:
        if grid not in self.answers:
            self.answers[grid] = self.rule.answer(grid)
        return self.answers[grid]


@dataclass(frozen=True)
class Settled:
    task: Task
    rivals_tried: int
    redraws: int


def surviving_rivals(rule: Rule, task: Task) -> list[Rule]:
    """The nearby rules that fit every training pair but answer a test differently."""
    return [rival for rival in rule.rivals(task) if _Rival(rival).survives(task)]


def reject_if_plain(task: Task) -> None:
    for shortcut in fitting_shortcuts(task):
        if shortcut.solves_tests:
            raise Rejection("too_plain", f"{shortcut.name} solves the whole task; the rule must ask for more")


def settle(rule: Rule, task: Task, redraw: Redraw) -> Settled:
    """Redraw pairs until no rival and no shortcut survives. Raises Rejection."""
    contest = _Contest(rule, task)
    # The smallest example has refuted most rivals, which would all have to meet its successor.
    examples = sorted(range(len(task.train)), key=lambda position: -area(task.train[position].input))
    tests = range(len(task.train), len(task.pairs)) if rule.sandboxed else ()
    redraws = 0
    while contest.survivor_count:
        if redraws >= _REDRAWS_OF_PLAIN_TASK:
            reject_if_plain(contest.task)
        if redraws == MAX_REDRAWS:
            raise Rejection("ambiguous", contest.problem())
        for position in (*examples, *(tests if redraws >= _REDRAWS_KEEPING_TESTS else ())):
            if contest.survivor_count:
                contest.consider(redraw(contest.task, position, redraws < _REDRAWS_KEEPING_COLORS), position)
        redraws += 1
    return Settled(contest.task, len(contest.rivals) + SHORTCUT_COUNT, redraws)


class _Contest:
    """The best pairs so far, and the rivals that they have yet to refute."""

    task: Task
    _survivors: list[_Rival]
    _shortcuts: list[Shortcut]

    def __init__(self, rule: Rule, task: Task) -> None:
        self._rule = rule
        self.rivals: dict[RuleSource, _Rival] = {}
        self._enlist(task)

    @property
    def survivor_count(self) -> int:
        return len(self._survivors) + len(self._shortcuts)

    def consider(self, task: Task | None, position: int) -> None:
        """Take the fresh pair if it refutes a survivor and the pair that it replaces is not missed more."""
        if task is None:
            return
        shortcuts = fitting_shortcuts(task)
        fresh, is_test = task.pairs[position], position >= len(task.train)
        stays = (rival.disputes(fresh) if is_test else rival.fits(fresh) for rival in self._survivors)
        if len(shortcuts) >= len(self._shortcuts) and all(stays):
            return
        survivors = [rival for rival in self.rivals.values() if rival.survives(task)]
        if not survivors and not shortcuts:
            # Rivals depend on the pairs, and an audit will make them from the final ones.
            self._enlist(task)
        elif len(survivors) + len(shortcuts) <= self.survivor_count:
            self.task, self._survivors, self._shortcuts = task, survivors, shortcuts

    def problem(self) -> str:
        names = [shortcut.name for shortcut in self._shortcuts]
        names += [rival.rule.sentence for rival in self._survivors]
        return (
            f"after {MAX_REDRAWS} redraws the training pairs still fit another rule that does not give the "
            f"test's answer ({'; '.join(names[:3])}). Make every input show this case, or remove the case"
        )

    def _enlist(self, task: Task) -> None:
        for rule in self._rule.rivals(task):
            self.rivals.setdefault(rule.source, _Rival(rule))
        self.task = task
        self._survivors = [rival for rival in self.rivals.values() if rival.survives(task)]
        self._shortcuts = fitting_shortcuts(task)
