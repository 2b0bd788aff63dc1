"""What is known of a task beyond its grids. None of it may reach blind output."""

from dataclasses import dataclass, field, replace
from typing import Any

from arcgen.core.source import RuleSource
from arcgen.core.taxonomy import LEVELS, nearest_level
from arcgen.labelling.files import labels_beside, ratings_of
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import TaskSet
from arcgen.stats.difficulty import Evidence

_CHECK_FIELDS = ("verified", "attempts", "public_cosine")
_MODEL_LABELLED = "model-labelled"


@dataclass(frozen=True)
class Notes:
    category: str | None = None
    mechanic: str | None = None
    rule: str | None = None
    # Where the labels come from, in words for the reader.
    origin: str | None = None
    level: int | None = None
    # What the level means and who gave it, in words for the reader.
    difficulty: str | None = None
    # The id of the task that the user replaced with this one.
    replaces: str | None = None
    source: RuleSource | None = None
    slot: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, Any] = field(default_factory=dict)


def task_notes(task_set: TaskSet) -> dict[str, Notes]:
    """Notes for every task of the set; they are empty where nothing is known."""
    notes = _labelled(task_set, dict.fromkeys(task_set.tasks, Notes()))
    for part in task_set.by_run():
        own = {key: notes[key] for key in part.tasks}
        # The label files of a folder of runs lie beside the folder or in each run.
        notes |= own if part is task_set else _labelled(part, own)
        if run := part.run:
            replaced = run.replacements
            notes |= {key: _with_run(notes[key], run, key, replaced.get(key)) for key in part.tasks}
    return notes


def _labelled(task_set: TaskSet, known: dict[str, Notes]) -> dict[str, Notes]:
    """Fill the gaps in these notes from the set's label files and ratings."""
    labels, ratings = labels_beside(task_set), ratings_of(task_set)
    return {
        key: replace(
            notes if notes.level or not ratings else _with_level(notes, ratings, key),
            category=notes.category or labels.categories.get(key),
            mechanic=notes.mechanic or labels.mechanics.get(key),
            rule=notes.rule or labels.descriptions.get(key),
            origin=_MODEL_LABELLED,
        )
        for key, notes in known.items()
    }


def _with_level(notes: Notes, ratings: Evidence, task_id: str) -> Notes:
    if (rating := ratings.tasks.get(task_id)) is None:
        return notes
    level = min(max(nearest_level(rating.level), min(LEVELS)), max(LEVELS))
    source = "forecast" if ratings.method == "forecast" else "model-rated"
    return replace(notes, level=level, difficulty=f"{level} ({source}): {LEVELS[level]}")


def _with_run(notes: Notes, run: RunFolder, task_id: str, replaces: str | None) -> Notes:
    """What the run planned comes first. A model's labels fill the gaps."""
    slot = run.provenance(task_id)
    checks = {name: slot.pop(name) for name in _CHECK_FIELDS if name in slot} | slot.pop("checks", {})
    category, mechanic = run.planned_labels(task_id)
    if mechanic or not notes.mechanic:
        origin = "planned" if category or mechanic else None
        notes = replace(notes, category=category, mechanic=mechanic, origin=origin)
    rule, source = run.sentence(task_id), run.rule_source(task_id)
    return replace(notes, rule=rule, replaces=replaces, source=source, slot=slot, checks=checks)
