"""Small sets, and solvers whose scores are known."""

import json

import taskspec
from arcgen.core.storage import write_json
from arcgen.core.tasks import Pair, Task
from arcgen.sets.records import task_records
from arcgen.sets.reference import load_reference, save_reference


def make_task(number, tests=1):
    def pair(index):
        row = (*map(int, f"{number:04}"), index)
        return Pair((row, (0,) * 5), ((9,) * 5, row, (7,) * 5))

    return Task((pair(0), pair(1)), tuple(pair(2 + index) for index in range(tests)))


def make_tasks(count):
    """The first has two test pairs."""
    return {f"t{number}": make_task(number, 1 if number else 2) for number in range(count)}


def write_tasks(path, tasks):
    write_json(path, {key: task.to_json() for key, task in tasks.items()})
    return path


def write_run(folder, tasks, **report):
    write_tasks(folder / "tasks.json", tasks)
    write_json(folder / "run.json", {"format_version": 1})
    write_json(folder / "sanity_check.json", {"format_version": 1, **report})
    return folder


def write_predictions(path, tasks, solved):
    """Right at the second attempt for the ids in `solved`."""

    def attempts(key, pair):
        return {"attempt_1": pair.input[:1], "attempt_2": pair.output if key in solved else [[0]]}

    write_json(path, {key: [attempts(key, pair) for pair in task.test] for key, task in tasks.items()})
    return path


def answer_key(tasks):
    """By prompt: the record's id, and a right reply."""
    records = (record for key, task in tasks.items() for record in task_records(key, task))
    return {taskspec.render(one): (one["task_id"], f"```\n{one['targets'][0]}\n```") for one in records}


def read_scores(folder):
    """The latest result."""
    [path] = (path for path in folder.rglob("scores.json") if "earlier" not in path.relative_to(folder).parts)
    return json.loads(path.read_text(encoding="utf-8"))


def write_reference(run, tasks, **labels):
    """Give the run a small reference of its own, with these sections in its label file."""
    path = write_tasks(run.parent / "theirs.json", tasks)
    if labels:
        write_json(run.parent / "theirs.categories.json", {"categories": {}, **labels})
    save_reference(load_reference(path), run)
    return path


def knowing(*tasks):
    """A function that solves just these tasks."""
    answers = {pair.input: pair.output for task in tasks for pair in task.test}
    return lambda train, grid: answers.get(grid, [[0]])
