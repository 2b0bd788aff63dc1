"""The functions that arc_private.yaml names."""

import json
from pathlib import Path
from statistics import fmean

from datasets import Dataset

import taskspec

prompt = taskspec.render


def load(path, **_):
    """In memory, so that no private task lands in the cache of `datasets`."""
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return {"test": Dataset.from_list(list(map(json.loads, lines)))}


def mark(record, results):
    answers = {taskspec.post_process(reply or "", record["post_process"]) for reply in results[0]}
    return {"score": (record["targets"][0] in answers, 1 / record["metadata"]["test_count"])}


def mean_over_tasks(marks):
    """A task scores the share of its test pairs that are solved."""
    return fmean(*zip(*marks, strict=True))
