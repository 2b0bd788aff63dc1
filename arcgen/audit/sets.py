"""Auditing a set: what its grids show, and for a run what its files and rules show too."""

from collections.abc import Iterator, Mapping

from arcgen.audit.findings import Audit, Finding, counted
from arcgen.audit.rules import rule_findings, rule_sources
from arcgen.audit.runfiles import RunFiles
from arcgen.core.tasks import Task
from arcgen.gates.copies import Copy, PairIndex, public_pairs
from arcgen.gates.shortcuts import fitting_shortcuts
from arcgen.gates.structure import REPEATED_ANSWER, places, structure_flaws
from arcgen.sets.public import all_public
from arcgen.sets.reference import Reference
from arcgen.sets.taskfiles import TaskSet
from arcgen.stats.sanity import Comparison, compare
from arcgen.stats.twosample import FAIL


def audit(task_set: TaskSet, reference: Reference, *, replay: bool = True) -> Audit:
    tasks, run = task_set.tasks, task_set.run
    findings = [Finding(problem.task, problem.kind, problem.message) for problem in task_set.problems]
    plan, sources = None, {}
    if run:
        files = RunFiles(run)
        # In the order of generation, "the first stays" names the same task as the gates would.
        tasks, plan = files.in_order_of_acceptance(tasks), files.plan()
        findings += files.findings(task_set)
        sources = rule_sources(run, tasks) if replay else {}
    for task_id, task in tasks.items():
        # A task's own rule can tell whether a repeated answer gives anything away.
        findings += (
            f for f in _own_findings(task_id, task) if f.kind != REPEATED_ANSWER or task_id not in sources
        )
    findings += _copies(tasks)
    if run and replay:
        findings += rule_findings(run, tasks, sources)
    distribution = compare(tasks, reference, plan.slots if plan else ())
    findings += _set_notes(tasks, distribution)
    return Audit(task_set.name, len(tasks), len(sources), findings, distribution)


def _own_findings(task_id: str, task: Task) -> Iterator[Finding]:
    for flaw in structure_flaws(task):
        yield Finding(task_id, flaw.kind, flaw.detail)
    shortcuts = fitting_shortcuts(task)
    if any(shortcut.solves_tests for shortcut in shortcuts):
        yield Finding(task_id, "too_plain", "a shortcut solves the whole task")
    elif shortcuts:
        yield Finding(task_id, "shortcut_fits", "a shortcut fits every training pair but not the test")


def _copies(tasks: Mapping[str, Task]) -> Iterator[Finding]:
    # A public set is no copy of itself, in any release. A public task among private ones is, whatever its id.
    is_public = tasks.keys() <= {_public_id(key) for key in all_public()}
    if is_public and tasks:
        yield Finding(
            None, "public_set", "every task has the id of a public task, so this set is not private"
        )
    earlier = PairIndex()
    for task_id, task in tasks.items():
        for copy in public_pairs().copies(task):
            if not (is_public and _public_id(copy.other) in tasks):
                yield _copy_finding(task_id, task, "public_copy", copy)
        for copy in earlier.copies(task)[:1]:
            yield _copy_finding(task_id, task, "copied_pair", copy)
        earlier.add(task_id, task.answered_pairs)


def _public_id(key: str) -> str:
    return key.rpartition("/")[2]


def _copy_finding(task_id: str, task: Task, kind: str, copy: Copy) -> Finding:
    names = [place for place, pair in places(task) if pair.output]
    copied = ", ".join(names[position] for position in copy.positions)
    return Finding(
        task_id, kind, f"{copied} also in {copy.other}, up to turns, flips and recolouring", copy.other
    )


def _set_notes(tasks: Mapping[str, Task], distribution: Comparison) -> Iterator[Finding]:
    if unanswered := sum(task.answered_pairs != task.pairs for task in tasks.values()):
        yield Finding(None, "no_test_answer", f"test answers are missing in {counted(unanswered, 'task')}")
    if distribution.overall == FAIL:
        yield Finding(None, "distribution_differs", distribution.summary)
