"""Calls and tokens by job, what they cost, and the budget that limits them."""

import threading
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from arcgen.core.errors import Stopped
from arcgen.core.terminal import result, show_table
from arcgen.endpoint.options import EndpointOptions, Price

EMBEDDINGS = "embeddings"
# Cached tokens are among the input tokens, and reasoning tokens among the output tokens.
COUNTS = ("calls", "input_tokens", "cached_tokens", "output_tokens", "reasoning_tokens")

ESTIMATED = "estimated_calls"
# Calls that gave no reply, but may have been billed.
UNANSWERED = "unanswered_calls"

_CHARACTERS_PER_TOKEN = 3
# A guess at the pace of reasoning that the server does not show.
_TOKENS_PER_SECOND = 50
# What a call of unknown length is taken to write, where no output limit is set.
_LONG_REPLY_TOKENS = 100_000
_LONG_PROMPT_TOKENS = 16_000
_CACHE_WRITE_SURCHARGE = 0.25
_FLEX_DISCOUNT = 0.5
_PRICED = ("input_tokens", "cache_write_tokens", "output_tokens")


def read_usage(answer: Mapping[str, Any], sent_length: int, received_length: int) -> dict[str, int]:
    """One call's counts. If the server gives none they are estimated, so that a budget still holds."""
    usage = answer.get("usage")
    if not _count(usage, "prompt_tokens"):
        sent, received = sent_length // _CHARACTERS_PER_TOKEN, received_length // _CHARACTERS_PER_TOKEN
        return {"calls": 1, "input_tokens": sent, "output_tokens": received, ESTIMATED: 1}
    # Some servers leave reasoning out of the completion's count but not out of the total.
    beyond_input = _count(usage, "total_tokens") - _count(usage, "prompt_tokens")
    written = _count(usage, "prompt_tokens_details", "cache_write_tokens")
    written = written or _count(usage, "cache_creation_input_tokens")
    return {
        "calls": 1,
        "input_tokens": _count(usage, "prompt_tokens"),
        "cached_tokens": _count(usage, "prompt_tokens_details", "cached_tokens"),
        "output_tokens": max(_count(usage, "completion_tokens"), beyond_input),
        "reasoning_tokens": _count(usage, "completion_tokens_details", "reasoning_tokens"),
    } | ({"cache_write_tokens": written} if written else {})


def lost_usage(
    sent_length: int, received_length: int = 0, seconds: float = 0, whole: float = 0, limit: int | None = None
) -> dict[str, int]:
    """A guess at a call that ended without counts: the most of what came, its time, and a `whole` reply."""
    usage = read_usage({}, sent_length, received_length)
    output = int(max(usage["output_tokens"], seconds * _TOKENS_PER_SECOND, whole))
    return usage | {"output_tokens": min(output, limit or output), UNANSWERED: 1}


def at_half_price(usage: dict[str, int]) -> dict[str, int]:
    return usage | {f"flex_{name}": usage[name] for name in _PRICED if name in usage}


def _count(value: Any, *path: str) -> int:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return int(value) if isinstance(value, int | float) and 0 < value < 1e12 else 0


