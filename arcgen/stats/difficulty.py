"""Whether a set is as hard as its reference, by ratings that are all on one rater's scale."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, variance
from typing import Literal, NamedTuple

from arcgen.core.rating import Rating
from arcgen.core.taxonomy import LEVELS, nearest_level
from arcgen.core.terminal import result, show_table
from arcgen.sets.reference import DEFAULT_REFERENCE, Reference
from arcgen.stats.verdicts import FAIL, MIN_VALUES, NOT_COMPARABLE, PASS, WARN, in_words

UNKNOWN = "unknown"

_HOW_TO_RATE = "label_eval_tasks.py --tasks rates a set"


@dataclass(frozen=True)
class Evidence:
    """Ratings of a set's tasks, and the same rater's ratings of what they are compared with.

    `anchors` holds, under a task's id, the rating of that task's anchor. A set without anchors has
    `sample` instead: ratings of a random sample of the reference, by their own ids.
    """

    method: Literal["rated", "forecast"]
    rater: str | None
    tasks: dict[str, Rating]
    anchors: dict[str, Rating] = field(default_factory=dict)
    sample: dict[str, Rating] = field(default_factory=dict)


class Scale(NamedTuple):
    title: str
    read: Callable[[Rating], float]
    style: str
    # About how far apart two ratings are if they differ at all.
    step: float
    unit: str = ""
    # The largest gap that still counts as a match; None for a figure that is only shown.
    tolerance: float | None = None
    # +1 if a higher figure means a harder set.
    direction: int = -1

    def signed(self, gap: float) -> str:
        return f"{gap:+z{self.style}}" + (" pt" if self.unit else "")


SCALES = {
    "level": Scale("mean level", lambda rating: rating.level, ".2f", 1, "", 0.2, +1),
    "forecast_score": Scale("forecast score", lambda rating: rating.forecast_score, ".1f", 20, "%", 5),
    "share_plain": Scale("at levels 1 and 2", lambda rating: 100 * (rating.level < 2.5), ".1f", 100, "%"),
}


@dataclass(frozen=True)
class Gap:
    """`gap` is `this_set - baseline + plan_gap`, with a 95% interval from `low` to `high`."""

    this_set: float
    baseline: float
    # How far the plan's anchors are from the whole reference, by the reference's own ratings.
    plan_gap: float
    gap: float
    low: float
    high: float
    status: str | None


@dataclass(frozen=True)
class Difficulty:
    method: str
    status: str
    summary: str
    rater: str | None = None
    # "anchors", each paired with its task, or "sample" of the reference.
    baseline: str | None = None
    tasks: int = 0
    figures: dict[str, Gap] = field(default_factory=dict)
    # The shares of levels 1 to 5, in "this_set" and in the "baseline".
    levels: dict[str, list[float]] = field(default_factory=dict)

    @property
    def source(self) -> str:
        """How the difficulty is known, in a few words."""
        if self.method == "rated":
            return f"rated by {self.rater}" if self.rater else "rated"
        return "forecast, not rated" if self.method == "forecast" else UNKNOWN

    def show(self) -> None:
        """Print the table and the verdict."""
        self.show_figures()
        result(f"\n{self.summary}")

    def show_figures(self) -> None:
        if rows := self.figure_rows():
            show_table(f"Difficulty of {self.tasks:,} tasks, {self.source}", rows[0], rows[1:])
            result(self.figures_note)

    @property
    def figures_note(self) -> str:
        note = "A higher level is harder. The score is forecast for mid-strength models of late 2024."
        if self._plan_has_gap:
            note += " The gap includes the plan's own, which lies between its anchors and the reference."
        return note

    @property
    def _plan_has_gap(self) -> bool:
        return any(abs(gap.plan_gap) > 1e-9 for gap in self.figures.values())

    def figure_rows(self) -> list[list[str]]:
        """The table, header first; empty if the difficulty is unknown."""
        if not self.figures:
            return []
        baseline = "Anchors" if self.baseline == "anchors" else "Reference"
        rows = [["Figure", baseline, "This set", "Plan's own gap", "Gap", "95% interval", "Check"]]
        for name, gap in self.figures.items():
            scale = SCALES[name]
            means = (f"{value:{scale.style}}{scale.unit}" for value in (gap.baseline, gap.this_set))
            gaps = (scale.signed(value) for value in (gap.plan_gap, gap.gap))
            rows.append([scale.title, *means, *gaps, _interval(gap, scale), in_words(gap.status)])
        if not self._plan_has_gap:
            rows = [row[:3] + row[4:] for row in rows]
        return rows


def judge_difficulty(
    evidence: Evidence | None, reference: Reference, anchors: Sequence[str] = ()
) -> Difficulty:
    """Compare tasks with their anchors pair by pair, or else with a sample of the reference.

    `anchors` are the ids of the whole plan's anchors, one a slot.
    """
    if evidence is None or not evidence.tasks:
        return _unknown("no task has been rated")
    # Forecasts were checked against blind ratings for the default reference alone.
    is_untried = evidence.method == "forecast" and reference.identity != DEFAULT_REFERENCE
    paired = [key for key in evidence.tasks if key in evidence.anchors]
    is_paired = len(paired) >= MIN_VALUES
    if is_paired:
        ours, theirs = ([side[key] for key in paired] for side in (evidence.tasks, evidence.anchors))
    else:
        ours, theirs = list(evidence.tasks.values()), list(evidence.sample.values())
    if len(ours) < MIN_VALUES:
        return _unknown(f"fewer than {MIN_VALUES} tasks have a rating", evidence.rater)
    if len(theirs) < MIN_VALUES and evidence.method == "forecast" and (reference.ratings or is_untried):
        # Nothing shows that the built-in author could reach this reference's difficulty.
        reason = f"forecasts are not on the scale of {reference.rater}, which rated the reference"
        reason = reason if reference.ratings else "the reference has no ratings to compare forecasts with"
        return replace(_unknown(reason), status=WARN)
    if len(theirs) < MIN_VALUES:
        return _unknown("too few of the reference's tasks have a rating on the same scale", evidence.rater)
    planned = anchors if is_paired else ()
    figures = {
        name: _gap(scale, ours, theirs, is_paired, _plan_gap(scale, planned, reference.ratings))
        for name, scale in SCALES.items()
    }
    if is_untried:
        figures = {name: _never_passed(gap, SCALES[name]) for name, gap in figures.items()}
    statuses = {gap.status for gap in figures.values()}
    status = next((name for name in (FAIL, WARN, NOT_COMPARABLE, PASS) if name in statuses), WARN)
    summary = _summary(evidence.method, figures, len(ours))
    if is_untried:
        summary += f" A forecast cannot show a match to this reference; {_HOW_TO_RATE}."
    return Difficulty(
        evidence.method,
        status,
        summary,
        evidence.rater,
        "anchors" if is_paired else "sample",
        len(ours),
        figures,
        {"this_set": level_shares(ours), "baseline": level_shares(theirs)},
    )


def level_shares(ratings: Sequence[Rating]) -> list[float]:
    """The shares of levels 1 to 5. A forecast between two levels counts for the nearer."""
    return [fmean(nearest_level(rating.level) == level for rating in ratings) for level in LEVELS]


def _unknown(reason: str, rater: str | None = None) -> Difficulty:
    summary = f"Difficulty is unknown, as {reason}; {_HOW_TO_RATE}."
    return Difficulty(UNKNOWN, NOT_COMPARABLE, summary, rater)


def _plan_gap(scale: Scale, anchors: Sequence[str], ratings: Mapping[str, Rating]) -> float:
    planned = [scale.read(ratings[key]) for key in anchors if key in ratings]
    return fmean(planned) - fmean(map(scale.read, ratings.values())) if planned else 0.0


def _gap(scale: Scale, ours: list[Rating], theirs: list[Rating], is_paired: bool, plan_gap: float) -> Gap:
    from scipy.special import stdtrit

    sides = [[scale.read(rating) for rating in side] for side in (ours, theirs)]
    samples = [[a - b for a, b in zip(*sides, strict=True)]] if is_paired else sides
    # Ratings that all agree do not make a gap certain, so they count as if two were a step off.
    spreads = [max(variance(sample), 2 * scale.step**2 / len(sample)) / len(sample) for sample in samples]
    error = math.sqrt(sum(spreads))
    margin = float(stdtrit(min(map(len, samples)) - 1, 0.975)) * error
    this_set, baseline = map(fmean, sides)
    gap = this_set - baseline + plan_gap
    status = _status(abs(gap), margin, scale.tolerance) if scale.tolerance else None
    return Gap(this_set, baseline, plan_gap, gap, gap - margin, gap + margin, status)


def _status(size: float, margin: float, tolerance: float) -> str:
    if size - margin > 2 * tolerance:
        return FAIL
    # A gap of twice the tolerance draws a warning, however few the ratings.
    if size > min(max(tolerance, margin), 2 * tolerance):
        return WARN
    return NOT_COMPARABLE if margin > 2 * tolerance else PASS


def _never_passed(gap: Gap, scale: Scale) -> Gap:
    """A warning beyond the tolerance, whatever the interval, and no verdict within it."""
    if gap.status == FAIL or scale.tolerance is None:
        return gap
    return replace(gap, status=WARN if abs(gap.gap) > scale.tolerance else None)


def _summary(method: str, figures: Mapping[str, Gap], count: int) -> str:
    level, score = (
        f"{scale.title} {scale.signed(figures[name].gap)} ({_interval(figures[name], scale)})"
        for name, scale in SCALES.items()
        if scale.tolerance
    )
    missed = {name: gap for name, gap in figures.items() if gap.status in (WARN, FAIL)}
    if not missed and any(gap.status == NOT_COMPARABLE for gap in figures.values()):
        known = "ratings" if method == "rated" else "forecasts"
        return f"{count} {known} are too few to tell whether the set is as hard: {level}, {score}."
    harder = {gap.gap * SCALES[name].direction > 0 for name, gap in missed.items()}
    is_unsure = missed and all(gap.low < 0 < gap.high for gap in missed.values())
    verdicts = {(): "not clearly harder or easier than", (True,): "harder than", (False,): "easier than"}
    verdict = verdicts.get(tuple(harder), "unlike")
    how = "As rated" if method == "rated" else "By forecast only"
    return f"{how}, the set {'may be' if is_unsure else 'is'} {verdict} the reference: {level}, {score}."


def _interval(gap: Gap, scale: Scale) -> str:
    return f"{gap.low:+z{scale.style}} to {gap.high:+z{scale.style}}"
