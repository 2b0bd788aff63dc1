"""Kaggle keeps test outputs in a `*_solutions.json` beside each `*_challenges.json`."""

import json
from collections import Counter
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.storage import MIB, read_bytes, why_not_json
from arcgen.core.tasks import MalformedError, Pair, Task, parse_grid
from arcgen.sets.taskfiles.decoding import Fault, members, plain_object

CHALLENGES, SOLUTIONS = "challenges.json", "solutions.json"
MAX_SOLUTIONS_BYTES = 256 * MIB


class Solutions:
    def __init__(self, path: Path) -> None:
        self._name = path.name
        try:
            self._grids = json.loads(read_bytes(path, MAX_SOLUTIONS_BYTES), object_pairs_hook=plain_object)
        except (ValueError, RecursionError) as error:
            raise MalformedError("bad_file", f"{path.name} beside it: {why_not_json(error)}") from error
        except InputError as error:
            raise MalformedError("bad_file", str(error)) from error
        if not isinstance(self._grids, dict):
            raise MalformedError("bad_file", f"{path.name} beside it: not an object of ids and their grids")
        self._counts = Counter(key for key, _ in members(self._grids))

    def join(self, task_id: str, task: Task) -> Task | Fault:
        """The task with its test outputs."""
        try:
            return Task(task.train, self._tests(task_id, task))
        except MalformedError as error:
            return Fault(error.kind, f"in {self._name}, {error}")

    def _tests(self, task_id: str, task: Task) -> tuple[Pair, ...]:
        if self._counts[task_id] != 1:
            raise MalformedError("bad_solution", f"the id appears {self._counts[task_id]} times, not once")
        grids = self._grids[task_id]
        if not isinstance(grids, list) or len(grids) != len(task.test):
            raise MalformedError(
                "bad_solution", f"not a list of one grid for each of {len(task.test)} test(s)"
            )
        tests = []
        for index, (pair, grid) in enumerate(zip(task.test, grids, strict=True)):
            output = parse_grid(grid, f"test[{index}].output")
            if pair.output and pair.output != output:
                raise MalformedError("bad_solution", f"test[{index}].output differs from the task's own")
            tests.append(Pair(pair.input, output))
        return tuple(tests)


def solutions_beside(path: Path) -> Solutions | None:
    partner = _partner(path, CHALLENGES, SOLUTIONS)
    return Solutions(partner) if partner else None


def challenges_beside(path: Path) -> Path | None:
    return _partner(path, SOLUTIONS, CHALLENGES)


def _partner(path: Path, ending: str, other_ending: str) -> Path | None:
    if not path.name.endswith(ending):
        return None
    partner = path.with_name(path.name.removesuffix(ending) + other_ending)
    return partner if partner.exists() else None
