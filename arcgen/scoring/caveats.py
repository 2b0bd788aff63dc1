"""What a reader of the figures must know before quoting them."""

from collections.abc import Iterator, Mapping

from arcgen.gates.known import copying_tasks
from arcgen.scoring.control import Control
from arcgen.scoring.outcomes import Outcome
from arcgen.scoring.report import Report
from arcgen.scoring.sets import ScoredSet
from arcgen.scoring.submissions import some
from arcgen.scoring.summary import scored_sections
from arcgen.sets.reference import Reference

# A control this close to 0% or 100% on both sets has no room to show a gap.
_CONTROL_MARGIN = 0.05
# In points of solve chance, each worth about 0.8 points of score.
_UNMATCHED_DIFFICULTY = 3

_COUNTED_AS_WRONG = {
    Outcome.TRUNCATED: (
        "Truncated replies count as wrong ({}): they were cut at the output limit, or hold only reasoning. "
        "Run again with a higher --max-output-tokens, and only those are asked again."
    ),
    Outcome.REFUSED: "Refused replies count as wrong ({}).",
    Outcome.UNREADABLE: "Attempts that hold no valid grid count as wrong ({}).",
}


def set_warnings(private: ScoredSet, reference: Reference, model: str | None, replaced: int) -> Iterator[str]:
    """Those that are known before the first call. `replaced` counts tasks replaced after a score."""
    source = private.source
    if source.problems:
        yield f"{len(source.problems):,} bad tasks or records were left out, and are in no figure."
    if copies := copying_tasks(private.tasks, reference):
        yield (
            f"{len(copies):,} of the {len(private.tasks):,} private tasks are in the public sets or the "
            f"reference, whole or in part, up to turns, flips and recolouring: {some(copies)}."
        )
    if not (run := source.run):
        return
    if replaced:
        yield (
            f"{replaced:,} task(s) were replaced after this set was first scored, so it was not fixed before "
            "a solver saw it."
        )
    if run.unfinished:
        yield "The run that made this set is unfinished, so the set may not match its plan."
    if run.report.get("author") == "grids":
        yield "The set is not verified: a model typed its answers (the grids author), so some may be wrong."
    if any(private.labels[key].family for key in private.tasks):
        yield (
            "This is a built-in set. Its tasks are new, but the families that they are made from are public "
            "code, and a model trained on their tasks would hide a gap."
        )
    authors = run.report.get("models", {}).get("authors", [])
    if model and _bare_name(model) in map(_bare_name, authors):
        yield "This model also authored this set. A model may find its own tasks easier, which hides a gap."


def result_warnings(report: Report, control: Control | None) -> Iterator[str]:
    # In predictions, an attempt that is left empty is ordinary.
    empty = {Outcome.MISSING: "Empty replies count as wrong ({})."} if report["model"] else {}
    for outcome, warning in (_COUNTED_AS_WRONG | empty).items():
        if counts := _counts(
            {name: one["outcomes"][outcome] for name, one in scored_sections(report).items()}
        ):
            yield warning.format(counts)
    if mix := report["at_public_difficulty"]:
        left = mix["solve_chance"]["reweighted"] - mix["solve_chance"]["public"]
        if abs(left) > _UNMATCHED_DIFFICULTY:
            yield (
                f"Even when reweighted, the private tasks are {'easier' if left > 0 else 'harder'} than the "
                f"public ones, by {abs(left):.0f} points of solve chance."
            )
    if control and report["control"]:
        yield from _control_warnings(report, control)


def _control_warnings(report: Report, control: Control) -> Iterator[str]:
    scores = report["control"]["public_score"], report["control"]["private_score"]
    if max(scores) < _CONTROL_MARGIN or min(scores) > 1 - _CONTROL_MARGIN:
        yield (
            "The control solves almost none or almost all of both sets, so it cannot show that one is "
            "harder: difficulty is still not calibrated."
        )
    if counts := _counts(control.unanswered):
        yield f"The control gave no answer to some tasks ({counts}), and these count as wrong for it."
    if control.model and control.model == report["model"]:
        yield "The control is the scored model itself, so the net gap says nothing of what it has seen."


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) if any(counts.values()) else ""


def _bare_name(model: str) -> str:
    """Routers put the provider before a model's name."""
    return model.rpartition("/")[2].casefold()
