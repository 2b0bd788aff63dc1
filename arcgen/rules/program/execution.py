"""A program loaded in the sandbox: calls under a budget, and failures told in the program's own lines."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic_monty import MontyError, MontyRuntimeError, MontySyntaxError

from arcgen.core.tasks import Grid, Shape
from arcgen.rules.program.sandbox import MEMORY_MB, Session, in_session
from arcgen.rules.program.syntax import hidden, located
from arcgen.rules.program.translation import Translation, prelude
from arcgen.rules.rule import RuleError

Result = TypeVar("Result")

_STEPS_LEFT = hidden("steps_left")
_GIVEN = f"{hidden('decode')}({hidden('grid')})"
# The interpreter numbers what it is fed: first the prelude, then the program.
_PROGRAM_FILE = "<python-input-1>"


@dataclass(frozen=True)
class Budget:
    """Steps decide. Seconds only end work that steps cannot see, such as `sum(range(10**12))`."""

    steps: int
    seconds: float = 10


# The costliest of 32 model-written programs takes 22,000 steps to transform and 1.3 million to draw.
TRANSFORM_BUDGET = Budget(steps=1_000_000)
DRAW_BUDGET = Budget(steps=8_000_000, seconds=30)


class Executable:
    def __init__(self, code: str, translation: Translation) -> None:
        self.code = code
        self.translation = translation
        self._loaded: bytes | None = None

    def run(self, budget: Budget, work: Callable[["Calls"], Result]) -> Result:
        """Do the work on the program as it is just after loading. Raises RuleError."""
        if self._loaded is None:
            self._loaded = self._run(_toolkit_loaded(for_rivals=False), TRANSFORM_BUDGET, Calls.load)
        return self._run(self._loaded, budget, work)

    def answer_once(self, budget: Budget, function: str, grid: Grid) -> object:
        """Load a rival and give the grid to this function of it. Few rivals are asked twice."""
        snapshot = _toolkit_loaded(for_rivals=True)
        return self._run(snapshot, budget, lambda calls: calls.load_and_answer(function, grid))

    def _run(self, snapshot: bytes, budget: Budget, work: Callable[["Calls"], Result]) -> Result:
        return in_session(snapshot, budget.seconds, lambda session: work(Calls(self, session, budget)))


class Calls:
    """Calls into one copy of a program. Each has the whole budget."""

    def __init__(self, program: Executable, session: Session, budget: Budget) -> None:
        self._program = program
        self._session = session
        self._budget = budget
        self.most_steps = 0

    def load(self) -> bytes:
        self._spend("loading", f"{self._program.translation.text}\n(None, {_STEPS_LEFT})", {})
        return self._session.snapshot()

    def load_and_answer(self, function: str, grid: Grid) -> object:
        call = f"{hidden('answer')}({function}, {_GIVEN})"
        text = f"{self._program.translation.text}\n({call}, {_STEPS_LEFT})"
        return self._spend("transform", text, _giving(grid))

    def transform(self, grid: Grid) -> object:
        return self.evaluate("transform", f"transform({_GIVEN})", _giving(grid))

    def make_input(self, seed: int, shape: Shape, output_shape: Shape) -> object:
        sizes = ", ".join(map(str, (*shape, *output_shape)))
        return self.evaluate("make_input", f"make_input({hidden('seeded')}({seed}), {sizes})")

    def evaluate(self, doing: str, text: str, inputs: dict[str, Any] | None = None) -> Any:
        """The value of an expression. `doing` names it in messages."""
        return self._spend(doing, f"({text}, {_STEPS_LEFT})", inputs or {})

    def _spend(self, doing: str, text: str, inputs: dict[str, Any]) -> Any:
        value, steps_left = self._guarded(doing, text, inputs | {_STEPS_LEFT: self._budget.steps})
        if steps_left < 0:
            raise RuleError(self._out_of_steps(doing))
        self.most_steps = max(self.most_steps, self._budget.steps - steps_left)
        return value

    def _guarded(self, doing: str, text: str, inputs: dict[str, Any]) -> Any:
        try:
            return self._session.run(text, inputs)
        except (MontyRuntimeError, MontySyntaxError) as error:
            lines = [frame.line for frame in error.traceback() if frame.filename == _PROGRAM_FILE]
            line = self._program.translation.source_line(lines[-1]) if lines else None
            raise RuleError(located(self._problem(doing, error), self._program.code, line)) from None
        except (ValueError, TypeError, OverflowError, RecursionError):
            raise RuleError(f"{doing} gave a value that cannot leave the sandbox") from None

    def _problem(self, doing: str, error: MontyError) -> str:
        # The interpreter's own words for these hold byte counts and times, which differ from run to run.
        match error.exception():
            case TimeoutError() if "out of steps" in str(error):
                return self._out_of_steps(doing)
            case TimeoutError():
                return f"{doing} ran for too long"
            case MemoryError():
                return f"{doing} needs more than {MEMORY_MB} MB of memory"
            case SyntaxError() as fault:
                return f"SyntaxError: {fault}"
        return f"{doing} failed with {error}"

    def _out_of_steps(self, doing: str) -> str:
        return f"{doing} did not finish in {self._budget.steps:,} steps (loop rounds and calls)"


def _giving(grid: Grid) -> dict[str, Any]:
    return {hidden("grid"): json.dumps(grid)}


@cache
def _toolkit_loaded(*, for_rivals: bool) -> bytes:
    def load(session: Session) -> bytes:
        session.run(prelude(for_rivals=for_rivals))
        return session.snapshot()

    return in_session(None, 60, load)
