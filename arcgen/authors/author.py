"""What the generation loop asks of an author."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from arcgen.core.slots import Slot
from arcgen.core.tasks import Task
from arcgen.endpoint.usage import Usage
from arcgen.rules.rule import Rule

if TYPE_CHECKING:
    from arcgen.stats.difficulty import Evidence

NO_FAMILY_FITS = "no_family_fits"


@dataclass(frozen=True)
class Failure:
    """An attempt that was rejected."""

    reason: str
    sentence: str | None = None
    # Whether the model's reply ended at the output limit.
    was_cut: bool = False


@dataclass(frozen=True)
class Attempt:
    slot_index: int
    # Counts from 1 over the whole life of the slot, so with `slot_index` it names the attempt.
    number: int
    slot: Slot
    seed: int
    earlier: tuple[Failure, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.slot_index}.{self.number}"


@dataclass(frozen=True)
class Candidate:
    """A task that has passed every gate that needs no other generated task."""

    task: Task
    sentence: str
    rule: Rule | None
    # For the report: the checks passed, and whatever else the author knows.
    details: dict[str, Any] = field(default_factory=dict)


class Author(ABC):
    # How many attempts may be under way at once.
    window: int
    # Whether candidates are judged in the order in which they were started, which makes a run repeatable.
    in_order = False
    usage: Usage | None = None

    @abstractmethod
    def start(self, attempts: Sequence[Attempt]) -> list[Future[Candidate]]:
        """Begin these attempts. A future ends in a candidate, a Rejection, or Stopped."""

    @abstractmethod
    def keep(self, attempt: Attempt, candidate: Candidate, *, replaced: bool = False) -> None:
        """Learn of an accepted task. One that was `replaced` is out of the set, but must not return.

        On a resume, `candidate.rule` is None if this version can no longer run the stored rule.
        """

    @abstractmethod
    def moves(self, earlier: Sequence[Failure], max_rounds: int) -> int:
        """How many times a slot with these failures has moved to another anchor."""

    @abstractmethod
    def stop(self) -> None:
        """Start nothing more."""

    @abstractmethod
    def report(self) -> dict[str, Any]:
        """The author's entries for the run's report."""

    def exclude(self, task: Task, sentence: str | None, rule: Rule | None) -> None:
        """Learn, before any attempt, of another set's task. Its sentence must never reach an endpoint."""
        return

    def fix(self, slot_indexes: Collection[int]) -> None:
        """Learn that these slots' tasks were part of a finished set, so `review` cannot have them."""
        return

    def review(self) -> list[int]:
        """With every slot filled, the slots to fill again for a better match in difficulty.

        Their tasks count as replaced from here on. One for which no replacement is found comes back
        through `keep`, as does one that the loop will not reopen. May raise Stopped.
        """
        return []

    def difficulty(self, kept: Mapping[str, int]) -> "Evidence | None":
        """What is known of the difficulty of these tasks, given as id and slot index. Makes no call."""
        return None

    def forecast_notice(self, slots: Sequence[Slot]) -> str | None:
        """What the user should know before these open slots are started, also in a dry run."""
        return None

    def warm_up(self, slot_count: int) -> None:
        """Begin any slow set-up in the background, since this many slots are about to be started."""
        return

    def room(self, running: int) -> int:
        """How many attempts may start beside those that are running. If none is, at least one."""
        return self.window - running

    def priority(self, slot: Slot) -> tuple[float | str, ...]:
        """Slots are started from the lowest value up."""
        return ()

    def check(self, candidate: Candidate) -> None:
        """Raise Rejection if a task accepted since this one was started rules it out."""
        return

    def drop(self, attempt: Attempt) -> str | None:
        """Learn that an attempt was rejected, and return its sentence if it got as far as one."""
        return None

    def stalled(self, failures: Sequence[Failure]) -> bool:
        """Whether these failures in a row show that going on is a waste."""
        return False

    def status(self) -> str:
        """A few words for the progress bar."""
        return ""
