"""Scores and gaps with 95% intervals. The unit is the task, or the family of built-in tasks."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr, betaincinv, ndtri, stdtrit

POWER = 0.8

_TAIL = 0.025
# A binomial distribution stands here as this many evenly spaced quantiles, so the work is alike for any n.
_QUANTILES = (np.arange(200) + 0.5) / 200
_BISECTIONS = 12
_NO_VARIANCE = 1e-20


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> list[float]:
        return [self.low, self.high]


class Sample(NamedTuple):
    """Tasks' scores. Tasks with one family may stand or fall together; None is a family of one."""

    scores: Sequence[float]
    families: Sequence[str | None] = ()
    weights: Sequence[float] = ()


def mean_score(scores: Sequence[float], families: Sequence[str | None] = ()) -> Estimate:
    return estimate(Sample(scores, families))


def estimate(sample: Sample) -> Estimate:
    """Clopper and Pearson's interval. Partial credit only lowers the variance that it allows for."""
    mean = fmean(sample.scores, sample.weights or None)
    count = effective_count(sample)
    return Estimate(mean, float(_lower(mean, count)), float(_upper(mean, count)))


def effective_count(sample: Sample) -> float:
    """How many independent, equal tasks would tell as much (Korn and Graubard)."""
    if not (any(sample.families) or sample.weights):
        return len(sample.scores)
    scores = np.array(sample.scores, dtype=float)
    weights = np.array(sample.weights or [1] * len(scores), dtype=float)
    weights /= weights.sum()
    clusters = _clusters(sample.families or [None] * len(scores))
    if_independent = 1 / np.sum(weights**2)
    if_alike = 1 / np.sum(np.bincount(clusters, weights) ** 2)
    mean = weights @ scores
    variance = np.sum(np.bincount(clusters, weights * (scores - mean)) ** 2)
    if variance < _NO_VARIANCE or if_alike < 2:
        return float(if_alike)
    measured = mean * (1 - mean) / variance
    # A variance that is measured on few families is uncertain, and too low on average.
    discount = (1 - 1 / if_alike) * (ndtri(_TAIL) / stdtrit(if_alike - 1, _TAIL)) ** 2
    # A handful of solved (or failed) tasks cannot show whether a family's tasks go together, so assume it.
    seen = if_alike * min(mean, 1 - mean)
    trusted = (seen + 1) / (seen / min(if_independent, measured * discount) + 1 / if_alike)
    return float(min(measured, max(if_alike, trusted)))


def difference(first: Estimate, second: Estimate, correlation: float = 0) -> Estimate:
    """`first - second`, with each limit recovered from the two limits that push it that way (MOVER)."""

    def reach(one: float, other: float) -> float:
        return math.sqrt(one**2 + other**2 - 2 * correlation * one * other)

    value = first.value - second.value
    return Estimate(
        value,
        value - reach(first.value - first.low, second.high - second.value),
        value + reach(first.high - first.value, second.value - second.low),
    )


def lead(scores: Sequence[float], others: Sequence[float], families: Sequence[str | None] = ()) -> Estimate:
    """How far one result is ahead of another, task by task: what it wins less what it loses."""
    margins = [score - other for score, other in zip(scores, others, strict=True)]
    won, lost = (mean_score([max(0, sign * margin) for margin in margins], families) for sign in (1, -1))
    # No task is both won and lost, so the two shares move against each other.
    both, neither = won.value * lost.value, (1 - won.value) * (1 - lost.value)
    return difference(won, lost, -min(1, math.sqrt(both / neither)) if both else 0)


def detectable_gap(level: float, public_count: int, private_count: int) -> float | None:
    """The smallest true gap around this score whose interval lies above 0 with a chance of POWER."""

    def is_detected(gap: float) -> bool:
        private = min(max(level - gap / 2, 0), 1 - gap)
        above = _likely_shares(min(1, private + gap), public_count)[:, None]
        below = _likely_shares(private, private_count)
        reach = np.hypot(above - _lower(above, public_count), _upper(below, private_count) - below)
        return bool(np.mean(above - below > reach) >= POWER)

    missed, found = 0.0, 1.0
    if not is_detected(found):
        return None
    for _ in range(_BISECTIONS):
        middle = (missed + found) / 2
        missed, found = (missed, middle) if is_detected(middle) else (middle, found)
    return found


def _clusters(families: Sequence[str | None]) -> list[int]:
    """For each task, the index of the first task of its family."""
    first: dict[str, int] = {}
    return [first.setdefault(family, index) if family else index for index, family in enumerate(families)]


def _lower(share: Any, count: float) -> Any:
    return np.where(share > 0, betaincinv(share * count, (1 - share) * count + 1, _TAIL), 0)


def _upper(share: Any, count: float) -> Any:
    return 1 - _lower(1 - share, count)


def _likely_shares(chance: float, count: int) -> Any:
    return np.searchsorted(bdtr(np.arange(count + 1), count, chance), _QUANTILES) / count
