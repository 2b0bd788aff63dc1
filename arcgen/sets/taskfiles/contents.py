"""The tasks in one file: a task, a set of them, Kaggle's pair of files, or JSON Lines."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import taskspec
from arcgen.core.tasks import MalformedError, Task
from arcgen.sets import records
from arcgen.sets.taskfiles.decoding import (
    Fault,
    Parsed,
    check_size,
    members,
    own_id,
    read_document,
    refuse_repeats,
    task_or_object,
)
from arcgen.sets.taskfiles.kaggle import solutions_beside

LINE_SUFFIXES = (".jsonl", ".ndjson")

_RECORD_KEYS = ("prompt", "targets", "metric_name", "post_process", "few_shot_examples")
_NOT_A_TASK = Fault("not_a_task", 'not an object with "train" and "test"')
# An object of some other sort, such as labels or scores: in a folder, a file of these is passed over.
OTHER_DATA = Fault("not_a_task", 'holds no task; a task is an object with "train" and "test"')


class Entry(NamedTuple):
    """A task, or the fault found in its place."""

    place: str
    task_id: str | None
    outcome: Task | Fault


def file_entries(path: Path) -> Iterator[Entry]:
    """Raises MalformedError or OSError if the file as a whole cannot be read."""
    grouper = _RecordGrouper()
    solutions = solutions_beside(path)
    for place, default_id, value in _values(path):
        if isinstance(value, dict) and _is_record(value):
            yield from grouper.add(place, value)
            continue
        for entry in _value_entries(place, default_id, value):
            if solutions and entry.task_id and isinstance(entry.outcome, Task):
                entry = entry._replace(outcome=solutions.join(entry.task_id, entry.outcome))
            yield entry
    yield from grouper.entries()


def _values(path: Path) -> Iterator[tuple[str, str, Any]]:
    """Each value that stands by itself, with its place and the id for a task that has none."""
    if path.suffix.lower() in LINE_SUFFIXES:
        check_size(path)
        for number, value in taskspec.json_lines(path, task_or_object):
            yield f"{path}, line {number}", f"{path.stem}_{number}", value
        return
    document = read_document(path, task_or_object)
    if isinstance(document, list) and any(isinstance(item, Parsed | dict) for item in document):
        for number, item in enumerate(document, 1):
            yield f"{path}, item {number}", f"{path.stem}_{number}", item
    elif isinstance(document, Parsed):
        # ARC harnesses know a task by its file's name, whatever `name` it holds.
        yield str(path), path.stem, replace(document, own_id=None)
    else:
        yield str(path), path.stem, document


def _is_record(content: dict[str, Any]) -> bool:
    return any(key in content for key in _RECORD_KEYS) and not _holds_task(content)


def _holds_task(content: dict[str, Any]) -> bool:
    return any(isinstance(value, Parsed) for _, value in members(content))


def _value_entries(place: str, default_id: str, value: Any) -> Iterator[Entry]:
    if isinstance(value, taskspec.ValidationError):
        yield Entry(place, None, Fault(value.rule, value.message))
    elif isinstance(value, Parsed):
        yield Entry(place, value.own_id or default_id, value.outcome)
    elif value in ({}, []):
        yield Entry(place, None, Fault("not_a_task", "empty, so it holds no task"))
    elif not isinstance(value, dict):
        yield Entry(place, None, _NOT_A_TASK)
    elif not _holds_task(value):
        yield Entry(place, None, OTHER_DATA)
    elif isinstance(value.get("task"), Parsed) and own_id(value) and len(_parsed_keys(value)) == 1:
        yield Entry(place, own_id(value), value["task"].outcome)
    else:
        for key, member in members(value):
            yield Entry(place, key, member.outcome if isinstance(member, Parsed) else _NOT_A_TASK)


def _parsed_keys(content: dict[str, Any]) -> list[str]:
    return [key for key, value in members(content) if isinstance(value, Parsed)]


class _RecordGrouper:
    """Regroups a file's records into tasks. One bad record costs its whole task."""

    def __init__(self) -> None:
        self._groups: dict[str, tuple[str, records.Siblings]] = {}
        self._spoiled: set[str] = set()
        self._record_ids: set[str] = set()

    def add(self, place: str, record: dict[str, Any]) -> Iterator[Entry]:
        task_id = records.arc_id(record)
        try:
            self._check(record)
            _, siblings = self._groups.setdefault(task_id or "", (place, records.Siblings()))
            siblings.add(record)
        except MalformedError as error:
            self._spoiled.add(task_id or "")
            yield Entry(place, task_id or own_id(record), Fault.of(error))

    def _check(self, record: dict[str, Any]) -> None:
        category = record.get("category")
        if isinstance(category, str) and category in taskspec.CATEGORIES and category != records.CATEGORY:
            raise MalformedError("other_category", f"its category is {category}, not {records.CATEGORY}")
        refuse_repeats(record, "few_shot_examples", "metadata")
        if errors := taskspec.validate_task(record):
            raise MalformedError("invalid_record", "; ".join(error.message for error in errors[:5]))
        if record["task_id"] in self._record_ids:
            raise MalformedError("duplicate_id", f"a second record with task_id {record['task_id'][:80]}")
        self._record_ids.add(record["task_id"])

    def entries(self) -> Iterator[Entry]:
        for task_id, (place, siblings) in self._groups.items():
            if task_id not in self._spoiled:
                try:
                    yield Entry(place, task_id, siblings.task())
                except MalformedError as error:
                    yield Entry(place, task_id, Fault.of(error))
