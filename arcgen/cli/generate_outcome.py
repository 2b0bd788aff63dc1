"""The generators' closing messages."""

import math
import os
import shlex
import sys
from collections import Counter
from typing import TYPE_CHECKING

from arcgen.core.terminal import INTERRUPTED, notice, result
from arcgen.sets.runfolder import CARD

if TYPE_CHECKING:
    from arcgen.run.lifecycle import Outcome

_SLOTS_LISTED = 20
_GENERATORS = {"demo_tasks.py": "generate_tasks_stratified.py", "arcgen-demo": "arcgen-stratify"}
# Room for a program and for the reasoning before it.
_ROOMY_OUTPUT_TOKENS = 16_000


def conclude(outcome: "Outcome") -> int:
    """Show what was made and what is left to do. The last line on stdout is the run folder."""
    if outcome.comparison and outcome.task_count:
        outcome.comparison.show()
    if outcome.usage:
        outcome.usage.show()
    planned = outcome.task_count + len(outcome.unfilled)
    proof = f" {_PROOF[outcome.settings.author]}" if outcome.task_count else ""
    result(f"\n{outcome.task_count} of {planned} tasks.{proof}")
    for old, new in outcome.replaced.items():
        result(f"Replaced {old} with {new}")
    if outcome.fingerprint:
        result(f"Fingerprint: {outcome.fingerprint}")
        result(f"The fingerprint and {CARD} are safe to publish. The tasks and the report are not.")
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
    flags = [outcome.folder.resume_flag, *_higher_budgets(outcome)]
    if cut := outcome.cut_attempts:
        notice(
            f"{cut} of the {reasons.total()} attempts were cut off at the output limit. "
            "A higher --max-output-tokens gives them back."
        )
    if 2 * cut > reasons.total():
        limit = max(2 * (outcome.settings.endpoint.output_limit or 0), _ROOMY_OUTPUT_TOKENS)
        flags.append(f"--max-output-tokens {limit}")
    elif spent:
        flags.append(f"--max-rounds {2 * outcome.max_rounds}")
    notice(f"To continue: {_generator_command()} {' '.join(flags)}")


def _generator_command() -> str:
    """The script as it was called, or its generator in place of the demo, which resumes nothing."""
    folder, name = os.path.split(sys.argv[0])
    script = shlex.quote(os.path.join(folder, _GENERATORS.get(name, name)))  # noqa: PTH118 (Path drops "./")
    return f"python {script}" if name.endswith(".py") else script


def _higher_budgets(outcome: "Outcome") -> list[str]:
    """Twice what was used, of each budget that is spent."""
    if not (usage := outcome.usage):
        return []
    options = outcome.settings.endpoint
    budgets = ("calls", options.max_calls, usage.calls), ("cost", options.max_cost, usage.cost)
    return [f"--max-{name} {math.ceil(2 * used)}" for name, most, used in budgets if most and used >= most]


def _commonest(reasons: Counter[str]) -> str:
    return ", ".join(f"{reason} {count}" for reason, count in reasons.most_common(3))


def _ranges(numbers: list[int]) -> str:
    """Write 0, 1, 2, 5 as "0-2, 5"."""
    members = set(numbers)
    starts = [number for number in numbers if number - 1 not in members]
    ends = [number for number in numbers if number + 1 not in members]
    return ", ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
