"""Reading a `scores.json` back, from this release or from 0.1.0."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictBool

from arcgen.core.errors import InputError
from arcgen.core.storage import read_json
from arcgen.core.validation import validated
from arcgen.sets.reference import DEFAULT_REFERENCE, ReferenceId

SCORES = "scores.json"
FORMAT_VERSION = 1

Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Points = Annotated[float, Field(allow_inf_nan=False, strict=True)]


class StoredTask(BaseModel):
    score: Share
    attempts: list[list[str]]
    fingerprint: str
    family: str | None = None


class StoredSet(BaseModel):
    score: Share
    interval: tuple[Share, Share]
    tasks: dict[str, StoredTask] = Field(min_length=1)

    @property
    def content(self) -> list[str]:
        """Which tasks were scored, whatever their ids and order."""
        return sorted(task.fingerprint for task in self.tasks.values())


class StoredGap(BaseModel):
    gap: Points
    gap_interval: tuple[Points, Points]


class StoredControl(BaseModel):
    solver: str
    net_gap: Points


class StoredScores(BaseModel):
    """What later commands use of a result. The fields with a default are those that 0.1.0 may lack."""

    solver: str
    model: str | None
    attempts: int
    finished: StrictBool
    warnings: list[str]
    private: StoredSet
    public: StoredSet | None
    gap: Points | None
    gap_interval: tuple[Points, Points] | None
    control: StoredControl | None
    settings: dict[str, Any] | None = None
    fingerprint: str | None = None
    reference: ReferenceId = DEFAULT_REFERENCE
    disguised: StoredSet | None = None
    at_public_difficulty: StoredGap | None = None

    @property
    def who(self) -> str:
        """A model is the same under any name. Other solvers have only their names."""
        return self.model or self.solver

    @property
    def sets(self) -> list[StoredSet]:
        return [one for one in (self.private, self.public, self.disguised) if one]


def scores_file(path: Path) -> Path:
    return path / SCORES if path.is_dir() else path


def read_scores(path: Path) -> StoredScores:
    content = read_json(path)
    if not isinstance(content, dict) or not {"format_version", "solver", "finished"} <= content.keys():
        raise InputError(f"{path}: not a {SCORES} from score_tasks.py")
    if validated(int, content["format_version"], f"{path}: format_version") > FORMAT_VERSION:
        raise InputError(f"{path}: written by a newer release; upgrade arc-task-gen to open it")
    return validated(StoredScores, content, str(path))


def read_gap(path: Path) -> tuple[StoredScores, StoredSet]:
    """A result that has a gap, and its public part."""
    stored = read_scores(path)
    if not stored.finished:
        raise InputError(f"{path}: this result is unfinished; finish it first")
    if not stored.public:
        raise InputError(f"{path}: has no public score, and so no gap; score that solver on both sets")
    return stored, stored.public
