"""Whether the training pairs single out the rule among its rivals, and redrawing them until they do."""

from collections.abc import Callable
from dataclasses import dataclass, field

from arcgen.core.source import RuleSource
from arcgen.core.tasks import Pair, Task, area
from arcgen.gates.shortcuts import SHORTCUT_COUNT, Shortcut, fitting_shortcuts
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule

MAX_REDRAWS = 20
# Later redraws may show a colour that was kept for the test, since a rival may hang on just that colour.
_REDRAWS_KEEPING_COLORS = 8

# Gives the task with a fresh training pair at this position, or None if the draw did not suit it.
Redraw = Callable[[Task, int, bool], Task | None]


@dataclass
class _Rival:
    """A rival with what is known of it, so that it meets no grid twice."""

    rule: Rule
    fitted: dict[Pair, bool] = field(default_factory=dict)
    disagrees: bool | None = None

    def fits(self, pair: Pair) -> bool:
        if pair not in self.fitted:
            self.fitted[pair] = self.rule.fits([pair])
        return self.fitted[pair]

    def survives(self, task: Task) -> bool:
        if self.disagrees is False or any(self.fitted.get(pair) is False for pair in task.train):
            return False
        # Most rivals fail on the smallest example, and most of the rest are the rule in other words.
        smallest, *others = sorted(task.train, key=lambda pair: area(pair.input))
        return self.fits(smallest) and self._disagrees(task) and all(map(self.fits, others))

    def _disagrees(self, task: Task) -> bool:
        if self.disagrees is None:
            # A rival that crashes on a test offers a solver no other answer.
            answered = (pair for pair in task.test if pair.output)
            self.disagrees = any(self.rule.answer(pair.input) not in (None, pair.output) for pair in answered)
        return self.disagrees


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
    """Redraw training pairs, never tests, until no rival and no shortcut survives. Raises Rejection."""
    contest = _Contest(rule, task)
    redraws = 0
    while contest.survivor_count:
        if redraws == MAX_REDRAWS:
            raise Rejection("ambiguous", contest.problem())
        for position in range(len(task.train)):
            if contest.survivor_count:
                contest.consider(redraw(contest.task, position, redraws < _REDRAWS_KEEPING_COLORS), position)
        redraws += 1
    return Settled(contest.task, len(contest.rivals) + SHORTCUT_COUNT, redraws)


class _Contest:
    """The best training pairs so far, and the rivals that they have yet to refute."""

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
        fresh = task.train[position]
        if len(shortcuts) >= len(self._shortcuts) and all(rival.fits(fresh) for rival in self._survivors):
            return
        survivors = [rival for rival in self.rivals.values() if rival.survives(task)]
        if not survivors and not shortcuts:
            # Rivals may depend on the examples, and an audit will make them from the final ones.
            self._enlist(task)
        elif len(survivors) + len(shortcuts) <= self.survivor_count:
            self.task, self._survivors, self._shortcuts = task, survivors, shortcuts

    def problem(self) -> str:
        names = [shortcut.name for shortcut in self._shortcuts]
        names += [rival.rule.sentence for rival in self._survivors]
        return (
            f"after {MAX_REDRAWS} redraws the training pairs still fit another rule that answers the test "
            f"differently ({'; '.join(names[:3])}). Make every input show this case, or remove the case"
        )

    def _enlist(self, task: Task) -> None:
        for rule in self._rule.rivals(task):
            self.rivals.setdefault(rule.source, _Rival(rule))
        self.task = task
        self._survivors = [rival for rival in self.rivals.values() if rival.survives(task)]
        self._shortcuts = fitting_shortcuts(task)
