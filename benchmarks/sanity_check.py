"""How often the sanity check passes sound sets and noise: `python -m benchmarks.sanity_check [DRAWS]`."""

import random
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain

from arcgen.core.rating import Rating
from arcgen.core.tasks import Grid, Pair, Task, freeze, shape
from arcgen.core.terminal import result, show_table
from arcgen.sets.public import load_public
from arcgen.sets.reference import Reference, load_reference
from arcgen.stats.difficulty import Evidence, judge_difficulty
from arcgen.stats.sanity import compare
from arcgen.stats.verdicts import FAIL, NOT_COMPARABLE, PASS, WARN


def shuffled(task: Task, rng: random.Random) -> Task:
    """The hardest noise: each grid keeps its shape and colour counts, each pair its number of changes."""

    def shuffle(grid: Grid, seed: float) -> Grid:
        cells, cols = list(chain.from_iterable(grid)), shape(grid)[1]
        random.Random(seed).shuffle(cells)
        return freeze(cells[start : start + cols] for start in range(0, len(cells), cols))

    def shuffle_pair(pair: Pair) -> Pair:
        seed = rng.random()
        return Pair(shuffle(pair.input, seed), shuffle(pair.output, seed))

    return Task(tuple(map(shuffle_pair, task.train)), tuple(map(shuffle_pair, task.test)))


def rated(reference: Reference, n: int, shift: float, rng: random.Random) -> str:
    """Tasks that are each as hard as a random public task, or a level harder with the chance `shift`."""
    ratings = list(reference.ratings.values())

    def draw(harder: bool) -> Rating:
        level = min(5, rng.choice(ratings).level + harder)
        return rng.choice([rating for rating in ratings if rating.level == level])

    tasks = {str(index): draw(rng.random() < shift) for index in range(n)}
    sample = {str(index): draw(False) for index in range(n)}
    return judge_difficulty(Evidence("rated", None, tasks, sample=sample), reference).status


def main(draws: int) -> None:
    reference, rng = load_reference(), random.Random(0)
    public = reference.tasks
    noise = {key: shuffled(task, rng) for key, task in public.items()}

    def sample(tasks: dict[str, Task], n: int) -> str:
        return compare(dict(rng.sample(list(tasks.items()), n)), reference).overall

    def against_the_rest(n: int) -> str:
        tasks = rng.sample(list(public.items()), len(public))
        return compare(dict(tasks[:n]), replace(reference, tasks=dict(tasks[n:]))).overall

    cases: dict[str, Callable[[], str]] = {
        "200 public tasks against the other 200": lambda: against_the_rest(200),
        "32 public tasks against the other 368": lambda: against_the_rest(32),
        "noise, 20 tasks": lambda: sample(noise, 20),
        "noise, 32 tasks": lambda: sample(noise, 32),
        "noise, 200 tasks": lambda: sample(noise, 200),
    }
    for n in (32, 96):
        for shift in (0, 0.5):
            cases[f"{n} ratings, {shift} of a level harder"] = partial(rated, reference, n, shift, rng)
    counts = {name: Counter(case() for _ in range(draws)) for name, case in cases.items()}
    rows = [
        [name, count[PASS], count[WARN], count[FAIL], count[NOT_COMPARABLE]] for name, count in counts.items()
    ]
    show_table(f"Verdicts in {draws} draws", ["Set", PASS, WARN, FAIL, "Too few"], rows)
    for name in ("arc-agi-1/train", "arc-agi-2/eval"):
        comparison = compare(load_public(name), reference)
        result(f"{name}: {comparison.overall}. {comparison.summary}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
