"""The result of a solver that cannot have seen the public set, against which a gap is netted."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.scoring.folder import SCORES
from arcgen.scoring.sets import PUBLIC, ScoredSet, fingerprint
from arcgen.sets.runfolder import read_versioned


@dataclass(frozen=True)
class Control:
    path: Path
    solver: str
    # By set, in the order of its scored tasks.
    scores: dict[str, list[float]]


def read_control(path: Path, sets: Mapping[str, ScoredSet], folder: Path) -> Control:
    """The control's score on each task that is scored now. It may have been scored on more."""
    if PUBLIC not in sets:
        raise InputError("--control nets a gap, and with --no-public there is none")
    if path.is_dir():
        path = path / SCORES
    if path.resolve() == (folder / SCORES).resolve():
        raise InputError(f"--control {path} is the file that this command writes; choose another --out")
    content = read_versioned(path)
    if not isinstance(content.get("solver"), str) or not isinstance(content.get("finished"), bool):
        raise InputError(f"{path}: not a {SCORES} from score_tasks.py")
    if not content["finished"]:
        raise InputError(f"{path}: this result is unfinished; finish it before using it as a control")
    if not content.get(PUBLIC):
        raise InputError(f"{path}: has no public score, and so no gap; score the control on both sets")
    scores = {name: _scores(path, name, content.get(name), scored) for name, scored in sets.items()}
    return Control(path, content["solver"], scores)


def _scores(path: Path, name: str, section: Any, scored: ScoredSet) -> list[float]:
    tasks = section.get("tasks") if isinstance(section, dict) else None
    if not isinstance(tasks, dict):
        raise InputError(f'{path}: "{name}" has no results by task')
    scores = []
    for key, task in scored.tasks.items():
        entry = tasks.get(key)
        if not isinstance(entry, dict) or entry.get("fingerprint") != fingerprint(task):
            raise InputError(
                f"{path}: has no result for the {name} task {key} as it now is; "
                "score the control on the same tasks"
            )
        if type(entry.get("score")) not in (int, float) or not 0 <= entry["score"] <= 1:
            raise InputError(f"{path}: {name} task {key}: the score is not a number from 0 to 1")
        scores.append(entry["score"])
    return scores
