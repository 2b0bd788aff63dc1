"""How often the scorer's 95% intervals hold the truth: `python -m benchmarks.intervals [TRIALS]`."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from statistics import fmean, median

import numpy as np

from arcgen.core.taxonomy import MECHANICS
from arcgen.core.terminal import show_table
from arcgen.scoring.intervals import Estimate, detectable_gap, difference, lead, mean_score, reweighted_gap
from arcgen.sets.reference import shipped_labels

Rng = np.random.Generator
# One simulated result, and the true value that it estimates.
Trial = Callable[[Rng], tuple[Estimate, float]]

SIZES = (5, 20, 100, 400)
LEVELS = (0, 0.02, 0.1, 0.5, 0.9, 1)
# As in the public set.
_TWO_TEST_PAIRS = 0.05


def task_scores(luck: Sequence[float], chances: float | Sequence[float], rng: Rng) -> list[float]:
    """A pair is solved if its luck is below the chance. Half of the second pairs share the first's luck."""
    first = np.less(luck, chances).astype(float)
    second = np.where(rng.random(len(luck)) < _TWO_TEST_PAIRS / 2, rng.random(len(luck)) < chances, first)
    return list((first + second) / 2)


def _draw(chance: float, count: int, rng: Rng) -> list[float]:
    return task_scores(list(rng.random(count)), chance, rng)


def score_trial(chance: float, count: int) -> Trial:
    return lambda rng: (mean_score(_draw(chance, count, rng)), chance)


def gap_trial(public: float, private: float, public_count: int, private_count: int) -> Trial:
    def trial(rng: Rng) -> tuple[Estimate, float]:
        above, below = _draw(public, public_count, rng), _draw(private, private_count, rng)
        return difference(mean_score(above), mean_score(below)), public - private

    return trial


def reweighted_trial(chances: Sequence[float], per_mechanic: int) -> Trial:
    """An even-mechanic set against the public mix. Each mechanic is a fifth harder in private."""
    sizes = Counter(shipped_labels()["mechanics"].values())
    by_name = dict(zip(MECHANICS, chances, strict=True))
    public_names = [name for name in MECHANICS for _ in range(sizes[name])]
    private_names = [name for name in MECHANICS for _ in range(per_mechanic)]

    def labelled(names: list[str], factor: float, rng: Rng) -> list[tuple[str, float]]:
        scores = task_scores(list(rng.random(len(names))), [factor * by_name[name] for name in names], rng)
        return list(zip(names, scores, strict=True))

    def trial(rng: Rng) -> tuple[Estimate, float]:
        gap, _ = reweighted_gap(labelled(public_names, 1, rng), labelled(private_names, 0.8, rng))
        return gap, 0.2 * fmean(by_name[name] for name in public_names)

    return trial


def net_trial(model: float, control: float, count: int, agreement: int) -> Trial:
    """Both lose a fifth in private. They find the same tasks hard (1), unrelated ones (0) or others (-1)."""

    def lead_on_a_set(factor: float, rng: Rng) -> Estimate:
        luck = rng.random(count)
        other = {1: luck, 0: rng.random(count), -1: 1 - luck}[agreement]
        return lead(
            task_scores(list(luck), factor * model, rng), task_scores(list(other), factor * control, rng)
        )

    return lambda rng: (difference(lead_on_a_set(1, rng), lead_on_a_set(0.8, rng)), 0.2 * (model - control))


def coverage(trial: Trial, trials: int, seed: int = 0) -> float:
    rng = np.random.default_rng(seed)
    results = (trial(rng) for _ in range(trials))
    return fmean(estimate.low <= truth <= estimate.high for estimate, truth in results)


def power(level: float, count: int, trials: int, seed: int = 0) -> float:
    """How often a true gap of the size that is called detectable is detected."""
    gap = detectable_gap(level, count, count) or 1
    private = min(max(level - gap / 2, 0), 1 - gap)
    trial, rng = gap_trial(private + gap, private, count, count), np.random.default_rng(seed)
    return fmean(trial(rng)[0].low > 0 for _ in range(trials))


def scenarios() -> dict[str, list[Trial]]:
    rng = np.random.default_rng(0)
    mixes = [[level] * len(MECHANICS) for level in LEVELS]
    mixes += [list(rng.beta(a, b, len(MECHANICS))) for a, b in ((0.3, 0.3), (0.3, 2), (2, 2)) * 2]
    sizes = [*((count, count) for count in SIZES), (400, 20)]
    return {
        "score": [score_trial(*case) for case in product(LEVELS, SIZES)],
        "gap": [gap_trial(a, b, *counts) for a, b, counts in product(LEVELS, LEVELS, sizes) if a >= b],
        "gap at the public mix": [reweighted_trial(*case) for case in product(mixes, (1, 3, 25))],
        "net gap": [net_trial(*case) for case in product((0.02, 0.5, 1), (0, 0.1, 0.5), SIZES, (1, 0, -1))],
    }


def measure_intervals(trials: int = 2000) -> dict[str, list[float]]:
    """For each kind of interval, its coverage in each scenario; and under "power", the detection rates."""
    figures = {
        name: [coverage(trial, trials, seed) for seed, trial in enumerate(cases)]
        for name, cases in scenarios().items()
    }
    return figures | {"power": [power(level, count, trials) for level, count in product(LEVELS, SIZES[1:])]}


def main(trials: int) -> None:
    rows = [
        [name, len(shares), f"{min(shares):.1%}", f"{median(shares):.1%}"]
        for name, shares in measure_intervals(trials).items()
    ]
    show_table(f"{trials:,} trials a scenario", ["Figure", "Scenarios", "Lowest", "Median"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
