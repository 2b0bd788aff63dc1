"""A rule that a model wrote as a program. It runs only in the sandbox."""

from collections.abc import Sequence
from functools import lru_cache

from arcgen.rules.counting import note_lines
from arcgen.rules.edits import Edit, edits_at
from arcgen.rules.execution import Budget, Calls, Executable
from arcgen.rules.replay import check_purity
from arcgen.rules.rule import Draw, Rule, RuleError
from arcgen.rules.syntax import brief, hidden, parse, parse_program
from arcgen.rules.translation import translate
from arcgen.runfolder import RuleSource
from arcgen.tasks import Grid, MalformedError, Task, parse_grid

# The costliest of 32 model-written programs takes 22,000 steps to transform and 1.3 million to draw.
TRANSFORM_BUDGET = Budget(steps=1_000_000)
DRAW_BUDGET = Budget(steps=8_000_000, seconds=30)
MAX_RIVALS = 120
MAX_SENTENCE = 1000

# What a rival may spend, given the most that its rule spends on one grid of the task.
_RIVAL_STEPS_FACTOR = 4
_RIVAL_STEPS_EXTRA = 10_000
_RIVAL_SECONDS = 2

_CONTRACT = {
    "RULE": 'RULE = "..."',
    "make_input": "make_input(rng, rows, cols, out_rows, out_cols)",
    "transform": "transform(grid)",
}


class ProgramRule(Rule):
    """Every call starts from the program as it was just after loading. Threads may share one."""

    def __init__(self, code: str) -> None:
        self._code = code
        self._budget = TRANSFORM_BUDGET
        self.sentence = _executable(code).run(TRANSFORM_BUDGET, _read_sentence)

    @property
    def source(self) -> RuleSource:
        return RuleSource("program", self._code)

    def make_input(self, draw: Draw) -> Grid | None:
        made = self._program().run(
            DRAW_BUDGET, lambda calls: calls.make_input(draw.seed, draw.shape, draw.output_shape)
        )
        return None if made is None else _as_grid(made, "make_input")

    def transform(self, grid: Grid) -> Grid:
        return _as_grid(self._program().run(self._budget, lambda calls: calls.transform(grid)), "transform")

    def check_replay(self, task: Task) -> None:
        self._program().run(DRAW_BUDGET, lambda calls: check_purity(calls, parse(self._code), task))
        super().check_replay(task)

    def rivals(self, task: Task) -> Sequence[Rule]:
        traces = [_trace(self._code, pair.input) for pair in task.pairs]
        edits = edits_at(self._code, parse(self._code), set().union(*(lines for lines, _ in traces)))
        steps = max(steps for _, steps in traces)
        budget = Budget(_RIVAL_STEPS_FACTOR * steps + _RIVAL_STEPS_EXTRA, _RIVAL_SECONDS)
        return [_Rival(self._code, edit, budget) for edit in edits[:MAX_RIVALS]]

    def _program(self) -> Executable:
        return _executable(self._code)


class _Rival(ProgramRule):
    """Its sentence names the edit. It is loaded on its first call, and one that cannot load never answers."""

    def __init__(self, code: str, edit: Edit, budget: Budget) -> None:
        self._code = edit.apply(code)
        self._budget = budget
        self.sentence = edit.describe(code)


@lru_cache(maxsize=512)
def _executable(code: str) -> Executable:
    return Executable(code, translate(parse_program(code)))


@lru_cache(maxsize=64)
def _tracing(code: str) -> Executable:
    tree = parse(code)
    note_lines(tree)
    return Executable(code, translate(tree))


def _trace(code: str, grid: Grid) -> tuple[set[int], int]:
    """The lines that `transform` reaches on this grid, and the steps that it takes."""

    def watch(calls: Calls) -> tuple[set[int], int]:
        calls.transform(grid)
        return calls.evaluate("transform", hidden("lines_reached")), calls.most_steps

    return _tracing(code).run(TRANSFORM_BUDGET, watch)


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
