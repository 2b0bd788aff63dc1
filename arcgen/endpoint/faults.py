"""What can go wrong with a request, how often each kind is tried, and what cures it."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any

from arcgen.core.errors import Stopped
from arcgen.endpoint.address import scrub_error

_MAX_DETAIL_LENGTH = 300
# An error that comes later than this may come after the model has worked.
_QUICK_REFUSAL_SECONDS = 10
_TRY_UNSTREAMED = "If it always happens, try --no-stream."
_CHECK_URL = "Check OPENAI_BASE_URL; it usually ends in /v1, and on Azure in /openai/v1."


class Kind(Enum):
    """Each is (cause, cure, tries before the endpoint has ever answered, tries after)."""

    KEY = ("the key was not accepted", "Check OPENAI_API_KEY and what it may use.", 1, 1)
    QUOTA = ("the quota or credit is used up", "Add credit, or use another key.", 1, 1)
    BUDGET = ("the proxy's budget is spent", "Have the budget of this key or team raised there.", 1, 1)
    MODEL = ("the model is unknown", "Name one that the server has with --model or ARCGEN_MODEL.", 1, 1)
    DEPLOYMENT = ("there is no such deployment", "On Azure, --model is the name of your deployment.", 1, 1)
    NOT_CHAT = (
        "the model is not served on the chat completions API",
        "If it answers only on the Responses API, put a proxy that translates, such as LiteLLM, "
        "in front of it. Otherwise choose another --model.",
        1,
        1,
    )
    CONTEXT = (
        "the model's context is too small",
        "Give it 16k tokens plus room for its reply (llama.cpp: -c; vLLM: --max-model-len; "
        "Ollama: OLLAMA_CONTEXT_LENGTH), or lower --max-output-tokens.",
        1,
        1,
    )
    NO_API = ("this API is not served there", _CHECK_URL, 1, 1)
    REJECTED = (
        "the request was refused",
        "Check --model, --reasoning-effort, --max-output-tokens, --service-tier and --extra-body.",
        1,
        1,
    )
    FILTERED = ("a content filter refused the request", "Try another model.", 1, 1)
    OUTPUT_LIMIT = ("the output limit was reached", "Raise --max-output-tokens.", 1, 1)
    FAILED = ("the server reported an error", f"Try again later. {_CHECK_URL}", 3, 12)
    UNFINISHED = (
        "the server did not finish the reply",
        f"Try again when the server is well. {_TRY_UNSTREAMED}",
        4,
        12,
    )
    UNREACHABLE = ("cannot connect", "Check that the server is running, and OPENAI_BASE_URL.", 1, 4)
    GARBLED = ("unreadable answer", f"{_CHECK_URL} {_TRY_UNSTREAMED}", 3, 12)
    DROPPED = ("the connection dropped", "Check the server and the network.", 4, 12)
    SERVER = ("server error", "Try again when the server is well.", 8, 12)
    # Few tries, since a call that timed out may still be billed.
    TIMEOUT = ("timed out", "Raise --timeout, or lower --max-workers.", 4, 6)
    NO_CAPACITY = ("the tier has no capacity", "Try again later, or with --service-tier auto.", 1000, 1000)
    # The throttle's patience ends this one and the one above sooner.
    RATE_LIMIT = ("rate limit", "Try again later, or lower --max-workers.", 1000, 1000)

    def __init__(self, cause: str, cure: str, tries_at_start: int, tries_later: int) -> None:
        self.cause = cause
        self.cure = cure
        self.tries_at_start = tries_at_start
        self.tries_later = tries_later


EMBEDDINGS_CURES = dict.fromkeys(
    (Kind.MODEL, Kind.DEPLOYMENT, Kind.NO_API, Kind.REJECTED, Kind.CONTEXT),
    'Serve this model there, or start a run with ARCGEN_EMBED_MODEL set to another or to "local".',
)


class Fault(Exception):
    """One request got no usable answer. `detail` holds no secret."""

    def __init__(
        self, kind: Kind, detail: str, retry_after: float | None = None, status: int | None = None
    ) -> None:
        self.kind = kind
        self.detail = " ".join(scrub_error(detail).split())[:_MAX_DETAIL_LENGTH]
        self.retry_after = retry_after
        self.status = status
        super().__init__(f"{kind.cause} ({self.detail})")

    def may_be_billed(self, seconds: float) -> bool:
        """Whether the model may have worked on a request that failed in this way after this long."""
        if self.kind is Kind.SERVER:
            # A 200 means that the request was taken on, and the others that a gateway tired of waiting.
            return self.status in (200, 408, 504, 524) or seconds > _QUICK_REFUSAL_SECONDS
        return self.kind in (Kind.FAILED, Kind.UNFINISHED, Kind.GARBLED, Kind.DROPPED, Kind.TIMEOUT)


class GaveUp(Stopped):
    """A fault that trying again did not clear, or could not."""

    def __init__(self, fault: Fault, place: str, cures: Mapping[Kind, str] | None = None) -> None:
        self.fault = fault
        self.place = place
        super().__init__(f"{place}: {fault}. {(cures or {}).get(fault.kind, fault.kind.cure)}")


class RequestFailed(GaveUp):
    """One request kept failing, though the server answers others. They go on, and a resume asks it again."""


# Servers disagree on statuses (a spent quota is 400, 402, 403 or 429), so their words come first.
_BY_WORDS = {
    Kind.RATE_LIMIT: r"in_flight_budget",
    Kind.NO_CAPACITY: r"resource_unavailable|capacity_exceeded",
    Kind.BUDGET: r"budget_exceeded|budget has been exceeded|exceededbudget",
    Kind.QUOTA: r"insufficient[_ ](quota|credit|balance|funds)|credit balance|billing_|hard.limit",
    Kind.CONTEXT: r"context[_ ]?(length|size|window)|maximum context|prompt is too long|max_model_len",
    Kind.KEY: r"(invalid|incorrect)[_ ]api[_ ]key|api key not valid",
    Kind.DEPLOYMENT: r"deploymentnotfound",
    Kind.NOT_CHAT: r"(only supported in|please use) /?v1/responses|not a chat model"
    r"|chatcompletion operation does not work",
    Kind.MODEL: r"model_not_found|(unknown|invalid|no such|not a valid) model"
    r"|\bmodel\b.{0,120}(not found|not exist)",
    Kind.NO_API: r"unexpected endpoint|not support embedding",
}
# These count as the model's attempt, so the status must also say that the server is well.
_BY_WORDS_OF_A_REFUSAL = {
    Kind.FILTERED: r"content_?(filter|policy)|invalid_prompt|requires moderation|flagged",
    Kind.OUTPUT_LIMIT: r"output limit was reached",
}
# A filter that is out of order has refused nothing.
_UNWELL = r"unavailable|timed.?out|timeout|server_error|internal.error|overloaded|filter_error"
_BY_STATUS = {
    200: Kind.FAILED,
    401: Kind.KEY,
    402: Kind.QUOTA,
    403: Kind.KEY,
    404: Kind.NO_API,
    405: Kind.NO_API,
    408: Kind.SERVER,
    409: Kind.SERVER,
    429: Kind.RATE_LIMIT,
    501: Kind.NO_API,
}


def server_fault(status: int, error: Any, retry_after: float | None = None) -> Fault:
    """Name the fault in an error that a server sent, with whatever status."""
    fields = error if isinstance(error, dict) else {}
    message = str(fields.get("message") or fields.get("detail") or error or "no message")
    # A router passes on the provider's own words beside its own, and its status as the code inside a 200.
    if isinstance(fields.get("metadata"), dict) and (raw := fields["metadata"].get("raw")):
        message += f": {raw}"
    code = str(fields.get("code"))
    meant = int(code) if status == 200 and re.fullmatch("[45][0-9][0-9]", code) else status
    words = f"{code} {fields.get('type')} {message[:2000]}".lower()
    is_well = meant in (200, 400, 403, 422, 451) and not re.search(_UNWELL, words)
    patterns = _BY_WORDS | (_BY_WORDS_OF_A_REFUSAL if is_well else {})
    by_status = _BY_STATUS.get(meant, Kind.SERVER if meant >= 500 else Kind.REJECTED)
    kind = next((kind for kind, pattern in patterns.items() if re.search(pattern, words)), by_status)
    if meant == 402 and retry_after is not None:
        kind = Kind.RATE_LIMIT
    return Fault(kind, f"HTTP {status}: {message}", retry_after, status)
