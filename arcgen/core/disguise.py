"""A task with the same rule but other grids, which a model cannot match against its memory of the text."""

from collections.abc import Mapping
from random import Random

from arcgen.core.seeds import derive_rng, derive_seed
from arcgen.core.tasks import Grid, Pair, Task, freeze


def disguise(task: Task, rng: Random) -> Task:
    """Mirror the grids, permute the non-black colours and reorder the examples, alike within the task.

    Grids are mirrored left to right, which keeps their shapes and lets things still fall downwards.
    The tests keep their order, so that answers can be matched to them.
    """
    table = [0, *_shuffled_wholly(9, rng, first=1)]

    def changed(pair: Pair) -> Pair:
        return Pair(_mirrored(pair.input, table), _mirrored(pair.output, table))

    order = _shuffled_wholly(len(task.train), rng)
    return Task(tuple(changed(task.train[index]) for index in order), tuple(map(changed, task.test)))


def disguised_set(tasks: Mapping[str, Task]) -> dict[str, Task]:
    """Each task in a disguise that its id alone decides, so that an export and a later scoring agree."""
    return {disguised_id(key): disguise(task, derive_rng("disguised", key)) for key, task in tasks.items()}


def disguised_id(task_id: str) -> str:
    """An id under which a solver cannot look the task up."""
    return f"{derive_seed('disguised id', task_id) % 16**12:012x}"


def _mirrored(grid: Grid, table: list[int]) -> Grid:
    return freeze(map(table.__getitem__, reversed(row)) for row in grid)


def _shuffled_wholly(count: int, rng: Random, first: int = 0) -> list[int]:
    """Consecutive numbers in an order that leaves none in its place (Sattolo's algorithm)."""
    numbers = list(range(first, first + count))
    for index in range(count - 1, 0, -1):
        other = rng.randrange(index)
        numbers[index], numbers[other] = numbers[other], numbers[index]
    return numbers
