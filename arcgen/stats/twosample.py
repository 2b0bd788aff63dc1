"""Whether one feature is spread alike in two sets of tasks: an effect size, a test and a tolerance.

scipy.stats takes longer to import than the whole check takes to run, so its exact tests are used only where
they decide: for an effect beyond its tolerance. Any other effect passes, and gets the large-sample p-value.
"""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy import special

from arcgen.stats.features import FEATURES, Feature, Profile
from arcgen.stats.verdicts import FAIL, MIN_VALUES, NOT_COMPARABLE, PASS, WARN

# Split over all checks, so that a sound set draws a false alarm about once in a hundred.
ALPHA = 0.01 / len(FEATURES)


@dataclass(frozen=True)
class Check:
    """`effect` and `p_value` are against the reference; `anchor_effect` is against the plan's anchors."""

    status: str
    tasks: int
    method: str
    effect: float | None = None
    anchor_effect: float | None = None
    tolerance: float | None = None
    p_value: float | None = None


class _Amounts:
    """A number a task. The effect is the widest gap between the two cumulative distributions."""

    names = ("KS distance, large-sample Kolmogorov-Smirnov test", "KS distance, Kolmogorov-Smirnov test")
    # About what normal curves 0.25 and 0.5 standard deviations apart would give.
    small, medium = 0.1, 0.2
    critical = float(special.kolmogi(ALPHA))

    def effect(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        points = [*ours, *theirs]
        below = [np.searchsorted(np.sort(side), points, "right") / len(side) for side in (ours, theirs)]
        return float(np.abs(below[0] - below[1]).max())

    def rough_p_value(self, scaled_effect: float) -> float:
        return float(special.kolmogorov(scaled_effect))

    def p_value(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        from scipy.stats import ks_2samp

        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            # It warns when it falls back on its asymptotic method.
            return float(ks_2samp(ours, theirs).pvalue)


class _Flags:
    """Yes or no a task. Cohen's h makes a gap between rare shares count for more."""

    names = ("Cohen's h, large-sample z test", "Cohen's h, Fisher's exact test")
    small, medium = 0.2, 0.5
    critical = -float(special.ndtri(ALPHA / 2))

    def effect(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        return 2 * abs(math.asin(math.sqrt(fmean(ours))) - math.asin(math.sqrt(fmean(theirs))))

    def rough_p_value(self, scaled_effect: float) -> float:
        return 2 * float(special.ndtr(-scaled_effect))

    def p_value(self, ours: Sequence[float], theirs: Sequence[float]) -> float:
        from scipy.stats import fisher_exact

        return float(fisher_exact([[side.count(1), side.count(0)] for side in (ours, theirs)]).pvalue)


def check_feature(
    feature: Feature, tasks: Sequence[Profile], public: Sequence[Profile], anchors: Sequence[Profile] = ()
) -> Check:
    """A gap from the reference counts only if it is neither chance, nor small, nor the plan's own."""
    method = _Flags() if feature.is_flag else _Amounts()
    rough, exact = method.names
    ours, theirs, planned = feature.values(tasks), feature.values(public), feature.values(anchors)
    if min(len(ours), len(theirs)) < MIN_VALUES:
        return Check(NOT_COMPARABLE, len(ours), rough)
    effect, noise = method.effect(ours, theirs), _noise(ours, theirs)
    anchor_effect = method.effect(ours, planned) if planned else None
    tolerance = max(method.small, method.critical * noise)
    excess = (effect if anchor_effect is None else min(effect, anchor_effect)) - tolerance
    if excess <= 0:
        return Check(
            PASS, len(ours), rough, effect, anchor_effect, tolerance, method.rough_p_value(effect / noise)
        )
    p_value = method.p_value(ours, theirs)
    status = PASS if p_value >= ALPHA else WARN if excess <= method.medium else FAIL
    return Check(status, len(ours), exact, effect, anchor_effect, tolerance, p_value)


def _noise(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The scale of the effects that chance alone gives samples of these sizes."""
    return math.sqrt(1 / len(ours) + 1 / len(theirs))
