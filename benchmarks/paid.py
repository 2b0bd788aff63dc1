"""What a run through an endpoint costs in tokens and in waiting.

`replies/trial.jsonl` holds every call of one run of 96 tasks: its JSON block and the model-written reply.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import Any

import tiktoken

from arcgen.authors.model.briefs import instructions
from arcgen.endpoint.options import DEFAULT_WORKERS
from arcgen.endpoint.replies import job_messages
from arcgen.labelling.jobs import LABEL
from arcgen.sets.reference import load_reference
from benchmarks.timing import Row, timed
from tests.loopback import Loopback

# 50 tokens a second.
SECONDS_PER_TOKEN = 0.02
PROGRAM_RUNS = 5
TRIAL_TASKS = 96


def count_tokens(text: str) -> int:
    return len(tiktoken.get_encoding("o200k_base").encode(text))


@cache
def _trial() -> list[dict[str, Any]]:
    lines = (Path(__file__).parent / "replies/trial.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def _instructions(job: str) -> str:
    reference = load_reference()
    if job == "label":
        return LABEL.messages(next(iter(reference.tasks.values())))[0]["content"]
    return instructions(job, reference)


def _mean_reply_tokens(job: str) -> float:
    return fmean(count_tokens(call["reply"]) for call in _trial() if call["block"]["job"] == job)


def tokens() -> Iterator[Row]:
    """Today's prompts with the trial's blocks. Rejected attempts are charged to the kept tasks."""
    requests = [job_messages(_instructions(call["block"]["job"]), call["block"]) for call in _trial()]
    prefix, blocks = (sum(count_tokens(request[part]["content"]) for request in requests) for part in (0, 1))
    sent, written = prefix + blocks, sum(count_tokens(call["reply"]) for call in _trial())
    yield Row("Calls per kept task", f"{len(requests) / TRIAL_TASKS:.2f}")
    yield Row("Visible output tokens per kept task", f"{written / TRIAL_TASKS:.0f}", "at most 1,000")
    yield Row(
        "Input tokens per kept task", f"{sent / TRIAL_TASKS:.0f}, {prefix / sent:.0%} prefix", "at most 3,000"
    )


def waiting() -> Iterator[Row]:
    program, rating = (round(_mean_reply_tokens(job)) for job in ("program", "label"))
    ideas = [call for call in _trial() if call["block"]["job"] == "ideas"]
    idea = sum(count_tokens(call["reply"]) for call in ideas) / sum(
        len(call["block"]["slots"]) for call in ideas
    )

    def billed(text: str) -> int:
        """The endpoint's own replies are shorter than a model's."""
        if text.startswith('{"rules"'):
            return round(idea * len(json.loads(text)["rules"]))
        if text.startswith('{"category"'):
            return rating
        return program if text.startswith("```python") else count_tokens(text)

    def run(author: str, seed: int) -> tuple[float, float]:
        with Loopback(seed=seed, seconds_per_token=SECONDS_PER_TOKEN, count_tokens=billed) as server:
            seconds = timed("generate_tasks.py", "--n", 400, "--author", author, env=server.env).seconds
        return seconds, server.busy_share(DEFAULT_WORKERS)

    # The last few calls decide when a run ends, so one run says little.
    seconds, shares = zip(*(run("program", seed) for seed in range(PROGRAM_RUNS)), strict=True)
    yield Row("400 tasks at 50 tokens/s, program author", _spread(seconds, "{:.0f} s"))
    yield Row("Workers busy, program author", _spread(shares, "{:.0%}"), "at least 75% in each")
    typed, _ = run("grids", 0)
    yield Row("400 tasks at 50 tokens/s, grids author", f"{typed:.0f} s")
    yield Row("Program against grids author", f"{typed / median(seconds):.1f}x faster", "at least 4x")


def _spread(values: Sequence[float], form: str) -> str:
    return f"{form} ({form} to {form})".format(median(values), min(values), max(values))
