"""Score a model, or a solver's predictions, on a private set and on the public evaluation set."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from arcgen.cli.arguments import new_parser, positive_int
from arcgen.cli.endpoint import add_endpoint_arguments, endpoint_options
from arcgen.core.errors import InputError
from arcgen.core.storage import write_file, write_json
from arcgen.core.terminal import command, notice, result
from arcgen.endpoint.options import endpoint_configured

# These are filled in after a resume's saved flags, so argparse has no defaults.
DEFAULTS = {"attempts": 2, "seed": 42}


def parse_args(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = new_parser(__doc__)
    add = parser.add_argument
    add("path", nargs="?", metavar="PATH", help="a run, or a file or folder of tasks")
    add("--attempts", type=positive_int, metavar="K", help="attempts at each test pair (default 2)")
    add("--control", metavar="SCORES.json", help="the result of a solver that has not seen the public set")
    add("--out", type=Path, metavar="DIR", help="where to write (default: RUN/scores/MODEL)")
    add("--resume", nargs="?", const="", metavar="DIR", help="continue in this output folder, with its flags")

    tasks = parser.add_argument_group("which tasks")
    add = tasks.add_mutually_exclusive_group().add_argument
    add("--limit", type=positive_int, metavar="N", help="a seeded, stratified sample of each set")
    add("--first", type=positive_int, metavar="N", help="the tasks that visualize_tasks.py --limit N shows")
    add("--ids", nargs="+", action="extend", metavar="ID", help="only these private tasks")
    add = tasks.add_argument
    add("--seed", type=int, help="fixes the sample (default 42)")
    add("--no-public", action="store_true", default=None, help="score PATH alone")
    add("--allow-bad-tasks", action="store_true", default=None, help="leave out invalid tasks, and go on")

    add = parser.add_argument_group("predictions, in the form of Kaggle's submission.json").add_argument
    add("--predictions", type=Path, metavar="FILE", help="answers to PATH; no endpoint is needed")
    add("--public-predictions", type=Path, metavar="FILE", help="answers to the public evaluation set")
    add_endpoint_arguments(parser)

    args = parser.parse_args(argv)
    if args.path is None and not (args.resume or (args.resume == "" and args.out)):
        parser.error("name the tasks to score, or an output folder to --resume")
    check_solver(args)
    return args


def check_solver(args: argparse.Namespace) -> None:
    if not args.predictions:
        if args.public_predictions:
            raise InputError("--public-predictions needs --predictions, the answers to the private set")
        if not endpoint_configured():
            raise InputError("no endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL, or give --predictions")
    elif args.model or args.resume is not None:
        raise InputError("--predictions asks no model, so it goes with neither --model nor --resume")
    elif bool(args.public_predictions) == bool(args.no_public):
        raise InputError("--predictions needs exactly one of --public-predictions FILE and --no-public")


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(argv)
    from arcgen.scoring.caveats import result_warnings, set_warnings
    from arcgen.scoring.control import read_control
    from arcgen.scoring.folder import CHART, SCORES, output_folder, restore_settings
    from arcgen.scoring.report import build_report
    from arcgen.scoring.sets import PRIVATE, load_sets
    from arcgen.scoring.solvers import solve_from_files, solve_with_model
    from arcgen.scoring.summary import show_report

    options = endpoint_options(args, None if args.resume is None else restore_settings(args))
    vars(args).update({name: value for name, value in DEFAULTS.items() if getattr(args, name) is None})
    sets = load_sets(args)
    folder = output_folder(args, options)
    control = read_control(Path(args.control), sets, folder) if args.control else None
    warnings = list(set_warnings(sets[PRIVATE], None if args.predictions else options.model))

    if args.predictions:
        solved = solve_from_files(args, sets, folder)
    else:
        for warning in warnings:
            notice(f"warning: {warning}")
        solved = solve_with_model(args, sets, folder, options)

    report = build_report(solved.about, sets, solved.results, control)
    report["warnings"] = [*warnings, *result_warnings(report)]
    write_json(folder / SCORES, report)
    from arcgen.scoring.chart import scores_chart

    write_file(folder / CHART, scores_chart(report))
    show_report(report)
    result(f"\n{folder / SCORES}")
    if solved.stop and not report["finished"]:
        notice(f"To continue, run the command again, or with --resume {shlex.quote(str(folder))}")
        raise solved.stop
    return 0


if __name__ == "__main__":
    sys.exit(main())
