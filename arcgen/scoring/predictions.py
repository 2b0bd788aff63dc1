"""Marking answers that a solver gave elsewhere."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TypeGuard

from arcgen.core.errors import InputError
from arcgen.core.tasks import Grid, MalformedError, Task, parse_grid
from arcgen.scoring.outcomes import Outcome, TaskResult
from arcgen.scoring.sets import ScoredSet
from arcgen.scoring.submissions import Attempts, Submission, some

_SPELLINGS: dict[object, int] = {spell(color): color for color in range(10) for spell in (float, str)}


def mark_submission(submission: Submission, scored: ScoredSet, attempts: int) -> dict[str, TaskResult]:
    """Every scored task gets a result: one that the file lacks is wrong."""
    last = _last_counted(submission, attempts)
    return {key: _mark_task(submission.tasks.get(key, {}), task, last) for key, task in scored.tasks.items()}


def submission_warnings(submission: Submission, scored: ScoredSet, attempts: int) -> Iterator[str]:
    if submission.strangers:
        yield f"ids that the set lacks are ignored: {some(submission.strangers)}."
    last = _last_counted(submission, attempts)
    if max(submission.attempt_numbers, default=0) > last:
        yield f"attempts after attempt_{last} are ignored; --attempts sets how many count."
    tests = {key: submission.tasks.get(key) or {} for key in scored.tasks}
    if long := [key for key, task in scored.tasks.items() if max(tests[key], default=0) >= len(task.test)]:
        yield f"answers past a task's last test are ignored ({some(long)})."
    if short := [
        key
        for key, task in scored.tasks.items()
        if tests[key] and set(range(len(task.test))) - tests[key].keys()
    ]:
        yield f"some tests of a task have no entry and count as wrong ({some(short)})."
    if absent := sum(key not in submission.tasks for key in scored.tasks):
        yield (
            f"{absent:,} of the {len(scored.tasks):,} tasks have no entry and count as wrong. "
            "If the solver was given only some, choose those with --first N or --ids."
        )


def refuse_other_sample(path: Path, submission: Submission, scored: ScoredSet) -> None:
    """`visualize_tasks.py --limit` takes the first tasks. Against a sample, most answers would be lost."""
    count, answered = len(scored.tasks), submission.tasks.keys()
    if answered <= set(islice(scored.source.tasks, count)) and answered - scored.tasks.keys():
        raise InputError(
            f"{path} answers only the set's first {count} tasks, as visualize_tasks.py --limit shows them, "
            f"but --limit here draws a stratified sample; use --first {count} in its place"
        )


def mark_grid(value: object, answer: Grid) -> Outcome:
    if value in (None, [], [[]]):
        return Outcome.MISSING
    try:
        grid = parse_grid([list(map(_whole, row)) for row in value] if _is_table(value) else value)
    except MalformedError:
        return Outcome.UNREADABLE
    return Outcome.RIGHT if grid == answer else Outcome.WRONG


def _last_counted(submission: Submission, attempts: int) -> int:
    """A file with an attempt_0 counts from 0."""
    return attempts - (0 in submission.attempt_numbers)


def _mark_task(tests: dict[int, Attempts] | None, task: Task, last: int) -> TaskResult:
    return TaskResult(
        [
            _mark_test(None if tests is None else tests.get(index, {}), pair.output, last)
            for index, pair in enumerate(task.test)
        ]
    )


def _mark_test(given: Attempts, answer: Grid, last: int) -> list[Outcome]:
    if given is None:
        return [Outcome.UNREADABLE]
    return [mark_grid(given[number], answer) for number in sorted(given) if number <= last] or [
        Outcome.MISSING
    ]


def _is_table(value: object) -> TypeGuard[list[list[object]]]:
    return isinstance(value, list) and all(isinstance(row, list) for row in value)


def _whole(cell: object) -> object:
    """Some solvers write colour 3 as 3.0 or "3"."""
    return _SPELLINGS.get(cell, cell) if isinstance(cell, float | str) else cell
