"""Whether a new idea repeats an earlier one. Cosine finds the candidates, and the model judges them."""

from collections.abc import Mapping
from typing import Any

from arcgen.authors.model.wording import SIMILAR_WORDING, WordingFilter
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.replies import BadReply, job_messages, json_reply, load_prompt
from arcgen.rules.rejection import Rejection

JUDGE = "judge"

# Cosine follows the scene more than the action, so the nearest of all is seldom the one that is repeated.
_NEAREST_OF_MECHANIC = 5


class Judge:
    """Safe to call from any thread."""

    def __init__(self, endpoint: Endpoint, wording: WordingFilter) -> None:
        self._endpoint = endpoint
        self._wording = wording
        self._mechanics: dict[str, str] = {}
        # Questions that an earlier process paid for: attempt key -> (call key, that call's candidates).
        self._paid = {
            holder: (key, candidates)
            for key, candidates in endpoint.answered(JUDGE).items()
            for holder in candidates
        }

    def note(self, holder: str, mechanic: str) -> None:
        self._mechanics[holder] = mechanic

    def repeats(self, sentences: Mapping[str, str]) -> dict[str, Rejection]:
        """Of these claimed sentences, by attempt key, those that are not new. Raises Stopped."""
        nearest = {holder: self._candidates(holder) for holder in sentences}
        calls = dict(self._paid[holder] for holder in sentences if holder in self._paid)
        unasked = {holder: near for holder, near in nearest.items() if near and holder not in self._paid}
        if unasked:
            calls[f"{JUDGE}/{next(iter(unasked))}"] = unasked
        repeated: dict[str, str | None] = {}
        for key, candidates in calls.items():
            repeated |= self._ask(key, candidates, sentences)
        return {
            holder: Rejection(SIMILAR_WORDING, other=other)
            for holder, other in repeated.items()
            if other and holder in sentences
        }

    def _candidates(self, holder: str) -> list[str]:
        earlier = self._wording.earlier_by_nearness(holder)
        alike = [entry for entry in earlier if self._mechanics.get(entry[0]) == self._mechanics[holder]]
        return list(dict.fromkeys(sentence for _, sentence in earlier[:1] + alike[:_NEAREST_OF_MECHANIC]))

    def _ask(
        self, key: str, candidates: Mapping[str, list[str]], sentences: Mapping[str, str]
    ) -> dict[str, str | None]:
        rules = [{"new": sentences.get(holder), "earlier": near} for holder, near in candidates.items()]
        messages = job_messages(load_prompt(JUDGE), {"job": JUDGE, "rules": rules})
        try:
            text = self._endpoint.ask(key, JUDGE, messages, context=candidates)
            numbers = json_reply(text, "repeats")["repeats"]
        except BadReply:
            numbers = None
        if not isinstance(numbers, list) or len(numbers) != len(candidates):
            numbers = [None] * len(candidates)
        return {
            holder: self._repeated(sentences[holder], near, number)
            for (holder, near), number in zip(candidates.items(), numbers, strict=True)
            if holder in sentences
        }

    def _repeated(self, sentence: str, near: list[str], number: Any) -> str | None:
        if type(number) is int and 0 <= number <= len(near):
            return near[number - 1] if number else None
        # With no verdict, the cosine decides.
        return near[0] if self._wording.are_close(sentence, near[0]) else None
