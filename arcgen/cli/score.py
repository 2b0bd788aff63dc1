"""The flags of score_tasks.py, and what each of its three uses prints."""

import argparse
import shlex
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from arcgen.cli.arguments import add_reference_argument, new_parser, positive_int
from arcgen.cli.endpoint import add_endpoint_arguments, endpoint_options
from arcgen.core.errors import InputError
from arcgen.core.terminal import notice, result
from arcgen.endpoint.options import EndpointOptions
from arcgen.scoring.settings import SELECTION, ScoreSettings


def parse_args(description: str | None, argv: Sequence[str] | None) -> argparse.Namespace:
    """No flag has a default here, so that a resume can tell which were given."""
    parser = new_parser(description)
    switch: dict[str, Any] = {"action": "store_true", "default": None}
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH", help="a run, or a file or folder of tasks")
    add("--name", help="what to call the solver in tables and charts, and its default output folder")
    add("--attempts", type=positive_int, metavar="K", help="attempts at each test pair (default 2)")
    add(
        "--control",
        metavar="SCORES.json",
        help="the result of a like solver that has not seen the public set",
    )
    add("--out", type=Path, metavar="DIR", help="where to write (default: RUN/scores/MODEL)")
    add("--resume", nargs="?", const="", metavar="DIR", help="continue in this output folder, with its flags")
    add("--dry-run", **switch, help="estimate a model's calls and cost, and send nothing")
    add("--compare", nargs="+", metavar="DIR", help="write a table and a figure of these results to --out")
    add_reference_argument(parser)

    tasks = parser.add_argument_group("which tasks")
    add = tasks.add_mutually_exclusive_group().add_argument
    add("--limit", type=positive_int, metavar="N", help="a seeded, stratified sample of each set")
    add("--first", type=positive_int, metavar="N", help="the tasks that visualize_tasks.py --limit N shows")
    add("--ids", nargs="+", action="extend", metavar="ID", help="only these private tasks")
    add = tasks.add_argument
    add("--seed", type=int, help="fixes the sample (default 42)")
    add("--no-public", **switch, help="score PATH alone")
    add("--disguised", **switch, help="also score the public tasks recoloured, mirrored and reordered")
    add("--allow-bad-tasks", **switch, help="leave out invalid tasks, and go on")

    add = parser.add_argument_group(
        "predictions: Kaggle's submission.json, or ARC Prize's results folder"
    ).add_argument
    add("--predictions", type=Path, metavar="FILE", help="answers to PATH; no endpoint is needed")
    add("--public-predictions", type=Path, metavar="FILE", help="answers to the public set")
    add("--disguised-predictions", type=Path, metavar="FILE", help="answers to export_tasks.py --disguised")
    add_endpoint_arguments(parser)

    args = parser.parse_args(argv)
    if args.path is None and not (args.compare or args.resume or (args.resume == "" and args.out)):
        parser.error("name the tasks to score, an output folder to --resume, or results to --compare")
    return args


def compare_results(args: argparse.Namespace) -> None:
    others = [
        name for name, value in vars(args).items() if value is not None and name not in ("compare", "out")
    ]
    if others:
        flag = "PATH" if others[0] == "path" else f"--{others[0].replace('_', '-')}"
        raise InputError(f"--compare reads finished results, so it takes only --out; leave out {flag}")
    if not args.out:
        raise InputError("--compare needs --out DIR, the folder for the table and the figure")
    from arcgen.scoring.comparison.compare import FILES, compare
    from arcgen.scoring.comparison.tables import show_comparison

    show_comparison(compare(args.compare, args.out))
    result("".join(f"\n{args.out / name}" for name in FILES))


def score_solver(args: argparse.Namespace) -> None:
    _check_solver(args)
    from arcgen.scoring.score import estimate_scoring, score
    from arcgen.scoring.solvers import Predictions
    from arcgen.scoring.stored import SCORES
    from arcgen.scoring.summary import show_report

    tasks, settings, options = _request(args)
    if args.dry_run:
        result("\n".join(estimate_scoring(tasks, options, settings).lines()))
        return
    files = args.predictions and Predictions(
        args.predictions, args.public_predictions, args.disguised_predictions
    )
    scored = score(tasks, files or options, settings)
    show_report(scored.report)
    result(f"\n{scored.folder / SCORES}")
    if scored.stopped:
        notice(f"To continue, run the command again, or with --resume {shlex.quote(str(scored.folder))}")
        raise scored.stopped


def _check_solver(args: argparse.Namespace) -> None:
    if args.predictions and (args.model or args.resume is not None or args.dry_run):
        raise InputError(
            "--predictions asks no model, so it goes with none of --model, --resume and --dry-run"
        )
    for kind in ("public", "disguised"):
        if getattr(args, f"{kind}_predictions") and not args.predictions:
            raise InputError(f"--{kind}-predictions needs --predictions, the answers to the private set")


def _request(args: argparse.Namespace) -> tuple[str, ScoreSettings, EndpointOptions]:
    """On a resume, the flags that are given win over the saved ones."""
    from arcgen.scoring.resume import folder_to_resume, saved_settings

    flags = {field.name: getattr(args, field.name) for field in fields(ScoreSettings)}
    given = {name: value for name, value in flags.items() if value is not None}
    if args.resume is None:
        return args.path, ScoreSettings(**given), endpoint_options(args)
    named = Path(args.resume or args.out or args.path)
    saved = saved_settings(folder_to_resume(named, args.out, args.name or args.model))
    chosen_anew: dict[str, Any] = dict.fromkeys(SELECTION) if given.keys() & SELECTION else {}
    settings = replace(saved.settings, **chosen_anew | given)
    return args.path or saved.tasks, settings, endpoint_options(args, saved.endpoint)
