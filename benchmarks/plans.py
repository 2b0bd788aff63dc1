"""How far plans are from the reference, at worst: `python -m benchmarks.plans [SEEDS [NAME]]`."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from statistics import fmean

from arcgen.core.rating import Rating
from arcgen.core.terminal import show_table
from arcgen.plan import Plan, base_plan, category_plan, extend_plan, mechanic_plan
from arcgen.sets.reference import Reference, load_reference
from arcgen.stats.measures import Measures, set_figures

RELATIVE = {
    "Means %": ("mean_area", "mean_rows", "mean_cols", "mean_colors"),
    "Median %": ("median_area",),
    "Spread %": ("std_area",),
    "Output %": ("mean_output_area",),
}


def gaps(plan: Plan, reference: Reference) -> dict[str, float]:
    """The largest gap in each group of figures, in percent or in points."""
    ours = [Measures.of_slot(slot) for slot in plan.slots]
    theirs = [Measures.of_task(task) for task in reference.tasks.values()]
    planned, public = set_figures(ours), set_figures(theirs)

    def points(read: Callable[[Measures], object]) -> float:
        return share_gap(map(read, ours), map(read, theirs))

    ratings = [reference.ratings[slot.anchor or ""] for slot in plan.slots]

    def mean_gap(read: Callable[[Rating], float]) -> float:
        return 100 * abs(fmean(map(read, ratings)) / fmean(map(read, reference.ratings.values())) - 1)

    categories = (reference.categories[slot.anchor or ""] for slot in plan.slots)
    return {
        group: max(100 * abs((planned[key] or 0) / (public[key] or 1) - 1) for key in keys)
        for group, keys in RELATIVE.items()
    } | {
        "Pairs pt": max(map(points, (lambda t: t.n_train, lambda t: t.n_train >= 4, lambda t: t.n_test))),
        "Level %": mean_gap(lambda rating: rating.level),
        "Chance %": mean_gap(lambda rating: rating.solve_chance),
        "Levels pt": share_gap((r.level for r in ratings), (r.level for r in reference.ratings.values())),
        "Relations pt": points(lambda task: task.shape_relation),
        "Categories pt": share_gap(categories, reference.categories.values()),
    }


def share_gap(ours: Iterable[object], theirs: Iterable[object]) -> float:
    first, second = Counter(ours), Counter(theirs)
    return max(100 * abs(first[key] / first.total() - second[key] / second.total()) for key in first | second)


def main(seeds: int, name: str | None) -> None:
    reference = load_reference(name)
    plans: dict[str, Callable[[int], Plan]] = {}
    for kind, make in (("base", base_plan), ("category", category_plan)):
        plans |= {f"{kind}, {n}": partial(make, reference, n) for n in (32, 399, 400, 401, 1000, 4000)}
    plans |= {f"all mechanics, {n} each": partial(mechanic_plan, reference, ["all"], n) for n in (2, 25, 100)}
    plans["base, 32 extended to 100"] = lambda seed: extend_plan(
        base_plan(reference, 32, seed), reference, seed, n=100
    )
    plans["all mechanics, 2 extended to 25"] = lambda seed: extend_plan(
        mechanic_plan(reference, ["all"], 2, seed), reference, seed, per_mechanic=25
    )
    results = {name: [gaps(draw(seed), reference) for seed in range(seeds)] for name, draw in plans.items()}
    groups = list(results["base, 32"][0])
    rows = [
        [name, *(f"{max(run[key] for run in runs):.2f}" for key in groups)] for name, runs in results.items()
    ]
    show_table(f"Worst gap to the reference over {seeds} seeds", ["Plan", *groups], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20, sys.argv[2] if sys.argv[2:] else None)
