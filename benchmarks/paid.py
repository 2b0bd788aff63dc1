"""What a run through an endpoint costs in tokens and in waiting.

`replies/trial.jsonl` holds model-written ideas and programs, each the first reply to the real prompt.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean, median
from typing import Any

import tiktoken

from arcgen.core.storage import data_dir, write_json
from arcgen.endpoint.options import DEFAULT_WORKERS
from arcgen.labelling.jobs import LABEL
from arcgen.sets.reference import load_reference
from arcgen.sets.runfolder import RunFolder
from benchmarks.timing import Row, timed
from tests.loopback import Loopback

# 50 tokens a second.
SECONDS_PER_TOKEN = 0.02
PROGRAM_RUNS = 5


def count_tokens(text: str) -> int:
    return len(tiktoken.get_encoding("o200k_base").encode(text))


@cache
def _trial() -> list[dict[str, Any]]:
    lines = (Path(__file__).parent / "replies/trial.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def _recorded_reply(request: Any) -> str | None:
    def entry(slot: dict[str, Any]) -> dict[str, Any]:
        return next(row for row in _trial() if slot.items() <= row["slot"].items())

    if request.job == "ideas":
        return json.dumps({"rules": [entry(slot)["idea"] for slot in request.block["slots"]]})
    return entry(request.block["slot"])["reply"] if request.job == "program" else None


def tokens() -> Iterator[Row]:
    """One attempt a slot, so a rejected attempt's tokens are spread over the tasks that are kept."""
    plan = data_dir() / "trial_plan.json"
    write_json(plan, {"slots": [row["slot"] for row in _trial()]})
    with Loopback(_recorded_reply, count_tokens=count_tokens) as server:
        run = timed("generate_tasks.py", "--plan", plan, "--max-rounds", 1, env=server.env, status=1)
    kept = RunFolder(run.folder).report["num_tasks"]
    sent, written = (
        sum(chat.usage[name] for chat in server.chats) for name in ("prompt_tokens", "completion_tokens")
    )
    prefix = sum(count_tokens(chat.body["messages"][0]["content"]) for chat in server.chats)
    yield Row("Model-written attempts kept", f"{kept} of {len(_trial())}")
    yield Row("Calls per kept task", f"{len(server.chats) / kept:.2f}")
    yield Row("Visible output tokens per kept task", f"{written / kept:.0f}", "at most 1,000")
    yield Row("Input tokens per kept task", f"{sent / kept:.0f}, {prefix / sent:.0%} prefix", "at most 3,000")

    ours, spaced = [], []
    for task in load_reference().tasks.values():
        instructions, block = (count_tokens(message["content"]) for message in LABEL.messages(task))
        ours.append(instructions + block)
        spaced.append(
            instructions + count_tokens(json.dumps({"job": "label", "train": task.to_json()["train"]}))
        )
    yield Row("Labelling input against spaced JSON", f"{sum(ours) / sum(spaced):.0%}", "at most 60%")


def waiting() -> Iterator[Row]:
    program_tokens = round(fmean(count_tokens(row["reply"]) for row in _trial()))

    def billed(text: str) -> int:
        # The endpoint's own programs are shorter than a model's.
        return program_tokens if text.startswith("```python") else count_tokens(text)

    def run(author: str, seed: int) -> tuple[float, float]:
        with Loopback(seed=seed, seconds_per_token=SECONDS_PER_TOKEN, count_tokens=billed) as server:
            seconds = timed("generate_tasks.py", "--n", 400, "--author", author, env=server.env).seconds
        return seconds, server.busy_share(DEFAULT_WORKERS)

    # The last few calls decide when a run ends, so one run says little.
    seconds, shares = zip(*(run("program", seed) for seed in range(PROGRAM_RUNS)), strict=True)
    yield Row("400 tasks at 50 tokens/s, program author", _spread(seconds, "{:.0f} s"))
    yield Row("Workers busy, program author", _spread(shares, "{:.0%}"), "at least 70%")
    typed, _ = run("grids", 0)
    yield Row("400 tasks at 50 tokens/s, grids author", f"{typed:.0f} s")
    yield Row("Program against grids author", f"{typed / median(seconds):.1f}x faster", "at least 4x")


def _spread(values: Sequence[float], form: str) -> str:
    return f"{form} ({form} to {form})".format(median(values), min(values), max(values))
