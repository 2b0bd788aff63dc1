"""The command line that the two generator scripts share. They differ only in how they plan."""

import argparse
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from arcgen.core.errors import InputError
from arcgen.core.storage import data_dir
from arcgen.core.terminal import INTERRUPTED, notice, result
from arcgen.endpoint.options import endpoint_configured
from arcgen.run.settings import Settings, add_run_arguments

# The rest is imported when it is needed, so that --help and a dry run are quick.
if TYPE_CHECKING:
    from arcgen.plan import Plan
    from arcgen.run.lifecycle import Outcome
    from arcgen.sets.reference import Reference

Planner = Callable[["Reference", int], "Plan"]

_FIXED_BY_RUN = ("plan", "plan_output", "dry_run_plan", "generations_dir")
_FIXED_SETTINGS = ("author", "seed", "secret")
_SLOTS_LISTED = 20


@dataclass(frozen=True)
class Generator:
    plan_file: str
    generations_dir: str
    # The script's own flags, which a saved plan overrules.
    plan_flags: tuple[str, ...]

    def parse_args(self, parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> argparse.Namespace:
        add_run_arguments(parser, self.plan_file, self.generations_dir)
        args = parser.parse_args(argv)
        if args.replace and not args.resume:
            parser.error("--replace needs --resume RUN")
        for source, overruled in (("resume", self.plan_flags + _FIXED_BY_RUN), ("plan", self.plan_flags)):
            given = [name for name in overruled if getattr(args, name)]
            if given and getattr(args, source):
                parser.error(f"--{given[0].replace('_', '-')} cannot be used with --{source}")
        return args

    def run(self, args: argparse.Namespace, make_plan: Planner) -> int:
        if args.resume:
            return _conclude(_resume(args))
        from arcgen.plan import load_plan
        from arcgen.sets.reference import load_reference

        settings = Settings.from_args(args)
        if args.model and not (args.author or args.dry_run_plan or endpoint_configured()):
            raise InputError("--model needs an endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL")
        reference = load_reference()
        plan = load_plan(args.plan) if args.plan else make_plan(reference, settings.seed)
        why = "an endpoint is configured" if endpoint_configured() else "no endpoint is configured"
        _announce(settings, "you chose it with --author" if args.author else why)
        plan_output = args.plan_output
        if args.dry_run_plan and not args.plan:
            plan_output = plan_output or data_dir() / self.plan_file
        if plan_output:
            plan.save(plan_output)
            notice(f"Plan written to {plan_output}")
        if args.dry_run_plan:
            return _dry_run(plan, reference, settings)
        from arcgen.run.lifecycle import generate

        return _conclude(generate(plan, settings, args.generations_dir or data_dir() / self.generations_dir))


def _announce(settings: Settings, why: str) -> None:
    model = "" if settings.author == "builtin" else f" with {settings.endpoint.model}"
    notice(f"Author: {settings.author}{model}, because {why}.")


def _dry_run(plan: "Plan", reference: "Reference", settings: Settings) -> int:
    from arcgen.plan import show_plan
    from arcgen.run.estimate import describe_cost

    show_plan(plan, reference)
    result(f"\n{describe_cost(plan, settings)}")
    return 0


def _resume(args: argparse.Namespace) -> "Outcome":
    from arcgen.run.lifecycle import resume
    from arcgen.run.state import read_saved

    folder, plan, saved = read_saved(args.resume)
    for name in _FIXED_SETTINGS:
        if getattr(args, name) not in (None, saved[name]):
            raise InputError(f"--{name} differs from this run's own; leave it out to resume")
    settings = Settings.from_args(args, saved)
    _announce(settings, "the run began with it")
    return resume(folder, plan, settings, _ids_to_replace(args.replace) if args.replace else None)


def _ids_to_replace(words: Sequence[str]) -> list[str]:
    from arcgen.sets.review import rejected_ids

    return [key for word in words for key in ([word] if word.isalnum() else rejected_ids(Path(word)))]


def _conclude(outcome: "Outcome") -> int:
    """Show what was made and what is left to do. The last line on stdout is the run folder."""
    if outcome.comparison and outcome.task_count:
        outcome.comparison.show()
    if outcome.usage:
        outcome.usage.show()
    planned = outcome.task_count + len(outcome.unfilled)
    result(f"\n{outcome.task_count} of {planned} tasks. {_PROOF[outcome.settings.author]}")
    if isinstance(outcome.stopped, KeyboardInterrupt):
        notice("Interrupted. Everything accepted so far is saved.")
    elif outcome.stopped:
        notice(f"error: {outcome.stopped}")
    if outcome.unfilled or outcome.stopped:
        _explain_unfinished(outcome)
    result(outcome.folder.path)
    if isinstance(outcome.stopped, KeyboardInterrupt):
        return INTERRUPTED
    return 1 if outcome.unfilled or outcome.stopped else 0


_PROOF = {
    "program": "Each is a rule that runs and has passed the gates.",
    "builtin": "Each is a rule that runs and has passed the gates.",
    "grids": "Not verified: a model typed the answers, and no rule was run.",
}


def _explain_unfinished(outcome: "Outcome") -> None:
    from arcgen.authors.author import NO_FAMILY_FITS

    spent = {index: why for index, why in outcome.unfilled.items() if why.total() >= outcome.max_rounds}
    for index, why in list(spent.items())[:_SLOTS_LISTED]:
        notice(f"Slot {index} is unfilled after {why.total()} attempts: {_commonest(why)}")
    if outcome.unfilled:
        notice(f"Unfilled slots: {_ranges(list(outcome.unfilled))}")
    reasons = sum(outcome.unfilled.values(), Counter())
    if reasons and not spent:
        notice(f"Their attempts so far failed with: {_commonest(reasons)}")
    if any(why[NO_FAMILY_FITS] for why in spent.values()):
        notice("The built-in rules that fit these slots have run out. Ask for fewer, or use an endpoint.")
    more_rounds = f" --max-rounds {2 * outcome.max_rounds}" if spent else ""
    script = shlex.quote(sys.argv[0])
    program = f"python {script}" if sys.argv[0].endswith(".py") else script
    notice(f"To continue: {program} {outcome.folder.resume_flag}{more_rounds}")


def _commonest(reasons: Counter[str]) -> str:
    return ", ".join(f"{reason} {count}" for reason, count in reasons.most_common(3))


def _ranges(numbers: list[int]) -> str:
    """Write 0, 1, 2, 5 as "0-2, 5"."""
    members = set(numbers)
    starts = [number for number in numbers if number - 1 not in members]
    ends = [number for number in numbers if number + 1 not in members]
    return ", ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
