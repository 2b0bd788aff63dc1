"""Reading predictions: Kaggle's `submission.json`, or what ARC Prize's harness writes."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.storage import read_json
from arcgen.sets.taskfiles import TaskSet
from arcgen.sets.taskfiles.names import hashed_stem

MAX_FILES = 100_000

_FORMAT = 'Kaggle\'s form, {"ID": [{"attempt_1": GRID, "attempt_2": GRID}]} with one object for each test'
_ATTEMPT = re.compile(r"\s*attempt[ _-]?([0-9]{1,9})\s*", re.IGNORECASE)
# The harness's own summary, which it may write among its results.
_SUMMARY = "results.json"

# By the number of the attempt. None if the test's entry is something other than attempts.
Attempts = dict[int, object] | None


@dataclass
class Submission:
    """What a file says about the tasks of one set."""

    # By id, then by the index of the test. None if the task's entry is something other than tests.
    tasks: dict[str, dict[int, Attempts] | None] = field(default_factory=dict)
    # Its ids that belong to no set of this scoring.
    strangers: list[str] = field(default_factory=list)
    is_from_harness: bool = False

    @property
    def attempt_numbers(self) -> set[int]:
        tests = (test for tests in self.tasks.values() for test in (tests or {}).values())
        return {number for test in tests for number in test or ()}


def read_submission(path: Path, source: TaskSet, other_ids: Collection[str]) -> Submission:
    """`other_ids` are those of the other sets, whose answers may be in the same file."""
    submission, found = Submission(), []
    for key, place, entry in _entries(path, source):
        found.append(key)
        if key in source.tasks:
            submission.tasks[key] = _tests(entry, place, submission)
        elif key not in other_ids:
            submission.strangers.append(key)
    if not submission.tasks:
        has = f"it has {some(found)}" if found else "it is empty"
        raise InputError(
            f"{path}: none of its ids is a task of {source.name} ({has}; the set has {some(source.tasks)})"
        )
    if len(submission.tasks) < min(len(submission.strangers), len(source.tasks)):
        raise InputError(
            f"{path}: predictions for another set. {len(submission.strangers):,} of its ids are not "
            f"in {source.name} ({some(submission.strangers)}), and it has only {len(submission.tasks):,} of "
            f"that set's {len(source.tasks):,} tasks. Give the solver that set, or check --reference"
        )
    if not submission.attempt_numbers and any(tests != {} for tests in submission.tasks.values()):
        raise InputError(f"{path}: holds no attempt; expected {_FORMAT}")
    return submission


def some(ids: Iterable[str]) -> str:
    names = list(ids)
    more = f" and {len(names) - 3:,} more" if names[3:] else ""
    return ", ".join(repr(name[:40]) for name in names[:3]) + more


def _entries(path: Path, source: TaskSet) -> Iterator[tuple[str, str, object]]:
    """Each task's id, place and entry."""
    ids = {hashed_stem(key): key for key in source.tasks} | {key: key for key in source.tasks}
    if path.is_dir():
        for file in _result_files(path):
            yield ids.get(file.stem, file.stem), str(file), read_json(file) if file.stem in ids else None
        return
    content = read_json(path)
    if isinstance(content, list) and path.stem in ids:
        content = {ids[path.stem]: content}
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected {_FORMAT}")
    for key, entry in content.items():
        yield key, f"{path}: task {key}", entry


def _result_files(folder: Path) -> list[Path]:
    files = list(islice(folder.glob("*.json"), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise InputError(f"{folder}: more than {MAX_FILES:,} files, which is the limit for predictions")
    if not files:
        raise InputError(f"{folder}: holds no .json file; name the folder that has one ID.json for each task")
    return sorted(file for file in files if file.name != _SUMMARY and not file.name.startswith("."))


def _tests(entry: object, place: str, submission: Submission) -> dict[int, Attempts] | None:
    if isinstance(entry, dict) and any(map(_ATTEMPT.fullmatch, entry)):
        entry = [entry]
    if not isinstance(entry, list):
        return None if entry else {}
    tests: dict[int, Attempts] = {}
    answered: set[int] = set()
    for position, test in enumerate(entry):
        given = _attempts(test, f"{place}, test {position}")
        if not given or all(value is None for value in given.values()):
            if test:
                tests.setdefault(position, given or None)
            continue
        index = _test_index(given.values(), position, f"{place}, test {position}")
        if index in answered:
            raise InputError(f"{place}: two entries answer test {index}; remove one, or mend its pair_index")
        answered.add(index)
        submission.is_from_harness |= any(map(_is_wrapped, given.values()))
        tests[index] = {key: value["answer"] if _is_wrapped(value) else value for key, value in given.items()}
    return tests


def _attempts(test: object, place: str) -> dict[int, Any]:
    members: Mapping[str, object] = test if isinstance(test, dict) else {}
    attempts = {}
    for key, value in members.items():
        if match := _ATTEMPT.fullmatch(key):
            if int(match[1]) in attempts:
                raise InputError(f"{place}: attempt {int(match[1])} is given twice")
            attempts[int(match[1])] = value
        elif _is_wrapped(value) or (isinstance(value, list) and value and isinstance(value[0], list)):
            raise InputError(f"{place}: cannot tell which attempt {key[:40]!r} is; expected {_FORMAT}")
    return attempts


def _is_wrapped(value: object) -> bool:
    return isinstance(value, dict) and "answer" in value


def _test_index(attempts: Iterable[Any], position: int, place: str) -> int:
    """The harness leaves out a test whose calls all failed, so an entry's position is not enough."""
    notes = (attempt.get("metadata") for attempt in attempts if _is_wrapped(attempt))
    indexes = [
        note["pair_index"] for note in notes if isinstance(note, dict) and note.get("pair_index") is not None
    ]
    if any(type(index) is not int or index < 0 or index != indexes[0] for index in indexes):
        raise InputError(f"{place}: its attempts must have the same pair_index, a whole number of 0 or more")
    return indexes[0] if indexes else position
