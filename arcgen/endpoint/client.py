"""The endpoint as the rest of the tool sees it: ask once, pay once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from arcgen.core.journal import Entry, Journal
from arcgen.core.terminal import notice
from arcgen.endpoint.address import read_address
from arcgen.endpoint.calls import CHECK, Caller
from arcgen.endpoint.completions import CUT, CUT_OFF
from arcgen.endpoint.context import ContextCheck, check_room
from arcgen.endpoint.faults import EMBEDDINGS_CURES, Fault, GaveUp, Kind
from arcgen.endpoint.ledger import Reply, count_usage, read_replies
from arcgen.endpoint.options import EndpointOptions
from arcgen.endpoint.replies import BadReply, Message
from arcgen.endpoint.throttle import TRIAL_SECONDS, Throttle
from arcgen.endpoint.usage import EMBEDDINGS, Budget, Usage
from arcgen.endpoint.workers import WorkerPool, wait_for
from taskspec import without_thinking

# After Ctrl-C, replies that are this close are worth waiting for.
DRAIN_SECONDS = 2

_CHECK_MESSAGES = ({"role": "user", "content": "Reply with the word OK."},)
_PROBE = "context probe"
_PROBE_OUTPUT_TOKENS = 16
_MORE_ROOM = "raise --max-output-tokens"


class Endpoint:
    """Safe to call from any thread. With no journal, nothing is kept.

    The budget covers every call in the journal, unless it counts `budget_from_now`.
    """

    def __init__(
        self, options: EndpointOptions, journal: Journal | None, *, budget_from_now: bool = False
    ) -> None:
        # Late, as importing the SDK takes half a second and a script may find that it needs no endpoint.
        from arcgen.endpoint.transport import Transport

        address = read_address()
        self.options = options
        self.url = address.url
        self.usage = Usage(options.price)
        self._journal = journal
        self._transport = Transport(address, options.timeout)
        self._caller = Caller(self._transport, options, self.usage, self.record)
        self._context = ContextCheck(self._probe)
        self._attempts = read_replies(self.recorded)
        self._replies = {reply.key: reply for reply in self._attempts if reply.stands(options.output_limit)}
        self._earlier = list(self._replies.values())
        self._failed = {entry["key"] for entry in self.recorded("failed")}
        self._checked = self._told_of_cut = False
        count_usage(self.recorded, self.usage)
        self._budget = Budget(options, self.usage, from_now=budget_from_now)
        self._give_up = partial(GaveUp, place=f"{options.model} at {self.url}")
        self._throttle = Throttle(options.max_workers, self._give_up, self._budget.allows)
        # Embeddings have a rate limit of their own, and must not queue behind slow chat calls.
        give_up = partial(GaveUp, place=f"embeddings at {self.url}", cures=EMBEDDINGS_CURES)
        self._embeddings_throttle = Throttle(1, give_up)

    def ask(self, key: str, job: str, messages: Sequence[Message], *, context: Any = None) -> str:
        """The model's answer, without its inline reasoning.

        The reply is in the journal before this returns, and a key that is there costs no request.
        Raises BadReply if the model gave nothing usable, and Stopped if the server gave no reply.
        """
        if key not in self._replies:
            self._fetch(key, job, messages, context)
        reply = self._replies[key]
        if reply.problem:
            raise BadReply(f"{reply.problem}; {_MORE_ROOM}" if reply.problem in CUT else reply.problem)
        return without_thinking(reply.text)

    def has_reply(self, key: str) -> bool:
        return key in self._replies

    def has_failed(self, key: str) -> bool:
        """Whether a request for this key failed in an earlier process."""
        return key in self._failed

    def answered(self, job: str) -> dict[str, Any]:
        """The context of each reply to this job that an earlier process journaled, by key."""
        return {reply.key: reply.context for reply in self._earlier if reply.job == job}

    def attempts(self) -> list[Reply]:
        """All replies so far, oldest first, with those that were cut at another output limit."""
        return list(self._attempts)

    def models_used(self) -> list[str]:
        """Every model that has done some of the work, in order. A resumed job may have had several."""
        return list(dict.fromkeys(reply.model for reply in self.attempts() if reply.job != CHECK))

    def check(self) -> None:
        """Raise Stopped if chat does not work, at the price of one tiny call a run.

        For use before other costly work. A fan-out needs none, as the first call of each job goes alone.
        """
        if self._checked:
            return
        self._checked = True
        call = WorkerPool(1).submit(self.ask, f"{CHECK}/{self.options.model}", CHECK, _CHECK_MESSAGES)
        # A model that is slow to answer has at least not refused.
        while not wait_for([call], TRIAL_SECONDS) and self._throttle.retrying(CHECK):
            pass
        if call.done():
            with suppress(BadReply):
                call.result()

    def stop(self) -> None:
        """Start no more calls, and wake those that wait. Replies that still arrive are journaled."""
        self._throttle.stop("stopped")
        # Replies that were paid for within the budget still need their embeddings to become tasks.
        if not self._budget.spent:
            self._embeddings_throttle.stop("stopped")

    def status(self) -> str:
        """A wait, a slowdown or a long call in progress, or nothing."""
        return self._throttle.status() or self._embeddings_throttle.status()

    def embeddings(self, model: str, texts: list[str], keep: Callable[[dict[str, Any]], None]) -> bool:
        """Make one embeddings request; False if the server may take these texts in smaller batches.

        `keep` gets the server's answer, and raises Fault to have another.
        """

        def send() -> bool:
            try:
                keep(self._transport.post("/embeddings", {"model": model, "input": texts}))
            except Fault as fault:
                if len(texts) > 1 and fault.kind in (Kind.REJECTED, Kind.CONTEXT):
                    return False
                raise
            return True

        return self._embeddings_throttle.run(EMBEDDINGS, send)

    def record(self, kind: str, **fields: Any) -> None:
        """Journal an entry, and count its `usage` if it has one."""
        if self._journal:
            self._journal.append(kind, **fields)
        if "usage" in fields:
            self.usage.add(fields["job"], fields["usage"])

    def recorded(self, *kinds: str) -> list[Entry]:
        return self._journal.entries(*kinds) if self._journal else []

    def _fetch(self, key: str, job: str, messages: Sequence[Message], context: Any) -> None:
        entry = self._throttle.run(job, partial(self._chat, key, job, messages, context))
        if doubts := entry.get("held"):
            if fault := self._context.settle(entry["usage"]["input_tokens"], doubts):
                stop = self._give_up(fault)
                self._throttle.stop(str(stop))
                raise stop
            self.record("released", call=entry["call"])
        reply = self._replies[key] = Reply.from_entry(entry)
        self._attempts.append(reply)
        if reply.problem in CUT and job != CHECK and not self._told_of_cut:
            self._told_of_cut = True
            notice(f"Endpoint: {reply.problem}. If that happens often, {_MORE_ROOM}.")

    def _chat(self, key: str, job: str, messages: Sequence[Message], context: Any) -> Entry:
        with self._caller.call(key, job, messages) as call:
            entry = call.reply() | {"context": context}
            if tokens := call.input_tokens:
                output_tokens = entry["usage"]["output_tokens"]
                if entry["problem"] == CUT_OFF:
                    check_room(tokens, output_tokens, self.options.output_limit)
                if doubts := self._context.doubts(call.prompt, tokens, output_tokens, call.fingerprint):
                    entry["held"] = doubts
        self.record("reply", **entry)
        return entry

    def _probe(self, prompt: str) -> int | None:
        def send() -> int | None:
            messages = [{"role": "user", "content": prompt}]
            try:
                with self._caller.call(_PROBE, _PROBE, messages, _PROBE_OUTPUT_TOKENS) as call:
                    usage = call.reply()["usage"]
            except Fault as fault:
                if fault.kind in (Kind.CONTEXT, Kind.REJECTED):
                    return None
                raise
            self.record("probe", call=call.id, job=_PROBE, usage=usage)
            return call.input_tokens

        return self._throttle.run(_PROBE, send)
