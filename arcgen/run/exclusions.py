"""The sets whose rules, ideas and grids a run must not repeat. The run keeps its own copy of each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.fingerprint import fingerprint
from arcgen.core.source import RuleSource
from arcgen.core.storage import MIB, read_json, write_json
from arcgen.core.tasks import Task
from arcgen.labelling.files import labels_beside
from arcgen.run.ledger import read_ledger
from arcgen.run.saved import SetName, read_saved
from arcgen.sets.runfolder import EXCLUDED, JOURNAL, RunFolder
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


def read_exclusions(
    paths: Iterable[str | Path], earlier: Sequence[ExcludedSet] = (), own: RunFolder | None = None
) -> list[ExcludedSet]:
    """The `earlier` sets and those at these paths, each once. A run is never excluded from itself."""
    sets = {one.about.fingerprint: one for one in earlier}
    for path in paths:
        for found in _sets_in(read_tasks(path), own):
            known = sets.get(found.about.fingerprint, found)
            sets[found.about.fingerprint] = ExcludedSet(known.about, _each_once([*known.tasks, *found.tasks]))
            if sum(len(one.tasks) for one in sets.values()) > MAX_EXCLUDED_TASKS:
                raise InputError(
                    f"{path}: --exclude takes {MAX_EXCLUDED_TASKS:,} tasks at most, over all its sets, "
                    "the tasks that they replaced and the sets that they excluded"
                )
    return list(sets.values())


def stored_exclusions(folder: RunFolder, names: Iterable[SetName]) -> list[ExcludedSet]:
    return [ExcludedSet(about, _read_copy(_copy_path(folder, about))) for about in names]


def _sets_in(task_set: TaskSet, own: RunFolder | None) -> Iterator[ExcludedSet]:
    """The tasks that no run made, then each run, and the sets which that run was kept apart from."""
    if loose := {key: task for key, task in task_set.tasks.items() if key not in task_set.runs}:
        described = labels_beside(task_set).descriptions
        tasks = [ExcludedTask(key, task, described.get(key), None) for key, task in loose.items()]
        yield ExcludedSet(_name(task_set.name, loose), tasks)
    own_tasks = {one.task for one in _ever_kept(own)} if own else set()
    for part in task_set.by_run():
        if (run := part.run) and not (own and run.path.samefile(own.path)):
            yield ExcludedSet(_name(part.name, part.tasks), [*_listed(run, part.tasks), *_ever_kept(run)])
            for one in stored_exclusions(run, read_saved(run).excluded):
                if others := [task for task in one.tasks if task.task not in own_tasks]:
                    yield ExcludedSet(one.about, others)


def _name(name: str, tasks: Mapping[str, Task]) -> SetName:
    return SetName(name, fingerprint(tasks.values()), len(tasks))


def _listed(run: RunFolder, tasks: Mapping[str, Task]) -> list[ExcludedTask]:
    return [ExcludedTask(key, task, run.sentence(key), run.rule_source(key)) for key, task in tasks.items()]


def _ever_kept(run: RunFolder) -> list[ExcludedTask]:
    """A task that was replaced may have been scored or handed out before."""
    kept = read_ledger(run.path / JOURNAL).ever_kept
    return [ExcludedTask(key, one.task, one.sentence, one.source) for key, one in kept.items()]


def _each_once(tasks: Iterable[ExcludedTask]) -> list[ExcludedTask]:
    """Of a task that comes twice, as from a run and from its export, the copy that knows most."""
    best: dict[Task, ExcludedTask] = {}
    for one in tasks:
        copies = best.get(one.task, one), one
        best[one.task] = max(copies, key=lambda copy: (bool(copy.source), bool(copy.sentence)))
    return list(best.values())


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
