"""Choosing a program's rivals from what it does on a task's inputs."""

import ast
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from arcgen.core.tasks import Grid, Pair, Task
from arcgen.rules.program.counting import note_lines
from arcgen.rules.program.edits import Edit, Kind, general_edits, reached_statements
from arcgen.rules.program.execution import TRANSFORM_BUDGET, Calls, Executable
from arcgen.rules.program.situations import WHOLE_GRID_EDITS, situation_edits
from arcgen.rules.program.syntax import hidden, place_of, statements, transform_alone
from arcgen.rules.program.tables import Entry, Tables
from arcgen.rules.program.translation import translate
from arcgen.rules.rule import RuleError

MAX_RIVALS = 120


class Trace(NamedTuple):
    lines: set[int]
    entries: set[Entry]
    # The most for one grid.
    steps: int


def trace(code: str, pairs: Iterable[Pair]) -> Trace:
    """What `transform` does on these inputs, up to its end or its failure."""
    lines, entries, steps = zip(*(_trace(code, pair.input) for pair in pairs), strict=True)
    return Trace(set().union(*lines), set().union(*entries), max(steps))


def rival_edits(code: str, task: Task) -> list[Edit]:
    """Only what a test reaches can change its answer, so nothing else is edited."""
    taught, tested = trace(code, task.train), trace(code, task.test)
    tree = transform_alone(code)
    tables, reached = Tables(tree), reached_statements(tree, tested.lines)
    edits, data = tables.listed_edits(reached)
    edits += [*tables.edits(taught.entries, tested.entries), *WHOLE_GRID_EDITS]
    redefined = {step.name for step in statements(tree) if isinstance(step, ast.FunctionDef)}
    for statement in reached:
        edits += situation_edits(statement, redefined)
        edits += general_edits(statement, tested.lines - taught.lines, data)
    different: dict[object, Edit] = {}
    for edit in sorted(edits, key=lambda edit: edit.kind):
        different.setdefault((edit.replacements, edit.epilogue, edit.function), edit)
    return list(different.values())[:MAX_RIVALS]


def without_guards(code: str, task: Task) -> Edit | None:
    """Drops every `assert`, and each `raise` or `return` that the program's own task never comes to."""
    reached = trace(code, task.pairs).lines
    guards: list[ast.stmt] = []
    for step in statements(transform_alone(code)):
        if step.lineno in reached and isinstance(step, ast.Assert):
            guards.append(step)
        elif step.lineno in reached and isinstance(step, ast.If):
            exits = (end for end in (*step.body, *step.orelse) if isinstance(end, ast.Raise | ast.Return))
            guards += [end for end in exits if end.lineno not in reached]
    replacements = tuple((place_of(guard), "None") for guard in guards)
    return Edit(Kind.BRANCH, "no input is declined", replacements) if guards else None


@lru_cache(maxsize=64)
def _tracing(code: str) -> Executable:
    tree = transform_alone(code)
    Tables(tree).note_reads()
    note_lines(tree)
    return Executable(code, translate(tree))


@lru_cache(maxsize=1024)
def _trace(code: str, grid: Grid) -> Trace:
    def watch(calls: Calls) -> Trace:
        with suppress(RuleError):
            calls.transform(grid)
        lines, entries = calls.evaluate("transform", f"({hidden('lines_reached')}, {hidden('entries_read')})")
        return Trace(lines, entries, calls.most_steps)

    return _tracing(code).run(TRANSFORM_BUDGET, watch)
