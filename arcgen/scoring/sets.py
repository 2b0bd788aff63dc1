"""The two sets that are scored: their tasks, their labels, and the part of each that the flags choose."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from arcgen.core.errors import InputError
from arcgen.core.seeds import derive_rng, derive_seed
from arcgen.core.tasks import Task
from arcgen.core.terminal import notice
from arcgen.labelling.files import labels_beside
from arcgen.sets.public import EVALUATION_SET
from arcgen.sets.records import grid_text
from arcgen.sets.reference import load_reference
from arcgen.sets.taskfiles import TaskSet, read_tasks

PRIVATE, PUBLIC = "private", "public"
PLANNED, MODEL_LABELLED = "planned", "model-labelled"


@dataclass(frozen=True)
class Labels:
    category: str | None
    mechanic: str | None
    origin: str


@dataclass(frozen=True)
class ScoredSet:
    source: TaskSet
    labels: dict[str, Labels]
    # The tasks of `source` that are scored.
    tasks: dict[str, Task]

    def only(self, ids: Sequence[str]) -> "ScoredSet":
        return replace(self, tasks={key: self.source.tasks[key] for key in ids})


def load_sets(args: argparse.Namespace) -> dict[str, ScoredSet]:
    """The private set, and the public one unless it is left out. A part of one faces as many of the other."""
    private = _load(args.path, allow_bad_tasks=args.allow_bad_tasks)
    if args.ids:
        private = private.only(private.source.named(args.ids))
        if not private.tasks:
            raise InputError("--ids names no task that can be scored")
    elif args.first:
        private = private.only(list(private.tasks)[: args.first])
    elif args.limit:
        private = private.only(sample(private, args.limit, args.seed))
    _require_outputs(private)
    if args.no_public:
        return {PRIVATE: private}
    public = _load(EVALUATION_SET, allow_bad_tasks=False)
    if count := len(private.tasks) if args.ids or args.first else args.limit:
        public = public.only(sample(public, count, args.seed))
    return {PRIVATE: private, PUBLIC: public}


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


def fingerprint(task: Task) -> str:
    """Tells whether two results are about the same task, whatever its id."""
    parts = (
        [grid_text(grid) for pair in pairs for grid in (pair.input, pair.output)]
        for pairs in (task.train, task.test)
    )
    return sha256("|".join(map(",".join, parts)).encode()).hexdigest()[:16]


def _load(path: str, *, allow_bad_tasks: bool) -> ScoredSet:
    source = read_tasks(path, allow_bad_tasks=allow_bad_tasks)
    for problem in source.problems:
        notice(f"Not scored: {problem.message}")
    if not source.tasks:
        raise InputError(f"{source.name}: no ARC task to score")
    return ScoredSet(source, _labels(source), source.tasks)


def _labels(source: TaskSet) -> dict[str, Labels]:
    """Labels written for the set come first, then what its run planned."""
    written = load_reference() if source.name == EVALUATION_SET else labels_beside(source)
    labels = {}
    for key in source.tasks:
        category, mechanic = source.run.planned_labels(key) if source.run else (None, None)
        labels[key] = Labels(
            written.categories.get(key, category),
            written.mechanics.get(key, mechanic),
            MODEL_LABELLED if key in written.mechanics or key in written.categories else PLANNED,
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
