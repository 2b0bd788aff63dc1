"""The trend of private against public scores over several solvers, and who stands out from it.

Scores are fitted as angles (the arcsine of the square root), on which scale a score's sampling error is the
same at every height, and a set that is harder for everyone gives nearly a straight line.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import stdtrit

from arcgen.scoring.intervals import Estimate

MIN_SOLVERS = 5

# The chance that any solver of a field that follows one trend is said to stand out.
_FALSE_ALARM = 0.05
# Public scores that are closer together than this, as angles, give a line no direction.
_MIN_SPREAD = 0.02
# A few solvers say little about their scatter, so the known sampling error counts as this many more.
_NOISE_WEIGHT = 8


@dataclass(frozen=True)
class Trend:
    intercept: float
    slope: float
    public_angles: Any
    squared_residuals: float

    @classmethod
    def fit(cls, points: Sequence[tuple[float, float]]) -> Self | None:
        """From each solver's (public, private) score."""
        public, private = _angle(np.array(points).T)
        if np.ptp(public) < _MIN_SPREAD:
            return None
        slope, intercept = np.polyfit(public, private, 1)
        residuals = private - intercept - slope * public
        return cls(intercept, slope, public, residuals @ residuals)

    def at(self, public: float) -> float:
        return _score(self.intercept + self.slope * _angle(public))

    def expected(self, public: float, counts: tuple[float, float], tail: float) -> Estimate:
        """The private score of one more solver. `counts` are the numbers of public and private tasks."""
        angles = self.public_angles
        leverage = (1 + (_angle(public) - angles.mean()) ** 2 / angles.var()) / len(angles)
        noise = (self.slope**2 / counts[0] + 1 / counts[1]) / 4
        freedom = len(angles) - 2 + _NOISE_WEIGHT
        # Solvers that happen to lie on a line do not make the next one's scores any less noisy.
        variance = max(noise, (self.squared_residuals + _NOISE_WEIGHT * noise) / freedom)
        reach = -stdtrit(freedom, tail) * math.sqrt(variance * (1 + leverage))
        middle = self.intercept + self.slope * _angle(public)
        return Estimate(_score(middle), _score(middle - reach), _score(middle + reach))


def expectations(points: Sequence[tuple[float, float]], counts: tuple[float, float]) -> list[Estimate | None]:
    """For each solver, the private score that the trend of the others forecasts from its public one.

    Those that stand out are set aside, the furthest first, so that they do not bend the trend for the rest.
    """
    found: dict[int, Estimate] = {}
    usual = dict(enumerate(points)) if len(points) >= MIN_SOLVERS else {}
    while usual:
        excess = {}
        for index, (public, private) in usual.items():
            if trend := Trend.fit([point for other, point in usual.items() if other != index]):
                found[index] = trend.expected(public, counts, _FALSE_ALARM / 2 / len(points))
                excess[index] = max(
                    _angle(found[index].low) - _angle(private), _angle(private) - _angle(found[index].high)
                )
        if len(usual) < MIN_SOLVERS or max(excess.values(), default=0) <= 0:
            break
        del usual[max(excess, key=excess.__getitem__)]
    return [found.get(index) for index in range(len(points))]


def _angle(score: Any) -> Any:
    return np.arcsin(np.sqrt(score))


def _score(angle: float) -> float:
    return math.sin(min(max(angle, 0), math.pi / 2)) ** 2
