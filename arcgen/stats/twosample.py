"""Whether one feature is spread alike in two sets of tasks: an effect size, a test and a tolerance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

# scipy.stats has both tests, but takes longer to import than the whole check takes to run.
from scipy import special

from arcgen.stats.features import FEATURES, Feature, Profile
from arcgen.stats.verdicts import FAIL, MIN_VALUES, NOT_COMPARABLE, PASS, WARN

# Split over all checks, so that a sound set draws a false alarm about once in a hundred.
ALPHA = 0.01 / len(FEATURES)


@dataclass(frozen=True)
class Check:
    """`effect` and `p_value` are against the public set; `anchor_effect` is against the plan's anchors."""

    status: str
    tasks: int
    method: str
    effect: float | None = None
    anchor_effect: float | None = None
    tolerance: float | None = None
    p_value: float | None = None


class _Amounts:
    """A number a task. The effect is the widest gap between the two cumulative distributions."""

    name = "KS distance, Kolmogorov-Smirnov test"
    # About what normal curves 0.25 and 0.5 standard deviations apart would give.
    small, medium = 0.1, 0.2
    critical = math.sqrt(-math.log(ALPHA / 2) / 2)

    def effect(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        points = [*ours, *theirs]
        below = [np.searchsorted(np.sort(side), points, "right") / len(side) for side in (ours, theirs)]
        return float(np.abs(below[0] - below[1]).max())

    def p_value(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        return float(special.kolmogorov(self.effect(ours, theirs) / _noise(ours, theirs)))


class _Flags:
    """Yes or no a task. Cohen's h makes a gap between rare shares count for more."""

    name = "Cohen's h, Fisher's exact test"
    small, medium = 0.2, 0.5
    critical = -float(special.ndtri(ALPHA / 2))

    def effect(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        return 2 * abs(math.asin(math.sqrt(fmean(ours))) - math.asin(math.sqrt(fmean(theirs))))

    def p_value(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        """The chance of all ways to split the yeses that are no likelier than the one seen."""
        yeses = ours.count(1) + theirs.count(1)
        splits = np.arange(max(0, yeses - len(theirs)), min(yeses, len(ours)) + 1)
        cells = np.array([splits, len(ours) - splits, yeses - splits, len(theirs) - yeses + splits])
        chances = special.softmax(-special.gammaln(cells + 1).sum(axis=0))
        seen = chances[ours.count(1) - splits[0]]
        return min(1.0, float(chances[chances <= seen * (1 + 1e-7)].sum()))


def check_feature(
    feature: Feature, tasks: Sequence[Profile], public: Sequence[Profile], anchors: Sequence[Profile] = ()
) -> Check:
    """A gap from the public set counts only if it is neither chance, nor small, nor the plan's own."""
    method = _Flags() if feature.is_flag else _Amounts()
    ours, theirs, planned = feature.values(tasks), feature.values(public), feature.values(anchors)
    if min(len(ours), len(theirs)) < MIN_VALUES:
        return Check(NOT_COMPARABLE, len(ours), method.name)
    effect, p_value = method.effect(ours, theirs), method.p_value(ours, theirs)
    anchor_effect = method.effect(ours, planned) if planned else None
    tolerance = max(method.small, method.critical * _noise(ours, theirs))
    excess = (effect if anchor_effect is None else min(effect, anchor_effect)) - tolerance
    status = PASS if p_value >= ALPHA or excess <= 0 else WARN if excess <= method.medium else FAIL
    return Check(status, len(ours), method.name, effect, anchor_effect, tolerance, p_value)


def _noise(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The scale of the effects that chance alone gives samples of these sizes."""
    return math.sqrt(1 / len(ours) + 1 / len(theirs))
