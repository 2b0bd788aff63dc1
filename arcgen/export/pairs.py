"""Fresh pairs from each task's rule, in RE-ARC's layout: one list of pairs a task."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arcgen.core.errors import InputError
from arcgen.core.fingerprint import canary, fingerprint
from arcgen.core.processes import parallel_map
from arcgen.core.seeds import derive_rng
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Task
from arcgen.core.terminal import progress
from arcgen.export.folder import compact, replace_export
from arcgen.export.fresh import fresh_pairs
from arcgen.export.layouts import PAIRS_WARNING, Export, about
from arcgen.rules.rule import RuleError
from arcgen.rules.stored import RuleRetired, load_rule
from arcgen.sets.taskfiles import TaskSet
from arcgen.sets.taskfiles.decoding import MAX_LISTED_PAIRS
from arcgen.sets.taskfiles.names import task_file_stems

# Starting a worker takes about as long as drawing this many pairs.
_PAIRS_PER_WORKER = 500
# A pair from the sandbox costs about as much as this many built-in ones.
_COST_OF_A_PROGRAM = 20


@dataclass(frozen=True)
class _Job:
    task: Task
    source: RuleSource | None


class _Drawn(NamedTuple):
    text: str
    pair_count: int
    why_short: str


def write_pairs(task_set: TaskSet, folder: Path, count: int, seed: int = 0) -> Export:
    """Write `count` pairs for each task. `Export.short` names the tasks that have fewer, or no file."""
    if not 1 <= count <= MAX_LISTED_PAIRS:
        raise InputError(f"the number of pairs must be from 1 to {MAX_LISTED_PAIRS:,}, not {count:,}")
    jobs = {key: _job(task_set, key) for key in task_set.tasks}
    if not any(job.source for job in jobs.values()):
        raise InputError(
            f"{task_set.name}: fresh pairs need the tasks' rules; "
            "give the folder of a run of the builtin or the program author"
        )
    seal, stems = fingerprint(task_set.tasks.values()), task_file_stems(jobs)
    taken = frozenset(hash(pair.input) for task in task_set.tasks.values() for pair in task.pairs)
    counts: dict[str, int] = {}
    short: dict[str, str] = {}

    def files() -> Iterator[tuple[str, str]]:
        draw, workers = partial(_draw, count, seed, taken), _worthwhile_workers(jobs.values(), count)
        with progress("Drawing", len(jobs)) as show, parallel_map(draw, jobs.values(), workers) as results:
            for done, (key, drawn) in enumerate(zip(jobs, results, strict=True), 1):
                if drawn.pair_count < count:
                    short[key] = drawn.why_short
                if drawn.pair_count:
                    counts[key] = drawn.pair_count
                    yield f"{stems[key]}.json", drawn.text
                show(done, "")
        if not counts:
            raise InputError("no pair could be drawn. Task {}: {}".format(*next(iter(short.items()))))
        yield about(seal, PAIRS_WARNING)

    replace_export(folder, files())
    return Export(folder, len(counts), seal, canary(seal), sum(counts.values()), short)


def _job(task_set: TaskSet, task_id: str) -> _Job:
    run = task_set.runs.get(task_id)
    return _Job(task_set.tasks[task_id], run.rule_source(task_id) if run else None)


def _worthwhile_workers(jobs: Collection[_Job], count: int) -> int:
    cost = sum(_COST_OF_A_PROGRAM if job.source.kind == "program" else 1 for job in jobs if job.source)
    return min(len(jobs), cost * count // _PAIRS_PER_WORKER)


def _draw(count: int, seed: int, taken: frozenset[int], job: _Job) -> _Drawn:
    """A rule's errors may quote it, so none of their text is passed on."""
    if job.source is None:
        return _Drawn("", 0, "it has no rule")
    try:
        rule = load_rule(job.source)
        rule.check_replay(job.task)
    except RuleRetired as error:
        return _Drawn("", 0, str(error))
    except RuleError:
        return _Drawn("", 0, "its rule does not load or does not give the task's own outputs; audit the run")
    rng = derive_rng("fresh pairs", seed, fingerprint([job.task]))
    pairs = list(islice(fresh_pairs(rule, job.task, taken, rng), count))
    text = compact([{"input": pair.input, "output": pair.output} for pair in pairs])
    return _Drawn(text, len(pairs), f"its rule gave only {len(pairs):,} distinct pairs")
