"""The results that are compared: finding them, and checking that they are about the same tasks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.scoring.comparison.trend import MIN_SOLVERS, Trend, expectations
from arcgen.scoring.folder import RUN_SCORES
from arcgen.scoring.intervals import Estimate, Sample, effective_count
from arcgen.scoring.stored import SCORES, StoredScores, StoredSet, read_gap, scores_file

MAX_SOLVERS = 70
BELOW, ABOVE = "below", "above"


@dataclass(frozen=True)
class Row:
    """One solver. Scores and gaps are shares of 1."""

    name: str
    attempts: int
    public: Estimate
    disguised: Estimate | None
    private: Estimate
    gap: Estimate
    gap_at_public_difficulty: Estimate | None
    # The private score that the other solvers' trend forecasts.
    expected: Estimate | None

    @property
    def stands_out(self) -> str | None:
        if not self.expected or self.expected.low <= self.private.value <= self.expected.high:
            return None
        return BELOW if self.private.value < self.expected.low else ABOVE


@dataclass(frozen=True)
class Comparison:
    # By public score, highest first.
    rows: list[Row]
    # Of the solvers that do not stand out. None if there are too few.
    trend: Trend | None
    reference: str
    fingerprint: str | None
    public_count: int
    private_count: int
    warnings: list[str]


@dataclass(frozen=True)
class _Result:
    path: Path
    stored: StoredScores
    public: StoredSet


def read_comparison(places: Sequence[str | Path]) -> Comparison:
    paths = {path.resolve(): path for place in places for path in _files(Path(place))}
    if not 1 <= len(paths) <= MAX_SOLVERS:
        raise InputError(f"--compare takes 1 to {MAX_SOLVERS} results, not {len(paths):,}")
    results = [_Result(path, *read_gap(path)) for path in paths.values()]
    for result in results:
        _refuse_other_tasks(result, results[0])
    results.sort(key=lambda result: -result.public.score)
    names = _names(results)
    points = [(result.public.score, result.stored.private.score) for result in results]
    private_count = min(_effective_count(result.stored.private) for result in results)
    first = results[0]
    rows = list(map(_row, names, results, expectations(points, (len(first.public.tasks), private_count))))
    usual = [point for point, row in zip(points, rows, strict=True) if not row.stands_out]
    return Comparison(
        rows,
        Trend.fit(usual) if len(rows) >= MIN_SOLVERS and len(usual) > 2 else None,
        first.stored.reference.name,
        next(filter(None, (result.stored.fingerprint for result in results)), None),
        len(first.public.tasks),
        len(first.stored.private.tasks),
        list(_warnings(names, results)),
    )


def _files(place: Path) -> list[Path]:
    """A result's file or folder, or a run or another folder that holds the folders of several."""
    if not place.is_dir() or (place / SCORES).exists():
        return [scores_file(place)]
    if found := sorted([*place.glob(f"*/{SCORES}"), *place.glob(f"{RUN_SCORES}/*/{SCORES}")]):
        return found
    raise InputError(f"{place}: holds no {SCORES}; name a scoring's output folder, or a run that was scored")


def _refuse_other_tasks(result: _Result, first: _Result) -> None:
    ours, theirs = result.stored, first.stored
    if ours.fingerprint and theirs.fingerprint and ours.fingerprint != theirs.fingerprint:
        why = f"are scores of different sets ({theirs.fingerprint[:12]} and {ours.fingerprint[:12]})"
    elif ours.reference != theirs.reference:
        why = f"are scores against different references ({theirs.reference} and {ours.reference})"
    elif ours.private.content != theirs.private.content:
        why = f"are scores of different private tasks ({_counts(theirs.private, ours.private)})"
    elif result.public.content != first.public.content:
        why = f"are scores of different public tasks ({_counts(first.public, result.public)})"
    else:
        return
    raise InputError(f"{first.path} and {result.path} {why}; score every solver on the same tasks")


def _counts(*sets: StoredSet) -> str:
    return " and ".join(f"{len(one.tasks):,}" for one in sets)


def _names(results: Sequence[_Result]) -> list[str]:
    """Results with one name are told apart by their settings, or else by their folders."""
    names = [result.stored.solver for result in results]
    for detail in (
        _settings,
        lambda result: result.path.resolve().parent.name,
        lambda result: str(result.path),
    ):
        uses = Counter(names)
        names = [
            f"{result.stored.solver} ({detail(result)})" if uses[name] > 1 and detail(result) else name
            for name, result in zip(names, results, strict=True)
        ]
    return names


def _settings(result: _Result) -> str:
    return ", ".join(f"{name} {value}" for name, value in (result.stored.settings or {}).items())


def _effective_count(private: StoredSet) -> float:
    tasks = private.tasks.values()
    return effective_count(Sample([task.score for task in tasks], [task.family for task in tasks]))


def _row(name: str, result: _Result, expected: Estimate | None) -> Row:
    stored = result.stored
    if stored.gap is None or stored.gap_interval is None:
        raise InputError(f"{result.path}: gap: missing; score that solver again")
    level = stored.at_public_difficulty
    return Row(
        name,
        stored.attempts,
        _estimate(result.public),
        _estimate(stored.disguised) if stored.disguised else None,
        _estimate(stored.private),
        Estimate(stored.gap, *stored.gap_interval),
        Estimate(level.gap, *level.gap_interval) if level else None,
        expected,
    )


def _estimate(scored: StoredSet) -> Estimate:
    return Estimate(scored.score, *scored.interval)


def _warnings(names: Sequence[str], results: Sequence[_Result]) -> Iterator[str]:
    """A warning that every result has is given once."""
    if len({result.stored.attempts for result in results}) > 1:
        yield "The solvers had different numbers of attempts."
    common = [
        text for text in results[0].stored.warnings if all(text in one.stored.warnings for one in results)
    ]
    yield from common
    for name, result in zip(names, results, strict=True):
        yield from (f"{name}: {text}" for text in result.stored.warnings if text not in common)
