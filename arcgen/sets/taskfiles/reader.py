"""From a path or a public set's name to its tasks and its problems."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.storage import collector_paused
from arcgen.core.tasks import MalformedError, Task
from arcgen.core.terminal import notice
from arcgen.sets import runfolder
from arcgen.sets.public import PUBLIC_SETS, load_public
from arcgen.sets.runfolder import RunFolder, find_run
from arcgen.sets.taskfiles.contents import Entry, OtherData, file_entries
from arcgen.sets.taskfiles.decoding import PARQUET, Fault
from arcgen.sets.taskfiles.folders import task_files
from arcgen.sets.taskfiles.kaggle import challenges_beside

MAX_TASKS = 1_000_000
MAX_ID_LENGTH = 500
_SHOWN = 20
_PLACES_IN_A_TASK = ("train[", "test[", "pairs[")


@dataclass(frozen=True)
class Problem:
    """Why a task, a line or a file was left out. `message` names file, task and place."""

    task: str | None
    kind: str
    message: str


@dataclass(frozen=True)
class TaskSet:
    name: str
    path: Path | None
    tasks: dict[str, Task]
    problems: list[Problem]
    run: RunFolder | None
    # For each task that a run made, that run. A folder may hold several.
    runs: dict[str, RunFolder] = field(default_factory=dict)
    # The tasks that were bare lists of pairs, whose last pair stands in for a test.
    pair_lists: frozenset[str] = frozenset()

    def by_run(self) -> list["TaskSet"]:
        """One set for each run that these tasks come from."""
        if self.run:
            return [self]
        parts: dict[RunFolder, dict[str, Task]] = {}
        for task_id, run in self.runs.items():
            parts.setdefault(run, {})[task_id] = self.tasks[task_id]
        return [
            TaskSet(str(run.path), run.path, tasks, self.problems, run, dict.fromkeys(tasks, run))
            for run, tasks in parts.items()
        ]

    def require_examples(self) -> None:
        """A list of one pair can be drawn and audited, but is no task to score, match or hand out."""
        if lone := next((key for key, task in self.tasks.items() if not task.train), None):
            raise InputError(f"{self.name}: task {lone}: a single pair; a task needs an example and a test")

    def named(self, words: Iterable[str]) -> list[str]:
        """The good tasks among these ids, which may be joined by commas. An unknown id is an error."""
        known = self.tasks.keys() | {problem.task for problem in self.problems}
        ids = dict.fromkeys(
            key for word in words for key in ([word] if word in known else filter(None, word.split(",")))
        )
        if unknown := [key for key in ids if key not in known]:
            raise InputError(f"{self.name} has no task {', '.join(unknown)}")
        return [key for key in ids if key in self.tasks]


def read_tasks(source: str | Path, *, allow_bad_tasks: bool = False) -> TaskSet:
    """Read a run, a file, a folder or one of PUBLIC_SETS.

    Any problem raises InputError. With `allow_bad_tasks` the good tasks, which may be none, come back with
    the problems, and the caller reports these.
    """
    path = Path(source)
    if path.as_posix() in PUBLIC_SETS:
        return TaskSet(path.as_posix(), None, dict(load_public(path.as_posix())), [], None)
    if source == "":
        raise InputError("the path of the tasks is empty")
    is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
    files = task_files(path) if is_folder else [path]
    _mention_unfinished_runs(files)
    is_one_file = not is_folder or files == [path / runfolder.TASKS]
    found = _Collection(path)
    with collector_paused():
        for file in files:
            found.add_file(file, _named_file_entries(file) if is_one_file else _folder_file_entries(file))
    if found.problems and not allow_bad_tasks:
        raise InputError(_listing(found.problems))
    if not found.tasks and not found.problems:
        raise InputError(found.why_empty())
    if found.skipped:
        more = f" and {len(found.skipped) - 5:,} more" if len(found.skipped) > 5 else ""
        notice(f"Skipped, since they hold no task: {', '.join(map(str, islice(found.skipped, 5)))}{more}")
    run = find_run(path)
    runs = dict.fromkeys(found.tasks, run) if run else found.runs
    return TaskSet(str(path), path, found.tasks, found.problems, run, runs, frozenset(found.pair_lists))


def _unfinished_run(file: Path) -> RunFolder | None:
    if file.parent.name == runfolder.SEPARATED:
        run = RunFolder(file.parent.parent)
    elif file.name in (runfolder.TASKS, runfolder.RECORDS):
        run = RunFolder(file.parent)
    else:
        return None
    return run if run.unfinished else None


def _mention_unfinished_runs(files: list[Path]) -> None:
    for file in {file.parent: file for file in files}.values():
        if (run := _unfinished_run(file)) and file.exists():
            notice(f"{run.path}: this run is unfinished and may change; finish it with {run.resume_flag}")


def _why_unreadable(path: Path, error: OSError | MalformedError) -> str:
    if isinstance(error, MalformedError):
        return str(error)
    if not isinstance(error, FileNotFoundError):
        return str(error.strerror)
    if run := _unfinished_run(path):
        return f"this run has written no tasks yet; finish it with {run.resume_flag}"
    return f"no such file or folder, and not a public set ({', '.join(PUBLIC_SETS)})"


def _named_file_entries(path: Path) -> Iterator[Entry]:
    try:
        if challenges := challenges_beside(path):
            raise InputError(f"{path}: holds answers only; name {challenges} and the two are joined")
        yield from file_entries(path)
    except (OSError, MalformedError) as error:
        raise InputError(f"{path}: {_why_unreadable(path, error)}") from error


def _folder_file_entries(path: Path) -> list[Entry]:
    try:
        return list(islice(file_entries(path), MAX_TASKS + 1))
    except (OSError, MalformedError) as error:
        return [Entry(str(path), None, Fault("bad_file", _why_unreadable(path, error)))]


class _Collection:
    def __init__(self, source: Path) -> None:
        self.tasks: dict[str, Task] = {}
        self.problems: list[Problem] = []
        self.runs: dict[str, RunFolder] = {}
        self.pair_lists: set[str] = set()
        # The files that hold only other data, each with what its first object is.
        self.skipped: dict[Path, Problem] = {}
        self._source = source
        self._first_places: dict[str, str] = {}

    def add_file(self, path: Path, entries: Iterable[Entry]) -> None:
        run = find_run(path) if path.name == runfolder.TASKS else None
        start, kinds = len(self.problems), set()
        for entry in entries:
            kinds.add(type(entry.outcome))
            self._add(entry, run)
        if kinds == {OtherData}:
            self.skipped[path] = self.problems[start]
            del self.problems[start:]

    def _add(self, entry: Entry, run: RunFolder | None) -> None:
        place, task_id, outcome = entry.place, entry.task_id or "", entry.outcome
        if len(self.tasks) + len(self.problems) >= MAX_TASKS:
            raise InputError(f"{self._source}: more than {MAX_TASKS:,} tasks, which is the limit")
        if isinstance(outcome, Fault):
            self.problems.append(_problem(place, entry.task_id, outcome))
        elif answered := _answered_twin(self.tasks.get(task_id), outcome):
            self.tasks[task_id] = answered
        elif fault := _id_fault(task_id, self._first_places):
            self.problems.append(_problem(place, entry.task_id, fault))
        else:
            self.tasks[task_id] = outcome
            self.runs |= {task_id: run} if run else {}
            self.pair_lists |= {task_id} if entry.is_pair_list else set()
        if task_id:
            self._first_places.setdefault(task_id, place)

    def why_empty(self) -> str:
        if self.skipped:
            first = next(iter(self.skipped.values())).message
            return first if self._source in self.skipped else f"{self._source}: no tasks found. {first}"
        if self._source.is_dir() and (parquet := next(self._source.rglob("*.parquet"), None)):
            return f"{parquet}: {PARQUET}"
        return f"{self._source}: no tasks found"


def _answered_twin(first: Task | None, second: Task) -> Task | None:
    """Kaggle's folder holds some tasks twice, once without their answers."""
    if first is None or first == second:
        return None
    return (
        first if first.without_answers() == second else second if second.without_answers() == first else None
    )


def _id_fault(task_id: str, first_places: dict[str, str]) -> Fault | None:
    if not task_id.strip() or len(task_id) > MAX_ID_LENGTH:
        return Fault("bad_id", f"an id must have 1 to {MAX_ID_LENGTH} characters, and not be blank")
    if task_id in first_places:
        return Fault("duplicate_id", f"duplicate id; the first task with it is in {first_places[task_id]}")
    return None


def _problem(place: str, task_id: str | None, fault: Fault) -> Problem:
    if task_id is None:
        message = f"{place}: {fault.message}"
    else:
        joint = "," if fault.message.startswith(_PLACES_IN_A_TASK) else ":"
        message = f"{place}: task {task_id[:MAX_ID_LENGTH]}{joint} {fault.message}"
    return Problem(task_id, fault.kind, message.replace("\n", "\\n"))


def _listing(problems: list[Problem]) -> str:
    if len(problems) == 1:
        return problems[0].message
    lines = [f"{len(problems):,} problems:", *(problem.message for problem in problems[:_SHOWN])]
    if len(problems) > _SHOWN:
        lines.append(f"... and {len(problems) - _SHOWN:,} more")
    return "\n  ".join(lines)
