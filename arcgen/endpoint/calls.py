"""One chat request, from the entry that announces it to the entry of its reply or its failure."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import TYPE_CHECKING, Any

from arcgen.core.journal import Entry
from arcgen.endpoint.completions import Completion
from arcgen.endpoint.dialect import Dialect
from arcgen.endpoint.faults import Fault, Kind
from arcgen.endpoint.options import FLEX, EndpointOptions
from arcgen.endpoint.replies import Message
from arcgen.endpoint.usage import ESTIMATED, UNANSWERED, Usage, at_half_price, lost_usage, read_usage

if TYPE_CHECKING:
    from arcgen.endpoint.transport import Transport

CHECK = "check"

# Some servers report as an error what others report as the end of a reply.
_AS_ENDING = {Kind.FILTERED: "content_filter", Kind.OUTPUT_LIMIT: "length"}
_CONNECTION_LOST = (Kind.TIMEOUT, Kind.DROPPED)


@dataclass
class Call:
    key: str
    job: str
    messages: Sequence[Message]
    options: EndpointOptions
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    sent_at: float = field(default_factory=monotonic)
    body: dict[str, Any] = field(default_factory=dict)
    completion: Completion = field(default_factory=Completion)

    @property
    def prompt(self) -> str:
        return "\n".join(message["content"] for message in self.messages)

    @property
    def fingerprint(self) -> object:
        return self.completion.about.get("system_fingerprint")

    @property
    def input_tokens(self) -> int | None:
        """The server's own count, if it gave one."""
        usage = self.usage()
        return None if ESTIMATED in usage else usage["input_tokens"]

    def usage(self) -> dict[str, int]:
        about = self.completion.about
        usage = read_usage(about, len(self.prompt), self.completion.length)
        # A server may serve a call in another tier than the one asked for, or have no tiers at all.
        is_flex = self.options.service_tier == about.get("service_tier") == FLEX
        return at_half_price(usage) if is_flex else usage

    def reply(self) -> Entry:
        """The fields of the journal's entry. Raises Fault if what arrived is no attempt."""
        usage = self.usage()
        return {
            "call": self.id,
            "key": self.key,
            "job": self.job,
            "model": self.options.model,
            "request": self.body,
            "limit": self.options.output_limit,
            "text": self.completion.text,
            "finish_reason": self.completion.finish_reason,
            "problem": self.completion.problem(usage.get("reasoning_tokens", 0)),
            "usage": usage,
        }


class Caller:
    def __init__(
        self, transport: "Transport", options: EndpointOptions, usage: Usage, record: Callable[..., None]
    ) -> None:
        self._transport = transport
        self._options = options
        self._dialect = Dialect(options)
        self._usage = usage
        self._record = record

    @contextmanager
    def call(
        self, key: str, job: str, messages: Sequence[Message], limit: int | None = None
    ) -> Iterator[Call]:
        """Send a request and yield what came. A Fault, here or in the block, is journaled with its cost."""
        call = Call(key, job, messages, self._options)
        # A run that a wrong setting stops at its check leaves no trace.
        announced = job != CHECK
        if announced:
            self._record("call", call=call.id, job=job, prompt_length=len(call.prompt))
        try:
            self._send(call, limit)
            yield call
        except Fault as fault:
            usage = self._billed(call, fault)
            if announced or usage:
                self._record("failed", call=call.id, key=key, job=job, problem=str(fault), usage=usage)
            raise

    def _send(self, call: Call, limit: int | None) -> None:
        call.body, call.completion = self._dialect.body(call.messages, limit), Completion()
        try:
            self._transport.stream("/chat/completions", call.body, call.completion.add)
            self._dialect.settle()
        except Fault as fault:
            if fault.kind is Kind.REJECTED and not call.completion.length:
                self._dialect.learn(call.body, fault)
                if self._dialect.body(call.messages, limit) != call.body:
                    return self._send(call, limit)
            if fault.kind in _AS_ENDING:
                call.completion.finish_reason = _AS_ENDING[fault.kind]
            # A connection that is lost after the model's last word takes only the token counts with it.
            if not call.completion.has_ended:
                raise

    def _billed(self, call: Call, fault: Fault) -> dict[str, int]:
        """The counts of a call that failed; empty if it is sure to have cost nothing."""
        if call.input_tokens:
            return call.usage() | {UNANSWERED: 1}
        seconds = monotonic() - call.sent_at
        if not (call.completion.length or fault.may_be_billed(seconds)):
            return {}
        # A server that has lost its client may well finish the reply, and bill all of it.
        whole = self._usage.mean_output(call.job) if fault.kind in _CONNECTION_LOST else 0
        return lost_usage(
            len(call.prompt), call.completion.length, seconds, whole, self._options.output_limit
        )
