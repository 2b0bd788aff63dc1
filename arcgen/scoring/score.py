"""Scoring one solver, from the tasks' path to the written result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcgen import __version__
from arcgen.core.errors import Stopped
from arcgen.core.fingerprint import fingerprint
from arcgen.core.terminal import notice
from arcgen.endpoint.options import EndpointOptions
from arcgen.scoring.caveats import result_warnings, set_warnings
from arcgen.scoring.control import Control, read_control
from arcgen.scoring.cost import CostEstimate, estimate_cost
from arcgen.scoring.folder import JOURNAL, output_folder, prepare, save_result
from arcgen.scoring.paid import refuse_paying_twice
from arcgen.scoring.ratings import common_scale
from arcgen.scoring.report import Report, build_report
from arcgen.scoring.sets import PRIVATE, ScoredSet, choose_sets
from arcgen.scoring.settings import SELECTION, ScoreSettings
from arcgen.scoring.solvers import (
    Predictions,
    Solved,
    Solver,
    default_names,
    solve_from_files,
    solve_with_function,
    solve_with_model,
)
from arcgen.sets.reference import reference_for
from arcgen.sets.runfolder import SEPARATED
from arcgen.sets.scored import SCORED, record_scoring, replaced_after_score
from arcgen.sets.taskfiles import TaskSet, read_tasks

_DEFAULTS = ScoreSettings()


@dataclass(frozen=True)
class Scored:
    folder: Path
    # The content of scores.json.
    report: Report
    # The error or Ctrl-C that left the result unfinished.
    stopped: Stopped | KeyboardInterrupt | None


@dataclass(frozen=True)
class _Setup:
    """All that is read and checked before the solver is asked anything."""

    sets: dict[str, ScoredSet]
    folder: Path
    control: Control | None
    # The head of scores.json.
    about: dict[str, Any]
    warnings: list[str]


def score(tasks: str | Path, solver: Solver | str, settings: ScoreSettings = _DEFAULTS) -> Scored:
    """Score a solver on these tasks and on their reference, and write scores.json and scores.png.

    The solver is a model (its name, or EndpointOptions), Predictions, or a function of the training pairs and
    a test input. A model's scoring that was stopped is returned unfinished, and the same call continues it.
    """
    from arcgen.scoring.chart import scores_chart

    if isinstance(solver, str):
        solver = EndpointOptions(model=solver)
    if isinstance(solver, Predictions):
        settings = solver.completing(settings)
    setup = _set_up(str(tasks), solver, settings)
    solved = _solve(str(tasks), solver, settings, setup)
    report = build_report(setup.about | solved.about, setup.sets, solved.results, setup.control)
    report["warnings"] = [
        *setup.warnings,
        *solved.warnings,
        *result_warnings(report, setup.control),
        *_tell_run(setup),
    ]
    save_result(setup.folder, report, scores_chart(report))
    return Scored(setup.folder, report, None if report["finished"] else solved.stop)


def estimate_scoring(
    tasks: str | Path, model: EndpointOptions | str, settings: ScoreSettings = _DEFAULTS
) -> CostEstimate:
    """What `score` would still have to ask this model. It makes the same checks, and no call or file."""
    options = EndpointOptions(model=model) if isinstance(model, str) else model
    setup = _set_up(str(tasks), options, settings)
    _show_early(setup.warnings)
    return estimate_cost(setup.sets, options, settings.attempts, setup.folder / JOURNAL)


def _set_up(tasks: str, solver: Solver, settings: ScoreSettings) -> _Setup:
    source = read_tasks(tasks, allow_bad_tasks=settings.allow_bad_tasks)
    for problem in source.problems:
        notice(f"Not scored: {problem.message}")
    source.require_examples()
    reference = reference_for(source, settings.reference)
    scale = common_scale(source, reference)
    sets = choose_sets(source, reference, scale, settings)
    name, folder_name = default_names(solver)
    folder = output_folder(tasks, settings.out, settings.name or folder_name)
    if isinstance(solver, EndpointOptions) and not settings.out:
        refuse_paying_twice(folder, sets, solver)
    control = read_control(Path(settings.control), sets, reference, folder) if settings.control else None
    model = solver.model if isinstance(solver, EndpointOptions) else None
    replaced = replaced_after_score(source.run.path, _whole(source).tasks) if source.run else None
    about = {
        "version": __version__,
        "solver": settings.name or name,
        "model": model,
        "attempts": settings.attempts,
        "selection": {flag: getattr(settings, flag) for flag in (*SELECTION, "seed")},
        "fingerprint": fingerprint(source.tasks.values()),
        "replaced_after_score": replaced,
        "reference": reference.identity.to_json(),
        "ratings": {"method": scale.method, "rater": scale.rater} if scale.private else None,
    }
    return _Setup(
        sets, folder, control, about, list(set_warnings(sets[PRIVATE], reference, model, replaced or 0))
    )


def _solve(tasks: str, solver: Solver, settings: ScoreSettings, setup: _Setup) -> Solved:
    if isinstance(solver, EndpointOptions):
        _show_early(setup.warnings)
        return solve_with_model(solver, tasks, setup.sets, settings, setup.folder)
    if isinstance(solver, Predictions):
        solved = solve_from_files(solver, setup.sets, settings)
    else:
        solved = solve_with_function(solver, setup.sets, settings.attempts)
    prepare(setup.folder)
    return solved


def _show_early(warnings: list[str]) -> None:
    """While the user can still stop before paying."""
    for warning in warnings:
        notice(f"warning: {warning}")


def _whole(source: TaskSet) -> TaskSet:
    """One file of a run's `separated/` is a part of the run, whose other tasks have not been replaced."""
    if source.run and source.path and source.path.parent.name == SEPARATED:
        return read_tasks(source.run.path, allow_bad_tasks=True)
    return source


def _tell_run(setup: _Setup) -> list[str]:
    """Record the scoring in the run. If that fails, the result is still written, with this warning."""
    source = setup.sets[PRIVATE].source
    try:
        if source.run:
            tasks = _whole(source).tasks
            record_scoring(source.run.path, setup.about["solver"], fingerprint(tasks.values()), tasks)
    except OSError as error:
        return [f"The run's card will not know of this score: cannot write {SCORED} ({error.strerror})."]
    return []
