"""Where a set's labels, ratings and descriptions are kept, and reading those files."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from arcgen.core.errors import InputError
from arcgen.core.rating import Rating
from arcgen.core.storage import MIB, data_dir, read_json
from arcgen.core.taxonomy import CATEGORIES, LEVELS, MECHANICS, OTHER
from arcgen.sets.runfolder import SEPARATED, TASKS
from arcgen.sets.taskfiles import TaskSet

# Room for the labels and ratings of about 100,000 tasks.
MAX_LABEL_BYTES = 32 * MIB

# As a source or a rater, this stands for the package's own model-labelled data.
SHIPPED = "shipped"

_ALLOWED: dict[str, Container[str]] = {"categories": CATEGORIES, "mechanics": {*MECHANICS, OTHER}}
_SCALES = {"level": (min(LEVELS), max(LEVELS)), "solve_chance": (0, 100)}

# Ratings by rater, then by task id. Raters differ, so theirs are never pooled.
ByRater = dict[str, dict[str, Rating]]


@dataclass(frozen=True)
class LabelDocument:
    """The content of a label or description file, checked part by part as it is asked for."""

    place: str
    content: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> Self:
        """A file that does not exist is empty."""
        content = read_json(path, MAX_LABEL_BYTES) if path.exists() else {}
        if not isinstance(content, dict):
            raise InputError(f'{path}: expected an object with sections such as "categories"')
        return cls(str(path), content)

    def texts(self, section: str) -> dict[str, str]:
        entries = self._table(self.content.get(section, {}), section, "task ids to text")
        for key, value in entries.items():
            if not isinstance(value, str) or not value.strip():
                raise InputError(f"{self.place}: {section}, task {key}: expected text")
            if section in _ALLOWED and value not in _ALLOWED[section]:
                raise InputError(f"{self.place}: task {key}: {value!r} is not one of the {section}")
        return entries

    def ratings(self, section: str = "ratings") -> ByRater:
        by_rater: ByRater = {}
        for rater, entries in self._table(
            self.content.get(section, {}), section, "raters to ratings"
        ).items():
            by_rater[rater] = {}
            for key, value in self._table(entries, f"{section}.{rater}", "task ids to ratings").items():
                if not (rating := rating_from_json(value)):
                    wanted = " and ".join(f'"{name}" from {a} to {b}' for name, (a, b) in _SCALES.items())
                    raise InputError(f"{self.place}: {section}.{rater}, task {key}: expected {wanted}")
                by_rater[rater][key] = rating
        return by_rater

    def _table(self, value: object, name: str, maps: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise InputError(f'{self.place}: expected an object whose "{name}" maps {maps}')
        return dict(value)


def rating_from_json(value: object) -> Rating | None:
    """The rating in an object, if it has both numbers and they are on their scales."""
    if isinstance(value, dict) and all(
        type(value.get(name)) in (int, float) and low <= value[name] <= high
        for name, (low, high) in _SCALES.items()
    ):
        return Rating(value["level"], value["solve_chance"])
    return None


def ratings_to_json(by_rater: ByRater) -> dict[str, Any]:
    return {
        rater: {key: ratings[key]._asdict() for key in sorted(ratings)}
        for rater, ratings in by_rater.items()
        if ratings
    }


def main_rater(by_rater: ByRater, tasks: Mapping[str, object]) -> tuple[str | None, dict[str, Rating]]:
    """The rater who has rated the most of these tasks, and those ratings.

    A tie goes to the last in the file, but never to the shipped ratings.
    """
    counts = {rater: len(by_rater[rater].keys() & tasks.keys()) for rater in reversed(by_rater)}
    if not any(counts.values()):
        return None, {}
    rater = max(counts, key=lambda name: (counts[name], name != SHIPPED))
    return rater, {key: by_rater[rater][key] for key in tasks if key in by_rater[rater]}


def path_beside(task_set: TaskSet, section: str) -> Path:
    """`NAME.categories.json` or `NAME.descriptions.json`, the same by whichever path a run is opened."""
    ending = f".{section}.json"
    if task_set.path is None:
        return data_dir() / (task_set.name.replace("/", "_") + ending)
    path = task_set.run.path / TASKS if task_set.run else task_set.path.resolve()
    # Harnesses read every .json in a folder of tasks as a task, so labels stay outside it.
    if path.parent.name == SEPARATED:
        path = path.parent
    if path.name == SEPARATED and (path.parent / TASKS).is_file():
        path = path.parent / TASKS
    elif (path / TASKS).is_file():
        path = path / TASKS
    return path.parent / ((path.name if path.is_dir() else path.stem) + ending)
