"""A run in progress: its folder, its plan, and the verdicts in its journal."""

import itertools
import json
import signal
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from arcgen.authors.author import Attempt, Candidate, Failure
from arcgen.core.errors import InputError
from arcgen.core.journal import Entry, Journal
from arcgen.core.seeds import derive_seed
from arcgen.core.slots import Slot
from arcgen.core.source import RuleSource
from arcgen.core.storage import make_private, write_file, write_json
from arcgen.core.tasks import Task
from arcgen.plan import Plan, plan_from_json, slot_from_json
from arcgen.rules.rejection import Rejection
from arcgen.run.settings import Settings
from arcgen.sets import runfolder
from arcgen.sets.runfolder import RunFolder, find_run, read_versioned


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


class Run:
    """Every change goes to the journal first, and the state here is what the journal says."""

    def __init__(self, folder: RunFolder, plan: Plan, settings: Settings) -> None:
        self.folder = folder
        self.plan = plan
        self.settings = settings
        self.journal = Journal(folder.path / runfolder.JOURNAL)
        self.kept: dict[int, Kept] = {}
        self.replaced: dict[str, Kept] = {}
        self.rejections: list[Entry] = []
        # Per slot: the failures since it was last open, and how many attempts it has ever had.
        self.failures: defaultdict[int, list[Failure]] = defaultdict(list)
        self.attempts: defaultdict[int, int] = defaultdict(int)
        for entry in self.journal.entries("accepted", "rejected", "replaced"):
            self._apply(entry)
        self._save_settings()

    @classmethod
    def create(cls, parent: Path, plan: Plan, settings: Settings) -> Self:
        folder = _new_folder(parent)
        make_private(folder)
        _mark_unfinished(RunFolder(folder))
        return cls(RunFolder(folder), plan, settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.journal.close()

    @property
    def open_slots(self) -> list[int]:
        return [index for index in range(len(self.plan.slots)) if index not in self.kept]

    @property
    def max_rounds(self) -> int:
        return self.settings.rounds_for(len(self.plan.slots))

    def accept(self, attempt: Attempt, candidate: Candidate) -> Kept:
        task = candidate.task.to_json()
        self._record(
            "accepted",
            slot_index=attempt.slot_index,
            attempt=attempt.number,
            id=self._new_id(json.dumps(task)),
            slot=attempt.slot.to_json(),
            task=task,
            sentence=candidate.sentence,
            rule=asdict(candidate.rule.source) if candidate.rule else None,
            details=candidate.details,
        )
        return self.kept[attempt.slot_index]

    def reject(self, attempt: Attempt, rejection: Rejection, sentence: str | None) -> None:
        self._record(
            "rejected",
            slot_index=attempt.slot_index,
            attempt=attempt.number,
            reason=rejection.reason,
            problem=rejection.problem,
            other=rejection.other,
            sentence=sentence,
        )

    def slots_of(self, task_ids: Iterable[str]) -> list[int]:
        """The slots of these tasks. One that is replaced already is passed over."""
        slots = {kept.task_id: index for index, kept in self.kept.items()}
        wanted = [task_id for task_id in dict.fromkeys(task_ids) if task_id not in self.replaced]
        if unknown := [task_id for task_id in wanted if task_id not in slots]:
            raise InputError(f"{self.folder.path} has no task {', '.join(unknown)}; nothing was replaced")
        return [slots[task_id] for task_id in wanted]

    def reopen(self, slot_indexes: list[int]) -> None:
        """Take the tasks of these slots out of the set."""
        if slot_indexes:
            _mark_unfinished(self.folder)
            self._record("replaced", slot_indexes=slot_indexes)

    def _record(self, kind: str, **fields: Any) -> None:
        with _ctrl_c_held():
            self.journal.append(kind, **fields)
            self._apply({"kind": kind, **fields})

    def _apply(self, entry: Entry) -> None:
        if entry["kind"] == "replaced":
            for index in entry["slot_indexes"]:
                kept = self.kept.pop(index)
                self.replaced[kept.task_id] = kept
                self.failures[index] = []
            return
        index = entry["slot_index"]
        self.attempts[index] = entry["attempt"]
        if entry["kind"] == "rejected":
            self.rejections.append(entry)
            self.failures[index].append(Failure(entry["reason"], entry["sentence"]))
            return
        self.kept[index] = Kept(
            task_id=entry["id"],
            slot_index=index,
            attempt=entry["attempt"],
            slot=slot_from_json(entry["slot"], f"{self.journal.path}: slot {index}"),
            task=Task.from_json(entry["task"]),
            sentence=entry["sentence"],
            source=RuleSource(**entry["rule"]) if entry["rule"] else None,
            details=entry["details"],
        )

    def _new_id(self, task_text: str) -> str:
        taken = {kept.task_id for kept in self.kept.values()} | self.replaced.keys()
        ids = (f"{derive_seed(self.settings.secret, task_text, n) % 16**8:08x}" for n in itertools.count())
        return next(task_id for task_id in ids if task_id not in taken)

    def _save_settings(self) -> None:
        content = {
            "format_version": runfolder.FORMAT_VERSION,
            "settings": self.settings.to_json(),
            "plan_kind": self.plan.kind,
            "plan": self.plan.to_json(),
        }
        write_json(self.folder.path / runfolder.SETTINGS, content, indent=None)


def read_saved(path: Path) -> tuple[RunFolder, Plan, dict[str, Any]]:
    """A run's folder, its plan and its saved settings."""
    folder = find_run(path)
    if folder is None:
        raise InputError(f"{path} is not a run folder: it has no {runfolder.SETTINGS}")
    file = folder.path / runfolder.SETTINGS
    if not (folder.path / runfolder.JOURNAL).exists():
        raise InputError(f"{folder.path} has lost its {runfolder.JOURNAL}, so it cannot be continued")
    saved = read_versioned(file)
    plan = plan_from_json(saved.get("plan"), str(file))
    return folder, Plan(plan.slots, saved["plan_kind"]), saved["settings"]


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Let Ctrl-C through only afterwards. It never interrupts any thread but the main one."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if held:
        signal.raise_signal(signal.SIGINT)


def _mark_unfinished(folder: RunFolder) -> None:
    write_file(folder.path / runfolder.UNFINISHED, "This set is not complete. Continue it with --resume.\n")


def _new_folder(parent: Path) -> Path:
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
