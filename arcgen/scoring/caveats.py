"""What a reader of the figures must know before quoting them."""

from collections.abc import Iterator, Mapping

from arcgen.scoring.outcomes import Outcome
from arcgen.scoring.report import Report
from arcgen.scoring.sets import PRIVATE, PUBLIC, ScoredSet
from arcgen.sets.public import EVALUATION_SET, load_public

# A control this close to 0% or 100% on both sets has no room to show a gap.
_CONTROL_MARGIN = 0.05


def set_warnings(private: ScoredSet, model: str | None) -> Iterator[str]:
    """Those that are known before the first call."""
    source = private.source
    if source.problems:
        yield f"{len(source.problems):,} bad tasks or records were left out, and are in no figure."
    public = set(load_public(EVALUATION_SET).values())
    if copies := sum(task in public for task in private.tasks.values()):
        yield f"{copies:,} of the {len(private.tasks):,} private tasks are in the public evaluation set."
    if not (run := source.run):
        return
    if run.unfinished:
        yield "The run that made this set is unfinished, so the set may not match its plan."
    if run.report.get("author") == "grids":
        yield "The set is not verified: a model typed its answers (the grids author), so some may be wrong."
    authors = run.report.get("models", {}).get("authors", [])
    if model and _bare_name(model) in map(_bare_name, authors):
        yield f"{model} also authored this set. A model may find its own tasks easier, which hides a gap."


def result_warnings(report: Report) -> Iterator[str]:
    sections = {name: report[name] for name in (PRIVATE, PUBLIC) if report[name]}
    if counts := _counts(sections, Outcome.TRUNCATED):
        yield f"Truncated replies count as wrong ({counts}). A higher token limit may raise the score."
    if counts := _counts(sections, Outcome.REFUSED):
        yield f"Refused replies count as wrong ({counts})."
    if counts := _counts(sections, Outcome.UNREADABLE):
        yield f"Attempts that hold no valid grid count as wrong ({counts})."
    if control := report["control"]:
        scores = control["public_score"], control["private_score"]
        if max(scores) < _CONTROL_MARGIN or min(scores) > 1 - _CONTROL_MARGIN:
            yield (
                "The control solves almost none or almost all of both sets, so it cannot show that one is "
                "harder: difficulty is still not calibrated."
            )
        if control["solver"] == report["model"]:
            yield "The control is the scored model itself, so the net gap says nothing of what it has seen."


def _counts(sections: Mapping[str, Report], outcome: Outcome) -> str:
    counts = {name: section["outcomes"][outcome] for name, section in sections.items()}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) if any(counts.values()) else ""


def _bare_name(model: str) -> str:
    """Routers put the provider before a model's name."""
    return model.rpartition("/")[2].casefold()
