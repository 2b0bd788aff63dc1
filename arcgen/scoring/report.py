"""`scores.json`: every figure of a result. The terminal and the chart show what is here."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from arcgen.core.taxonomy import OTHER
from arcgen.scoring.control import Control
from arcgen.scoring.intervals import Estimate, detectable_gap, difference, lead, mean_score, reweighted_gap
from arcgen.scoring.outcomes import Outcome, Results, TaskResult
from arcgen.scoring.sets import PRIVATE, PUBLIC, ScoredSet, fingerprint
from arcgen.sets.runfolder import FORMAT_VERSION

Report = dict[str, Any]

LABEL_KINDS = ("category", "mechanic")


def build_report(
    about: Mapping[str, Any], sets: Mapping[str, ScoredSet], results: Results, control: Control | None
) -> Report:
    """`about` describes the solver. With pairs still to be asked there is no gap, as it could be anything."""
    sections = {name: _set_section(sets[name], results[name]) for name in sets}
    finished = not any(section["outcomes"][Outcome.PENDING] for section in sections.values())
    report: Report = {"format_version": FORMAT_VERSION, **about, "finished": finished}
    report |= dict.fromkeys(("gap", "gap_interval", "detectable_gap", "reweighted", "control"))
    if finished and PUBLIC in sets:
        scores = {name: [task.score for task in tasks.values()] for name, tasks in results.items()}
        level = (fmean(scores[PUBLIC]) + fmean(scores[PRIVATE])) / 2
        report |= _gap(_raw_gap(scores)) | {
            "detectable_gap": detectable_gap(level, len(scores[PUBLIC]), len(scores[PRIVATE])),
            "reweighted": _reweighted(sets, results),
            "control": _netted(scores, control) if control else None,
        }
    return report | {"warnings": [], PRIVATE: None, PUBLIC: None} | sections


def _set_section(scored: ScoredSet, results: Mapping[str, TaskResult]) -> dict[str, Any]:
    tasks = list(results.values())
    at_most = [task.score_at_most for task in tasks]
    outcomes = Counter(outcome for task in tasks for pair in task.pairs for outcome in pair)
    labels = [scored.labels[key] for key in results]
    return {
        "name": scored.source.name,
        **_figure(tasks),
        "score_at_most": fmean(at_most),
        "strict": _bounded([task.score == 1 for task in tasks], [score == 1 for score in at_most]),
        "n_in_set": len(scored.source.tasks),
        "test_pairs": sum(len(task.pairs) for task in tasks),
        "outcomes": {outcome: outcomes[outcome] for outcome in Outcome},
        "labels": sorted({label.origin for label in labels if label.category or label.mechanic}),
        **{f"by_{kind}": _groups(scored, results, kind) for kind in LABEL_KINDS},
        "tasks": {key: _task_entry(scored, key, result) for key, result in results.items()},
    }


def _figure(tasks: Sequence[TaskResult]) -> dict[str, Any]:
    return _bounded([task.score for task in tasks], [task.score_at_most for task in tasks])


def _bounded(scores: Sequence[float], at_most: Sequence[float]) -> dict[str, Any]:
    """The interval allows for every pair that is still to be asked going either way."""
    estimate = mean_score(scores)
    return {"score": estimate.value, "interval": [estimate.low, mean_score(at_most).high], "n": len(scores)}


def _groups(scored: ScoredSet, results: Mapping[str, TaskResult], kind: str) -> dict[str, Any]:
    groups: defaultdict[str, list[TaskResult]] = defaultdict(list)
    for key, result in results.items():
        if label := getattr(scored.labels[key], kind):
            groups[label].append(result)
    return {label: _figure(groups[label]) for label in sorted(groups)}


def _task_entry(scored: ScoredSet, key: str, result: TaskResult) -> dict[str, Any]:
    return {
        "score": result.score,
        "attempts": result.pairs,
        **{kind: getattr(scored.labels[key], kind) for kind in LABEL_KINDS},
        "fingerprint": fingerprint(scored.tasks[key]),
    }


def _raw_gap(scores: Mapping[str, Sequence[float]]) -> Estimate:
    return difference(mean_score(scores[PUBLIC]), mean_score(scores[PRIVATE]))


def _gap(estimate: Estimate, name: str = "gap") -> dict[str, Any]:
    return {name: estimate.value, f"{name}_interval": estimate.interval}


def _reweighted(sets: Mapping[str, ScoredSet], results: Results) -> dict[str, Any] | None:
    labelled = {
        name: [(sets[name].labels[key].mechanic or OTHER, task.score) for key, task in tasks.items()]
        for name, tasks in results.items()
    }
    shared = set.intersection(*({mechanic for mechanic, _ in tasks} for tasks in labelled.values())) - {OTHER}
    if not shared:
        return None
    public, private = ([task for task in labelled[name] if task[0] in shared] for name in (PUBLIC, PRIVATE))
    gap, at_public_mix = reweighted_gap(public, private)
    return _gap(gap) | {
        "public_score": fmean(score for _, score in public),
        "private_score": at_public_mix.value,
        "public_n": len(public),
        "private_n": len(private),
        "mechanics": sorted(shared),
    }


def _netted(scores: Mapping[str, Sequence[float]], control: Control) -> dict[str, Any]:
    public_lead, private_lead = (lead(scores[name], control.scores[name]) for name in (PUBLIC, PRIVATE))
    return {
        "file": str(control.path),
        "solver": control.solver,
        **{f"{name}_score": fmean(control.scores[name]) for name in (PUBLIC, PRIVATE)},
        **_gap(_raw_gap(control.scores)),
        **_gap(difference(public_lead, private_lead), "net_gap"),
    }
