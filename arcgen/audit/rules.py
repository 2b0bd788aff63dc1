"""The checks that need a run's rules. A rule's errors and rivals quote it, so none of their text is shown."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from arcgen.audit.findings import Finding, counted, grid_difference
from arcgen.core.processes import process_pool
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Task
from arcgen.core.terminal import progress
from arcgen.gates.ambiguity import surviving_rivals
from arcgen.gates.draws import FEW_ANSWERS, PairSource
from arcgen.gates.novelty import RuleIndex, solved_public_task
from arcgen.gates.recolor import Recolorer
from arcgen.gates.structure import places
from arcgen.rules.rule import Rule, RuleError
from arcgen.rules.stored import load_rule
from arcgen.sets.runfolder import RunFolder

# A worker takes seconds to load the public sets, which fewer tasks than this do not repay.
_TASKS_PER_WORKER = 24


@dataclass(frozen=True)
class _Case:
    task_id: str
    task: Task
    source: RuleSource
    planned_density: float | None


def rule_sources(run: RunFolder, task_ids: Iterable[str]) -> dict[str, RuleSource]:
    return {task_id: source for task_id in task_ids if (source := run.rule_source(task_id))}


def rule_findings(
    run: RunFolder, tasks: Mapping[str, Task], sources: Mapping[str, RuleSource]
) -> list[Finding]:
    findings = [
        Finding(task_id, "rule_missing", "the run verified this task, but its rule is not in rules/")
        for task_id in tasks
        if task_id not in sources and run.provenance(task_id).get("verified")
    ]
    cases = [_Case(key, tasks[key], source, _planned_density(run, key)) for key, source in sources.items()]
    accepted = RuleIndex()
    with ExitStack() as stack:
        show = stack.enter_context(progress("Replaying", len(cases)))
        for done, (case, own) in enumerate(zip(cases, _examine_all(cases, stack), strict=True), 1):
            findings += own
            findings += _same_rule(case, accepted)
            show(done, "")
    return findings


def _planned_density(run: RunFolder, task_id: str) -> float | None:
    density = run.provenance(task_id).get("density")
    return density if isinstance(density, int | float) and 0 <= density <= 1 else None


def _examine_all(cases: list[_Case], stack: ExitStack) -> Iterator[list[Finding]]:
    workers = len(cases) // _TASKS_PER_WORKER
    if workers < 2:
        return map(_examine, cases)
    pool = process_pool(workers)
    stack.callback(pool.shutdown, cancel_futures=True)
    return pool.map(_examine, cases)


def _examine(case: _Case) -> list[Finding]:
    """All that needs no other task of the set."""
    try:
        rule = load_rule(case.source)
    except RuleError:
        return [Finding(case.task_id, "rule_damaged", "the task's file in rules/ does not load")]
    try:
        if wrong := list(_wrong_outputs(case, rule)):
            return wrong
        rule.check_replay(case.task)
        return list(_doubts(case, rule))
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


def _doubts(case: _Case, rule: Rule) -> Iterator[Finding]:
    task_id, task = case.task_id, case.task
    if rivals := surviving_rivals(rule, task):
        detail = f"the training pairs also fit {counted(len(rivals), 'rival')} with another test answer"
        yield Finding(task_id, "ambiguous", detail)
    if Recolorer(rule).unexplained(task):
        yield Finding(task_id, "unexplained_colour", "a test needs a colour whose meaning no example shows")
    if PairSource(rule, task.palette, case.planned_density).gives_answer_away(task):
        detail = f"a test answer is a training output, though the rule has more than {FEW_ANSWERS} answers"
        yield Finding(task_id, "answer_given_away", detail)
    if solved := solved_public_task(rule, task):
        yield Finding(task_id, "public_rule", f"the rule also solves {solved}", solved)


def _same_rule(case: _Case, accepted: RuleIndex) -> list[Finding]:
    other = None
    # A rule that does not load, or fails on its own task, has its finding already.
    with suppress(RuleError):
        rule = load_rule(case.source)
        if rule.fits(case.task.answered_pairs) and not (other := accepted.same_rule(case.task, rule)):
            accepted.add(case.task_id, case.task, rule)
    return [Finding(case.task_id, "same_rule", f"it has the same rule as {other}", other)] if other else []
