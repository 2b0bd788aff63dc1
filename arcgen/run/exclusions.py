"""The sets whose rules, ideas and grids a run must not repeat. The run keeps its own copy of each."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.fingerprint import fingerprint
from arcgen.core.source import RuleSource
from arcgen.core.storage import MIB, read_json, write_json
from arcgen.core.tasks import Task
from arcgen.labelling.files import labels_beside
from arcgen.run.saved import SetName
from arcgen.sets.runfolder import EXCLUDED, RunFolder
from arcgen.sets.taskfiles import TaskSet, read_tasks

MAX_EXCLUDED_TASKS = 20_000

_COPY_LIMIT = 512 * MIB


@dataclass(frozen=True)
class ExcludedTask:
    task_id: str
    task: Task
    sentence: str | None
    source: RuleSource | None

    def to_json(self) -> dict[str, Any]:
        rule = asdict(self.source) if self.source else None
        return {"id": self.task_id, "task": self.task.to_json(), "sentence": self.sentence, "rule": rule}


@dataclass(frozen=True)
class ExcludedSet:
    about: SetName
    tasks: list[ExcludedTask]

    def save(self, folder: RunFolder) -> None:
        write_json(_copy_path(folder, self.about), [task.to_json() for task in self.tasks], indent=None)


def read_exclusions(paths: Iterable[str | Path], earlier: Sequence[SetName] = ()) -> list[ExcludedSet]:
    """The sets at these paths, each once, leaving out those that the run has from `earlier`."""
    known = {about.fingerprint: about for about in earlier}
    sets = []
    for path in paths:
        task_set = read_tasks(path)
        about = SetName(task_set.name, fingerprint(task_set.tasks.values()), len(task_set.tasks))
        if known.setdefault(about.fingerprint, about) is not about:
            continue
        if sum(one.num_tasks for one in known.values()) > MAX_EXCLUDED_TASKS:
            raise InputError(
                f"{path}: --exclude takes {MAX_EXCLUDED_TASKS:,} tasks at most, over all its sets"
            )
        sets.append(ExcludedSet(about, _with_rules(task_set)))
    return sets


def stored_exclusions(folder: RunFolder, names: Iterable[SetName]) -> list[ExcludedSet]:
    return [ExcludedSet(about, _read_copy(_copy_path(folder, about))) for about in names]


def _with_rules(task_set: TaskSet) -> list[ExcludedTask]:
    described = labels_beside(task_set).descriptions
    return [
        ExcludedTask(key, task, run.sentence(key), run.rule_source(key))
        if (run := task_set.runs.get(key))
        else ExcludedTask(key, task, described.get(key), None)
        for key, task in task_set.tasks.items()
    ]


def _copy_path(folder: RunFolder, about: SetName) -> Path:
    return folder.path / EXCLUDED / f"{about.fingerprint[:16]}.json"


def _read_copy(path: Path) -> list[ExcludedTask]:
    try:
        return [
            ExcludedTask(
                row["id"],
                Task.from_json(row["task"]),
                row["sentence"],
                row["rule"] and RuleSource(**row["rule"]),
            )
            for row in read_json(path, _COPY_LIMIT)
        ]
    except (InputError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{path}: the run's copy of an excluded set is missing or damaged; put it back, or take "
            'its entry out of "excluded" in run.json and give the set to --exclude again'
        ) from error
