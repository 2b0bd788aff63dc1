"""ARC tasks as taskspec records, one a test pair, and the way back."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import taskspec
from arcgen.core.errors import InputError
from arcgen.core.storage import write_file
from arcgen.core.tasks import Grid, MalformedError, Pair, Task

CATEGORY = "arc_grid"

_BEFORE_GRID, _AFTER_GRID = "Input:\n", "\nOutput:"
_TO_DIGITS = bytes.maketrans(bytes(range(10)), b"0123456789")
_TO_COLORS = bytes.maketrans(b"0123456789", bytes(range(10)))


def grid_text(grid: Grid) -> str:
    """The canonical form, as in prompts, targets and the results of `extract_grid`."""
    return b"\n".join(map(bytes, grid)).translate(_TO_DIGITS).decode()


def text_grid(text: str, place: str = "grid") -> Grid:
    """The grid that a text in canonical form stands for."""
    if not taskspec.is_grid(text):
        raise MalformedError("invalid_record", f"{place}: not equal lines of digits, up to 30x30")
    return tuple(map(tuple, text.encode().translate(_TO_COLORS).split(b"\n")))


def task_records(task_id: str, task: Task) -> list[dict[str, Any]]:
    """One record for each test pair. Every training pair is a few-shot example of each."""
    limit = taskspec.CATEGORIES[CATEGORY].max_examples
    if len(task.train) > limit:
        raise InputError(f"task {task_id}: {len(task.train)} training pairs, and a record holds only {limit}")
    for index, pair in enumerate(task.test):
        if not pair.output:
            raise InputError(
                f"task {task_id}, test[{index}]: no output, so there is no target to score against"
            )
    # A record's id may hold no whitespace; `arc_id` keeps the id as it is.
    stem = re.sub(r"[\s%]", lambda match: quote(match[0]), task_id)
    return [
        {
            "task_id": f"{stem}_{index}",
            "category": CATEGORY,
            "prompt": _question(pair.input),
            "targets": [grid_text(pair.output)],
            "metric_name": "grid_match",
            "post_process": "extract_grid",
            "few_shot_examples": _examples(task.train),
            "metadata": {"arc_id": task_id, "test_index": index, "test_count": len(task.test)},
        }
        for index, pair in enumerate(task.test)
    ]


def records_text(tasks: Mapping[str, Task], **metadata: str) -> str:
    """These tasks' records as JSON Lines, each with this further metadata."""
    lines = []
    for task_id, task in tasks.items():
        for record in task_records(task_id, task):
            record["metadata"] |= metadata
            if errors := taskspec.validate_task(record):
                raise InputError(f"task {task_id}: {errors[0].message}")
            lines.append(json.dumps(record, separators=(",", ":")) + "\n")
    return "".join(lines)


def write_records(path: Path, tasks: Mapping[str, Task]) -> None:
    """Replace the file with these tasks' records, or leave it alone if any is invalid."""
    write_file(path, records_text(tasks))


@cache
def _instructions() -> str:
    return files("arcgen").joinpath("prompts/solver_instructions.md").read_text(encoding="utf-8").strip()


def _question(grid: Grid) -> str:
    return _BEFORE_GRID + grid_text(grid) + _AFTER_GRID


def _examples(train: tuple[Pair, ...]) -> list[dict[str, str]]:
    # The line break puts an output's first row under its label, in line with the other rows.
    examples = [{"prompt": _question(p.input), "completion": "\n" + grid_text(p.output)} for p in train]
    examples[0]["prompt"] = f"{_instructions()}\n\n{examples[0]['prompt']}"
    return examples


def arc_id(record: Mapping[str, Any]) -> str | None:
    """The task that a record, valid or not, says it belongs to."""
    metadata = record.get("metadata")
    task_id = metadata.get("arc_id") if isinstance(metadata, dict) else None
    return task_id if isinstance(task_id, str) else None


@dataclass
class Siblings:
    """The records of one task, gathered in any order. Faults are raised as MalformedError."""

    train: tuple[Pair, ...] = ()
    tests: dict[int, Pair] = field(default_factory=dict)
    test_count: int | None = None

    def add(self, record: Mapping[str, Any]) -> None:
        """Take an arc_grid record that the validator has passed."""
        index, count = _position(record.get("metadata", {}))
        train = _train_pairs(record.get("few_shot_examples", []))
        if index in self.tests:
            raise MalformedError("duplicate_id", f"a second record for test {index}")
        if self.tests and (train, count) != (self.train, self.test_count):
            what = "training pairs" if train != self.train else "test_count"
            raise MalformedError("contradictory_records", f"its records disagree on the {what}")
        self.tests[index] = Pair(_asked_grid(record["prompt"], "prompt"), text_grid(record["targets"][0]))
        self.train, self.test_count = train, count

    def task(self) -> Task:
        indexes = range(self.test_count or len(self.tests))
        missing = next((index for index in indexes if index not in self.tests), None)
        if missing is not None:
            raise MalformedError("missing_record", f"the record for test {missing} is missing")
        return Task(self.train, tuple(self.tests[index] for index in indexes))


def _position(metadata: Mapping[str, Any]) -> tuple[int, int | None]:
    index, count = metadata.get("test_index"), metadata.get("test_count")
    if not isinstance(metadata.get("arc_id"), str) or type(index) is not int or index < 0:
        raise MalformedError("invalid_record", "metadata needs arc_id (a string) and test_index (0 or more)")
    if count is not None and (type(count) is not int or count <= index):
        raise MalformedError("invalid_record", "metadata.test_count must be a whole number above test_index")
    return index, count


def _train_pairs(examples: list[dict[str, str]]) -> tuple[Pair, ...]:
    if not examples:
        raise MalformedError("no_train_pair", "few_shot_examples must hold at least one training pair")
    return tuple(
        Pair(
            _asked_grid(example["prompt"], f"few_shot_examples[{index}].prompt"),
            text_grid(example["completion"].strip(), f"few_shot_examples[{index}].completion"),
        )
        for index, example in enumerate(examples)
    )


def _asked_grid(prompt: str, place: str) -> Grid:
    # Not `extract_grid`: it would take the rows after a damaged one for a whole grid.
    return text_grid(prompt.rpartition(_BEFORE_GRID)[2].removesuffix(_AFTER_GRID), place)
