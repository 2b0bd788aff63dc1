"""How well a random forest tells a run's tasks from the public evaluation set, by grid statistics."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy import ndimage, stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from arcgen.core.tasks import Pair, Task
from arcgen.core.terminal import result, show_table
from arcgen.rules.builtin.parts.canvas import FOUR_WAYS, Canvas, same
from arcgen.sets.public import EVALUATION_SET, load_public
from arcgen.sets.taskfiles import read_tasks


def _grid_statistics(grid: Canvas) -> dict[str, float]:
    counts = np.bincount(grid.ravel())
    background = counts.argmax()
    inks = [color for color in np.flatnonzero(counts) if color != background]
    sizes = [
        int(n) for ink in inks for n in np.bincount(ndimage.label(grid == ink, FOUR_WAYS)[0].ravel())[1:]
    ]
    figure = grid != background
    borders = np.count_nonzero(grid[1:] != grid[:-1]) + np.count_nonzero(grid[:, 1:] != grid[:, :-1])
    return {
        "rows": grid.shape[0],
        "columns": grid.shape[1],
        "density": (grid != 0).mean(),
        "cover": figure.mean(),
        "colours": len(inks) + 1,
        "entropy": stats.entropy(counts),
        "objects": len(sizes),
        "mean object": fmean(sizes or [0]),
        "largest object": max(sizes, default=0),
        "single cells": sizes.count(1) / max(1, len(sizes)),
        "borders": borders / grid.size,
        "mirror match": (grid == grid[:, ::-1]).mean(),
        "flip match": (grid == grid[::-1]).mean(),
        "symmetric": same(grid, grid[:, ::-1]) or same(grid, grid[::-1]),
        "rim cover": np.concatenate([figure[0], figure[-1], figure[:, 0], figure[:, -1]]).mean(),
    }


def _pair_statistics(pair: Pair) -> dict[str, float]:
    before, after = np.array(pair.input), np.array(pair.output)
    return {
        **{f"input {name}": value for name, value in _grid_statistics(before).items()},
        **{f"output {name}": value for name, value in _grid_statistics(after).items()},
        "changed cells": (before != after).mean() if before.shape == after.shape else -1,
        "area ratio": after.size / before.size,
    }


def task_statistics(task: Task) -> dict[str, float]:
    pairs = [_pair_statistics(pair) for pair in task.pairs]
    means = {name: fmean(pair[name] for pair in pairs) for name in pairs[0]}
    return means | {"pairs": len(task.pairs), "task colours": len(task.palette)}


def separation(tasks: Mapping[str, Task], anchors: Mapping[str, str]) -> tuple[float, list[Sequence[object]]]:
    """The cross-validated AUC, and the statistics that separate best on their own.

    A task and its anchor share their sizes, so they stay in one fold. Split up, they would push the AUC down.
    """
    public = load_public(EVALUATION_SET)
    rows = [task_statistics(task) for task in [*tasks.values(), *public.values()]]
    table = np.array([list(row.values()) for row in rows])
    ours = np.arange(len(rows)) < len(tasks)
    groups = [anchors.get(key, key) for key in tasks] + list(public)
    forest = RandomForestClassifier(300, random_state=0)
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    chances = cross_val_predict(forest, table, ours, groups=groups, cv=folds, method="predict_proba")[:, 1]
    alone = {name: roc_auc_score(ours, column) for name, column in zip(rows[0], table.T, strict=True)}
    medians = dict(zip(rows[0], np.c_[np.median(table[ours], 0), np.median(table[~ours], 0)], strict=True))
    worst = sorted(alone, key=lambda name: -abs(alone[name] - 0.5))[:10]
    details: list[Sequence[object]] = [[n, *(f"{x:.2f}" for x in (alone[n], *medians[n]))] for n in worst]
    return float(roc_auc_score(ours, chances)), details


def measure_likeness(source: Path | str) -> tuple[float, list[Sequence[object]]]:
    task_set = read_tasks(source)
    run = task_set.run
    anchors = {key: run.provenance(key)["anchor"] or key for key in task_set.tasks} if run else {}
    return separation(task_set.tasks, anchors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", help="a run folder, or any other set")
    auc, details = measure_likeness(parser.parse_args().tasks)
    show_table("Most telling statistics", ["statistic", "AUC alone", "median here", "public median"], details)
    result(f"\nAUC {auc:.3f}")


if __name__ == "__main__":
    main()
