"""What to score and how: everything about a scoring but the tasks and the solver."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arcgen.core.errors import InputError

MAX_ATTEMPTS = 10_000
MAX_NAME_LENGTH = 200
SELECTION = ("limit", "first", "ids")


@dataclass(frozen=True, kw_only=True)
class ScoreSettings:
    """Each field is the flag of score_tasks.py with that name."""

    name: str | None = None
    attempts: int = 2
    limit: int | None = None
    first: int | None = None
    ids: Sequence[str] | None = None
    seed: int = 42
    no_public: bool = False
    disguised: bool = False
    allow_bad_tasks: bool = False
    reference: str | Path | None = None
    control: str | Path | None = None
    out: str | Path | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.attempts <= MAX_ATTEMPTS:
            raise InputError(f"--attempts must be from 1 to {MAX_ATTEMPTS:,}")
        if sum(getattr(self, name) is not None for name in SELECTION) > 1:
            raise InputError("give only one of --limit, --first and --ids")
        if any(count is not None and count < 1 for count in (self.limit, self.first)):
            raise InputError("--limit and --first must be 1 or more")
        if isinstance(self.ids, str):
            raise InputError("ids must be a list of task ids, not one string")
        if self.name is not None and not (self.name.strip() and len(self.name) <= MAX_NAME_LENGTH):
            raise InputError(f"--name must have 1 to {MAX_NAME_LENGTH} characters, and not be blank")
        if self.no_public and self.control:
            raise InputError("--control nets a gap, and with --no-public there is none")
        if self.no_public and self.disguised:
            raise InputError("--disguised is compared with the public score, so leave out --no-public")
