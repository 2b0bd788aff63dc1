"""The endpoint as the rest of the tool sees it: ask once, pay once."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from arcgen.core.journal import Entry, Journal
from arcgen.endpoint.address import read_address
from arcgen.endpoint.completions import TruncationWatch, first_choice, read_choice
from arcgen.endpoint.faults import EMBEDDINGS_CURES, Fault, GaveUp, Kind, server_fault
from arcgen.endpoint.options import EndpointOptions
from arcgen.endpoint.replies import BadReply, Message, without_thinking
from arcgen.endpoint.throttle import TRIAL_SECONDS, Throttle
from arcgen.endpoint.usage import EMBEDDINGS, Budget, Usage, read_usage
from arcgen.endpoint.workers import WorkerPool, wait_for

# After Ctrl-C, replies that are this close are worth waiting for.
DRAIN_SECONDS = 2

_CHECK = "check"
_CHECK_MESSAGES = ({"role": "user", "content": "Reply with the word OK."},)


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
        self._truncation = TruncationWatch()
        self._replies = {entry["key"]: entry for entry in self.recorded("reply")}
        self._checked = False
        for entry in self.recorded("reply", "wasted", "vectors"):
            self.usage.add(entry["job"], entry["usage"])
        self._budget = Budget(options, self.usage, from_now=budget_from_now)
        give_up = partial(GaveUp, place=f"{options.model} at {self.url}")
        self._throttle = Throttle(options.max_workers, give_up, self._budget.allows)
        # Embeddings have a rate limit of their own, and must not queue behind slow chat calls.
        give_up = partial(GaveUp, place=f"embeddings at {self.url}", cures=EMBEDDINGS_CURES)
        self._embeddings_throttle = Throttle(1, give_up)

    def ask(self, key: str, job: str, messages: Sequence[Message], *, context: Any = None) -> str:
        """The model's answer, without its inline reasoning. Raises BadReply or Stopped.

        The reply is in the journal before this returns, and a key that is there costs no request.
        """
        if key not in self._replies:
            self._throttle.run(job, partial(self._chat, key, job, messages, context))
        reply = self._replies[key]
        if reply["problem"]:
            raise BadReply(reply["problem"])
        return without_thinking(reply["text"])

    def has_reply(self, key: str) -> bool:
        return key in self._replies

    def answered(self, job: str) -> dict[str, Any]:
        """The context of each reply to this job that an earlier process journaled, by key."""
        return {entry["key"]: entry["context"] for entry in self.recorded("reply") if entry["job"] == job}

    def models_used(self) -> list[str]:
        """Every model that has done some of the work, in order. A resumed job may have had several."""
        replies = list(self._replies.values())
        return list(dict.fromkeys(reply["model"] for reply in replies if reply["job"] != _CHECK))

    def check(self) -> None:
        """Raise Stopped if chat does not work, at the price of one tiny call a run.

        For use before other costly work. A fan-out needs none, as the first call of each job goes alone.
        """
        if self._checked:
            return
        self._checked = True
        call = WorkerPool(1).submit(self.ask, f"{_CHECK}/{self.options.model}", _CHECK, _CHECK_MESSAGES)
        # A model that is slow to answer has at least not refused.
        while not wait_for([call], TRIAL_SECONDS) and self._throttle.retrying(_CHECK):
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
        """A wait or slowdown in progress, or nothing."""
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

    def _chat(self, key: str, job: str, messages: Sequence[Message], context: Any) -> None:
        body = {"model": self.options.model, "messages": list(messages), **self.options.optional_parameters()}
        try:
            outcome = self._read(job, messages, self._transport.post("/chat/completions", body))
        except Fault as fault:
            if not self._concerns_one_request(job, fault):
                raise
            outcome = {"text": "", "problem": str(fault), "usage": {"calls": 1}}
        reply = {"key": key, "job": job, "model": self.options.model, "context": context, **outcome}
        self.record("reply", **reply)
        self._replies[key] = reply

    def _read(self, job: str, messages: Sequence[Message], answer: dict[str, Any]) -> dict[str, Any]:
        choice = first_choice(answer)
        text, problem = read_choice(choice)
        prompt_length = sum(len(message["content"]) for message in messages)
        usage = read_usage(answer, prompt_length, len(text))
        if error := answer.get("error") or choice.get("error"):
            fault = server_fault(200, error)
            if not (answer.get("usage") and self._concerns_one_request(job, fault)):
                raise fault
            problem = str(fault)
        elif "choices" not in answer:
            raise Fault(Kind.GARBLED, str(answer))
        elif "estimated_calls" not in usage and (
            cut := self._truncation.fault(prompt_length, usage["input_tokens"])
        ):
            # Paid for, but the answer to another question: it is counted, and asked again on resume.
            self.record("wasted", job=job, usage=usage)
            raise cut
        return {"text": text, "problem": problem, "usage": usage}

    def _concerns_one_request(self, job: str, fault: Fault) -> bool:
        """Until a job has worked once, a refused request more likely means a wrong setting."""
        if fault.kind is Kind.FAILED:
            return self._throttle.works(job) or self._throttle.works(_CHECK)
        return fault.kind is Kind.FILTERED or (fault.kind is Kind.REJECTED and self._throttle.works(job))
