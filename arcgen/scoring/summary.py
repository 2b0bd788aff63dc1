"""A result as the terminal shows it: the tables, and last the sentence that a user came for."""

from collections.abc import Iterator, Sequence

from arcgen.core.terminal import result, show_table
from arcgen.scoring.intervals import POWER
from arcgen.scoring.outcomes import Outcome
from arcgen.scoring.report import LABEL_KINDS, Report
from arcgen.scoring.sets import PRIVATE, PUBLIC


def show_report(report: Report) -> None:
    sections = scored_sections(report)
    if report["finished"]:
        for kind in LABEL_KINDS:
            _show_groups(sections, kind)
        _show_scores(report, sections)
    _show_outcomes(sections)
    result()
    for line in _verdict(report) if report["finished"] else _unfinished(report):
        result(line)
    for warning in report["warnings"]:
        result(f"Warning: {warning}")


def scored_sections(report: Report) -> dict[str, Report]:
    return {name: report[name] for name in (PUBLIC, PRIVATE) if report[name]}


def gap_rows(report: Report) -> Iterator[tuple[str, float, Sequence[float]]]:
    """The name, value and interval of each gap that the result has."""
    if report["gap"] is not None:
        yield "Gap", report["gap"], report["gap_interval"]
    if mix := report["reweighted"]:
        yield "Gap at the public mix", mix["gap"], mix["gap_interval"]
    if control := report["control"]:
        yield "The control's gap", control["gap"], control["gap_interval"]
        yield "Gap net of the control", control["net_gap"], control["net_gap_interval"]


def score_text(figure: Report) -> str:
    low, high = figure["interval"]
    return f"{figure['score']:.1%} ({100 * low:.1f} to {100 * high:.1f})"


def gap_text(value: float, interval: Sequence[float]) -> str:
    return f"{100 * value:+z.1f} points ({100 * interval[0]:+.1f} to {100 * interval[1]:+.1f})"


def _show_groups(sections: dict[str, Report], kind: str) -> None:
    groups = {name: section[f"by_{kind}"] for name, section in sections.items()}
    if not groups[PRIVATE]:
        return
    rows = [
        [label, *(cell for figures in groups.values() for cell in _cells(figures.get(label)))]
        for label in sorted(set().union(*groups.values()))
    ]
    origins = "; ".join(f"{name}: {' and '.join(section['labels'])}" for name, section in sections.items())
    show_table(f"By {kind} ({origins})", [kind, *(cell for name in groups for cell in (name, "n"))], rows)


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
    yield f"{report['solver']} scores {' and '.join(scores)}."
    if report["gap"] is None:
        return
    for name, value, interval in gap_rows(report):
        yield f"{name}: {gap_text(value, interval)}."
    yield "A gap is public minus private, with its 95% interval."
    if mix := report["reweighted"]:
        tasks = f"{mix['public_n']:,} public and {mix['private_n']:,} private tasks"
        yield f"The public mix covers the {len(mix['mechanics'])} mechanic(s) that the sets share: {tasks}."
    if report["detectable_gap"] is None:
        yield "So few tasks cannot detect a gap of any size."
    else:
        size = f"{100 * report['detectable_gap']:.1f} points"
        yield f"The smallest gap that this many tasks can detect ({POWER:.0%} of the time) is {size}."
    yield _reading(report)


def _reading(report: Report) -> str:
    if not (control := report["control"]):
        return (
            "Difficulty is not calibrated: a gap may only mean that one set is harder. To net that out, give "
            "--control the scores.json of a solver that cannot have seen the public set."
        )
    low, high = control["net_gap_interval"]
    if low <= 0 <= high:
        return f"The gap cannot be told from that of the control, {control['solver']}."
    return (
        f"The gap is {'larger' if low > 0 else 'smaller'} than that of the control, {control['solver']}. "
        "This nets out difficulty only as far as the two solvers find the same tasks hard."
    )
