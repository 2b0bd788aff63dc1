"""Gates 4 and 5: a rule is new if it solves no accepted or public task, and no accepted rule solves its task.

Trying every pair would grow with the square of the set, so only tasks with close signatures are tried.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random

import numpy as np

from arcgen.core.tasks import Task, area, shape
from arcgen.gates.draws import PairSource
from arcgen.gates.known import known_sets
from arcgen.gates.signatures import Signature, nearest, signature
from arcgen.gates.solving import Puzzle, Solver
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule
from arcgen.sets.reference import Reference

PUBLIC_SHORTLIST = 40
# Built-in rules come in families of look-alikes and need the longer list. They are also cheaper to try.
ACCEPTED_SHORTLIST = 64
SANDBOXED_SHORTLIST = 20

# How many matchings of colours the closest tasks get. The others get one.
_TRIES_BY_RANK = (6, 3, 2)
# So many of the closest tasks are tried whatever the rule's habits, and even if it declines their first pair.
_CLOSEST = 6
# So many public tasks are tried even if they could only be a special case of the rule.
_CLOSE = 12
_SPECIMEN_PAIRS = 2


def solved_public_task(rule: Rule, task: Task, reference: Reference | None = None) -> str | None:
    """The key of a public or reference task whose training pairs the rule reproduces. `task` is its own."""
    return next(solved_public_tasks(rule, task, PUBLIC_SHORTLIST, reference), None)


def solved_public_tasks(
    rule: Rule, task: Task, shortlist: int, reference: Reference | None = None
) -> Iterator[str]:
    """Try that many tasks that look like the rule's own, and those that unlike rules are known to solve.

    A shortlist that holds a whole set leaves out nothing for the rule's habits either.
    """
    task = _specimen(rule, task) if rule.sandboxed else task
    own, wanted = Puzzle(task.answered_pairs), signature(task.answered_pairs)
    solver = Solver(rule, task, own)
    for known in known_sets(reference):
        keys = [known.keys[index] for index in nearest(known.signatures, wanted, shortlist)]
        keys += known.often_solved + (known.tiny if rule.sandboxed else [])
        for rank, key in enumerate(dict.fromkeys(keys)):
            puzzle, listed = known.puzzle(key), key in known.often_solved
            thorough = rank < _CLOSEST or shortlist >= len(known.keys)
            suspect = thorough or listed or rank < _CLOSE
            # A built-in rule declines only where it has no answer; a program may crash for any reason.
            patient = suspect if rule.sandboxed else thorough
            likely = thorough or _may_solve(own, puzzle, listed=listed, in_part=suspect)
            if likely and solver.solves(puzzle, _tries(rank), as_is=suspect, patient=patient):
                yield key


def _may_solve(own: Puzzle, other: Puzzle, *, listed: bool, in_part: bool) -> bool:
    """A listed task is known to be solved by rules that do not act on it as they do on their own."""
    return own.habits.allow_size(other.habits) if listed else own.habits.allow(other.habits, in_part=in_part)


def _specimen(rule: Rule, task: Task) -> Task:
    """Pairs in the task's smallest shapes from a fixed seed, so that a verdict does not hang on the draw."""
    palette, rng = sorted(task.palette), Random(0)
    source, pairs = PairSource(rule, palette, None), []
    for model in sorted(task.answered_pairs, key=lambda pair: area(pair.input))[:_SPECIMEN_PAIRS]:
        with suppress(Rejection):
            pairs.append(source.draw(rng, (shape(model.input), shape(model.output)), palette, 1))
    return Task(tuple(pairs), ()) if len(set(pairs)) > 1 else task


def _tries(rank: int) -> int:
    return _TRIES_BY_RANK[rank] if rank < len(_TRIES_BY_RANK) else 1


@dataclass(frozen=True)
class _Entry:
    puzzle: Puzzle
    solver: Solver | None
    signature: Signature

    def solves(self, other: "_Entry", rank: int) -> bool:
        if self.solver is None:
            return False
        if rank >= _CLOSEST and not self.puzzle.habits.allow(other.puzzle.habits, in_part=True):
            return False
        tries = _tries(rank)
        if self.solver.solves(other.puzzle, tries, as_is=tries > 1):
            return True
        if other.puzzle.telling or other.solver is None:
            return False
        # Tiny answers that fit after recolouring may be luck, so more of them must fit.
        return self.solver.solves_recolored(other.puzzle, tries) and self.solver.solves(
            other.solver.longer_puzzle, tries
        )


# A task that passes the check is added next.
@lru_cache(maxsize=4)
def _entry(task: Task, rule: Rule | None) -> _Entry:
    puzzle = Puzzle(task.answered_pairs)
    solver = Solver(rule, task, puzzle, strict=True) if rule else None
    return _Entry(puzzle, solver, signature(task.answered_pairs))


class RuleIndex:
    """The accepted tasks. One without a rule can be solved by others' rules, but solves nothing itself."""

    def __init__(self, shortlist: int | None = None) -> None:
        self._shortlist = shortlist
        self._sandboxed = False
        self._entries: list[tuple[str, _Entry]] = []
        self._signatures: Signature = np.empty(0, np.float32)

    def add(self, task_id: str, task: Task, rule: Rule | None) -> None:
        entry = _entry(task, rule)
        self._sandboxed |= rule is not None and rule.sandboxed
        self._entries.append((task_id, entry))
        self._signatures = np.append(self._signatures, entry.signature).reshape(len(self._entries), -1)

    def same_rule(self, task: Task, rule: Rule | None) -> str | None:
        """The id of an accepted task that this rule solves, or whose rule solves this task."""
        if not self._entries:
            return None
        new = _entry(task, rule)
        sandboxed = self._sandboxed or (rule is not None and rule.sandboxed)
        shortlist = self._shortlist or (SANDBOXED_SHORTLIST if sandboxed else ACCEPTED_SHORTLIST)
        for rank, index in enumerate(nearest(self._signatures, new.signature, shortlist)):
            task_id, old = self._entries[index]
            if new.solves(old, rank) or old.solves(new, rank):
                return task_id
        return None
