"""The three kinds of solver: a chat model, files of predictions, and a Python function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError, Stopped
from arcgen.core.journal import Journal
from arcgen.core.seeds import derive_seed
from arcgen.core.tasks import Grid, Pair, Task
from arcgen.core.terminal import notice, progress
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.options import EndpointOptions, endpoint_configured
from arcgen.scoring.asking import Exam
from arcgen.scoring.folder import JOURNAL, prepare
from arcgen.scoring.outcomes import Results, TaskResult
from arcgen.scoring.paid import server_mark, server_warnings
from arcgen.scoring.predictions import mark_grid, mark_submission, refuse_other_sample, submission_warnings
from arcgen.scoring.resume import SETTINGS, settings_entry
from arcgen.scoring.sets import DISGUISED, PRIVATE, PUBLIC, ScoredSet
from arcgen.scoring.settings import ScoreSettings
from arcgen.scoring.submissions import read_submission
from arcgen.scoring.summary import listed

_HARNESS_LOGS = (
    "These answers come from ARC Prize's harness, which copies every prompt into its results and logs, where "
    "anyone on the machine can read them. They hold your private tasks: do not share or commit them."
)


@dataclass(frozen=True)
class Predictions:
    """For each set, a file in Kaggle's form or a folder of results from ARC Prize's harness."""

    private: str | Path
    public: str | Path | None = None
    disguised: str | Path | None = None

    @property
    def paths(self) -> dict[str, Path]:
        given = {PRIVATE: self.private, PUBLIC: self.public, DISGUISED: self.disguised}
        return {name: Path(path) for name, path in given.items() if path is not None}

    def completing(self, settings: ScoreSettings) -> ScoreSettings:
        """The settings, checked against the files that are given."""
        if (self.public is None) != settings.no_public:
            raise InputError("--predictions needs exactly one of --public-predictions FILE and --no-public")
        if settings.disguised and self.disguised is None:
            raise InputError(
                "--disguised needs --disguised-predictions FILE, the answers to the set that "
                "`export_tasks.py REFERENCE --disguised --out DIR` writes"
            )
        return replace(settings, disguised=self.disguised is not None)


# From the training pairs and a test input to a grid, a list of grids (the attempts), or None.
SolveFunction = Callable[[tuple[Pair, ...], Grid], Any]
Solver = EndpointOptions | Predictions | SolveFunction


@dataclass(frozen=True)
class Solved:
    results: Results
    # What scores.json says of the solver.
    about: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # Why some pairs are still to be asked.
    stop: Stopped | KeyboardInterrupt | None = None


def default_names(solver: Solver) -> tuple[str, str]:
    """What a solver without a name is called, and what its output folder is."""
    if isinstance(solver, EndpointOptions):
        return solver.model, solver.model
    if isinstance(solver, Predictions):
        # Every solver calls its file submission.json, so the name alone would put them all in one folder.
        path = Path(solver.private).absolute()
        return path.name, f"predictions-{path.stem}-{derive_seed(str(path.resolve())) % 16**8:08x}"
    name = getattr(solver, "__name__", type(solver).__name__)
    return name, f"function-{name}"


def solve_from_files(files: Predictions, sets: Mapping[str, ScoredSet], settings: ScoreSettings) -> Solved:
    all_ids = {key for scored in sets.values() for key in scored.source.tasks}
    results: Results = {}
    warnings: list[str] = []
    for name, scored in sets.items():
        path = files.paths[name]
        submission = read_submission(path, scored.source, all_ids)
        if name == PRIVATE and settings.limit:
            refuse_other_sample(path, submission, scored)
        results[name] = mark_submission(submission, scored, settings.attempts)
        # No warning names a path, since a comparison repeats them for publication.
        notes = submission_warnings(submission, scored, settings.attempts)
        warnings += (f"In the {name} predictions, {text}" for text in notes)
        if name == PRIVATE and submission.is_from_harness:
            warnings.append(_HARNESS_LOGS)
    return Solved(results, {"predictions": {name: str(path) for name, path in files.paths.items()}}, warnings)


def solve_with_function(solve: SolveFunction, sets: Mapping[str, ScoredSet], attempts: int) -> Solved:
    """An exception from the function is passed on, since a bug is not a wrong answer."""
    results: Results = {name: {} for name in sets}
    for name, scored in sets.items():
        with progress(f"Solving the {name} tasks", len(scored.tasks)) as show:
            for done, (key, task) in enumerate(scored.tasks.items(), 1):
                results[name][key] = _solve_task(solve, task, attempts)
                show(done, "")
    return Solved(results)


def solve_with_model(
    options: EndpointOptions, tasks: str, sets: Mapping[str, ScoredSet], settings: ScoreSettings, folder: Path
) -> Solved:
    """If it is stopped before any reply it raises, which leaves the earlier result and settings in force."""
    if not endpoint_configured():
        raise InputError("no endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL, or give --predictions")
    exam = Exam(sets, options, settings.attempts)
    prepare(folder)
    with Journal(folder / JOURNAL) as journal:
        endpoint = Endpoint(options, journal)
        journal.append(SETTINGS, **settings_entry(tasks, settings, options), server=server_mark())
        most = len(exam) * settings.attempts
        notice(f"Scoring {options.model} at {endpoint.url} on {sizes(sets)}: up to {most:,} replies.")
        warnings = server_warnings(journal.entries(SETTINGS, "reply"), options.model)
        for warning in warnings:
            notice(f"warning: {warning}")
        stop = exam.ask(endpoint)
        if stop and not exam.has_replies:
            for earlier in journal.entries(SETTINGS)[-1:]:
                journal.append(**earlier)
            raise stop
    endpoint.usage.show()
    about = {
        "model": options.model,
        "settings": options.measurement(),
        "usage": endpoint.usage.to_json(),
    }
    return Solved(exam.results(), about, [*warnings, *exam.warnings()], stop)


def sizes(sets: Mapping[str, ScoredSet]) -> str:
    return listed(f"{len(scored.tasks):,} {name}" for name, scored in sets.items()) + " tasks"


def _solve_task(solve: SolveFunction, task: Task, attempts: int) -> TaskResult:
    return TaskResult(
        [
            [mark_grid(grid, pair.output) for grid in _as_attempts(solve(task.train, pair.input))[:attempts]]
            for pair in task.test
        ]
    )


def _as_attempts(answer: object) -> list[object]:
    value = _as_lists(answer)
    if isinstance(value, list) and any(
        isinstance(row, list) and row and isinstance(row[0], list) for row in value
    ):
        return value
    return [value]


def _as_lists(value: Any) -> Any:
    """Tuples and numpy's arrays and numbers, at any depth, as JSON would give them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(_as_lists, value)) if isinstance(value, list | tuple) else value
