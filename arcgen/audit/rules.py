"""The checks that need a run's rules. A rule's errors and rivals quote it, so none of their text is shown."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from arcgen.audit.findings import Finding, grid_difference
from arcgen.core.processes import parallel_map
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Task
from arcgen.core.terminal import counted, progress
from arcgen.gates.ambiguity import surviving_rivals
from arcgen.gates.draws import FEW_ANSWERS, PairSource
from arcgen.gates.novelty import RuleIndex, solved_public_task
from arcgen.gates.recolor import Recolorer
from arcgen.gates.structure import places
from arcgen.rules.rule import Rule, RuleError
from arcgen.rules.stored import RuleRetired, load_rule
from arcgen.sets.reference import Reference
from arcgen.sets.runfolder import RunFolder

# A worker takes seconds to load the public sets, which fewer tasks than this do not repay.
_TASKS_PER_WORKER = 24
_NOT_RUN = ("rule_retired", "rule_damaged")


@dataclass(frozen=True)
class _Case:
    task_id: str
    task: Task
    source: RuleSource
    planned_density: float | None


def replay_rules(
    tasks: Mapping[str, Task], runs: Mapping[str, RunFolder], reference: Reference | None
) -> tuple[set[str], list[Finding]]:
    """The tasks whose rules were run, and the findings. Rules are compared across runs too."""
    findings, cases = [], []
    for key, run in ((key, runs[key]) for key in tasks if key in runs):
        if source := run.rule_source(key):
            cases.append(_Case(key, tasks[key], source, _planned_density(run, key)))
        elif run.provenance(key).get("verified"):
            findings.append(
                Finding(key, "rule_missing", "the run verified this task, but rules/ lacks its rule")
            )
    accepted = RuleIndex()
    # The reference travels with every chunk.
    examine, chunk = partial(_examine, reference), _TASKS_PER_WORKER if reference else 1
    with (
        progress("Replaying", len(cases)) as show,
        parallel_map(examine, cases, len(cases) // _TASKS_PER_WORKER, chunk) as examined,
    ):
        for done, (case, own) in enumerate(zip(cases, examined, strict=True), 1):
            findings += own
            findings += _same_rule(case, accepted)
            show(done, "")
    not_run = {finding.task for finding in findings if finding.kind in _NOT_RUN}
    return {case.task_id for case in cases if case.task_id not in not_run}, findings


def _planned_density(run: RunFolder, task_id: str) -> float | None:
    density = run.provenance(task_id).get("density")
    return density if isinstance(density, int | float) and 0 <= density <= 1 else None


def _examine(reference: Reference | None, case: _Case) -> list[Finding]:
    """All that needs no other task of the set."""
    try:
        rule = load_rule(case.source, case.task)
    except RuleRetired as error:
        return [Finding(case.task_id, "rule_retired", str(error))]
    except RuleError:
        return [Finding(case.task_id, "rule_damaged", "the task's file in rules/ does not load")]
    try:
        if wrong := list(_wrong_outputs(case, rule)):
            return wrong
        rule.check_replay(case.task)
        return list(_doubts(case, rule, reference))
    except RuleError:
        return [Finding(case.task_id, "replay_failed", "the rule keeps state or draws random numbers")]


def _wrong_outputs(case: _Case, rule: Rule) -> Iterator[Finding]:
    for place, pair in places(case.task):
        answer = rule.answer(pair.input)
        if answer is None:
            yield Finding(case.task_id, "wrong_output", f"the rule has no answer for {place}.input")
        elif pair.output and answer != pair.output:
            detail = f"{place}.output differs from the rule's answer {grid_difference(pair.output, answer)}"
            yield Finding(case.task_id, "wrong_output", detail)


def _doubts(case: _Case, rule: Rule, reference: Reference | None) -> Iterator[Finding]:
    task_id, task = case.task_id, case.task
    if rivals := surviving_rivals(rule, task):
        detail = f"the training pairs also fit {counted(len(rivals), 'rival')} with another test answer"
        yield Finding(task_id, "ambiguous", detail)
    if Recolorer(rule).unexplained(task):
        yield Finding(task_id, "unexplained_colour", "a test needs a colour whose meaning no example shows")
    if PairSource(rule, task.palette, case.planned_density).gives_answer_away(task):
        detail = f"a test answer is a training output, though the rule has more than {FEW_ANSWERS} answers"
        yield Finding(task_id, "answer_given_away", detail)
    if solved := solved_public_task(rule, task, reference):
        yield Finding(task_id, "public_rule", f"the rule also solves {solved}", solved)


def _same_rule(case: _Case, accepted: RuleIndex) -> list[Finding]:
    other = None
    # A rule that is damaged, or fails on its own task, has its finding already.
    with suppress(RuleError):
        rule = _unless_retired(case)
        is_sound = rule is None or rule.fits(case.task.answered_pairs)
        if is_sound and not (other := accepted.same_rule(case.task, rule)):
            accepted.add(case.task_id, case.task, rule)
    return [Finding(case.task_id, "same_rule", f"it has the same rule as {other}", other)] if other else []


def _unless_retired(case: _Case) -> Rule | None:
    """A task whose rule no longer runs can still be solved by the rule of another."""
    with suppress(RuleRetired):
        return load_rule(case.source, case.task)
    return None
