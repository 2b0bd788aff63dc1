"""A run's tasks.jsonl as an Inspect task, scored as score_tasks.py scores it.

    PYTHONPATH=. inspect eval examples/inspect_task.py -T path="$PWD/RUN/tasks.jsonl" --model PROVIDER/MODEL

Of this project it needs only taskspec.py. Inspect's logs hold the private prompts and answers.
"""

from statistics import fmean

from inspect_ai import Epochs, Task, task
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.scorer import SampleScore, Score, metric, scorer

import taskspec


@metric
def mean_over_tasks():
    """A task scores the share of its test pairs that are solved."""

    def compute(scores: list[SampleScore]) -> float:
        weights = [1 / one.sample_metadata["test_count"] for one in scores]
        return fmean((one.score.as_float() for one in scores), weights)

    return compute


@scorer(metrics=[mean_over_tasks()])
def grid_match():
    async def score(state, target):
        answer = taskspec.post_process(state.output.completion, "extract_grid")
        return Score(value=int(answer == target.text), answer=answer)

    return score


def as_sample(record):
    prompt = taskspec.render(record)
    return Sample(prompt, target=record["targets"], id=record["task_id"], metadata=record["metadata"])


@task
def arc_private(path, attempts=2):
    return Task(json_dataset(path, as_sample), scorer=grid_match(), epochs=Epochs(attempts, "max"))
