"""A result as the terminal shows it: the tables, and last the sentence that a user came for."""

from collections.abc import Iterable, Iterator, Sequence

from arcgen.core.terminal import result, show_table
from arcgen.scoring.intervals import POWER
from arcgen.scoring.outcomes import Outcome
from arcgen.scoring.report import LABEL_KINDS, Report
from arcgen.scoring.sets import LADDER, PRIVATE, PUBLIC

_LADDER_STEPS = (
    "Public minus disguised compares the same rules task by task. A drop there points to memory of the "
    "grids' text; no drop does not rule out memory of the rules.\n"
    "Disguised minus private compares other rules. A drop there is memory of the rules or a harder set, and "
    "the ladder cannot tell which."
)
_FAIR_CONTROL = (
    "A fair control is a solver of the same kind and about the same strength that has not seen the public "
    "set (--control), or the trend of several such solvers (--compare)."
)


def show_report(report: Report) -> None:
    sections = scored_sections(report)
    if report["finished"]:
        for kind in LABEL_KINDS:
            _show_groups(report, kind)
        _show_scores(report, sections)
    _show_outcomes(sections)
    result()
    for line in _verdict(report) if report["finished"] else _unfinished(report):
        result(line)
    for warning in report["warnings"]:
        result(f"Warning: {warning}")


def scored_sections(report: Report) -> dict[str, Report]:
    return {name: report[name] for name in LADDER if report[name]}


def grouped(report: Report, kind: str) -> dict[str, Report]:
    """The public and the private scores by one kind of label; empty if the private tasks lack it."""
    groups = {name: report[name][f"by_{kind}"] for name in (PUBLIC, PRIVATE) if report[name]}
    return groups if groups[PRIVATE] else {}


def gap_rows(report: Report) -> Iterator[tuple[str, float, Sequence[float]]]:
    """The name, value and interval of each gap that the result has."""
    if report["gap"] is not None:
        yield "Gap", report["gap"], report["gap_interval"]
    if mix := report["at_public_difficulty"]:
        yield "Gap at the public difficulty", mix["gap"], mix["gap_interval"]
    if mix := report["reweighted"]:
        yield "Gap at the public mechanics", mix["gap"], mix["gap_interval"]
    if ladder := report["ladder"]:
        for step in ("public_minus_disguised", "disguised_minus_private"):
            yield step.replace("_", " ").capitalize(), ladder[step], ladder[f"{step}_interval"]
    if control := report["control"]:
        yield "The control's gap", control["gap"], control["gap_interval"]
        yield "Gap net of the control", control["net_gap"], control["net_gap_interval"]


def listed(parts: Iterable[str]) -> str:
    *earlier, last = parts
    return f"{', '.join(earlier)} and {last}" if earlier else last


def score_text(figure: Report) -> str:
    low, high = figure["interval"]
    return f"{figure['score']:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def gap_text(value: float, interval: Sequence[float]) -> str:
    return f"{100 * value:+z.1f} points ({100 * interval[0]:+.1f} to {100 * interval[1]:+.1f})"


def difficulty_note(report: Report) -> str:
    if not (mix := report["at_public_difficulty"]):
        return (
            "Difficulty is not calibrated: the two sets have no ratings on one scale that overlap, so a gap "
            "may only mean that one is harder. label_eval_tasks.py --tasks rates a set."
        )
    return (
        f"The gap at the public difficulty rests on {_rated_by(report)}, for {_both_counts(mix)} of the "
        "levels that both sets have. It removes only the difference that these show."
    )


def _rated_by(report: Report) -> str:
    ratings = report["ratings"]
    if ratings["method"] == "forecast":
        return "forecasts for the private tasks and the shipped ratings of the public ones"
    return f"ratings by {ratings['rater'] or 'a model'}"


def _both_counts(mix: Report) -> str:
    return f"{mix['public_n']:,} public and {mix['private_n']:,} private tasks"


def _show_groups(report: Report, kind: str) -> None:
    if not (groups := grouped(report, kind)):
        return
    rows = [
        [label, *(cell for figures in groups.values() for cell in _cells(figures.get(label)))]
        for label in sorted(set().union(*groups.values()))
    ]
    origins = "; ".join(f"{name}: {' and '.join(report[name]['labels']) or 'none'}" for name in groups)
    title = f"By {kind} ({_rated_by(report) if kind == 'level' else origins})"
    show_table(title, [kind, *(cell for name in groups for cell in (name, "n"))], rows)


def _cells(figure: Report | None) -> list[str]:
    return [score_text(figure), f"{figure['n']:,}"] if figure else ["-", "0"]


def _show_scores(report: Report, sections: dict[str, Report]) -> None:
    rows = [
        [name, _size(section), score_text(section), score_text(section["strict"])]
        for name, section in sections.items()
    ]
    headers = ["set", "tasks", f"pass@{report['attempts']}", "strict (all pairs)"]
    show_table("Scores, with 95% intervals", headers, rows)


def _size(section: Report) -> str:
    return f"{section['n']:,}" + (
        f" of {section['n_in_set']:,}" if section["n"] < section["n_in_set"] else ""
    )


def _show_outcomes(sections: dict[str, Report]) -> None:
    seen = [kind for kind in Outcome if any(section["outcomes"][kind] for section in sections.values())]
    rows = [[name, *(f"{one['outcomes'][kind]:,}" for kind in seen)] for name, one in sections.items()]
    show_table("Attempts", ["set", *seen], rows)


def _unfinished(report: Report) -> Iterator[str]:
    yield "This result is unfinished: a pair that is still to be asked is neither right nor wrong."
    for name, section in scored_sections(report).items():
        span = f"from {section['score']:.1%} to {section['score_at_most']:.1%}"
        yield f"The {name} score will be {span}; {section['outcomes'][Outcome.PENDING]:,} pairs are open."


def _verdict(report: Report) -> Iterator[str]:
    scores = (
        f"{section['score']:.1%} on the {name} set" for name, section in scored_sections(report).items()
    )
    yield f"{report['solver']} scores {listed(scores)}."
    yield f"The private set's fingerprint is {report['fingerprint']}."
    if report["gap"] is None:
        return
    yield ""
    for name, value, interval in gap_rows(report):
        yield f"{name}: {gap_text(value, interval)}."
    yield "\nA gap is public minus private, with its 95% interval."
    if families := report[PRIVATE]["families"]:
        yield f"The private tasks come from {families:,} families, and the intervals allow for that."
    if report["detectable_gap"] is None:
        yield "So few tasks cannot detect a gap of any size."
    else:
        size = f"{100 * report['detectable_gap']:.1f} points"
        yield f"The smallest gap that this many tasks can detect ({POWER:.0%} of the time) is {size}."
    if report["at_public_difficulty"] or not report["control"]:
        yield difficulty_note(report)
    if mix := report["reweighted"]:
        count = len(mix["mechanics"])
        yield f"The gap at the public mechanics covers the {count} that the sets share: {_both_counts(mix)}."
    if report["ladder"]:
        yield _LADDER_STEPS
    yield _control_reading(report["control"]) if report["control"] else _FAIR_CONTROL


def _control_reading(control: Report) -> str:
    low, high = control["net_gap_interval"]
    if low <= 0 <= high:
        return f"The gap cannot be told from that of the control, {control['solver']}."
    return (
        f"The gap is {'larger' if low > 0 else 'smaller'} than that of the control, {control['solver']}. "
        "This nets out difficulty only as far as the two solvers find the same tasks hard."
    )
