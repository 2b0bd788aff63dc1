"""What is known of a task beyond its grids. None of it may reach blind output."""

from dataclasses import dataclass, field, replace
from typing import Any

from arcgen.core.source import RuleSource
from arcgen.labelling.files import labels_beside
from arcgen.sets.public import EVALUATION_SET
from arcgen.sets.reference import load_reference
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import TaskSet

_CHECK_FIELDS = ("verified", "attempts", "public_cosine")
_MODEL_LABELLED = "model-labelled"


@dataclass(frozen=True)
class Notes:
    category: str | None = None
    mechanic: str | None = None
    rule: str | None = None
    # Where the labels come from, in words for the reader.
    origin: str | None = None
    source: RuleSource | None = None
    slot: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, Any] = field(default_factory=dict)


def task_notes(task_set: TaskSet) -> dict[str, Notes]:
    """Notes for every task of the set; they are empty where nothing is known."""
    labels = load_reference() if task_set.name == EVALUATION_SET else labels_beside(task_set)
    notes = {
        key: Notes(
            labels.categories.get(key),
            labels.mechanics.get(key),
            labels.descriptions.get(key),
            _MODEL_LABELLED,
        )
        for key in task_set.tasks
    }
    run = task_set.run
    return {key: _run_notes(run, key, labelled) for key, labelled in notes.items()} if run else notes


def _run_notes(run: RunFolder, task_id: str, labelled: Notes) -> Notes:
    """What the run planned comes first. A model's labels fill the gaps."""
    slot = run.provenance(task_id)
    checks = {name: slot.pop(name) for name in _CHECK_FIELDS if name in slot} | slot.pop("checks", {})
    category, mechanic = run.planned_labels(task_id)
    planned = Notes(category, mechanic, origin="planned" if category or mechanic else None)
    return replace(
        labelled if labelled.mechanic and not mechanic else planned,
        rule=run.sentence(task_id),
        source=run.rule_source(task_id),
        slot=slot,
        checks=checks,
    )
