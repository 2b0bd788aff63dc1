"""The layout of a run folder, and read-only access to what a run knows about its tasks."""

import hashlib
import json
import shlex
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.source import RuleSource
from arcgen.core.storage import read_bytes, read_json
from arcgen.core.validation import validated

FORMAT_VERSION = 2
# The release that wrote format 1, which does not record it.
FIRST_RELEASE = "0.1.0"

TASKS = "tasks.json"
RECORDS = "tasks.jsonl"
SEPARATED = "separated"
REPORT = "sanity_check.json"
CHART = "distribution.png"
RULES = "rules"
CARD = "CARD.md"
IMAGES = "images"
EXCLUDED = "excluded"
SET_ASIDE = "set_aside"
SETTINGS = "run.json"
JOURNAL = "journal.jsonl"
# There from the first moment until every slot is filled and written, so it survives a kill.
UNFINISHED = "UNFINISHED"

RULE_SUFFIXES = {"program": ".py", "recipe": ".json"}

ID_BYTES = 8
_ID_HASH_ROUNDS = 100_000


@dataclass(frozen=True)
class _Report:
    """The parts of a report that other scripts look into."""

    transformation_descriptions: dict[str, Any] = field(default_factory=dict)
    slot_provenance: dict[str, dict[str, Any]] = field(default_factory=dict)
    replacements: dict[str, str] = field(default_factory=dict)
    difficulty: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def unfinished(self) -> bool:
        return (self.path / UNFINISHED).exists()

    @property
    def resume_flag(self) -> str:
        return f"--resume {shlex.quote(str(self.path))}"

    @cached_property
    def report(self) -> dict[str, Any]:
        """`sanity_check.json`; empty if the run was stopped before writing one."""
        path = self.path / REPORT
        report = read_versioned(path) if path.exists() else {}
        validated(_Report, report, f"{path} is damaged", f"A generator's {self.resume_flag} writes it again")
        return report

    @cached_property
    def saved(self) -> dict[str, Any]:
        """`run.json`: the plan and the settings."""
        return read_versioned(self.path / SETTINGS)

    @cached_property
    def run_id(self) -> str:
        """A name that stays with the run when it is moved, resumed or extended, and is safe to show."""
        if isinstance(stored := self.saved.get("run_id"), str):
            return stored
        # Format 1 has none. The hash is slow so that it is no help in guessing a secret.
        settings = self.saved.get("settings")
        secret = json.dumps(settings.get("secret") if isinstance(settings, dict) else None).encode()
        plan = json.dumps(self.saved.get("plan"), sort_keys=True).encode()
        return hashlib.pbkdf2_hmac("sha256", secret, plan, _ID_HASH_ROUNDS, ID_BYTES).hex()

    @property
    def replacements(self) -> dict[str, str]:
        """For each task that took the place of one that the user replaced, the id of that one."""
        return dict(self.report.get("replacements", {}))

    def sentence(self, task_id: str) -> str | None:
        sentence = self.report.get("transformation_descriptions", {}).get(task_id)
        return sentence if isinstance(sentence, str) else None

    def provenance(self, task_id: str) -> dict[str, Any]:
        """The task's slot fields, with `slot_index`, `attempts`, `verified` and `checks`."""
        return dict(self.report.get("slot_provenance", {}).get(task_id, {}))

    def planned_labels(self, task_id: str) -> tuple[str | None, str | None]:
        """Category and mechanic: the slot's, or else those of a built-in task's family."""
        slot = self.provenance(task_id)
        category = slot.get("category") or next(iter(slot.get("family_categories", ())), None)
        return category, slot.get("mechanic") or slot.get("family_mechanic")

    def rule_source(self, task_id: str) -> RuleSource | None:
        if not task_id.isalnum():
            return None
        for kind, suffix in RULE_SUFFIXES.items():
            path = self.path / RULES / f"{task_id}{suffix}"
            if path.is_file():
                return RuleSource(kind, read_bytes(path).decode("utf-8-sig", "replace").replace("\r\n", "\n"))
        return None


def find_run(path: Path) -> RunFolder | None:
    """The run that this path is, or whose tasks it names."""
    candidates = [path]
    absolute = path.absolute()
    if absolute.name in (TASKS, RECORDS, SEPARATED):
        candidates.append(absolute.parent)
    if absolute.parent.name == SEPARATED:
        candidates.append(absolute.parent.parent)
    for folder in candidates:
        if (folder / SETTINGS).is_file() and ((folder / JOURNAL).exists() or (folder / REPORT).exists()):
            return RunFolder(folder)
    return None


def read_versioned(path: Path, newest: int = FORMAT_VERSION) -> dict[str, Any]:
    content = read_json(path)
    if not isinstance(content, dict) or not isinstance(content.get("format_version"), int):
        raise InputError(f"{path}: no format_version, so this tool did not write it")
    if content["format_version"] > newest:
        raise InputError(f"{path}: written by a newer release; upgrade arc-task-gen to open it")
    return content
