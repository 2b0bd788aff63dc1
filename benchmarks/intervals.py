"""How often the scorer's 95% intervals hold the truth: `python -m benchmarks.intervals [TRIALS]`."""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from statistics import fmean, median

import numpy as np
from scipy.special import ndtr, ndtri

from arcgen.core.taxonomy import MECHANICS
from arcgen.core.terminal import result, show_table
from arcgen.scoring.comparison.trend import expectations
from arcgen.scoring.intervals import Estimate, Sample, detectable_gap, difference, estimate, lead, mean_score
from arcgen.scoring.weights import difficulty_weights, mix_weights
from arcgen.sets.reference import shipped_labels, shipped_ratings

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

    weights = mix_weights(public_names, private_names)

    def scores(names: list[str], factor: float, rng: Rng) -> list[float]:
        return task_scores(list(rng.random(len(names))), [factor * by_name[name] for name in names], rng)

    def trial(rng: Rng) -> tuple[Estimate, float]:
        private = Sample(scores(private_names, 0.8, rng), weights=weights)
        gap = difference(mean_score(scores(public_names, 1, rng)), estimate(private))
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


def family_trial(chance: float, families: int, correlation: float, *, clustered: bool = True) -> Trial:
    """A built-in set, whose families have 1 to 6 tasks with this correlation between their luck."""

    def trial(rng: Rng) -> tuple[Estimate, float]:
        family = np.repeat(np.arange(families), rng.integers(1, 7, families))
        shared, own = rng.normal(size=families)[family], rng.normal(size=len(family))
        luck = ndtr(correlation**0.5 * shared + (1 - correlation) ** 0.5 * own)
        names = [str(number) for number in family] if clustered else []
        return mean_score(task_scores(list(luck), chance, rng), names), chance

    return trial


def paired_trial(chance: float, memorised: float, count: int, agreement: float) -> Trial:
    """Public minus disguised. A share of tasks is known by heart; a share has the same luck in both forms."""

    def trial(rng: Rng) -> tuple[Estimate, float]:
        luck = rng.random(count)
        other = np.where(rng.random(count) < agreement, luck, rng.random(count))
        public = task_scores(list(luck), list(np.where(rng.random(count) < memorised, 1, chance)), rng)
        return lead(public, task_scores(list(other), chance, rng)), memorised * (1 - chance)

    return trial


def difficulty_trial(skill: float, count: int, bias: float) -> Trial:
    """An honest solver, whose chance follows the rating, on a set that is harder (easier if bias < 0)."""
    public = [(int(level), chance) for level, chance in shipped_ratings().values()]
    leaning = np.exp([-bias * chance / 100 for _, chance in public])

    def scores(tasks: Sequence[tuple[int, float]], rng: Rng) -> list[float]:
        chances = ndtr(skill + (np.array(tasks)[:, 1] - 40) / 30)
        return task_scores(list(rng.random(len(tasks))), list(chances), rng)

    def trial(rng: Rng) -> tuple[Estimate, float]:
        private = [public[index] for index in rng.choice(len(public), count, p=leaning / leaning.sum())]
        levels = {level for level, _ in private}
        shared = [task for task in public if task[0] in levels]
        reweighted = estimate(Sample(scores(private, rng), weights=difficulty_weights(shared, private)))
        return difference(mean_score(scores(shared, rng)), reweighted), 0

    return trial


def standing_out(solvers: int, memorised: float, trials: int, taste: float = 0) -> float:
    """Of fields on a set that is harder for all: how often the first solver, which knows this share of the
    public tasks by heart, stands out; or, if it knows none, how often anyone does. With `taste`, each
    solver finds the private set easier or harder for reasons of its own; 0.1 is about 3 points.
    """
    rng = np.random.default_rng(0)

    def trial() -> bool:
        skills = 2**0.5 * ndtri([0.4, *rng.uniform(0.05, 0.85, solvers - 1)])[:, None]
        public, private = (
            rng.normal(size=400) + rng.normal(harder, size=(solvers, 400)) < skills
            for harder in (0, rng.normal(0.3, taste, (solvers, 1)))
        )
        public[0] |= rng.random(400) < memorised
        points = list(zip(public.mean(axis=1), private.mean(axis=1), strict=True))
        ranges = expectations(points, (400, 400))
        out = [bool(one and not one.low <= y <= one.high) for one, (_, y) in zip(ranges, points, strict=True)]
        return out[0] if memorised else any(out)

    return fmean(trial() for _ in range(trials))


def coverage(trial: Trial, trials: int, seed: int = 0) -> float:
    rng = np.random.default_rng(seed)
    results = (trial(rng) for _ in range(trials))
    return fmean(found.low <= truth <= found.high for found, truth in results)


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
        "score, with families": [
            family_trial(*case) for case in product((0.02, 0.1, 0.5), (5, 30, 115), (0, 0.5, 0.9, 1))
        ],
        "public minus disguised": [
            paired_trial(*case) for case in product((0.05, 0.5), (0, 0.05, 0.5), (20, 400), (0, 0.8, 1))
        ],
        "gap at the public difficulty": [
            difficulty_trial(*case) for case in product((-1, 1), (48, 400), (-2, 0, 3))
        ],
        "gap at the public mechanics": [reweighted_trial(*case) for case in product(mixes, (1, 3, 25))],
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
    naive = coverage(family_trial(0.5, 115, 0.9, clustered=False), trials)
    result(f"\nIf correlated families were counted as independent tasks, coverage would be {naive:.1%}.")
    cases = {"0%": (0, 0), "0%, own tastes": (0, 0.1), "20%": (0.2, 0), "40%": (0.4, 0)}
    rows = [
        [n, *(f"{standing_out(n, share, trials // 2, taste):.1%}" for share, taste in cases.values())]
        for n in (5, 8, 12)
    ]
    show_table("Standing out, by the share memorised", ["Solvers", *cases], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
