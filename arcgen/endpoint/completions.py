"""Reading a chat completion, streamed or whole: its text, and how it ended."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from arcgen.endpoint.address import hide_secrets
from arcgen.endpoint.faults import Fault, Kind, server_fault
from taskspec import without_thinking

# Why a reply that is the model's own doing is of no use. Journals keep these words.
CUT_OFF = "the reply was cut off at the model's token limit"
ONLY_REASONING = "the reply holds only reasoning"
REFUSED = "the model refused"
EMPTY = "the reply is empty"
# A higher output limit may cure these.
CUT = (CUT_OFF, ONLY_REASONING)

# Every `finish_reason` that is known to be the model's doing, in the spellings of several servers.
_ENDINGS = {
    **dict.fromkeys(("stop", "eos", "eos_token", "end_turn", "stop_sequence", "tool_calls")),
    **dict.fromkeys(("length", "max_tokens", "model_length"), CUT_OFF),
    **dict.fromkeys(("content_filter", "refusal"), REFUSED),
}


@dataclass
class Completion:
    """What has arrived of one reply."""

    finish_reason: str | None = None
    refused: bool = False
    reasoning_length: int = 0
    # The latest `usage`, `service_tier` and `system_fingerprint` that the server gave.
    about: dict[str, Any] = field(default_factory=dict)
    _pieces: list[str] = field(default_factory=list)
    _has_message: bool = False

    def add(self, part: Mapping[str, Any]) -> None:
        """Take in one event of a stream, or a whole answer. Raises Fault if it reports an error."""
        self.about |= {
            name: part[name] for name in ("usage", "service_tier", "system_fingerprint") if part.get(name)
        }
        choice = _first_choice(part.get("choices"))
        message = _fields(choice.get("delta") or choice.get("message"))
        self._has_message |= "delta" in choice or bool(message)
        self._pieces.append(_text(message.get("content")))
        self.reasoning_length += len(_text(message.get("reasoning") or message.get("reasoning_content")))
        self.refused |= bool(message.get("refusal"))
        if error := part.get("error") or choice.get("error") or (part.get("object") == "error" and part):
            self.finish_reason = "error"
            raise server_fault(200, error)
        # A proxy may close every stream with "stop", even one that it has just reported as aborted.
        if (reason := choice.get("finish_reason")) and self.finish_reason in (None, "stop"):
            self.finish_reason = str(reason).lower()

    @property
    def text(self) -> str:
        return hide_secrets("".join(self._pieces))

    @property
    def length(self) -> int:
        return sum(map(len, self._pieces)) + self.reasoning_length

    @property
    def has_ended(self) -> bool:
        return self.finish_reason in _ENDINGS

    def problem(self, reasoning_tokens: int) -> str | None:
        """Why the text cannot be used, if so. Raises Fault unless the model is known to have ended it."""
        if self.finish_reason not in _ENDINGS:
            raise Fault(Kind.UNFINISHED, f"its finish_reason is {self.finish_reason or 'missing'}")
        if problem := REFUSED if self.refused else _ENDINGS[self.finish_reason]:
            return problem
        if not self._has_message:
            raise Fault(Kind.GARBLED, "a choice without a message")
        text = self.text
        if without_thinking(text):
            return None
        return ONLY_REASONING if text.strip() or self.reasoning_length or reasoning_tokens else EMPTY


def _first_choice(choices: Any) -> dict[str, Any]:
    """With `n` in --extra-body, the pieces of several replies take turns in one stream."""
    each = map(_fields, choices if isinstance(choices, list) else ())
    return next((choice for choice in each if not choice.get("index")), {})


def _fields(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if _fields(part).get("type") == "text")
    return content if isinstance(content, str) else ""
