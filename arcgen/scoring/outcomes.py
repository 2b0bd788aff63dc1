"""What became of each attempt, and what a task scores."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNREADABLE = "unreadable"
    MISSING = "missing"
    TRUNCATED = "truncated"
    REFUSED = "refused"
    # Still to be asked. This alone is neither right nor wrong.
    PENDING = "pending"


@dataclass(frozen=True)
class TaskResult:
    """For each test pair, the outcome of each attempt."""

    pairs: list[list[Outcome]]

    @property
    def score(self) -> float:
        return self._share_with(Outcome.RIGHT)

    @property
    def score_at_most(self) -> float:
        return self._share_with(Outcome.RIGHT, Outcome.PENDING)

    def _share_with(self, *outcomes: Outcome) -> float:
        """The share of test pairs at which some attempt had one of these outcomes."""
        return sum(any(outcome in pair for outcome in outcomes) for pair in self.pairs) / len(self.pairs)


# By the name of the set ("private" or "public"), then by task id.
Results = dict[str, dict[str, TaskResult]]
