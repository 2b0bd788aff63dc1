"""The tasks that a model may have seen: every public set, and the user's reference if it is another."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from arcgen.core.tasks import Task, area
from arcgen.gates.copies import Copy, PairIndex, public_pairs
from arcgen.gates.signatures import Signature, signature
from arcgen.gates.solving import Puzzle
from arcgen.sets.public import all_public
from arcgen.sets.reference import Reference

# A task of the user's own reference goes by this and its id, as a public one goes by `set/id`.
REFERENCE_PREFIX = "reference/"
SIGNATURES_FILE = "data/public_signatures.npz"

_TINY_CELLS = 16
_MOST_TINY = 200


def training_signatures(tasks: Iterable[Task]) -> Signature:
    return np.array([signature(task.train[:3]) for task in tasks])


class KnownSet:
    """Tasks with what the gates need to know of them, worked out when first needed."""

    def __init__(self, tasks: Mapping[str, Task]) -> None:
        self.tasks = tasks
        self.keys = list(tasks)
        self.puzzle = cache(self._puzzle)

    @cached_property
    def pairs(self) -> PairIndex:
        index = PairIndex()
        for key, task in self.tasks.items():
            index.add(key, task.answered_pairs)
        return index

    @cached_property
    def signatures(self) -> Signature:
        return training_signatures(self.tasks.values())

    @cached_property
    def often_solved(self) -> list[str]:
        """Plain tasks, which richer rules solve as a special case."""
        return []

    @cached_property
    def tiny(self) -> list[str]:
        """Tasks on grids so small that their signatures say little. They are quick to try."""
        sizes = {key: min(area(pair.input) for pair in task.train) for key, task in self.tasks.items()}
        return [key for key, cells in sizes.items() if cells <= _TINY_CELLS][:_MOST_TINY]

    def _puzzle(self, key: str) -> Puzzle:
        training = Puzzle(self.tasks[key].train)
        return training if training.telling else Puzzle(self.tasks[key].answered_pairs)


class _PublicSets(KnownSet):
    @cached_property
    def pairs(self) -> PairIndex:
        return public_pairs()

    @cached_property
    def signatures(self) -> Signature:
        """Stored by `benchmarks.novelty --store`, as every worker would spend a second on them."""
        with files("arcgen").joinpath(SIGNATURES_FILE).open("rb") as file:
            stored: Signature = np.load(file)["signatures"]
        return stored

    @cached_property
    def often_solved(self) -> list[str]:
        return files("arcgen").joinpath("data/often_solved.txt").read_text(encoding="utf-8").split()


# By fingerprint, since a worker process gets a new copy of the reference with every job.
_references: dict[str, KnownSet] = {}


@cache
def public_sets() -> KnownSet:
    return _PublicSets(all_public())


def known_sets(reference: Reference | None) -> list[KnownSet]:
    if reference is None or reference.is_public:
        return [public_sets()]
    if reference.fingerprint not in _references:
        tasks = {REFERENCE_PREFIX + key: task for key, task in reference.tasks.items()}
        _references[reference.fingerprint] = KnownSet(tasks)
    return [public_sets(), _references[reference.fingerprint]]


def known_copies(task: Task, reference: Reference | None = None) -> list[Copy]:
    """The public and reference tasks that hold this task's pairs, up to turns, flips and recolouring."""
    return [copy for known in known_sets(reference) for copy in known.pairs.copies(task)]


def copying_tasks(tasks: Mapping[str, Task], reference: Reference | None = None) -> dict[str, list[Copy]]:
    """Those of these tasks that copy a public or reference task, each with what it copies."""
    return {task_id: copies for task_id, task in tasks.items() if (copies := known_copies(task, reference))}
