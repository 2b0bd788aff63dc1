"""Auditing a set: what its grids show, and for runs what their files and rules show too."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arcgen.audit.findings import Audit, Finding
from arcgen.audit.grids import copy_findings, task_findings
from arcgen.audit.rules import replay_rules
from arcgen.audit.runfiles import RunFiles
from arcgen.core.fingerprint import fingerprint
from arcgen.core.tasks import Task
from arcgen.core.terminal import counted
from arcgen.gates.structure import REPEATED_ANSWER
from arcgen.labelling.files import evidence_for
from arcgen.sets.reference import Reference, shared_reference
from arcgen.sets.taskfiles import TaskSet, read_tasks
from arcgen.stats.difficulty import Evidence
from arcgen.stats.sanity import Comparison, compare
from arcgen.stats.verdicts import FAIL


def audit(
    source: str | Path | TaskSet,
    reference: str | Path | Reference | None = None,
    *,
    replay: bool = True,
    expect: str | None = None,
) -> Audit:
    """Check anything that `read_tasks` takes. A run is compared with its own reference.

    A set whose fingerprint is not `expect` has a fault. Without `replay`, no rule is run.
    """
    task_set = source if isinstance(source, TaskSet) else read_tasks(source, allow_bad_tasks=True)
    runs = [RunFiles(part) for part in task_set.by_run()]
    reference = shared_reference(task_set, reference)
    # In the order of generation, "the first stays" names the same task as the gates would.
    tasks = {key: task for run in runs for key, task in run.in_order_of_acceptance().items()} | task_set.tasks
    seal = fingerprint(tasks.values())
    # The gates know the public sets anyway, and a reference is no copy of itself.
    also_known = None if reference.is_public or reference.fingerprint == seal else reference
    distribution = _distribution(task_set, runs, reference)

    replayed, rule_findings = replay_rules(tasks, task_set.runs if replay else {}, also_known)
    findings = [
        *_seal_findings(tasks, seal, expect),
        *(Finding(problem.task, problem.kind, problem.message) for problem in task_set.problems),
        *(finding for run in runs for finding in run.findings()),
        *(
            finding
            for key, task in tasks.items()
            for finding in task_findings(key, task, is_pair_list=key in task_set.pair_lists)
            # A task's own rule can tell whether a repeated answer gives anything away.
            if finding.kind != REPEATED_ANSWER or key not in replayed
        ),
        *copy_findings(tasks, also_known),
        *rule_findings,
        *_set_notes(tasks, distribution),
    ]
    as_expected = None if expect is None else _is_same(seal, expect)
    return Audit(task_set.name, len(tasks), len(replayed), findings, distribution, seal, as_expected)


def _distribution(task_set: TaskSet, runs: Sequence[RunFiles], reference: Reference) -> Comparison:
    plans = [run.plan() for run in runs]
    # A plan excuses the gaps that it implies, but only for tasks that follow it.
    is_planned = all(plans) and task_set.runs.keys() == task_set.tasks.keys()
    slots = [slot for plan in plans if plan and is_planned for slot in plan.slots]
    evidence = evidence_for(task_set, reference)
    if evidence is None and is_planned and not task_set.run:
        evidence = _pooled([evidence_for(run.audited, reference) for run in runs])
    return compare(task_set.tasks, reference, slots, evidence)


def _pooled(parts: Sequence[Evidence | None]) -> Evidence | None:
    """The ratings of several runs, if they are all on one scale."""
    known = [part for part in parts if part]
    if len(known) < len(parts) or len({(part.method, part.rater) for part in known}) != 1:
        return None
    return replace(
        known[0],
        tasks={key: rating for part in known for key, rating in part.tasks.items()},
        anchors={key: rating for part in known for key, rating in part.anchors.items()},
    )


def _is_same(seal: str, expect: str) -> bool:
    # A fingerprint that is copied from a paper may have been broken across lines.
    return "".join(expect.split()).lower() == seal


def _seal_findings(tasks: Mapping[str, Task], seal: str, expect: str | None) -> Iterator[Finding]:
    if expect is None or _is_same(seal, expect):
        return
    if len(expect.strip()) < len(seal):
        why = f"the expected one is incomplete, since a fingerprint has {len(seal)} characters"
    elif _unanswered(tasks):
        why = "a fingerprint covers the test answers, and this copy lacks some"
    else:
        why = "a task was added, removed or changed"
    yield Finding(None, "fingerprint_differs", f"the fingerprint is not {expect[:100]}: {why}")


def _unanswered(tasks: Mapping[str, Task]) -> int:
    return sum(task.answered_pairs != task.pairs for task in tasks.values())


def _set_notes(tasks: Mapping[str, Task], distribution: Comparison) -> Iterator[Finding]:
    if unanswered := _unanswered(tasks):
        yield Finding(None, "no_test_answer", f"test answers are missing in {counted(unanswered, 'task')}")
    if distribution.overall == FAIL:
        yield Finding(None, "distribution_differs", distribution.summary)
