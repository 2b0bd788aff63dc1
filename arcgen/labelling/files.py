"""Label and description files: where they go, and adding to them without losing what is there."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.storage import data_dir, read_json, write_json
from arcgen.labelling.jobs import DESCRIBE, LABEL, Job
from arcgen.sets.reference import SHIPPED, read_label_section, shipped_labels
from arcgen.sets.runfolder import SEPARATED, TASKS
from arcgen.sets.taskfiles import TaskSet

# The source of an entry in a file that does not say who made it.
_UNKNOWN = "user"


@dataclass(frozen=True)
class SetLabels:
    """Each by task id. A task that has not been labelled is left out."""

    categories: dict[str, str]
    mechanics: dict[str, str]
    descriptions: dict[str, str]


def labels_beside(task_set: TaskSet) -> SetLabels:
    """What labelling and describing with `--tasks` have written for this set."""

    def read(job: Job, section: str) -> dict[str, str]:
        entries = read_label_section(path_beside(task_set, job), section)
        return {key: value for key, value in entries.items() if key in task_set.tasks}

    return SetLabels(**{name: read(job, name) for job in (LABEL, DESCRIBE) for name in job.sections})


def path_beside(task_set: TaskSet, job: Job) -> Path:
    """`NAME.categories.json` or `NAME.descriptions.json`, the same by whichever path a run is opened."""
    ending = f".{job.sections[0]}.json"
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


class LabelFile:
    """Sections by task id, with `sources`, `errors` and `model`. Any other key in the file is kept."""

    def __init__(self, path: Path, sections: tuple[str, ...]) -> None:
        self.path = path
        self.sections = {name: read_label_section(path, name) for name in sections}
        self.sources = read_label_section(path, "sources")
        self._content: dict[str, Any] = read_json(path) if path.exists() else {}
        if self._content and not self._content.keys() & sections:
            raise InputError(
                f'{path} has no "{sections[0]}", so it holds something else; choose another --out'
            )
        errors = self._content.get("errors")
        self.errors: dict[str, str] = errors if isinstance(errors, dict) else {}
        model = self._content.get("model")
        known = isinstance(model, str) and model.strip() and "sources" not in self._content
        for task_id in self.sections[sections[0]]:
            self.sources.setdefault(task_id, str(model) if known else _UNKNOWN)

    def entry(self, task_id: str) -> dict[str, str]:
        return {name: entries[task_id] for name, entries in self.sections.items() if task_id in entries}

    def is_shipped(self, task_id: str) -> bool:
        """A shipped entry that the user has edited is the user's."""
        unchanged = (
            shipped_labels()[name].get(task_id) == text for name, text in self.entry(task_id).items()
        )
        return self.sources.get(task_id) == SHIPPED and all(unchanged)

    def is_done(self, task_id: str) -> bool:
        return len(self.entry(task_id)) == len(self.sections) and not self.is_shipped(task_id)

    def put(self, task_id: str, entry: Mapping[str, str], source: str) -> None:
        for name, text in entry.items():
            self.sections[name][task_id] = text
        self.sources[task_id] = source
        if source != SHIPPED:
            self.errors.pop(task_id, None)
            self._content["model"] = source

    def save(self) -> None:
        tables = self.sections | {"sources": self.sources, "errors": self.errors}
        ordered = {name: dict(sorted(table.items())) for name, table in tables.items()}
        write_json(self.path, {"model": SHIPPED} | self._content | ordered)
