"""Gates 4 and 5: a rule is new if it solves no accepted or public task, and no accepted rule solves its task.

Trying every pair would grow with the square of the set, so only tasks with close signatures are tried.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from arcgen.checks.signatures import Signature, nearest, signature
from arcgen.checks.solving import Puzzle, Solver
from arcgen.public import all_public
from arcgen.rules.rule import Rule
from arcgen.tasks import Task

PUBLIC_SHORTLIST = 40
ACCEPTED_SHORTLIST = 12

# How many matchings of colours the closest tasks get. The others get one.
_TRIES_BY_RANK = (6, 3, 2)


def solved_public_task(rule: Rule, task: Task, shortlist: int = PUBLIC_SHORTLIST) -> str | None:
    """The key in `all_public()` of a task whose training pairs the rule reproduces. `task` is its own."""
    solver = Solver(rule, task, Puzzle(task.answered_pairs))
    keys = list(all_public())
    for rank, index in enumerate(nearest(_public_signatures(), signature(task.answered_pairs), shortlist)):
        puzzle = _public_puzzle(keys[index])
        if solver.solves(puzzle, _tries(rank)) if puzzle.telling else solver.solves_as_is(puzzle):
            return keys[index]
    return None


@cache
def _public_signatures() -> Signature:
    return np.array([signature(task.train[:3]) for task in all_public().values()])


@cache
def _public_puzzle(key: str) -> Puzzle:
    task = all_public()[key]
    training = Puzzle(task.train)
    return training if training.telling else Puzzle(task.answered_pairs)


def _tries(rank: int) -> int:
    return _TRIES_BY_RANK[rank] if rank < len(_TRIES_BY_RANK) else 1


@dataclass(frozen=True)
class _Entry:
    puzzle: Puzzle
    solver: Solver | None
    signature: Signature

    def solves(self, other: "_Entry", tries: int) -> bool:
        if self.solver is None:
            return False
        if other.puzzle.telling:
            return self.solver.solves(other.puzzle, tries)
        # Tiny answers count only in their own colours, or if each rule solves the other's task.
        return self.solver.solves_as_is(other.puzzle) or (
            other.solver is not None
            and self.solver.solves(other.puzzle, 1)
            and other.solver.solves(self.puzzle, 1)
        )


def _entry(task: Task, rule: Rule | None) -> _Entry:
    puzzle = Puzzle(task.answered_pairs)
    return _Entry(puzzle, Solver(rule, task, puzzle) if rule else None, signature(task.answered_pairs))


class RuleIndex:
    """The accepted tasks. One without a rule can be solved by others' rules, but solves nothing itself."""

    def __init__(self, shortlist: int = ACCEPTED_SHORTLIST) -> None:
        self._shortlist = shortlist
        self._entries: list[tuple[str, _Entry]] = []
        self._signatures: Signature = np.empty(0, np.float32)

    def add(self, task_id: str, task: Task, rule: Rule | None) -> None:
        entry = _entry(task, rule)
        self._entries.append((task_id, entry))
        self._signatures = np.append(self._signatures, entry.signature).reshape(len(self._entries), -1)

    def same_rule(self, task: Task, rule: Rule | None) -> str | None:
        """The id of an accepted task that this rule solves, or whose rule solves this task."""
        if not self._entries:
            return None
        new = _entry(task, rule)
        for rank, index in enumerate(nearest(self._signatures, new.signature, self._shortlist)):
            task_id, old = self._entries[index]
            if new.solves(old, _tries(rank)) or old.solves(new, _tries(rank)):
                return task_id
        return None
