"""What a journal says of earlier calls: which replies still stand, and what may have been billed.

A `call` entry is written before each request, and a `reply`, `failed` or `probe` entry after it. A reply
that is `held` counts only once a `released` entry says that its prompt arrived whole.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

from arcgen.core.journal import Entry
from arcgen.endpoint.completions import CUT, CUT_OFF, REFUSED
from arcgen.endpoint.faults import Kind
from arcgen.endpoint.options import EndpointOptions
from arcgen.endpoint.usage import ESTIMATED, Usage, lost_usage

# Gives a journal's entries of the kinds named, oldest first.
Entries = Callable[..., list[Entry]]

# Calls that a damaged journal had lost, and that a report still knew of.
RECALLED_USAGE = "recalled_usage"

_OLD_REFUSAL = re.compile(rf"{Kind.FILTERED.cause} \(HTTP 40[03]")


@dataclass(frozen=True)
class Reply:
    """One attempt: a reply that the model ended, that was cut at the output limit, or that was refused."""

    key: str
    job: str
    model: str
    context: Any
    text: str
    problem: str | None
    # None where the server gave no count.
    input_tokens: int | None
    output_tokens: int
    limit: int | None
    # Release 0.1.0 kept neither the way in which a reply ended nor its limit.
    is_old: bool

    @classmethod
    def from_entry(cls, entry: Entry) -> Self:
        usage, problem = entry["usage"], entry["problem"]
        return cls(
            **{name: entry[name] for name in ("key", "job", "model", "context", "text")},
            problem=REFUSED if problem and _OLD_REFUSAL.match(problem) else problem,
            input_tokens=None if ESTIMATED in usage else usage.get("input_tokens"),
            output_tokens=usage.get("output_tokens", 0),
            limit=entry.get("limit"),
            is_old="finish_reason" not in entry,
        )

    def stands(self, limit: int | None) -> bool:
        """False for a cut reply once the model has more room than it had."""
        if self.problem not in CUT or limit == self.limit:
            return True
        return limit is not None and limit <= (self.limit or self.output_tokens)


def read_replies(entries: Entries) -> list[Reply]:
    """Every attempt in a journal, oldest first."""
    released = {entry["call"] for entry in entries("released")}
    # Release 0.1.0 noticed some cut prompts, but kept the replies to those that it had missed.
    cuts = {entry["usage"]["input_tokens"] for entry in entries("wasted")}
    replies = [
        Reply.from_entry(one) for one in entries("reply") if not one.get("held") or one["call"] in released
    ]
    # It also wrote a server's failure down as a reply, often as an empty one.
    return [
        reply
        for reply in replies
        if not reply.is_old or (reply.problem in (None, CUT_OFF, REFUSED) and reply.input_tokens not in cuts)
    ]


def forgiven(replies: Iterable[Entry], options: EndpointOptions) -> set[str]:
    """The keys of replies that were a server's failure, or were cut at a limit that is now higher."""
    unusable = [entry for entry in replies if entry["problem"]]
    attempts = read_replies(lambda kind: unusable if kind == "reply" else [])
    standing = {reply.key for reply in attempts if reply.stands(options.output_limit)}
    return {entry["key"] for entry in unusable} - standing


def count_usage(entries: Entries, usage: Usage) -> None:
    """Add all that was or may have been billed, with the calls that were out when a process ended."""
    for entry in entries("reply", "failed", "probe", "wasted", "vectors", RECALLED_USAGE):
        usage.add(entry["job"], entry["usage"])
    ended = {entry.get("call") for entry in entries("reply", "failed", "probe")}
    for entry in entries("call"):
        if entry["call"] not in ended:
            usage.add(entry["job"], lost_usage(entry["prompt_length"], whole=usage.mean_output(entry["job"])))
