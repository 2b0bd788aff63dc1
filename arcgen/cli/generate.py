"""The command line that the two generator scripts share. They differ only in how they plan."""

import argparse
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arcgen.cli.arguments import add_reference_argument, positive_int
from arcgen.cli.endpoint import add_endpoint_arguments
from arcgen.cli.generate_outcome import conclude
from arcgen.core.errors import InputError
from arcgen.core.storage import data_dir
from arcgen.core.terminal import notice, result
from arcgen.endpoint.options import endpoint_configured
from arcgen.run.settings import AUTHORS, DEFAULT_SEED, SECRET_VARIABLE, SETTING_NAMES, Settings

# The rest is imported when it is needed, so that --help and a dry run are quick.
if TYPE_CHECKING:
    from arcgen.plan import Plan
    from arcgen.run.estimate import Preview
    from arcgen.sets.reference import Reference

Planner = Callable[["Reference", int], "Plan"]

# With --resume, these extend the run.
_SIZES = ("n", "per_mechanic")
_FIXED_BY_RUN = ("plan", "plan_output", "generations_dir")


@dataclass(frozen=True)
class Generator:
    plan_file: str
    generations_dir: str
    # The script's own flags, which a saved plan overrules.
    plan_flags: tuple[str, ...]

    def parse_args(self, parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> argparse.Namespace:
        self._add_plan_arguments(parser)
        self._add_run_arguments(parser)
        add_reference_argument(parser, "the run's or the plan's own, or arc-agi-1/eval")
        add_endpoint_arguments(parser)
        args = parser.parse_args(argv)
        if args.replace and not args.resume:
            parser.error("--replace needs --resume RUN")
        if args.replace and args.dry_run_plan:
            parser.error("--dry-run-plan cannot be used with --replace")
        fixed = (*(name for name in self.plan_flags if name not in _SIZES), *_FIXED_BY_RUN)
        for source, overruled in (("resume", fixed), ("plan", self.plan_flags)):
            given = [name for name in overruled if getattr(args, name)]
            if given and getattr(args, source):
                parser.error(f"--{given[0].replace('_', '-')} cannot be used with --{source}")
        return args

    def run(self, args: argparse.Namespace, make_plan: Planner) -> int:
        if args.resume:
            return _resume(args)
        settings = Settings.from_values(_given(args, SETTING_NAMES))
        if args.model and not (args.author or args.dry_run_plan or endpoint_configured()):
            raise InputError("--model needs an endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL")
        plan, reference = _plan_and_reference(args, make_plan, settings.seed)
        _announce(args, settings)
        plan_output = args.plan_output
        if args.dry_run_plan and not args.plan:
            plan_output = plan_output or data_dir() / self.plan_file
        if plan_output:
            plan.save(plan_output)
            notice(f"Plan written to {plan_output}")
        if args.dry_run_plan:
            from arcgen.run.estimate import Preview
            from arcgen.run.exclusions import read_exclusions

            return _dry_run(Preview(plan, settings, reference, read_exclusions(args.exclude)))
        from arcgen.run.lifecycle import generate

        parent = args.generations_dir or data_dir() / self.generations_dir
        return conclude(generate(plan, settings, parent, reference=reference, exclude=args.exclude))

    def _add_plan_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument_group("plan").add_argument
        add("--seed", type=int, help=f"fixes the plan (default {DEFAULT_SEED})")
        add(
            "--dry-run-plan",
            action="store_true",
            help="write and show the plan and its cost; make no request",
        )
        add("--plan-output", type=Path, metavar="FILE", help=f"default data/{self.plan_file}")
        add("--plan", type=Path, metavar="FILE", help="run this saved or edited plan")

    def _add_run_arguments(self, parser: argparse.ArgumentParser) -> None:
        """No setting has a default here, so that a resume can tell which were given."""
        add = parser.add_argument_group("run").add_argument
        several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
        add("--author", choices=AUTHORS, help="default: program with an endpoint, builtin without")
        add(
            "--secret",
            help=f"fixes grids, ids and built-in rules (default: {SECRET_VARIABLE}, or a fresh one)",
        )
        add("--exclude", **several, metavar="PATH", help="repeat no rule, idea or grid of these sets")
        add(
            "--max-rounds",
            type=positive_int,
            metavar="N",
            help="attempts per slot (default max(8, 3 log2 n))",
        )
        add("--generations-dir", type=Path, metavar="DIR", help=f"default data/{self.generations_dir}")
        add(
            "--dedup-threshold",
            type=_cosine,
            metavar="COS",
            help="reject a rule this close to an accepted one",
        )
        add("--eval-threshold", type=_cosine, metavar="COS", help="reject a rule this close to a public one")
        add("--resume", type=Path, metavar="RUN", help="continue a run; with a larger size, extend it")
        add("--replace", **several, metavar="ID", help="with --resume: make these again (or a review.json)")


def _cosine(text: str) -> float:
    try:
        if 0 < float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0 and at most 1")


def _given(args: argparse.Namespace, names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _plan_and_reference(
    args: argparse.Namespace, make_plan: Planner, seed: int
) -> tuple["Plan", "Reference"]:
    from arcgen.plan import load_plan, reference_of_plan
    from arcgen.sets.reference import load_reference

    if args.plan:
        plan = load_plan(args.plan)
        return plan, reference_of_plan(plan, args.reference)
    reference = load_reference(args.reference)
    return make_plan(reference, seed), reference


def _announce(args: argparse.Namespace, settings: Settings) -> None:
    why = "an endpoint is configured" if endpoint_configured() else "no endpoint is configured"
    notice(f"Author: {settings.author_text}, because {'you chose it with --author' if args.author else why}.")
    if args.secret is None and SECRET_VARIABLE in os.environ:
        notice(f"The secret is taken from {SECRET_VARIABLE}.")


def _dry_run(preview: "Preview") -> int:
    from arcgen.plan import show_plan

    show_plan(preview.plan, preview.reference)
    result(f"\n{preview.cost()}")
    if warning := preview.shortfall():
        result(f"\n{warning}")
    return 0


def _resume(args: argparse.Namespace) -> int:
    changes = _given(args, ["exclude", "reference", *_SIZES, *SETTING_NAMES])
    if args.dry_run_plan:
        from arcgen.run.estimate import preview_resume

        return _dry_run(preview_resume(args.resume, **changes))
    from arcgen.run.lifecycle import resume

    return conclude(resume(args.resume, replace=args.replace, **changes))
