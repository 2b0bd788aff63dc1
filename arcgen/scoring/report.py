"""`scores.json`: every figure of a result. The terminal and the chart show what is here."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from arcgen.scoring.control import Control
from arcgen.scoring.gaps import GAP_KEYS, Marked, gaps
from arcgen.scoring.intervals import mean_score
from arcgen.scoring.outcomes import Outcome, Results, TaskResult
from arcgen.scoring.sets import LADDER, PUBLIC, Labels, ScoredSet, task_fingerprint
from arcgen.scoring.stored import FORMAT_VERSION

Report = dict[str, Any]

LABEL_KINDS = ("level", "category", "mechanic")

_Labelled = Sequence[tuple[TaskResult, Labels]]


def build_report(
    about: Mapping[str, Any], sets: Mapping[str, ScoredSet], results: Results, control: Control | None
) -> Report:
    """`about` describes the solver. With pairs still to be asked there is no gap, as it could be anything."""
    sections = {name: _set_section(sets[name], results[name]) for name in sets}
    finished = not any(section["outcomes"][Outcome.PENDING] for section in sections.values())
    report: Report = {"format_version": FORMAT_VERSION, **about, "finished": finished}
    report |= dict.fromkeys(GAP_KEYS)
    if finished and PUBLIC in sets:
        marked = {
            name: [Marked(results[name][key].score, scored.labels[key]) for key in scored.tasks]
            for name, scored in sets.items()
        }
        report |= gaps(marked, control)
    return report | {"warnings": []} | dict.fromkeys(LADDER) | sections


def _set_section(scored: ScoredSet, results: Mapping[str, TaskResult]) -> dict[str, Any]:
    tasks = [(result, scored.labels[key]) for key, result in results.items()]
    outcomes = Counter(outcome for task, _ in tasks for pair in task.pairs for outcome in pair)
    return {
        "name": scored.source.name,
        **_figure(tasks),
        "score_at_most": fmean(task.score_at_most for task, _ in tasks),
        "strict": _figure(tasks, strict=True),
        "n_in_set": len(scored.source.tasks),
        "families": len({labels.family for _, labels in tasks} - {None}) or None,
        "test_pairs": sum(len(task.pairs) for task, _ in tasks),
        "outcomes": {outcome: outcomes[outcome] for outcome in Outcome},
        "labels": sorted({labels.origin for _, labels in tasks if labels.category or labels.mechanic}),
        **{f"by_{kind}": _groups(tasks, kind) for kind in LABEL_KINDS},
        "tasks": {key: _task_entry(scored, key, result) for key, result in results.items()},
    }


def _figure(tasks: _Labelled, *, strict: bool = False) -> dict[str, Any]:
    """The interval allows for every pair that is still to be asked going either way."""
    credit = int if strict else float
    families = [labels.family for _, labels in tasks]
    least = mean_score([credit(task.score) for task, _ in tasks], families)
    most = mean_score([credit(task.score_at_most) for task, _ in tasks], families)
    return {"score": least.value, "interval": [least.low, most.high], "n": len(tasks)}


def _groups(tasks: _Labelled, kind: str) -> dict[str, Any]:
    groups: defaultdict[str, list[tuple[TaskResult, Labels]]] = defaultdict(list)
    for result, labels in tasks:
        if label := getattr(labels, kind):
            groups[str(label)].append((result, labels))
    return {label: _figure(groups[label]) for label in sorted(groups)}


def _task_entry(scored: ScoredSet, key: str, result: TaskResult) -> dict[str, Any]:
    return {
        "score": result.score,
        "attempts": result.pairs,
        **{kind: getattr(scored.labels[key], kind) for kind in (*LABEL_KINDS, "family")},
        "fingerprint": task_fingerprint(scored.tasks[key]),
    }
