"""A run that is open for writing. Every change goes to its journal first."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from arcgen import __version__
from arcgen.authors.author import Attempt, Candidate
from arcgen.core.errors import InputError
from arcgen.core.interrupts import ctrl_c_held
from arcgen.core.journal import Entry, Journal
from arcgen.core.seeds import derive_seed
from arcgen.core.storage import make_private, write_file
from arcgen.core.tasks import Task
from arcgen.endpoint.ledger import forgiven
from arcgen.plan import Plan
from arcgen.rules.rejection import Rejection
from arcgen.run.exclusions import ExcludedSet
from arcgen.run.ledger import FINISHED, REJECTED, REOPENED, REPLACED, RESTORED, Kept, Ledger
from arcgen.run.saved import Saved, read_saved
from arcgen.run.settings import Settings
from arcgen.sets import runfolder
from arcgen.sets.reference import Reference, save_reference
from arcgen.sets.runfolder import RunFolder
from arcgen.views.manifest import refuse_handouts


class Run:
    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.journal = Journal(path / runfolder.JOURNAL)
        try:
            self.saved = read_saved(self.folder)
            self.ledger = Ledger(self.journal.path, self.journal.lines)
            if not self.ledger.kept.keys() <= set(range(len(self.plan.slots))):
                raise InputError(
                    f"{path}: the journal has tasks for slots that {runfolder.SETTINGS} lacks; "
                    "put back the file that belongs with it"
                )
        except BaseException:
            self.journal.close()
            raise

    @classmethod
    def create(
        cls, parent: Path, saved: Saved, reference: Reference, excluded: Iterable[ExcludedSet]
    ) -> Self:
        folder = RunFolder(_new_folder(parent))
        make_private(folder.path)
        _mark_unfinished(folder)
        save_reference(reference, folder.path)
        for one in excluded:
            one.save(folder)
        saved.write(folder)
        return cls(folder.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.journal.close()

    @property
    def plan(self) -> Plan:
        return self.saved.plan

    @property
    def settings(self) -> Settings:
        return self.saved.settings

    @property
    def open_slots(self) -> list[int]:
        return [index for index in range(len(self.plan.slots)) if index not in self.ledger.kept]

    @property
    def finished(self) -> bool:
        return not self.open_slots and self.ledger.tasks.keys() <= self.ledger.fixed

    @property
    def max_rounds(self) -> int:
        return self.settings.rounds_for(len(self.plan.slots))

    def slots_of(self, task_ids: Iterable[str]) -> list[int]:
        """The slots of these tasks. One that is replaced already is passed over."""
        slots = {kept.task_id: index for index, kept in self.ledger.kept.items()}
        wanted, known = dict.fromkeys(task_ids), self.ledger.known_ids
        if unknown := [task_id for task_id in wanted if task_id not in known]:
            raise InputError(f"{self.folder.path} has no task {', '.join(unknown)}; nothing was replaced")
        return [slots[task_id] for task_id in wanted if task_id in slots]

    def possible_ids(self, task: Task) -> Iterator[str]:
        """A task gets the first of these that is free, so an id also shows that this run made the task."""
        text = json.dumps(task.to_json())
        return (f"{derive_seed(self.settings.secret, text, n) % 16**8:08x}" for n in itertools.count())

    def begin(self, replace: list[int]) -> None:
        """Save the plan and settings, and empty these slots. Call it once nothing can refuse the command."""
        if not self.folder.unfinished and not self.ledger.tasks.keys() <= self.ledger.fixed:
            self.finish()
        if replace or self.open_slots:
            _mark_unfinished(self.folder)
        self.saved.write(self.folder)
        if replace:
            ids = [self.ledger.kept[index].task_id for index in replace]
            self.record({"kind": REPLACED, "slot_indexes": replace, "ids": ids})

    def forgive_failures(self) -> None:
        """Give back the attempts that a server's fault or too low a limit on output took from their slots."""
        replies = self.journal.entries("reply")
        keys = forgiven(replies, self.settings.endpoint)
        attempts = {key for reply in replies if reply["key"] in keys for key in _attempt_keys(reply)}
        for index, failures in self.ledger.failures.items():
            for number in [number for number in failures if f"{index}.{number}" in attempts]:
                del failures[number]

    def accept(self, attempt: Attempt, candidate: Candidate) -> Kept:
        taken = self.ledger.known_ids
        kept = Kept(
            task_id=next(key for key in self.possible_ids(candidate.task) if key not in taken),
            slot_index=attempt.slot_index,
            attempt=attempt.number,
            slot=attempt.slot,
            task=candidate.task,
            sentence=candidate.sentence,
            source=candidate.rule.source if candidate.rule else None,
            details=candidate.details,
            version=__version__,
        )
        self._record_verdict(kept.to_entry())
        return kept

    def reject(self, attempt: Attempt, rejection: Rejection, sentence: str | None) -> None:
        verdict: dict[str, Any] = {
            "kind": REJECTED,
            "slot_index": attempt.slot_index,
            "attempt": attempt.number,
            "reason": rejection.reason,
            "problem": rejection.problem,
            "other": rejection.other,
            "sentence": sentence,
        }
        self._record_verdict(verdict)

    def reopen(self, slot_indexes: list[int]) -> None:
        self.record({"kind": REOPENED, "slot_indexes": slot_indexes})

    def restore(self, slot_index: int) -> None:
        self.record({"kind": RESTORED, "slot_index": slot_index})

    def finish(self) -> None:
        self.record({"kind": FINISHED})

    def record(self, entry: Entry, *, durable: bool = True) -> None:
        with ctrl_c_held():
            self.journal.write(entry, durable=durable)
            self.ledger.apply(entry)

    def _record_verdict(self, entry: Entry) -> None:
        # A built-in task costs nothing to make again, and is in no other file before the journal is synced.
        self.record(entry, durable=self.settings.author != "builtin")


def _attempt_keys(reply: Entry) -> list[str]:
    """A call for ideas lists its attempts. Any other is named after its own, as in `program/12.1.0`."""
    if reply["job"] == "ideas":
        return list(reply["context"])
    return re.findall(r"^(?:program|grids)/(\d+\.\d+)", reply["key"])


def _mark_unfinished(folder: RunFolder) -> None:
    if not folder.unfinished:
        write_file(
            folder.path / runfolder.UNFINISHED, "This set is not complete. Continue it with --resume.\n"
        )


def _new_folder(parent: Path) -> Path:
    if parent.exists() and not parent.is_dir():
        raise InputError(f"{parent} is a file, not a folder; choose another --generations-dir")
    refuse_handouts(parent, "a run's rules and answers", "a --generations-dir")
    parent.mkdir(parents=True, exist_ok=True)
    name = f"gen_{datetime.now():%Y%m%d_%H%M%S}"
    for number in itertools.count(1):
        folder = parent / (name if number == 1 else f"{name}_{number}")
        try:
            folder.mkdir(mode=0o700)
        except FileExistsError:
            continue
        break
    return folder
