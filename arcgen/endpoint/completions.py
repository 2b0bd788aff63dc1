"""Reading a chat completion: its text, why it cannot be used, and whether the prompt arrived whole."""

import math
from collections.abc import Mapping
from typing import Any

from arcgen.endpoint.address import hide_secrets
from arcgen.endpoint.faults import Fault, Kind
from arcgen.endpoint.replies import without_thinking

# Why a reply that arrived is of no use. Journals keep these words, and scoring tells them apart.
CUT_OFF = "the reply was cut off at the model's token limit"
REFUSED = "the model refused"
EMPTY = "the reply is empty"

# Prose has about 4.5 characters a token; JSON, code and digits have fewer.
_MOST_CHARACTERS_PER_TOKEN = 6
_SMALLEST_CONTEXT = 256
# A server that cuts a prompt keeps a few tokens more or fewer than its context, or than half of it.
_CONTEXT_SLACK = 8


def first_choice(answer: Mapping[str, Any]) -> dict[str, Any]:
    choices = answer.get("choices")
    return choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}


def read_choice(choice: Mapping[str, Any]) -> tuple[str, str | None]:
    """The text, and the reason if it cannot be used."""
    message = choice["message"] if isinstance(choice.get("message"), dict) else {}
    content = message.get("content")
    if isinstance(content, list):
        parts = [part for part in content if isinstance(part, dict) and part.get("type") == "text"]
        content = "".join(str(part.get("text", "")) for part in parts)
    text = hide_secrets(content) if isinstance(content, str) else ""
    if choice.get("finish_reason") == "length":
        return text, CUT_OFF
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        return text, REFUSED
    return text, None if without_thinking(text) else EMPTY


class TruncationWatch:
    """Ollama cuts a long prompt to its context without a word. Only the count of input tokens shows it."""

    def __init__(self) -> None:
        # The highest count so far, and the length of a prompt that had it.
        self._highest = (0, 0)

    def fault(self, prompt_length: int, tokens: int) -> Fault | None:
        highest, its_length = self._highest
        if tokens > highest:
            self._highest = (tokens, prompt_length)
        if not _like_a_context_size(tokens):
            return None
        too_few = tokens * _MOST_CHARACTERS_PER_TOKEN < prompt_length
        same_ceiling = tokens == highest and abs(prompt_length - its_length) > 0.1 * prompt_length
        if too_few or same_ceiling:
            return Fault(Kind.CONTEXT, f"the server silently cut a prompt to {tokens} tokens")
        return None


def _like_a_context_size(tokens: int) -> bool:
    power_of_two: int = 2 ** round(math.log2(max(tokens, _SMALLEST_CONTEXT)))
    return abs(tokens - power_of_two) <= _CONTEXT_SLACK
