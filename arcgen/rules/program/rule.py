"""A rule that a model wrote as a program. It runs only in the sandbox."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from arcgen.core.source import RuleSource
from arcgen.core.tasks import Grid, MalformedError, Pair, Task, parse_grid
from arcgen.rules.program.counting import note_lines
from arcgen.rules.program.edits import Edit, edits_at
from arcgen.rules.program.execution import Budget, Calls, Executable
from arcgen.rules.program.replay import check_purity
from arcgen.rules.program.syntax import brief, hidden, parse, parse_program
from arcgen.rules.program.translation import Translation, translate
from arcgen.rules.rule import Draw, Rule, RuleError

# The costliest of 32 model-written programs takes 22,000 steps to transform and 1.3 million to draw.
TRANSFORM_BUDGET = Budget(steps=1_000_000)
DRAW_BUDGET = Budget(steps=8_000_000, seconds=30)
MAX_RIVALS = 120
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
        super().check_replay(task)
        self._program().run(DRAW_BUDGET, lambda calls: check_purity(calls, parse(self._code), task))

    def rivals(self, task: Task) -> Sequence[Rule]:
        taught, tested = (self._lines_reached(pairs) for pairs in (task.train, task.test))
        edits = edits_at(self._code, parse(self._code), taught, tested)
        budget = self._hurried_budget(task)
        return [_Rival(self._code, edit, budget) for edit in edits[:MAX_RIVALS]]

    def hurried(self, task: Task) -> Rule:
        twin = copy(self)
        twin._budget = self._hurried_budget(task)
        return twin

    def _lines_reached(self, pairs: Sequence[Pair]) -> set[int]:
        return {line for pair in pairs for line in _trace(self._code, pair.input).lines}

    def _hurried_budget(self, task: Task) -> Budget:
        steps = max(_trace(self._code, pair.input).steps for pair in task.pairs)
        return Budget(_HURRIED_STEPS_FACTOR * steps + _HURRIED_STEPS_EXTRA, _HURRIED_SECONDS)

    def _program(self) -> Executable:
        return _executable(self._code)


class _Rival(ProgramRule):
    """Its sentence names the edit. It is loaded on its first call, and one that cannot load never answers."""

    def __init__(self, original: str, edit: Edit, budget: Budget) -> None:
        self._code = edit.apply(original)
        self._budget = budget
        self.sentence = edit.describe(original)
        self._original = original
        self._part = edit.part
        self._edited: Executable | None = None

    def _program(self) -> Executable:
        if self._edited is None:
            statement = parse(self._code).body[self._part]
            translation = _translation(self._original).replacing(self._part, statement)
            self._edited = Executable(self._code, translation)
        return self._edited


class _Trace(NamedTuple):
    lines: frozenset[int]
    steps: int


# A translation is small and slow to make; a loaded program is large and quick to make.
@lru_cache(maxsize=16_384)
def _translation(code: str) -> Translation:
    return translate(parse_program(code))


@lru_cache(maxsize=512)
def _executable(code: str) -> Executable:
    return Executable(code, _translation(code))


@lru_cache(maxsize=64)
def _tracing(code: str) -> Executable:
    tree = parse(code)
    note_lines(tree)
    return Executable(code, translate(tree))


@lru_cache(maxsize=1024)
def _trace(code: str, grid: Grid) -> _Trace:
    """What `transform` does on this grid, up to its end or its failure."""

    def watch(calls: Calls) -> _Trace:
        with suppress(RuleError):
            calls.transform(grid)
        return _Trace(frozenset(calls.evaluate("transform", hidden("lines_reached"))), calls.most_steps)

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
