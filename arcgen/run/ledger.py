"""What a run's journal says about its slots. This is the only code that interprets those entries."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from arcgen.authors.author import Failure
from arcgen.core.errors import InputError
from arcgen.core.journal import Entry, damaged_line, peek_lines
from arcgen.core.slots import Slot
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Task
from arcgen.endpoint.completions import CUT
from arcgen.plan import slot_from_json
from arcgen.sets.runfolder import FIRST_RELEASE

ACCEPTED = "accepted"
REJECTED = "rejected"
# The user took these slots' tasks out.
REPLACED = "replaced"
# The author wants a better match in difficulty for these slots. Their tasks stay until it has one.
REOPENED = "reopened"
# It found none.
RESTORED = "restored"
FINISHED = "finished"
# What the journal had lost and the report still knew of.
RECALLED = "recalled"


@dataclass(frozen=True)
class Kept:
    """An accepted task and all that is known of it."""

    task_id: str
    slot_index: int
    attempt: int
    slot: Slot
    task: Task
    sentence: str
    source: RuleSource | None
    details: dict[str, Any]
    version: str

    @classmethod
    def from_entry(cls, entry: Entry) -> Self:
        return cls(
            task_id=str(entry["id"]),
            slot_index=int(entry["slot_index"]),
            attempt=int(entry["attempt"]),
            slot=slot_from_json(entry["slot"], "slot"),
            task=Task.from_json(entry["task"]),
            sentence=str(entry["sentence"]),
            source=RuleSource(**entry["rule"]) if entry["rule"] else None,
            details=dict(entry["details"]),
            version=entry.get("version", FIRST_RELEASE),
        )

    def to_entry(self) -> Entry:
        return {
            "kind": ACCEPTED,
            "slot_index": self.slot_index,
            "attempt": self.attempt,
            "id": self.task_id,
            "slot": self.slot.to_json(),
            "task": self.task.to_json(),
            "sentence": self.sentence,
            "rule": asdict(self.source) if self.source else None,
            "details": self.details,
            "version": self.version,
        }


class Ledger:
    """Any one line may have been deleted from a journal, so no entry relies on an earlier one."""

    def __init__(self, path: Path, lines: Mapping[int, Entry]) -> None:
        self.kept: dict[int, Kept] = {}
        self.known_ids: set[str] = set()
        # Tasks that have left the set, and why: the user replaced them, or the author did for difficulty.
        self.former: dict[str, Kept] = {}
        self.replaced: set[str] = set()
        self.replaced_for_difficulty: set[str] = set()
        self.last_replaced: dict[int, str] = {}
        self.reopened: set[int] = set()
        self.times_reopened: Counter[int] = Counter()
        # The tasks that were ever part of a finished set.
        self.fixed: set[str] = set()
        self.recalled_models: list[str] = []
        self.rejections: list[Entry] = []
        # Per slot: the failures since it was last opened, by attempt, and the number of its last attempt.
        self.failures: defaultdict[int, dict[int, Failure]] = defaultdict(dict)
        self.attempts: Counter[int] = Counter()
        for number, entry in lines.items():
            try:
                self.apply(entry)
            except (LookupError, TypeError, ValueError, InputError) as error:
                raise damaged_line(path, number) from error

    @property
    def tasks(self) -> dict[str, Task]:
        """The set as it now is, oldest task first."""
        return {kept.task_id: kept.task for kept in self.kept.values()}

    @property
    def ever_kept(self) -> dict[str, Kept]:
        return self.former | {kept.task_id: kept for kept in self.kept.values()}

    @property
    def replacements(self) -> dict[str, str]:
        """For each task in a slot that the user emptied, the id of the task that was there."""
        slots = self.last_replaced.keys() & self.kept.keys()
        return {self.kept[index].task_id: self.last_replaced[index] for index in sorted(slots)}

    def apply(self, entry: Entry) -> None:
        kind = entry["kind"]
        if kind == ACCEPTED:
            self._accept(Kept.from_entry(entry))
        elif kind == REJECTED:
            self._reject(entry)
        elif kind == REPLACED:
            self._replace(entry["slot_indexes"], entry.get("ids", ()))
        elif kind == REOPENED:
            self._reopen(self.kept.keys() & entry["slot_indexes"])
        elif kind == RESTORED:
            self.reopened.discard(entry["slot_index"])
        elif kind == FINISHED:
            self.fixed.update(self.tasks)
            self.reopened.clear()
        elif kind == RECALLED:
            self._recall(entry)

    def _accept(self, kept: Kept) -> None:
        index = kept.slot_index
        if index in self.kept and self.kept[index].task_id != kept.task_id:
            by_author = index in self.reopened or self.kept[index].task_id in self.replaced_for_difficulty
            self._take_out(index, by_user=not by_author)
        self.kept[index] = kept
        self.known_ids.add(kept.task_id)
        self.attempts[index] = max(self.attempts[index], kept.attempt)

    def _reject(self, entry: Entry) -> None:
        index, attempt = int(entry["slot_index"]), int(entry["attempt"])
        self.attempts[index] = max(self.attempts[index], attempt)
        was_cut = str(entry.get("problem")).startswith(CUT)
        self.failures[index][attempt] = Failure(entry["reason"], entry["sentence"], was_cut)
        self.rejections.append(entry)

    def _replace(self, slot_indexes: list[int], task_ids: list[str]) -> None:
        for index in slot_indexes:
            self.failures[index] = {}
            if index in self.kept:
                self._take_out(index, by_user=True)
        self.replaced.update(task_ids)
        self.known_ids.update(task_ids)
        self.last_replaced.update(zip(slot_indexes, task_ids, strict=False))

    def _reopen(self, slot_indexes: set[int]) -> None:
        self.reopened.update(slot_indexes)
        self.times_reopened.update(slot_indexes)
        self.failures.update({index: {} for index in slot_indexes})

    def _recall(self, entry: Entry) -> None:
        self.replaced.update(entry["replaced"])
        self.replaced_for_difficulty.update(entry["replaced_for_difficulty"])
        self.known_ids.update(self.replaced, self.replaced_for_difficulty)
        self.replaced -= self.replaced_for_difficulty
        last = self.last_replaced | dict(entry["last_replaced"])
        self.last_replaced = {index: task_id for index, task_id in last.items() if task_id in self.replaced}
        self.recalled_models += entry["models"]

    def _take_out(self, index: int, *, by_user: bool) -> None:
        kept = self.kept.pop(index)
        self.former[kept.task_id] = kept
        self.reopened.discard(index)
        if by_user:
            self.replaced.add(kept.task_id)
            self.last_replaced[index] = kept.task_id
            del self.times_reopened[index]
        else:
            self.replaced_for_difficulty.add(kept.task_id)


def read_ledger(journal: Path) -> Ledger:
    """Read a run's journal without locking or changing it."""
    return Ledger(journal, peek_lines(journal))
