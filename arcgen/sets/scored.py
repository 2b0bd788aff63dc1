"""`scored.jsonl`: a run's own record of each time it was scored, wherever the result went."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from arcgen.core.errors import InputError
from arcgen.core.storage import read_json

SCORED = "scored.jsonl"


class Scoring(BaseModel):
    solver: str
    # All the tasks that the run had then, scored or not.
    task_ids: list[str]
    # Release 0.1.0 recorded neither.
    fingerprint: str | None = None
    time: str | None = None


def record_scoring(run: Path, solver: str, fingerprint: str, task_ids: Collection[str]) -> None:
    if any((one.solver, one.fingerprint) == (solver, fingerprint) for one in _recorded(run)):
        return
    time = datetime.now(UTC).isoformat(timespec="seconds")
    entry = Scoring(solver=solver, task_ids=list(task_ids), fingerprint=fingerprint, time=time)
    (run / SCORED).touch(mode=0o600)
    # One write in append mode, since several solvers may be scored at once.
    with (run / SCORED).open("ab", buffering=0) as stream:
        stream.write(f"{entry.model_dump_json()}\n".encode())


def scorings(run: Path) -> list[Scoring]:
    """Empty if the run was never scored."""
    return [*_unrecorded(run), *_recorded(run)]


def replaced_after_score(run: Path, task_ids: Collection[str]) -> int:
    """How many tasks the run had when it was scored, and has no longer."""
    return len({key for one in scorings(run) for key in one.task_ids}.difference(task_ids))


def _recorded(run: Path) -> Iterator[Scoring]:
    path = run / SCORED
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else (), 1):
        try:
            if line.strip():
                yield Scoring.model_validate_json(line)
        except ValidationError as error:
            raise InputError(
                f"{path}: line {number} is damaged; delete that line to keep the rest"
            ) from error


def _unrecorded(run: Path) -> Iterator[Scoring]:
    """Results of release 0.1.0 in their default place. They name only the tasks that were scored."""
    for path in sorted(run.glob("scores/**/scores.json")):
        with suppress(InputError, KeyError, TypeError, ValidationError):
            if "fingerprint" not in (result := read_json(path)):
                yield Scoring(solver=result["solver"], task_ids=list(result["private"]["tasks"]))
