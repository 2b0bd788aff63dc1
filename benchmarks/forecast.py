"""Fit the built-in author's forecast of difficulty to the blind ratings in `ratings/builtin.jsonl`.

A batch is the work of one rater, who also saw disguised public tasks. These put it on the shipped scale.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from arcgen.authors.builtin.forecast import PLAIN_BELOW, RuleFacts, task_sizes
from arcgen.authors.builtin.rulebook import Numbers
from arcgen.core.errors import InputError
from arcgen.core.rating import Rating
from arcgen.core.storage import write_file
from arcgen.core.tasks import Task
from arcgen.core.terminal import result, show_table
from arcgen.labelling.files import anchors_of, evidence_for
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import LOOK_FIELDS, look
from arcgen.rules.builtin.recipe_file import read_recipe
from arcgen.sets.public import EVALUATION_SET
from arcgen.sets.reference import reference_for, shipped_ratings
from arcgen.sets.taskfiles import read_tasks
from benchmarks.tables import write_table

RATINGS = Path(__file__).parent / "ratings" / "builtin.jsonl"
Row = dict[str, Any]

# The spread expected of each kind of effect, against 1 for that of a rating round its forecast.
# They were chosen by the leave-one-out error.
PRIORS = {
    "all": (30, 30),
    "rater": (0.4, 0.4),
    "batch": (0.3, 0.3),
    "scale": (3, 3),
    "sweep": (0.2, 0.2),
    "mechanic": (0.3, 0.3),
    "family": (0.7, 1.1),
    "option": (0.45, 0.4),
    "part": (0.35, 0.3),
    "text": (0.5, 0.5),
    "sizes": (0.25, 0.5),
    "look": (0.12, 0.15),
}
# The weight of a solve chance of 50 in the fit of log odds.
_ODDS_WEIGHT = 1.2
_ROUNDS = 8


class Fit(NamedTuple):
    weights: Numbers
    # Each row's forecast by a fit to all the other rows.
    left_out: Numbers


def task_row(batch: str, variant: Family, task: Task, rating: Rating) -> Row:
    numbers = {"sizes": task_sizes(task), "look": look(task.pairs)}
    rounded = {name: [round(float(value), 2) for value in values] for name, values in numbers.items()}
    return {"batch": batch, **rating._asdict(), "rule": RuleFacts.of(variant), **rounded}


def public_row(batch: str, task_id: str, rating: Rating) -> Row:
    return {"batch": batch, **rating._asdict(), "public": task_id}


def rows_of_run(folder: Path, batch: str) -> list[Row]:
    task_set = read_tasks(folder)
    reference = reference_for(task_set)
    evidence, anchors = evidence_for(task_set, reference), anchors_of(task_set)
    if not task_set.run or not evidence or evidence.method != "rated" or not reference.shipped_ratings:
        raise InputError(f"{folder} needs a rated reference, and ratings from label_eval_tasks.py --tasks")
    rows = [public_row(batch, anchors[key], rating) for key, rating in evidence.anchors.items()]
    for key, rating in evidence.tasks.items():
        if source := task_set.run.rule_source(key):
            rows.append(
                task_row(batch, read_recipe(source.text).recipe().family, task_set.tasks[key], rating)
            )
    return rows if reference.name == EVALUATION_SET else [row | {"reference": reference.name} for row in rows]


def public_ratings() -> dict[str, Rating]:
    return shipped_ratings("arc-agi-2/eval") | shipped_ratings(EVALUATION_SET)


def _traits(row: Row) -> dict[str, float]:
    rater = {"rater:": 1.0, f"batch:{row['batch']}": 1.0}
    if "public" in row:
        return rater
    numbers = {
        f"{kind}:{index}": value for kind in ("sizes", "look") for index, value in enumerate(row[kind])
    }
    scale = {f"scale:{row['reference']}": 1.0} if "reference" in row else {}
    # Tasks drawn to cover the families, and not chosen by a forecast, may be rated a little differently.
    sweep = {"sweep:": float(row.get("sweep", False))}
    return rater | scale | sweep | numbers | RuleFacts(*row["rule"]).traits()


def _design(rows: Sequence[Row]) -> tuple[list[str], Any]:
    columns: dict[str, int] = {}
    cells = [
        (value, index, columns.setdefault(name, len(columns)))
        for index, row in enumerate(rows)
        for name, value in _traits(row).items()
    ]
    values, *places = zip(*cells, strict=True)
    return list(columns), sparse.csr_array((values, places))


def _ridge(design: Any, priors: Numbers, targets: Numbers, precisions: Numbers) -> Fit:
    """Posterior means: an effect with few ratings behind it is drawn towards none.

    The author picks rules by their forecasts, and would otherwise pick the luckiest ratings.
    """
    scaled = design * priors**2
    inverse = np.linalg.inv((scaled @ design.T).toarray() + np.diag(1 / precisions))
    dual = inverse @ targets
    return Fit(scaled.T @ dual, targets - dual / inverse.diagonal())


def _fit_odds(design: Any, priors: Numbers, chances: Numbers, known: Numbers) -> Fit:
    """Logistic, so that the mean forecast is the mean rating even where chances crowd at 0."""
    scores = np.zeros(len(chances))
    for _ in range(_ROUNDS):
        expected = special.expit(scores + known)
        slopes = expected * (1 - expected)
        fit = _ridge(design, priors, scores + (chances - expected) / slopes, 4 * _ODDS_WEIGHT * slopes)
        scores = design @ fit.weights
    return Fit(fit.weights, 100 * special.expit(fit.left_out + known))


def fit_ratings(rows: Sequence[Row], priors: Mapping[str, tuple[float, float]]) -> tuple[list[str], Fit, Fit]:
    names, design = _design(rows)
    shipped = public_ratings()
    known = np.array([shipped[row["public"]] if "public" in row else (0, 50) for row in rows], float)
    rated = np.array([(row["level"], row["solve_chance"]) for row in rows], float)
    spreads = np.array([priors[name.partition(":")[0]] for name in names])
    levels = _ridge(design, spreads[:, 0], rated[:, 0] - known[:, 0], np.ones(len(rows)))
    known_odds = special.logit(known[:, 1].clip(1, 99) / 100)
    return names, levels, _fit_odds(design, spreads[:, 1], rated[:, 1] / 100, known_odds)


def _level_spread(forecasts: Numbers, rated: Numbers) -> float:
    signs = np.where(rated < PLAIN_BELOW, 1, -1)

    def loss(spread: float) -> float:
        return float(-special.log_expit(signs * (PLAIN_BELOW - forecasts) / spread).sum())

    return round(float(optimize.minimize_scalar(loss, bounds=(0.05, 1)).x), 3)


def _error_row(name: str, forecasts: Numbers, rated: Numbers) -> list[object]:
    figures = (
        np.corrcoef(forecasts, rated)[0, 1],
        np.std(rated - forecasts),
        np.polyfit(forecasts, rated, 1)[0],
    )
    return [name, *(f"{figure:.2f}" for figure in figures)]


def refit(rows: Sequence[Row]) -> None:
    names, levels, odds = fit_ratings(rows, PRIORS)
    weights = dict(zip(names, np.c_[levels.weights, odds.weights].round(3).tolist(), strict=True))
    ours = [index for index, row in enumerate(rows) if "rule" in row]
    rated = np.array([(rows[index]["level"], rows[index]["solve_chance"]) for index in ours], float)
    counts = {"sizes": len(rows[ours[0]]["sizes"]), "look": len(LOOK_FIELDS)}
    entries: dict[str, Any] = {"level_spread": _level_spread(levels.left_out[ours], rated[:, 0])}
    entries |= {
        kind: [weights[f"{kind}:{index}"] for index in range(count)] for kind, count in counts.items()
    }
    of_rules = (
        name for name in sorted(weights) if name.partition(":")[0] not in ("rater", "batch", "sweep", *counts)
    )
    write_table("forecast", entries | {name: weights[name] for name in of_rules})
    errors = [
        _error_row("level", levels.left_out[ours], rated[:, 0]),
        _error_row("solve chance", odds.left_out[ours], rated[:, 1]),
    ]
    show_table("Each task forecast from the others", ["figure", "r", "error (s.d.)", "slope"], errors)
    result(f"\n{len(ours)} built-in and {len(rows) - len(ours)} public ratings")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", type=Path, metavar="RUN", help="first add the ratings of this built-in run")
    folder = parser.parse_args().add
    rows = [json.loads(line) for line in RATINGS.read_text(encoding="utf-8").splitlines()]
    if folder:
        batch = folder.resolve().name
        rows = [row for row in rows if row["batch"] != batch] + rows_of_run(folder, batch)
        save_rows(rows)
    refit(rows)


def save_rows(rows: Sequence[Row]) -> None:
    write_file(RATINGS, "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))


if __name__ == "__main__":
    main()
