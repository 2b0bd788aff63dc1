"""The tasks in one file: a task, a set of them, Kaggle's pair of files, JSON Lines, or lists of pairs."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import taskspec
from arcgen.core.tasks import MalformedError, Task, named_keys
from arcgen.sets import records
from arcgen.sets.taskfiles.decoding import (
    MAX_LISTED_PAIRS,
    Fault,
    Parsed,
    check_size,
    is_pair,
    is_pair_list,
    members,
    own_id,
    parse_pair_list,
    read_document,
    refuse_repeats,
    task_or_object,
)
from arcgen.sets.taskfiles.kaggle import solutions_beside
from arcgen.sets.taskfiles.names import hashed_stem

LINE_SUFFIXES = (".jsonl", ".ndjson")

_RECORD_KEYS = {"prompt", "targets", "metric_name", "post_process", "few_shot_examples"}
_WRAPPER_KEYS = ("task", "data")
_NOT_A_TASK = Fault("not_a_task", 'not an object with "train" and "test"')
_EXPECTED = 'expected "train" and "test", or ids that map to such tasks, or pairs of "input" and "output"'


class OtherData(Fault):
    """An object of some other sort, such as labels or scores. In a folder, a file of these is passed over."""


class Entry(NamedTuple):
    """A task, or the fault found in its place."""

    place: str
    task_id: str | None
    outcome: Task | Fault
    is_pair_list: bool = False


class _Value(NamedTuple):
    """A value that stands by itself: a whole document, or a row, which is an item of a list or a line."""

    place: str
    default_id: str
    content: Any
    is_row: bool = True


def file_entries(path: Path) -> Iterator[Entry]:
    """Raises MalformedError or OSError if the file as a whole cannot be read."""
    grouper = _RecordGrouper()
    pair_rows: dict[str, list[Any]] = {}
    solutions = solutions_beside(path)
    for value in _values(path):
        content = value.content
        if isinstance(content, dict) and _is_record(content):
            yield from grouper.add(value.place, content)
        elif value.is_row and is_pair(content):
            task_id = content.get("task_id") if isinstance(content, dict) else None
            rows = pair_rows.setdefault(task_id if isinstance(task_id, str) else path.stem, [])
            rows.append(content)
            if len(rows) > MAX_LISTED_PAIRS:
                raise MalformedError("too_many_pairs", f"over {MAX_LISTED_PAIRS:,} pairs, which is the limit")
        else:
            for entry in _value_entries(value):
                if solutions and entry.task_id and isinstance(entry.outcome, Task):
                    entry = entry._replace(outcome=solutions.join(entry.task_id, entry.outcome))
                yield entry
    yield from grouper.entries()
    yield from (_entry(str(path), task_id, rows) for task_id, rows in pair_rows.items())


def _values(path: Path) -> Iterator[_Value]:
    if path.suffix.lower() in LINE_SUFFIXES:
        yield from _line_values(path)
        return
    document = read_document(path)
    if isinstance(document, Parsed):
        # ARC harnesses know a task by its file's name, unless that name stands in for an unusable id.
        stands_in = document.own_id is not None and hashed_stem(document.own_id) == path.stem
        yield _Value(str(path), path.stem, document if stands_in else replace(document, own_id=None))
    elif _is_list_of_rows(document):
        for number, item in enumerate(document, 1):
            yield _Value(f"{path}, item {number}", f"{path.stem}_{number}", item)
    else:
        yield _Value(str(path), path.stem, document, is_row=False)


def _line_values(path: Path) -> Iterator[_Value]:
    check_size(path.stat().st_size)
    for number, line in taskspec.json_lines(path, task_or_object):
        if number == 1 and isinstance(line, taskspec.ValidationError) and ".jsonl" in line.message:
            raise MalformedError("bad_file", "one JSON document, not JSON Lines; give it the suffix .json")
        yield _Value(f"{path}, line {number}", f"{path.stem}_{number}", line)


def _is_list_of_rows(document: object) -> bool:
    if not isinstance(document, list):
        return False
    if is_pair_list(document):
        return any(isinstance(item, dict) and "task_id" in item for item in document)
    return any(isinstance(item, Parsed | dict) or is_pair_list(item) for item in document)


def _is_record(content: dict[str, Any]) -> bool:
    signs = len(_RECORD_KEYS & content.keys())
    return signs >= (1 if "task_id" in content else 2) and not _task_keys(content)


def _is_task(value: object) -> bool:
    """Nested lists alone are not taken for pairs here, since answers and predictions look the same."""
    has_named_pairs = isinstance(value, list) and is_pair_list(value) and isinstance(value[0], dict)
    return isinstance(value, Parsed) or has_named_pairs


def _task_keys(content: dict[str, Any]) -> list[str]:
    return [key for key, value in members(content) if _is_task(value)]


def _entry(place: str, task_id: str, value: Any) -> Entry:
    parsed = parse_pair_list(value) if is_pair_list(value) else value
    if isinstance(parsed, Parsed):
        return Entry(place, task_id, parsed.outcome, parsed.is_pair_list)
    return Entry(place, task_id, _NOT_A_TASK)


def _value_entries(value: _Value) -> Iterator[Entry]:
    place, default_id, content, _ = value
    if isinstance(content, taskspec.ValidationError):
        yield Entry(place, None, Fault(content.rule, content.message))
    elif isinstance(content, Parsed):
        yield _entry(place, content.own_id or default_id, content)
    elif is_pair_list(content):
        yield _entry(place, default_id, content)
    elif content in ({}, []):
        yield Entry(place, None, Fault("not_a_task", "empty, so it holds no task"))
    elif isinstance(content, dict):
        yield from _object_entries(value)
    else:
        yield Entry(place, None, _NOT_A_TASK)


def _object_entries(value: _Value) -> Iterator[Entry]:
    place, default_id, content, is_row = value
    keys = _task_keys(content)
    if not keys:
        yield Entry(
            place, None, OtherData("not_a_task", f"holds no task: {_keys_found(content)}; {_EXPECTED}")
        )
    elif len(keys) == 1 and (own_id(content) or (is_row and keys[0] in _WRAPPER_KEYS)):
        yield _entry(place, own_id(content) or default_id, content[keys[0]])
    else:
        yield from (_entry(place, key, member) for key, member in members(content))


def _keys_found(content: dict[str, Any]) -> str:
    """An object's keys, and those of the first object in it, since its own may be mere ids."""
    values = (value[0] if isinstance(value, list) and value else value for value in content.values())
    inner = next((value for value in values if isinstance(value, dict)), None)
    below = f", and one level down {named_keys(inner)}" if inner else ""
    return f"found the keys {named_keys(content)}{below}"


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
