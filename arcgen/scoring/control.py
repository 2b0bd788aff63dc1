"""The result of a solver that cannot have seen the public set, against which a gap is netted."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.scoring.outcomes import Outcome
from arcgen.scoring.sets import PRIVATE, PUBLIC, ScoredSet, task_fingerprint
from arcgen.scoring.stored import SCORES, StoredSet, StoredTask, read_gap, scores_file
from arcgen.sets.reference import Reference


@dataclass(frozen=True)
class Control:
    path: Path
    solver: str
    model: str | None
    # By set, in the order of its scored tasks.
    scores: dict[str, list[float]]
    # By set, the tasks to which it gave no answer at all.
    unanswered: dict[str, int]


def read_control(path: Path, sets: Mapping[str, ScoredSet], reference: Reference, folder: Path) -> Control:
    """The control's score on each task that is scored now. It may have been scored on more."""
    path = scores_file(path)
    if path.resolve() == (folder / SCORES).resolve():
        raise InputError(f"--control {path} is the file that this command writes; choose another --out")
    stored, public = read_gap(path)
    if stored.reference != reference.identity:
        raise InputError(
            f"{path}: was scored against {stored.reference}, and this set's is {reference.identity}. "
            "Two references cannot be mixed"
        )
    tasks = {
        name: _same_tasks(path, name, results, sets[name])
        for name, results in ((PRIVATE, stored.private), (PUBLIC, public))
    }
    scores = {name: [task.score for task in results] for name, results in tasks.items()}
    unanswered = {name: sum(map(_is_unanswered, results)) for name, results in tasks.items()}
    return Control(path, stored.solver, stored.model, scores, unanswered)


def _same_tasks(path: Path, name: str, results: StoredSet, scored: ScoredSet) -> list[StoredTask]:
    for key, task in scored.tasks.items():
        if key not in results.tasks or results.tasks[key].fingerprint != task_fingerprint(task):
            raise InputError(
                f"{path}: has no result for the {name} task {key} as it now is; "
                "score the control on the same tasks"
            )
    return [results.tasks[key] for key in scored.tasks]


def _is_unanswered(task: StoredTask) -> bool:
    return all(outcome == Outcome.MISSING for pair in task.attempts for outcome in pair)
