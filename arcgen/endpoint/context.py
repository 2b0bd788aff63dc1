"""Finding out that a server shortened a prompt without a word, as Ollama does, before its reply is used."""

import math
import re
import secrets
import threading
from collections.abc import Callable, Iterable

from arcgen.endpoint.faults import Fault, Kind

# A server that cuts a prompt keeps a few tokens more or fewer than its context, or than half of it.
_SLACK = 4
_SMALLEST_CUT = 512
_SMALLEST_USUAL_CUT = 1024
_ENOUGH = 16_000
_ROUND_STEPS = (500, 512)
# Room for the chat template's own tokens.
_MARGIN = 64
# Tokenizers split a text about here before they do anything else, so none has far fewer tokens than pieces.
_PIECE = re.compile(r"\d{1,3}|[^\W\d]+|[^\w\s]+|\n+")
_FEWEST_TOKENS_PER_PIECE = 0.8
# A prompt with less than this share of the tokens that its length suggests may have been cut to half.
_HALVED = 0.75
_OLLAMA = "fp_ollama"


class ContextCheck:
    """Only the count of input tokens shows a cut. A count that might be one is settled by a probe.

    `probe` sends a prompt and returns the server's count of it, or None if it refuses it or gives no count.
    """

    def __init__(self, probe: Callable[[str], int | None]) -> None:
        self._probe = probe
        self._probing = threading.Lock()
        # This many tokens are known to fit.
        self._fits: float = 0
        # The smallest probe that was cut, and what was left of it.
        self._too_many: float = math.inf
        self._cut_to = 0
        # Of a prompt's count to the fewest tokens that it could have.
        self._highest_rate = 0.0

    def doubts(self, prompt: str, tokens: int, output_tokens: int, fingerprint: object) -> list[int]:
        """What `settle` needs before this reply may be used, if anything. Raises Fault for a plain cut."""
        if _is_round(tokens) and tokens < _fewest_tokens(prompt):
            raise _cut_prompt(tokens)
        rate = tokens / _fewest_tokens(prompt)
        self._highest_rate = max(self._highest_rate, rate)
        is_ollama = fingerprint == _OLLAMA
        may_be_cut = _SMALLEST_CUT <= tokens < len(prompt) and (is_ollama or self._looks_cut(tokens, rate))
        # A cut leaves half of the context or more. Ollama also drops the prompt to make room as it writes.
        sizes = [2 * tokens + _MARGIN if may_be_cut else 0, tokens + output_tokens if is_ollama else 0]
        self._fits = max(self._fits, tokens)
        return sizes if max(sizes) > self._fits else []

    def settle(self, tokens: int, doubts: list[int]) -> Fault | None:
        for_prompt, for_reply = doubts
        with self._probing:
            if not self._holds(for_prompt) and abs(tokens - self._cut_to) <= _SLACK:
                return _cut_prompt(tokens)
            if not self._holds(for_reply):
                return Fault(Kind.CONTEXT, f"a prompt and its reply, {for_reply} tokens, did not fit in it")
        return None

    def _looks_cut(self, tokens: int, rate: float) -> bool:
        is_ceiling = tokens >= self._fits - _SLACK
        return rate < 1 or (_is_round(tokens) and (is_ceiling or rate < _HALVED * self._highest_rate))

    def _holds(self, size: int) -> bool:
        if self._fits < size < self._too_many:
            # Each word is a token or more. The fresh start keeps a cache from lowering the count.
            count = self._probe(f"{secrets.token_hex(4)}{' a' * size}\nReply with the word OK.")
            if count is None:
                self._fits = math.inf
            elif count >= size:
                self._fits = count
            else:
                self._too_many, self._cut_to = size, count
        return size <= self._fits


def check_room(tokens: int, output_tokens: int, limit: int | None) -> None:
    """For a reply that was cut off: raise Fault if a small context ran out, rather than an output limit."""
    total = tokens + output_tokens
    is_at_a_limit = output_tokens >= limit - _SLACK if limit else _is_round(output_tokens)
    if total < _ENOUGH - _SLACK and _is_round(total) and not is_at_a_limit:
        raise Fault(Kind.CONTEXT, f"it was full after {total} tokens, in the middle of a reply")


def cut_counts(counted: Iterable[tuple[str, int]]) -> set[int]:
    """Given prompts of one kind and their counts from a server that is gone, the counts that mark a cut."""
    rates = [(len(prompt), tokens, tokens / _fewest_tokens(prompt)) for prompt, tokens in set(counted)]
    # The longest prompt that was surely whole shows how finely this server splits text.
    whole = max((rate for rate in rates if not _is_round(rate[1])), default=(0, 0, 1))
    lowest = max(1, _HALVED * whole[2])
    return {
        tokens
        for length, tokens, rate in rates
        if _is_round(tokens) and rate < (lowest if length > whole[0] else 1)
    }


def _cut_prompt(tokens: int) -> Fault:
    return Fault(Kind.CONTEXT, f"the server silently cut a prompt to {tokens} tokens")


def _fewest_tokens(prompt: str) -> float:
    return _FEWEST_TOKENS_PER_PIECE * max(1, len(_PIECE.findall(prompt)))


def _is_round(tokens: int) -> bool:
    """Like what is left of a cut prompt: the whole of a likely context, or half of one and two tokens."""
    usual = 2 ** round(math.log2(max(tokens, _SMALLEST_USUAL_CUT)))
    is_chosen = tokens >= _SMALLEST_CUT and any(tokens % step in (0, 2) for step in _ROUND_STEPS)
    return is_chosen or abs(tokens - usual) <= _SLACK
