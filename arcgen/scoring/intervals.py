"""Scores and gaps with 95% intervals. The task is the unit, since its test pairs stand or fall together."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr, betaincinv

POWER = 0.8

_TAIL = 0.025
# A binomial distribution stands here as this many evenly spaced quantiles, so the work is alike for any n.
_QUANTILES = (np.arange(200) + 0.5) / 200
_BISECTIONS = 12


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> list[float]:
        return [self.low, self.high]


def mean_score(scores: Sequence[float]) -> Estimate:
    """Clopper and Pearson's interval. Partial credit only lowers the variance that it allows for."""
    return _share(math.fsum(scores) / len(scores), len(scores))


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


def reweighted_gap(
    public: Sequence[tuple[str, float]], private: Sequence[tuple[str, float]]
) -> tuple[Estimate, Estimate]:
    """From each task's (group, score): the gap, and the private score, at the public mix of groups.

    Both sets must have the same groups.
    """
    wanted, present = (Counter(group for group, _ in tasks) for tasks in (public, private))
    weights = np.array([wanted[group] / present[group] for group, _ in private]) / len(public)
    scores = np.array([score for _, score in private])
    mean = float(np.average(scores, weights=weights))
    # Korn and Graubard's effective number of tasks, and no more than the weights alone allow.
    count = 1 / float(weights @ weights)
    if 0 < mean < 1 and (variance := float(weights**2 @ (scores - mean) ** 2)):
        count = min(count, mean * (1 - mean) / variance)
    at_public_mix = _share(mean, count)
    return difference(mean_score([score for _, score in public]), at_public_mix), at_public_mix


def lead(scores: Sequence[float], others: Sequence[float]) -> Estimate:
    """How far one solver is ahead of another on the same tasks: what it wins less what it loses."""
    margins = [score - other for score, other in zip(scores, others, strict=True)]
    won, lost = (mean_score([max(0, sign * margin) for margin in margins]) for sign in (1, -1))
    # No task is both won and lost, so the two shares move against each other.
    both, neither = won.value * lost.value, (1 - won.value) * (1 - lost.value)
    return difference(won, lost, -math.sqrt(both / neither) if both else 0)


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


def _share(share: float, count: float) -> Estimate:
    return Estimate(share, float(_lower(share, count)), float(_upper(share, count)))


def _lower(share: Any, count: float) -> Any:
    return np.where(share > 0, betaincinv(share * count, (1 - share) * count + 1, _TAIL), 0)


def _upper(share: Any, count: float) -> Any:
    return 1 - _lower(1 - share, count)


def _likely_shares(chance: float, count: int) -> Any:
    return np.searchsorted(bdtr(np.arange(count + 1), count, chance), _QUANTILES) / count