class Usage:
    """Safe to call from any thread. The price is the chat model's, so embeddings have no cost here."""

    def __init__(self, price: Price | None) -> None:
        self._price = price
        self._lock = threading.Lock()
        self._jobs: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._answered: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._chat: Counter[str] = Counter()

    def add(self, job: str, counts: Mapping[str, int]) -> None:
        if not counts:
            return
        with self._lock:
            self._jobs[job].update(counts)
            if UNANSWERED not in counts:
                self._answered[job].update(counts)
            if job != EMBEDDINGS:
                self._chat.update(counts)

    @property
    def calls(self) -> int:
        """Chat calls that were answered, or that may have been billed all the same."""
        return self._chat["calls"]

    @property
    def cost(self) -> float:
        return self._cost(self._chat)

    def mean_cost(self, job: str) -> float | None:
        counts = self._answered.get(job)
        return self._cost(counts) / counts["calls"] if counts and counts["calls"] else None

    def mean_output(self, job: str) -> float:
        counts = self._answered.get(job)
        return counts["output_tokens"] / counts["calls"] if counts and counts["calls"] else 0

    def to_json(self) -> dict[str, Any]:
        """The chat calls' totals, and `by_job`, which has the embeddings too."""
        with self._lock:
            jobs = {job: self._row(counts, priced=job != EMBEDDINGS) for job, counts in self._jobs.items()}
            return self._row(self._chat, priced=True) | {"by_job": jobs}

    def summary(self) -> str:
        tokens = f"{_short(self._chat['input_tokens'])} in, {_short(self._chat['output_tokens'])} out"
        return f"{self.calls} calls, {tokens}" + (f", {_dollars(self.cost)}" if self._price else "")

    def show(self) -> None:
        total = self.to_json()
        rows = total["by_job"]
        if len(rows) > 1:
            rows["all chat calls"] = total
        headers = [
            "job",
            "calls",
            "input",
            "cached",
            "output",
            "reasoning",
            *(["cost"] if self._price else []),
        ]
        lines = [
            [job, *(f"{row[name]:,}" for name in COUNTS), *([_dollars(row["cost"])] if "cost" in row else [])]
            for job, row in rows.items()
        ]
        if lines:
            show_table("Calls and tokens", headers, lines)
        if UNANSWERED in total:
            result(f"{total[UNANSWERED]} of the calls gave no reply, but may have been billed.")
        if ESTIMATED in total:
            result(f"The server gave no counts for {total[ESTIMATED]} calls; theirs are estimated.")

    def _cost(self, counts: Counter[str]) -> float:
        if not self._price:
            return 0
        sent, written, received = (counts[name] - _FLEX_DISCOUNT * counts[f"flex_{name}"] for name in _PRICED)
        return self._price.cost(sent + _CACHE_WRITE_SURCHARGE * written, received)

    def _row(self, counts: Counter[str], *, priced: bool) -> dict[str, Any]:
        cost = {"cost": round(self._cost(counts), 6)} if priced and self._price else {}
        return dict.fromkeys(COUNTS, 0) | counts | cost


class Budget:
    """--max-calls and --max-cost. Calls in flight count as spent, so many workers cannot overshoot."""

    def __init__(self, options: EndpointOptions, usage: Usage, *, from_now: bool) -> None:
        self._max_calls = options.max_calls
        self._max_cost = options.max_cost
        self._usage = usage
        longest = options.output_limit or _LONG_REPLY_TOKENS
        self._long_call_cost = options.price.cost(_LONG_PROMPT_TOKENS, longest) if options.price else 0
        self._calls_before, self._cost_before = (usage.calls, usage.cost) if from_now else (0, 0.0)
        self._advice = "" if from_now else "; it covers the whole run, so raise it to go on"
        self.spent = False

    def allows(self, in_flight: list[tuple[str, bool]]) -> bool:
        """Whether a call may start now, given each other call's job and whether it is overdue.

        Raises Stopped if no call ever may.
        """
        calls, cost = self._usage.calls - self._calls_before, self._usage.cost - self._cost_before
        if self._max_calls is not None and calls >= self._max_calls:
            raise self._stop(f"--max-calls {self._max_calls} is reached")
        if self._max_cost is not None and cost >= self._max_cost:
            raise self._stop(f"--max-cost {self._max_cost:g} is reached at {_dollars(cost)}")
        if self._max_calls is not None and calls + len(in_flight) >= self._max_calls:
            return False
        if self._max_cost is None:
            return True
        return cost + sum(self._reserve(*call) for call in in_flight) < self._max_cost

    def _reserve(self, job: str, is_overdue: bool) -> float:
        mean = self._usage.mean_cost(job)
        if mean is None:
            return self._long_call_cost
        # A call may well cost twice the mean. Short replies come first, so they say little of a slow one.
        return max(2 * mean, self._long_call_cost if is_overdue else 0)

    def _stop(self, reason: str) -> Stopped:
        self.spent = True
        return Stopped(reason + self._advice)


def _short(tokens: int) -> str:
    return f"{tokens / 1e6:.1f}M" if tokens >= 1e6 else f"{tokens / 1e3:.1f}k"


def _dollars(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 0.1 else f"${cost:.4f}"
