"""The gaps of a finished result: raw, reweighted, net of a control, and down the ladder."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from arcgen.core.taxonomy import OTHER
from arcgen.scoring.control import Control
from arcgen.scoring.intervals import (
    Estimate,
    Sample,
    detectable_gap,
    difference,
    effective_count,
    estimate,
    lead,
)
from arcgen.scoring.sets import DISGUISED, PRIVATE, PUBLIC, Labels
from arcgen.scoring.weights import difficulty_weights, mix_weights

GAP_KEYS = (
    "gap",
    "gap_interval",
    "detectable_gap",
    "at_public_difficulty",
    "reweighted",
    "ladder",
    "control",
)


class Marked(NamedTuple):
    score: float
    labels: Labels


def gaps(marked: Mapping[str, Sequence[Marked]], control: Control | None) -> dict[str, Any]:
    public, private = marked[PUBLIC], marked[PRIVATE]
    level = (fmean(_sample(public).scores) + fmean(_sample(private).scores)) / 2
    return _gap(_between(_sample(public), _sample(private))) | {
        "detectable_gap": detectable_gap(level, len(public), round(effective_count(_sample(private)))),
        "at_public_difficulty": _at_public_difficulty(public, private),
        "reweighted": _at_public_mechanics(public, private),
        "ladder": _ladder(*(_sample(marked[name]) for name in (PUBLIC, DISGUISED, PRIVATE)))
        if DISGUISED in marked
        else None,
        "control": _netted(_sample(public), _sample(private), control) if control else None,
    }


def _sample(tasks: Sequence[Marked], weights: Sequence[float] = ()) -> Sample:
    return Sample([task.score for task in tasks], [task.labels.family for task in tasks], weights)


def _between(first: Sample, second: Sample) -> Estimate:
    return difference(estimate(first), estimate(second))


def _gap(gap: Estimate, name: str = "gap") -> dict[str, Any]:
    return {name: gap.value, f"{name}_interval": gap.interval}


def _shared(
    public: Sequence[Marked], private: Sequence[Marked], group: Callable[[Labels], Hashable]
) -> list[list[Marked]]:
    """Of each set, the tasks whose group the other set has too."""
    both = {group(task.labels) for task in public} & {group(task.labels) for task in private}
    return [
        [task for task in tasks if group(task.labels) in both - {None, OTHER}] for tasks in (public, private)
    ]


def _reweighted(
    public: Sequence[Marked], private: Sequence[Marked], weights: Sequence[float]
) -> dict[str, Any]:
    above, below = estimate(_sample(public)), estimate(_sample(private, weights))
    return _gap(difference(above, below)) | {
        "public_score": above.value,
        "private_score": below.value,
        "public_n": len(public),
        "private_n": len(private),
    }


def _at_public_mechanics(public: Sequence[Marked], private: Sequence[Marked]) -> dict[str, Any] | None:
    public, private = _shared(public, private, lambda labels: labels.mechanic)
    if not public:
        return None
    wanted, present = ([str(task.labels.mechanic) for task in tasks] for tasks in (public, private))
    return _reweighted(public, private, mix_weights(wanted, present)) | {"mechanics": sorted(set(wanted))}


def _at_public_difficulty(public: Sequence[Marked], private: Sequence[Marked]) -> dict[str, Any] | None:
    public, private = _shared(public, private, lambda labels: labels.level)
    if not public:
        return None
    wanted, present = (
        [(labels.level, labels.rating.solve_chance) for _, labels in tasks if labels.level and labels.rating]
        for tasks in (public, private)
    )
    weights = difficulty_weights(wanted, present)
    chances = [chance for _, chance in present]
    return _reweighted(public, private, weights) | {
        "levels": sorted({level for level, _ in wanted}),
        "solve_chance": {
            PUBLIC: fmean(chance for _, chance in wanted),
            PRIVATE: fmean(chances),
            "reweighted": fmean(chances, weights),
        },
    }


def _ladder(public: Sample, disguised: Sample, private: Sample) -> dict[str, Any]:
    return _gap(lead(public.scores, disguised.scores), "public_minus_disguised") | _gap(
        _between(disguised, private), "disguised_minus_private"
    )


def _netted(public: Sample, private: Sample, control: Control) -> dict[str, Any]:
    its_public, its_private = control.scores[PUBLIC], control.scores[PRIVATE]
    net = difference(lead(public.scores, its_public), lead(private.scores, its_private, private.families))
    return {
        "file": str(control.path),
        "solver": control.solver,
        "public_score": fmean(its_public),
        "private_score": fmean(its_private),
        **_gap(_between(Sample(its_public), Sample(its_private, private.families))),
        **_gap(net, "net_gap"),
    }
