"""Marking Kaggle's `submission.json`: `{id: [{"attempt_1": grid, "attempt_2": grid}, ...]}`."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, TypeGuard

from arcgen.core.errors import InputError
from arcgen.core.tasks import Grid, MalformedError, Task, parse_grid
from arcgen.core.terminal import notice
from arcgen.scoring.outcomes import Outcome, TaskResult
from arcgen.scoring.sets import ScoredSet
from arcgen.sets.taskfiles.decoding import Members, plain_object, read_document, refuse_repeats

_FORMAT = 'Kaggle\'s form, {"ID": [{"attempt_1": GRID, "attempt_2": GRID}]} with one object for each test'
_SPELLINGS: dict[object, int] = {spell(color): color for color in range(10) for spell in (float, str)}
_ATTEMPT = re.compile(r"attempt_([1-9][0-9]{0,8})")


def mark_predictions(
    path: Path, scored: ScoredSet, attempts: int, *, is_sample: bool = False
) -> dict[str, TaskResult]:
    """Every scored task gets a result: one that the file lacks is wrong."""
    entries = _read(path, scored)
    if is_sample:
        _refuse_other_sample(path, entries, scored)
    tests = [test for key in scored.tasks for test in _tests(entries.get(key))]
    if any(number > attempts for test in tests for number in _attempts(test)):
        notice(f"{path}: attempts after attempt_{attempts} are ignored; --attempts sets how many count.")
    if long := [key for key, task in scored.tasks.items() if len(_tests(entries.get(key))) > len(task.test)]:
        notice(f"{path}: answers past a task's last test are ignored ({_some(long)}).")
    if absent := sum(key not in entries for key in scored.tasks):
        notice(
            f"{path}: {absent:,} of the {len(scored.tasks):,} tasks have no entry and count as wrong. "
            "If the solver was given only some, choose those with --first N or --ids."
        )
    return {key: _mark_task(entries.get(key), task, attempts) for key, task in scored.tasks.items()}


def _read(path: Path, scored: ScoredSet) -> dict[str, Any]:
    """The entries for tasks of the set."""
    try:
        content = read_document(path, _without_repeats)
    except MalformedError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected {_FORMAT}")
    source = scored.source
    entries = {key: entry for key, entry in content.items() if key in source.tasks}
    if not entries:
        has = f"it has {_some(content)}" if content else "it is empty"
        raise InputError(
            f"{path}: none of its ids is a task of {source.name} ({has}; the set has {_some(source.tasks)})"
        )
    tests = (test for entry in entries.values() for test in _tests(entry))
    if any(entries.values()) and not any(map(_attempts, tests)):
        raise InputError(f"{path}: holds no attempt; expected {_FORMAT}")
    if unknown := [key for key in content if key not in entries]:
        notice(f"{path}: ignored, as {source.name} has no such task: {_some(unknown)}.")
    return entries


def _without_repeats(pairs: Members) -> dict[str, Any]:
    content = plain_object(pairs)
    refuse_repeats(content)
    return content


def _refuse_other_sample(path: Path, entries: dict[str, Any], scored: ScoredSet) -> None:
    """`visualize_tasks.py --limit` takes the first tasks. Against a sample, most answers would be lost."""
    count = len(scored.tasks)
    if entries.keys() <= set(islice(scored.source.tasks, count)) and entries.keys() - scored.tasks.keys():
        raise InputError(
            f"{path} answers only the set's first {count} tasks, as visualize_tasks.py --limit shows them, "
            f"but --limit here draws a stratified sample; use --first {count} in its place"
        )


def _some(ids: Iterable[str]) -> str:
    names = list(ids)
    more = f" and {len(names) - 3:,} more" if names[3:] else ""
    return ", ".join(repr(name[:40]) for name in names[:3]) + more


def _tests(entry: object) -> list[Any]:
    return entry if isinstance(entry, list) else []


def _attempts(test: object) -> dict[int, Any]:
    members = test.items() if isinstance(test, dict) else ()
    return {int(match[1]): grid for key, grid in members if (match := _ATTEMPT.fullmatch(key))}


def _mark_task(entry: object, task: Task, attempts: int) -> TaskResult:
    tests = _tests(entry)
    if entry and not tests:
        return TaskResult([[Outcome.UNREADABLE] for _ in task.test])
    padded = [*tests, *[None] * len(task.test)]
    return TaskResult(
        [_mark_test(test, pair.output, attempts) for test, pair in zip(padded, task.test, strict=False)]
    )


def _mark_test(test: object, answer: Grid, attempts: int) -> list[Outcome]:
    given = _attempts(test)
    if test and not given:
        return [Outcome.UNREADABLE]
    outcomes = [_mark_grid(given[number], answer) for number in sorted(given) if number <= attempts]
    return outcomes or [Outcome.MISSING]


def _mark_grid(value: object, answer: Grid) -> Outcome:
    if value in (None, [], [[]]):
        return Outcome.MISSING
    try:
        grid = parse_grid([list(map(_whole, row)) for row in value] if _is_table(value) else value)
    except MalformedError:
        return Outcome.UNREADABLE
    return Outcome.RIGHT if grid == answer else Outcome.WRONG


def _is_table(value: object) -> TypeGuard[list[list[object]]]:
    return isinstance(value, list) and all(isinstance(row, list) for row in value)


def _whole(cell: object) -> object:
    """Some solvers write colour 3 as 3.0 or "3"."""
    return _SPELLINGS.get(cell, cell) if isinstance(cell, float | str) else cell
