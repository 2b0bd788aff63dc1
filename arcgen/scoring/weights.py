"""Weights that give the private tasks the public tasks' mix."""

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import fmean

import numpy as np
from scipy.optimize import brentq

# Per point of solve chance: tasks of one level that are 50 points apart differ twelvefold in weight at most.
_MAX_TILT = 0.05


def mix_weights(public: Sequence[Hashable], private: Sequence[Hashable]) -> list[float]:
    """From each task's group: weights under which every group has its public share.

    Both sets must have the same groups.
    """
    wanted, present = Counter(public), Counter(private)
    return [wanted[group] / present[group] / len(public) for group in private]


def difficulty_weights(
    public: Sequence[tuple[int, float]], private: Sequence[tuple[int, float]]
) -> list[float]:
    """From each task's (level, solve chance): every level gets its public share, and within the levels the
    weights lean towards easier or harder tasks until the mean solve chance is the public one too.
    """
    levels, chances = map(np.array, zip(*private, strict=True))
    shares = np.bincount([level for level, _ in public]) / len(public)
    wanted = fmean(chance for _, chance in public)

    def weights(tilt: float) -> list[float]:
        leaning = np.exp(tilt * chances)
        return list(map(float, leaning * shares[levels] / np.bincount(levels, leaning)[levels]))

    def excess(tilt: float) -> float:
        return float(chances @ weights(tilt)) - wanted

    if excess(-_MAX_TILT) * excess(_MAX_TILT) < 0:
        return weights(brentq(excess, -_MAX_TILT, _MAX_TILT))
    return weights(min((0, -_MAX_TILT, _MAX_TILT), key=lambda tilt: abs(excess(tilt))))
