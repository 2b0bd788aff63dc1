"""A run holds each task four times. Whether the four agree shows any edit, even one that the rule allows."""

import io
from collections.abc import Iterator, Mapping
from contextlib import redirect_stderr, suppress

from arcgen.audit.findings import Finding, grid_difference
from arcgen.core.errors import InputError
from arcgen.core.tasks import Task
from arcgen.gates.structure import places
from arcgen.plan import Plan
from arcgen.run.ledger import read_ledger
from arcgen.run.saved import read_saved
from arcgen.sets import runfolder
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import TaskSet, read_tasks

_DISAGREE = "files_disagree"
_DAMAGED = "run_file_damaged"


class RunFiles:
    def __init__(self, audited: TaskSet) -> None:
        """`audited` holds tasks of one run."""
        assert audited.run
        self.audited = audited
        self.run = run = audited.run
        self._journal: dict[str, Task] | None = None
        self._damage: list[Finding] = []
        try:
            # A run may be handed over without its journal.
            if (run.path / runfolder.JOURNAL).exists():
                self._journal = read_ledger(run.path / runfolder.JOURNAL).tasks
        except InputError as error:
            self._damage.append(Finding(None, _DAMAGED, str(error), runfolder.JOURNAL))

    def plan(self) -> Plan | None:
        with suppress(InputError):
            return read_saved(self.run).plan
        return None

    def in_order_of_acceptance(self) -> dict[str, Task]:
        tasks = self.audited.tasks
        return {task_id: tasks[task_id] for task_id in self._journal or () if task_id in tasks} | tasks

    def findings(self) -> Iterator[Finding]:
        audited = self.audited
        yield from self._damage
        if self.run.unfinished:
            yield Finding(
                None,
                "unfinished_run",
                f"tasks may be missing or change; finish it with {self.run.resume_flag}",
            )
        for name in (runfolder.TASKS, runfolder.SEPARATED, runfolder.RECORDS):
            if not _is_source(audited, self.run, name):
                yield from self._compare_file(audited, name)
        if self._journal is not None:
            # A run that was killed has accepted tasks that are in no file yet.
            lacking = not self.run.unfinished and _is_whole(audited)
            yield from _disagreements(audited, self._journal, runfolder.JOURNAL, report_lacking=lacking)

    def _compare_file(self, audited: TaskSet, name: str) -> Iterator[Finding]:
        try:
            # The reader's notices were given when the audited file was read.
            with redirect_stderr(io.StringIO()):
                other = read_tasks(self.run.path / name, allow_bad_tasks=True)
        except InputError as error:
            yield Finding(None, _DAMAGED, str(error), name)
            return
        unreadable = {problem.task for problem in other.problems}
        yield from (Finding(problem.task, _DAMAGED, problem.message, name) for problem in other.problems)
        for finding in _disagreements(audited, other.tasks, name, report_lacking=_is_whole(audited)):
            if finding.task not in unreadable:
                yield finding


def _is_source(audited: TaskSet, run: RunFolder, name: str) -> bool:
    source = run.path / runfolder.TASKS if audited.path == run.path else audited.path
    return source is not None and source.absolute() == (run.path / name).absolute()


def _is_whole(audited: TaskSet) -> bool:
    """False for a single file of `separated/`."""
    return audited.path is None or audited.path.absolute().parent.name != runfolder.SEPARATED


def _disagreements(
    audited: TaskSet, others: Mapping[str, Task], name: str, *, report_lacking: bool
) -> Iterator[Finding]:
    for task_id, task in audited.tasks.items():
        if task_id not in others:
            yield Finding(task_id, _DISAGREE, f"the task is not in {name}", name)
        elif task != others[task_id]:
            yield Finding(task_id, _DISAGREE, _task_difference(task, others[task_id], name), name)
    known = audited.tasks.keys() | {problem.task for problem in audited.problems}
    for task_id in others if report_lacking else ():
        if task_id not in known:
            yield Finding(task_id, _DISAGREE, f"the task is in {name}, but not in the audited set", name)


def _task_difference(task: Task, other: Task, name: str) -> str:
    if (len(task.train), len(task.test)) != (len(other.train), len(other.test)):
        return f"the task has another number of pairs in {name}"
    return "; ".join(
        f"{place}.{side} differs from {name} {grid_difference(ours, theirs)}"
        for (place, pair), twin in zip(places(task), other.pairs, strict=True)
        for side, ours, theirs in (("input", pair.input, twin.input), ("output", pair.output, twin.output))
        if ours != theirs
    )
