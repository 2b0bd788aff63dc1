"""Predictions from a solver that is written for arckit: `python examples/arckit_solver.py RUN`.

It writes private.json and public.json, for `--predictions` and `--public-predictions`.
"""

import json
import sys
from pathlib import Path

import arckit
from arckit.data import Task, TaskSet


def solve(train, grid):
    """Your solver goes here. Grids are numpy arrays."""
    return grid


def write_predictions(tasks, name):
    answers = {
        task.id: [{"attempt_1": solve(task.train, grid).tolist()} for grid, _ in task.test] for task in tasks
    }
    with Path(name).open("x") as stream:
        json.dump(answers, stream)


content = json.loads(Path(sys.argv[1], "tasks.json").read_bytes())
write_predictions(
    TaskSet([Task(key, task["train"], task["test"]) for key, task in content.items()]), "private.json"
)
# Without "arcagi", arckit loads ARC-AGI-2.
write_predictions(arckit.load_data("arcagi")[1], "public.json")
