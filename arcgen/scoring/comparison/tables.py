"""A comparison's table for a terminal, Markdown, LaTeX and a spreadsheet. Names stay text in each."""

import csv
import io
import re
from collections.abc import Callable, Sequence

from arcgen.core.terminal import printable, result, show_table
from arcgen.scoring.comparison.field import Comparison, Row
from arcgen.scoring.comparison.trend import MIN_SOLVERS
from arcgen.scoring.intervals import Estimate

# The heading of each of a row's figures.
_FIGURES = {
    "public": "Public",
    "disguised": "Disguised",
    "private": "Private",
    "gap": "Gap",
    "gap_at_public_difficulty": "Reweighted gap",
    "expected": "Expected",
}
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    # After a line's end, LaTeX would read these two as its options.
    "[": "{[}",
    "*": "{*}",
}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")
_FORMULA_STARTS = ("=", "+", "-", "@")
# A stream without an encoding of its own, so that a file does not depend on the terminal's.
_UTF8 = io.StringIO()


def show_comparison(comparison: Comparison) -> None:
    headers, *rows = _table(comparison, _one_line, _figure_text)
    show_table("Solvers", headers, rows)
    result(f"\n{caption(comparison)}")
    for row in comparison.rows:
        if row.stands_out:
            result(f"{row.name} stands out: its private score is {row.stands_out} the other solvers' trend.")
    if not comparison.trend:
        result(f"A trend needs {MIN_SOLVERS} or more solvers whose public scores differ.")
    elif not any(row.stands_out for row in comparison.rows):
        result("No solver stands out from the trend. Memory that all of them share would not show in it.")
    for warning in comparison.warnings:
        result(f"Warning: {warning}")


def caption(comparison: Comparison) -> str:
    sealed = f" (fingerprint {comparison.fingerprint[:12]})" if comparison.fingerprint else ""
    attempts = {row.attempts for row in comparison.rows}
    measure = f"pass@{min(attempts)}" if len(attempts) == 1 else "Scores"
    sentences = [
        f"{measure} in per cent, with 95% intervals, on {comparison.public_count:,} tasks of "
        f"{comparison.reference} and {comparison.private_count:,} private tasks{sealed}.",
        "A gap is public minus private.",
    ]
    if any(row.gap_at_public_difficulty for row in comparison.rows):
        sentences.append("The reweighted gap gives the private tasks the public mix of difficulty.")
    if any(row.expected for row in comparison.rows):
        sentences.append(
            "Expected is the private score that the other solvers' trend forecasts; its range allows for the "
            "number of solvers."
        )
    return " ".join(sentences)


def markdown(comparison: Comparison) -> str:
    headers, *rows = _table(comparison, _as_markdown, _figure_text)
    lines = [f"| {' | '.join(cells)} |" for cells in (headers, [":--", *["--:"] * len(headers[1:])], *rows)]
    notes = [caption(comparison), *(f"Warning: {warning}" for warning in comparison.warnings)]
    return "\n\n".join(["\n".join(lines), *map(_as_markdown, notes)]) + "\n"


def latex(comparison: Comparison) -> str:
    """A float that needs no package. Each interval stands under its figure, so that it fits a page."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    def stacked(figure: Estimate, sign: str) -> str:
        value, low, high = _numbers(figure, sign)
        return (
            rf"\begin{{tabular}}[t]{{@{{}}c@{{}}}}${value}$\\{{\scriptsize$({low}, {high})$}}\end{{tabular}}"
        )

    headers, *rows = _table(comparison, _as_latex, stacked)
    lines = [
        r"\begin{table*}",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}\renewcommand{\arraystretch}{1.2}",
        rf"\caption{{{_as_latex(caption(comparison))}}}\medskip",
        rf"\begin{{tabular}}{{l{'c' * len(headers[1:])}}}",
        r"\hline",
        line(headers),
        r"\hline",
        *map(line, rows),
        r"\hline",
        r"\end{tabular}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def spreadsheet(comparison: Comparison) -> str:
    """Always the same columns, with shares of 1 as in scores.json."""
    text = io.StringIO()
    writer = csv.writer(text)
    figures = [f"{name}{part}" for name in _FIGURES for part in ("", "_low", "_high")]
    writer.writerow(["solver", "attempts", *figures, "stands_out"])
    for row in comparison.rows:
        name = _one_line(row.name)
        numbers = (number for field in _FIGURES for number in getattr(row, field) or [None] * 3)
        cells = ("" if number is None else round(number, 6) for number in numbers)
        writer.writerow(["'" * name.startswith(_FORMULA_STARTS) + name, row.attempts, *cells, row.stands_out])
    return text.getvalue()


def _table(
    comparison: Comparison, as_text: Callable[[str], str], as_figure: Callable[[Estimate, str], str]
) -> list[list[str]]:
    """The headings and a row for each solver. A column with nothing to tell is left out."""
    rows = comparison.rows

    def cell(row: Row, field: str) -> str:
        figure = getattr(row, field)
        return as_figure(figure, "+" if field.startswith("gap") else "") if figure else ""

    columns = [["Solver", *(as_text(row.name) for row in rows)]]
    if len({row.attempts for row in rows}) > 1:
        columns.append(["Attempts", *(as_text(str(row.attempts)) for row in rows)])
    columns += ([heading, *(cell(row, field) for row in rows)] for field, heading in _FIGURES.items())
    columns.append(["Stands out", *(as_text(row.stands_out or "") for row in rows)])
    return [list(cells) for cells in zip(*(column for column in columns if any(column[1:])), strict=True)]


def _figure_text(figure: Estimate, sign: str) -> str:
    return "{} ({} to {})".format(*_numbers(figure, sign))


def _numbers(figure: Estimate, sign: str) -> list[str]:
    return [f"{100 * number:{sign}z.1f}" for number in figure]


def _one_line(text: str) -> str:
    return " ".join(printable(text, _UTF8).split())


def _as_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", _one_line(text))


def _as_latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", _one_line(text).translate(str.maketrans(_LATEX)))
