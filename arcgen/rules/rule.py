"""The interface that sandboxed programs and built-in rules share, so that building and gating exist once."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from arcgen.core.source import RuleSource
from arcgen.core.tasks import Grid, Pair, Shape, Task


class RuleError(Exception):
    """The rule crashed, ran too long or gave something that is not a grid. Its author may see the message."""


@dataclass(frozen=True)
class Draw:
    """A request for one input. A rule may ignore `colors` and `density`; the builder checks the result."""

    seed: int
    shape: Shape
    output_shape: Shape
    # The colours that may appear, those that the task still lacks first.
    colors: tuple[int, ...] = ()
    density: float | None = None


class Rule(ABC):
    sentence: str
    # False if outputs need only grow or shrink as the slot's do, coming as close to its shapes as they can.
    exact_output_shapes: bool = True
    # The colours that the rule names, where known. Any other colour may be kept for the test alone.
    fixed_colors: frozenset[int] | None = None
    # A call into the sandbox costs about ten times as much as one in this process.
    sandboxed: bool = False
    # Of a rival: it answers most grids as its rule does, so the test is the quickest way to dismiss it.
    seldom_differs: bool = False
    # Of a rival: if it fails on a test alone, that test needs the very part which the rival lacks.
    failure_is_telling: bool = False

    @property
    @abstractmethod
    def source(self) -> RuleSource: ...

    @abstractmethod
    def make_input(self, draw: Draw) -> Grid | None:
        """An input that shows the rule, or None for an unlucky draw. The same draw gives the same grid."""

    @abstractmethod
    def transform(self, grid: Grid) -> Grid:
        """The output for this input, from clean state. Raises RuleError if there is none."""

    @abstractmethod
    def rivals(self, task: Task) -> Sequence["Rule"]:
        """Nearby rules, one edit each, that a solver of this task might hold instead."""

    def hurried(self, task: Task) -> "Rule":
        """This rule, giving up on a grid that takes far more work than those of its own task."""
        return self

    def unguarded(self, task: Task) -> "Rule | None":
        """This rule without the checks by which it declines grids unlike its own task's, if it has any."""
        return None

    def answer(self, grid: Grid) -> Grid | None:
        try:
            return self.transform(grid)
        except RuleError:
            return None

    def fits(self, pairs: Iterable[Pair]) -> bool:
        return all(self.answer(pair.input) == pair.output for pair in pairs)

    def check_replay(self, task: Task) -> None:
        """Raise RuleError unless the rule reproduces every pair, in any order."""
        if not self.fits(reversed(task.answered_pairs)):
            raise RuleError("transform gives another output when it is run again on the same input")
