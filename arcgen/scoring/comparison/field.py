"""The results that are compared: finding them, and checking that they are about the same tasks."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from arcgen.core.errors import InputError
from arcgen.core.terminal import notice
from arcgen.endpoint.options import LIMIT_FIELDS
from arcgen.scoring.comparison.trend import MIN_SOLVERS, Trend, expectations
from arcgen.scoring.folder import EARLIER, RUN_SCORES
from arcgen.scoring.intervals import Estimate, Sample, effective_count
from arcgen.scoring.stored import SCORES, StoredScores, StoredSet, read_gap, scores_file

MAX_SOLVERS = 70
BELOW, ABOVE = "below", "above"

_SAME_REPLIES = ("max_output_tokens", "service_tier", *LIMIT_FIELDS)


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
    results = _read_results(places)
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


def _read_results(places: Sequence[str | Path]) -> list[_Result]:
    paths = {path.resolve(): path for place in places for path in _files(Path(place))}
    named_files = {Path(place).resolve() for place in places}
    _check_count(len(paths))
    results: list[_Result] = []
    for resolved, path in paths.items():
        latest = _Result(path, *read_gap(path))
        if why := results and _other_tasks(latest, results[0]):
            raise InputError(f"{results[0].path} and {path} {why}; score every solver on the same tasks")
        results += [latest] if resolved in named_files else _with_earlier(latest, paths)
    _check_count(len(results))
    return results


def _check_count(count: int) -> None:
    if not 1 <= count <= MAX_SOLVERS:
        raise InputError(f"--compare takes 1 to {MAX_SOLVERS} results, not {count:,}")


def _files(place: Path) -> list[Path]:
    """A result's file or folder, or a run or another folder that holds the folders of several."""
    if not place.is_dir() or (place / SCORES).exists():
        return [scores_file(place)]
    if found := sorted([*place.glob(f"*/{SCORES}"), *place.glob(f"{RUN_SCORES}/*/{SCORES}")]):
        return found
    raise InputError(f"{place}: holds no {SCORES}; name a scoring's output folder, or a run that was scored")


def _with_earlier(latest: _Result, known: Container[Path]) -> Iterator[_Result]:
    """A folder's result, and the latest of those in its `earlier/` for each other solver or setting."""
    kept = [latest]
    paths = (path for path in latest.path.parent.glob(f"{EARLIER}/*/{SCORES}") if path.resolve() not in known)
    for path in sorted(paths, key=lambda path: (len(path.parent.name), path.parent.name), reverse=True):
        try:
            result = _Result(path, *read_gap(path))
        except InputError as error:
            notice(f"Left out: {error}")
            continue
        if why := _other_tasks(result, latest):
            notice(f"Left out: {path}, since it and the folder's latest result {why}.")
        elif any(_is_carried_on(result.stored, later.stored) for later in kept):
            notice(f"Left out: {path}, since that solver has a later result. Name it too to compare both.")
        else:
            kept.append(result)
    yield from kept


def _is_carried_on(earlier: StoredScores, later: StoredScores) -> bool:
    """More attempts or a higher output limit build on the same replies, and so make no other solver."""
    ours, theirs = ({**(one.settings or {}), **dict.fromkeys(_SAME_REPLIES)} for one in (earlier, later))
    return earlier.who == later.who and ours == theirs


def _other_tasks(result: _Result, first: _Result) -> str | None:
    """Why two results cannot be compared, if so."""
    ours, theirs = result.stored, first.stored
    if ours.fingerprint and theirs.fingerprint and ours.fingerprint != theirs.fingerprint:
        return f"are scores of different sets ({theirs.fingerprint[:12]} and {ours.fingerprint[:12]})"
    if ours.reference != theirs.reference:
        return f"are scores against different references ({theirs.reference} and {ours.reference})"
    if ours.private.content != theirs.private.content:
        return f"are scores of different private tasks ({_counts(theirs.private, ours.private)})"
    if result.public.content != first.public.content:
        return f"are scores of different public tasks ({_counts(first.public, result.public)})"
    return None


def _counts(*sets: StoredSet) -> str:
    return " and ".join(f"{len(one.tasks):,}" for one in sets)


def _names(results: Sequence[_Result]) -> list[str]:
    """Results with one name are told apart by their settings, their folders' names, or else by numbers."""
    bare = [_without_folders(result.stored.solver) for result in results]
    names = [_own_name(name, result, results) for name, result in zip(bare, results, strict=True)]
    for details in (
        map(_settings, results),
        (result.path.resolve().parent.name for result in results),
        range(1, len(results) + 1),
    ):
        uses = Counter(names)
        names = [
            f"{solver} ({detail})" if uses[name] > 1 and detail else name
            for solver, name, detail in zip(bare, names, details, strict=True)
        ]
    return names


def _own_name(name: str, result: _Result, results: Sequence[_Result]) -> str:
    """A model's bare name says too little beside other rows of that model."""
    stored = result.stored
    is_shared = sum(other.stored.model == stored.solver for other in results) > 1
    return f"{name} ({_settings(result)})" if is_shared and stored.settings else name


def _without_folders(name: str) -> str:
    """A local server often calls its model by the path of the weights."""
    return PureWindowsPath(name).name or name if re.match(r"(?:~|\.*|[A-Za-z]:)[/\\]", name) else name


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
    models = [result.stored.model for result in results if result.stored.model]
    if len(results) >= MIN_SOLVERS and len(set(models)) < len(models):
        yield "Some rows are of one model. What it remembers is in all of them, so it stands out less."
    # In release 0.1.0, a warning could name the model.
    each = [
        [text.replace(one.who, _without_folders(one.who)) for text in one.warnings]
        for one in (result.stored for result in results)
    ]
    common = [text for text in each[0] if all(text in texts for texts in each)]
    yield from common
    for name, texts in zip(names, each, strict=True):
        yield from (f"{name}: {text}" for text in texts if text not in common)
