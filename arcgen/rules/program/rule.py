"""A rule that a model wrote as a program. It runs only in the sandbox."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from arcgen.core.source import RuleSource
from arcgen.core.tasks import Grid, MalformedError, Task, area, parse_grid
from arcgen.rules.program.edits import Edit, Kind
from arcgen.rules.program.execution import DRAW_BUDGET, TRANSFORM_BUDGET, Budget, Calls, Executable
from arcgen.rules.program.replay import check_purity
from arcgen.rules.program.rivals import rival_edits, trace, without_guards
from arcgen.rules.program.syntax import brief, hidden, parse, parse_program
from arcgen.rules.program.translation import Editable, Translation, translate
from arcgen.rules.rule import Draw, Rule, RuleError

MAX_SENTENCE = 1000

# What a rival or a hurried rule may spend, given the most that the rule spends on a grid of its task.
_HURRIED_STEPS_FACTOR = 4
_HURRIED_STEPS_EXTRA = 10_000
_HURRIED_SECONDS = 2

_CONTRACT = {
    "RULE": 'RULE = "..."',
    "make_input": "make_input(rng, rows, cols, out_rows, out_cols)",
    "transform": "transform(grid)",
}


class ProgramRule(Rule):
    """Every call starts from the program as it was just after loading. Threads may share one."""

    sandboxed = True

    def __init__(self, code: str) -> None:
        self._code = code
        self.sentence = _executable(code).run(TRANSFORM_BUDGET, _read_sentence)

    @property
    def source(self) -> RuleSource:
        return RuleSource("program", self._code)

    def make_input(self, draw: Draw) -> Grid | None:
        made = _executable(self._code).run(
            DRAW_BUDGET, lambda calls: calls.make_input(draw.seed, draw.shape, draw.output_shape)
        )
        return None if made is None else _as_grid(made, "make_input")

    def transform(self, grid: Grid) -> Grid:
        return self._transform(grid, TRANSFORM_BUDGET)

    def check_replay(self, task: Task) -> None:
        try:
            _executable(self._code).run(
                DRAW_BUDGET, lambda calls: check_purity(calls, parse(self._code), task)
            )
        except RuleError:
            # A pair that is wrong even from clean state is the plainer fault.
            super().check_replay(task)
            raise

    def rivals(self, task: Task) -> Sequence[Rule]:
        hurried = _Hurried(self, task)
        return [_Rival(hurried, edit) for edit in rival_edits(self._code, task)]

    def hurried(self, task: Task) -> Rule:
        return _Hurried(self, task)

    def unguarded(self, task: Task) -> Rule | None:
        edit = without_guards(self._code, task)
        return _Rival(_Hurried(self, task), edit) if edit else None

    def _transform(self, grid: Grid, budget: Budget) -> Grid:
        return _as_grid(_executable(self._code).run(budget, lambda calls: calls.transform(grid)), "transform")


class _Hurried(ProgramRule):
    def __init__(self, rule: ProgramRule, task: Task) -> None:
        self._code, self.sentence = rule._code, rule.sentence
        self._steps = _HURRIED_STEPS_FACTOR * trace(self._code, task.pairs).steps + _HURRIED_STEPS_EXTRA
        self._area = max(area(pair.input) for pair in task.pairs)

    def transform(self, grid: Grid) -> Grid:
        return self._transform(grid, self.budget(grid))

    def budget(self, grid: Grid) -> Budget:
        """A grid larger than the task's own gets more in proportion."""
        steps = self._steps * max(area(grid), self._area) // self._area
        return Budget(min(steps, TRANSFORM_BUDGET.steps), _HURRIED_SECONDS)


class _Rival(ProgramRule):
    """Its sentence names the edit. One that cannot load never answers."""

    def __init__(self, rule: _Hurried, edit: Edit) -> None:
        self._code = rule._code
        self._budget = rule.budget
        self._edit = edit
        self.sentence = edit.description
        self.seldom_differs = edit.kind <= Kind.BOUND
        self.failure_is_telling = edit.kind in (Kind.UNTAUGHT, Kind.BOUND, Kind.ENTRY)

    @property
    def source(self) -> RuleSource:
        """Tells rivals apart. It is never saved."""
        return RuleSource("rival", repr((self._edit.replacements, self._edit.epilogue, self._edit.function)))

    def transform(self, grid: Grid) -> Grid:
        return _as_grid(self._edited.answer_once(self._budget(grid), self._edit.function, grid), "transform")

    @cached_property
    def _edited(self) -> Executable:
        text = _editable(self._code).text(self._edit.replacements)
        return Executable(self._code, Translation(f"{text}\n{self._edit.epilogue}", ()))


# A translation is small and slow to make; a loaded program is large and quick to make.
@lru_cache(maxsize=16_384)
def _translation(code: str) -> Translation:
    return translate(parse_program(code))


@lru_cache(maxsize=512)
def _executable(code: str) -> Executable:
    return Executable(code, _translation(code))


@lru_cache(maxsize=64)
def _editable(code: str) -> Editable:
    return Editable(code)


def _read_sentence(calls: Calls) -> str:
    for name, form in _CONTRACT.items():
        if not calls.evaluate("loading", f"{hidden('describe')}(lambda: {name})[:1]"):
            raise RuleError(f"the program does not define {form}")
    sentence = calls.evaluate("loading", "RULE")
    if not isinstance(sentence, str) or not sentence.strip() or len(sentence) > MAX_SENTENCE:
        raise RuleError(f"RULE must be a string of one or two sentences, at most {MAX_SENTENCE:,} characters")
    return brief(" ".join(sentence.split()), MAX_SENTENCE)


def _as_grid(value: object, function: str) -> Grid:
    if value is None:
        raise RuleError(f"{function} returned None, not a grid")
    try:
        return parse_grid(value, f"the result of {function}")
    except MalformedError as error:
        raise RuleError(str(error)) from None
