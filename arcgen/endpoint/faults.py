"""What can go wrong with a request, how often each kind is tried, and what cures it."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any

from arcgen.core.errors import Stopped
from arcgen.endpoint.address import scrub_error

_MAX_DETAIL_LENGTH = 300


class Kind(Enum):
    """Each is (cause, cure, tries before the endpoint has ever answered, tries after)."""

    KEY = ("the key was not accepted", "Check OPENAI_API_KEY and what it may use.", 1, 1)
    QUOTA = ("the quota or credit is used up", "Add credit, or use another key.", 1, 1)
    MODEL = ("the model is unknown", "Name one that the server has with --model or ARCGEN_MODEL.", 1, 1)
    CONTEXT = (
        "the model's context is too small",
        "Give it 16k tokens or more (llama.cpp: -c; vLLM: --max-model-len; Ollama: OLLAMA_CONTEXT_LENGTH).",
        1,
        1,
    )
    NO_API = ("this API is not served there", "Check OPENAI_BASE_URL; it usually ends in /v1.", 1, 1)
    REJECTED = ("the request was refused", "Check --model, --reasoning-effort and --extra-body.", 1, 1)
    FILTERED = ("a content filter refused the request", "Try another model.", 1, 1)
    FAILED = ("the server reported an error", "Check OPENAI_BASE_URL (it usually ends in /v1).", 3, 12)
    UNREACHABLE = ("cannot connect", "Check that the server is running, and OPENAI_BASE_URL.", 1, 4)
    GARBLED = ("unreadable answer", "Check OPENAI_BASE_URL; it usually ends in /v1.", 3, 12)
    DROPPED = ("the connection dropped", "Check the server and the network.", 4, 12)
    SERVER = ("server error", "Try again when the server is well.", 8, 12)
    # Few tries, since a call that timed out may still be billed.
    TIMEOUT = ("timed out", "Raise --timeout, or lower --max-workers.", 4, 6)
    # The throttle's patience ends this one sooner.
    RATE_LIMIT = ("rate limit", "Try again later, or lower --max-workers.", 1000, 1000)

    def __init__(self, cause: str, cure: str, tries_at_start: int, tries_later: int) -> None:
        self.cause = cause
        self.cure = cure
        self.tries_at_start = tries_at_start
        self.tries_later = tries_later


EMBEDDINGS_CURES = dict.fromkeys(
    (Kind.MODEL, Kind.NO_API, Kind.REJECTED, Kind.CONTEXT),
    'Serve this model there, or start a run with ARCGEN_EMBED_MODEL set to another or to "local".',
)


class Fault(Exception):
    """One request got no usable answer. `detail` holds no secret."""

    def __init__(self, kind: Kind, detail: str, retry_after: float | None = None) -> None:
        self.kind = kind
        self.detail = " ".join(scrub_error(detail).split())[:_MAX_DETAIL_LENGTH]
        self.retry_after = retry_after
        super().__init__(f"{kind.cause} ({self.detail})")


class GaveUp(Stopped):
    """A fault that trying again did not clear, or could not."""

    def __init__(self, fault: Fault, place: str, cures: Mapping[Kind, str] | None = None) -> None:
        self.fault = fault
        super().__init__(f"{place}: {fault}. {(cures or {}).get(fault.kind, fault.kind.cure)}")


# Servers disagree on statuses (a spent quota is 400, 402, 403 or 429), so their words come first.
_BY_WORDS = {
    Kind.QUOTA: r"insufficient[_ ](quota|credit|balance|funds)|credit balance|billing_|hard.limit",
    Kind.CONTEXT: r"context[_ ](length|size|window)|maximum context|prompt is too long|max_model_len",
    Kind.KEY: r"(invalid|incorrect)[_ ]api[_ ]key|api key not valid",
    Kind.MODEL: r"model_not_found|(unknown|invalid|no such|not a valid) model"
    r"|\bmodel\b.{0,120}(not found|not exist)",
    Kind.NO_API: r"unexpected endpoint|not support embedding",
    Kind.FILTERED: r"content_(filter|policy)|invalid_prompt|moderation",
}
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
    words = f"{fields.get('code')} {fields.get('type')} {message[:2000]}".lower()
    # A router passes on the provider's status as the code of an error inside a 200.
    meant = fields["code"] if status == 200 and fields.get("code") in (401, 402, 429) else status
    by_status = _BY_STATUS.get(meant, Kind.SERVER if meant >= 500 else Kind.REJECTED)
    kind = next((kind for kind, pattern in _BY_WORDS.items() if re.search(pattern, words)), by_status)
    return Fault(kind, f"HTTP {status}: {message}", retry_after)
