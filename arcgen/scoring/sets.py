"""The sets that are scored: their tasks, what is known of each task, and the part that is chosen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from arcgen.core.disguise import disguised_id, disguised_set
from arcgen.core.errors import InputError
from arcgen.core.rating import Rating
from arcgen.core.seeds import derive_rng, derive_seed
from arcgen.core.tasks import Task
from arcgen.core.taxonomy import nearest_level
from arcgen.labelling.files import labels_beside
from arcgen.scoring.ratings import Scale
from arcgen.scoring.settings import ScoreSettings
from arcgen.sets.records import grid_text
from arcgen.sets.reference import Reference
from arcgen.sets.taskfiles import TaskSet

PRIVATE, PUBLIC, DISGUISED = "private", "public", "disguised"
# From what a model is most likely to remember to what it cannot.
LADDER = (PUBLIC, DISGUISED, PRIVATE)
PLANNED, MODEL_LABELLED = "planned", "model-labelled"


@dataclass(frozen=True)
class Labels:
    category: str | None
    mechanic: str | None
    origin: str
    rating: Rating | None = None
    # The built-in family. Its tasks are variants of one rule, so they are not independent.
    family: str | None = None

    @property
    def level(self) -> int | None:
        return nearest_level(self.rating.level) if self.rating else None


@dataclass(frozen=True)
class ScoredSet:
    source: TaskSet
    labels: dict[str, Labels]
    # The tasks of `source` that are scored.
    tasks: dict[str, Task]

    def only(self, ids: Sequence[str]) -> "ScoredSet":
        return replace(self, tasks={key: self.source.tasks[key] for key in ids})


def choose_sets(
    source: TaskSet, reference: Reference, scale: Scale, settings: ScoreSettings
) -> dict[str, ScoredSet]:
    """The private set, and the others that are asked for. A part of one faces as many tasks of the other."""
    private = _selected(ScoredSet(source, _private_labels(source, scale), source.tasks), settings)
    _require_outputs(private)
    if settings.no_public:
        return {PRIVATE: private}
    public = public_set(reference, scale)
    if count := len(private.tasks) if settings.ids or settings.first else settings.limit:
        public = public.only(sample(public, count, settings.seed))
    _require_outputs(public)
    return {PRIVATE: private, PUBLIC: public} | (
        {DISGUISED: _disguised(public)} if settings.disguised else {}
    )


def public_set(reference: Reference, scale: Scale) -> ScoredSet:
    labels = {
        key: Labels(
            reference.categories.get(key), reference.mechanics.get(key), MODEL_LABELLED, scale.public.get(key)
        )
        for key in reference.tasks
    }
    return ScoredSet(TaskSet(reference.name, None, reference.tasks, [], None), labels, reference.tasks)


def sample(scored: ScoredSet, count: int, seed: int) -> list[str]:
    """Tasks from each stratum in proportion. A larger sample holds the smaller, so its calls are reused."""
    strata: defaultdict[str, list[str]] = defaultdict(list)
    for key in sorted(scored.tasks, key=lambda key: derive_seed(seed, key)):
        labels = scored.labels[key]
        strata[labels.mechanic or labels.category or scored.tasks[key].shape_relation].append(key)
    places: dict[str, float] = {}
    for name, ids in strata.items():
        offset = derive_rng(seed, "stratum", name).random()
        places |= {key: (rank + offset) / len(ids) for rank, key in enumerate(ids)}
    return sorted(sorted(places, key=places.__getitem__)[:count])


def task_fingerprint(task: Task) -> str:
    """Tells whether two results are about the same task, whatever its id."""
    parts = (
        [grid_text(grid) for pair in pairs for grid in (pair.input, pair.output)]
        for pairs in (task.train, task.test)
    )
    return sha256("|".join(map(",".join, parts)).encode()).hexdigest()[:16]


def _selected(private: ScoredSet, settings: ScoreSettings) -> ScoredSet:
    if not private.tasks:
        raise InputError(f"{private.source.name}: no ARC task to score")
    if settings.ids is not None:
        if not (ids := private.source.named(settings.ids)):
            raise InputError("--ids names no task that can be scored")
        return private.only(ids)
    if settings.first:
        return private.only(list(private.tasks)[: settings.first])
    return private.only(sample(private, settings.limit, settings.seed)) if settings.limit else private


def _disguised(public: ScoredSet) -> ScoredSet:
    """The same tasks in the same order, so that results can be paired."""
    source = replace(
        public.source, name=f"the disguised {public.source.name}", tasks=disguised_set(public.source.tasks)
    )
    labels = {disguised_id(key): labels for key, labels in public.labels.items()}
    return ScoredSet(source, labels, source.tasks).only([disguised_id(key) for key in public.tasks])


def _private_labels(source: TaskSet, scale: Scale) -> dict[str, Labels]:
    """Labels written for the set come first, then what its run planned."""
    written, run = labels_beside(source), source.run
    labels = {}
    for key in source.tasks:
        category, mechanic = run.planned_labels(key) if run else (None, None)
        labels[key] = Labels(
            written.categories.get(key, category),
            written.mechanics.get(key, mechanic),
            MODEL_LABELLED if key in written.mechanics or key in written.categories else PLANNED,
            scale.private.get(key),
            run.provenance(key).get("family") if run else None,
        )
    return labels


def _require_outputs(scored: ScoredSet) -> None:
    lacking = [key for key, task in scored.tasks.items() if not all(pair.output for pair in task.test)]
    if lacking:
        more = f" and {len(lacking) - 1:,} more" if lacking[1:] else ""
        raise InputError(
            f"{scored.source.name}: task {lacking[0]}{more}: a test has no output, so there is nothing to "
            "score against; name the set that has the answers"
        )
