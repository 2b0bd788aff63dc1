"""Whole tasks, as ARC's folder, as Kaggle's pair of files or as taskspec records."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.fingerprint import canary, fingerprint
from arcgen.core.tasks import Task
from arcgen.export.folder import compact, replace_export
from arcgen.sets.records import records_text
from arcgen.sets.runfolder import RECORDS
from arcgen.sets.taskfiles.kaggle import CHALLENGES, SOLUTIONS
from arcgen.sets.taskfiles.names import task_file_stems

ABOUT = "CANARY.txt"
PAIRS_WARNING = (
    "These pairs teach the set's rules. A model that is trained on them has seen those rules, "
    "so its score on the set no longer shows how it does on new ones."
)
_KAGGLE_PREFIX = "arc-agi_evaluation_"


@dataclass(frozen=True)
class Export:
    """`fingerprint` and `canary` are those of the set that was given, also where its answers are withheld."""

    folder: Path
    task_count: int
    fingerprint: str
    canary: str
    # Test answers or fresh pairs, whichever the files hold.
    answer_count: int
    # The tasks that got fewer fresh pairs than were asked for, each with the reason.
    short: dict[str, str] = field(default_factory=dict)


def write_set(
    tasks: Mapping[str, Task], folder: str | Path, format: str = "arc", answers: bool = True
) -> Export:
    """Write the tasks to a folder that is new, empty or an earlier export, and open to its owner only."""
    if format not in LAYOUTS:
        raise InputError(f"the format of whole tasks is one of {', '.join(LAYOUTS)}, not {format!r}")
    if format == "jsonl" and not answers:
        raise InputError("a record needs its answer as a target, so --format jsonl takes no --no-answers")
    seal = fingerprint(tasks.values())
    shown = tasks if answers else {key: task.without_answers() for key, task in tasks.items()}
    files = LAYOUTS[format](shown, canary(seal))
    replace_export(Path(folder), chain(files, [about(seal)]))
    count = sum(bool(pair.output) for task in shown.values() for pair in task.test)
    return Export(Path(folder), len(tasks), seal, canary(seal), count)


def about(seal: str, *remarks: str) -> tuple[str, str]:
    """The name and text of the file that marks an export."""
    return ABOUT, "\n".join([canary(seal), f"Fingerprint of the set: {seal}", *remarks, ""])


def _arc_files(tasks: Mapping[str, Task], mark: str) -> Iterator[tuple[str, str]]:
    for task_id, stem in task_file_stems(tasks).items():
        own_id = {} if stem == task_id else {"id": task_id}
        yield f"{stem}.json", compact(tasks[task_id].to_json() | own_id | {"canary": mark})


def _record_files(tasks: Mapping[str, Task], mark: str) -> list[tuple[str, str]]:
    return [(RECORDS, records_text(tasks, canary=mark))]


def _kaggle_files(tasks: Mapping[str, Task], mark: str) -> list[tuple[str, str]]:
    """Kaggle's notebooks loop over every key, so these files have no room for the canary."""
    challenges = {key: compact(task.without_answers().to_json()) for key, task in tasks.items()}
    files = [(_KAGGLE_PREFIX + CHALLENGES, _object(challenges))]
    if not any(pair.output for task in tasks.values() for pair in task.test):
        return files
    for task_id, task in tasks.items():
        if task.answered_pairs != task.pairs:
            raise InputError(
                f"task {task_id} lacks a test answer, and Kaggle's solutions need them all; "
                "use --format arc or --no-answers"
            )
    solutions = {key: compact([pair.output for pair in task.test]) for key, task in tasks.items()}
    return [*files, (_KAGGLE_PREFIX + SOLUTIONS, _object(solutions))]


def _object(texts: Mapping[str, str]) -> str:
    """Members are turned into text one by one, since a large set's lists would not fit in memory."""
    members = (f"{compact(key).rstrip()}:{text.rstrip()}" for key, text in texts.items())
    return "{" + ",\n".join(members) + "}\n"


LAYOUTS: dict[str, Callable[[Mapping[str, Task], str], Iterable[tuple[str, str]]]] = {
    "arc": _arc_files,
    "kaggle": _kaggle_files,
    "jsonl": _record_files,
}
