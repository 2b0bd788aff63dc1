"""The public evaluation set with its labels: what a private set is matched to."""

import json
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.storage import data_dir, read_json, write_json
from arcgen.core.tasks import Task
from arcgen.core.taxonomy import CATEGORIES, MECHANICS, OTHER
from arcgen.sets.public import EVALUATION_SET, load_public

TASKS_FILE = "arc_agi_eval.json"
LABELS_FILE = "arc_agi_eval_categories.json"
DESCRIPTIONS_FILE = "arc_agi_eval_descriptions.json"

# In a label file's `sources`, this marks an entry that is a copy of the package's own.
SHIPPED = "shipped"

_ALLOWED: dict[str, Container[str]] = {"categories": CATEGORIES, "mechanics": {*MECHANICS, OTHER}}


@dataclass(frozen=True, eq=False)
class Reference:
    tasks: dict[str, Task]
    categories: dict[str, str]
    mechanics: dict[str, str]
    descriptions: dict[str, str]
    user_labelled: int
    user_described: int

    @cached_property
    def color_frequency(self) -> dict[int, int]:
        """For each non-zero colour, the number of tasks that use it."""
        return dict(sorted(Counter(c for task in self.tasks.values() for c in task.palette).items()))

    def label_sources(self) -> dict[str, dict[str, int]]:
        counts = {"labels": self.user_labelled, "descriptions": self.user_described}
        return {name: {"user": count, SHIPPED: len(self.tasks) - count} for name, count in counts.items()}


@cache
def shipped_labels() -> dict[str, dict[str, str]]:
    """The package's model-labelled `categories`, `mechanics` and `descriptions`, each by task id."""
    text = files("arcgen").joinpath("data/eval_labels.jsonl").read_text(encoding="utf-8")
    rows = [json.loads(line) for line in text.splitlines()]
    fields = {"categories": "category", "mechanics": "mechanic", "descriptions": "description"}
    return {section: {row["id"]: row[field] for row in rows} for section, field in fields.items()}


def load_reference() -> Reference:
    """Load the evaluation set. The user's labels win over the shipped ones, task by task."""
    tasks = load_public(EVALUATION_SET)
    folder = data_dir()
    if not (folder / TASKS_FILE).exists():
        write_json(folder / TASKS_FILE, {key: task.to_json() for key, task in tasks.items()}, indent=None)
    shipped = shipped_labels()
    categories = _user_entries(folder / LABELS_FILE, "categories")
    mechanics = _user_entries(folder / LABELS_FILE, "mechanics")
    descriptions = _user_entries(folder / DESCRIPTIONS_FILE, "descriptions")
    return Reference(
        tasks=tasks,
        categories=shipped["categories"] | categories,
        mechanics=shipped["mechanics"] | mechanics,
        descriptions=shipped["descriptions"] | descriptions,
        user_labelled=len(categories.keys() | mechanics.keys()),
        user_described=len(descriptions),
    )


def read_label_section(path: Path, section: str) -> dict[str, str]:
    """One `{task id: text}` section of a label or description file; empty if there is none."""
    content = read_json(path) if path.exists() else {}
    entries = content.get(section, {}) if isinstance(content, dict) else None
    if not isinstance(entries, dict):
        raise InputError(f'{path}: expected an object whose "{section}" maps task ids to text')
    for key, value in entries.items():
        if not isinstance(value, str) or not value.strip():
            raise InputError(f"{path}: {section}, task {key}: expected text")
        if section in _ALLOWED and value not in _ALLOWED[section]:
            raise InputError(f"{path}: task {key}: {value!r} is not one of the {section}")
    return entries


def _user_entries(path: Path, section: str) -> dict[str, str]:
    shipped = shipped_labels()[section]
    sources = read_label_section(path, "sources")
    return {
        key: value
        for key, value in read_label_section(path, section).items()
        if key in shipped and (sources.get(key) != SHIPPED or value != shipped[key])
    }
