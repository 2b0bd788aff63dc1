"""The two kinds of solver: a chat model, and files of predictions."""

import argparse
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcgen.core.errors import Stopped
from arcgen.core.journal import Journal
from arcgen.core.terminal import notice
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.options import EndpointOptions
from arcgen.scoring.asking import Exam
from arcgen.scoring.folder import JOURNAL, prepare, save_settings
from arcgen.scoring.outcomes import Results
from arcgen.scoring.predictions import mark_predictions
from arcgen.scoring.sets import PRIVATE, PUBLIC, ScoredSet


@dataclass(frozen=True)
class Solved:
    # The head of scores.json.
    about: dict[str, Any]
    results: Results
    # Why some pairs are still to be asked.
    stop: Stopped | KeyboardInterrupt | None = None


def solve_from_files(args: argparse.Namespace, sets: Mapping[str, ScoredSet], folder: Path) -> Solved:
    files = {PRIVATE: args.predictions, PUBLIC: args.public_predictions}
    results = {
        name: mark_predictions(files[name], scored, args.attempts, is_sample=args.limit and name == PRIVATE)
        for name, scored in sets.items()
    }
    prepare(folder)
    paths = {name: str(files[name]) for name in sets}
    return Solved(_about(args, args.predictions.name) | {"model": None, "predictions": paths}, results)


def solve_with_model(
    args: argparse.Namespace, sets: Mapping[str, ScoredSet], folder: Path, options: EndpointOptions
) -> Solved:
    """If it is stopped before any reply it raises, which leaves an earlier result as it is."""
    exam = Exam(sets, options, args.attempts)
    prepare(folder)
    with Journal(folder / JOURNAL) as journal:
        endpoint = Endpoint(options, journal)
        save_settings(journal, args, options)
        tasks = " and ".join(f"{len(scored.tasks):,} {name}" for name, scored in sets.items())
        most = len(exam) * args.attempts
        notice(f"Scoring {options.model} at {endpoint.url} on {tasks} tasks: up to {most:,} replies.")
        stop = exam.ask(endpoint)
    if stop and not exam.has_replies:
        raise stop
    endpoint.usage.show()
    about = {"model": options.model, "settings": options.optional_parameters()}
    return Solved(
        _about(args, options.model) | about | {"usage": endpoint.usage.to_json()}, exam.results(), stop
    )


def _about(args: argparse.Namespace, solver: str) -> dict[str, Any]:
    selection = {name: getattr(args, name) for name in ("limit", "first", "ids", "seed")}
    return {"solver": solver, "attempts": args.attempts, "selection": selection}
