"""Whether a new idea repeats an earlier one. Cosine finds the candidates, and the model judges them."""

from collections.abc import Mapping
from itertools import chain, zip_longest
from typing import TypedDict

from arcgen.authors.model.wording import SIMILAR_WORDING, WordingFilter
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.replies import BadReply, job_messages, json_reply, load_prompt
from arcgen.rules.rejection import Rejection

JUDGE = "judge"

# How long a question's list may be: about 55 tokens a rule.
_LISTED_AT_LEAST = 12
_LISTED_FOR_EACH = 6


class _Question(TypedDict):
    """All new rules share one list, so that each meets the others' candidates too, at no cost."""

    # Oldest first.
    rules: list[str]
    # By attempt key, the new rule's place in the list, from 1.
    new: dict[str, int]


class Judge:
    """Safe to call from any thread."""

    def __init__(self, endpoint: Endpoint, wording: WordingFilter) -> None:
        self._endpoint = endpoint
        self._wording = wording
        self._mechanics: dict[str, str] = {}
        # What an earlier process paid for: attempt key -> (call key, question).
        self._paid: dict[str, tuple[str, _Question]] = {
            holder: (key, question)
            for key, question in endpoint.answered(JUDGE).items()
            for holder in question["new"]
        }

    def note(self, holder: str, mechanic: str) -> None:
        self._mechanics[holder] = mechanic

    def repeats(self, sentences: Mapping[str, str]) -> dict[str, Rejection]:
        """Of these claimed sentences, by attempt key, those that are not new. Raises Stopped."""
        nearest = {holder: self._candidates(holder) for holder in sentences}
        calls = dict(self._paid[holder] for holder in sentences if holder in self._paid)
        if unasked := [holder for holder, near in nearest.items() if near and holder not in self._paid]:
            listed = {holder: sentences[holder] for holder in unasked}
            by_rank = chain.from_iterable(zip_longest(*(nearest[holder].items() for holder in unasked)))
            for other, text in filter(None, by_rank):
                if len(listed) < _LISTED_AT_LEAST + _LISTED_FOR_EACH * len(unasked):
                    listed[other] = text
            order = sorted(listed, key=self._wording.arrival)
            new = {holder: place for place, holder in enumerate(order, 1) if holder in unasked}
            calls[f"{JUDGE}/{unasked[0]}"] = _Question(rules=[listed[holder] for holder in order], new=new)
        verdicts: dict[str, str | None] = {}
        for key, question in calls.items():
            verdicts |= self._ask(key, question)
        for holder in sentences.keys() - verdicts.keys():
            # With no verdict, the cosine decides.
            if closest := next(iter(nearest[holder].values()), None):
                verdicts[holder] = closest if self._wording.are_close(sentences[holder], closest) else None
        return {
            holder: Rejection(SIMILAR_WORDING, other=other)
            for holder in sentences
            if (other := verdicts.get(holder))
        }

    def _candidates(self, holder: str) -> dict[str, str]:
        """The nearest of all, then all of its mechanic: cosine follows the scene more than the action."""
        earlier = self._wording.earlier_by_nearness(holder)
        alike = [entry for entry in earlier if self._mechanics.get(entry[0]) == self._mechanics[holder]]
        return dict(earlier[:1] + alike)

    def _ask(self, key: str, question: _Question) -> dict[str, str | None]:
        """For each new rule with a usable verdict, the sentence that it repeats, if any."""
        rules, new = question["rules"], question["new"]
        block = {"job": JUDGE, "rules": dict(enumerate(rules, 1)), "new": list(new.values())}
        try:
            text = self._endpoint.ask(key, JUDGE, job_messages(load_prompt(JUDGE), block), context=question)
            numbers = json_reply(text, "repeats")["repeats"]
        except BadReply:
            return {}
        if not isinstance(numbers, list) or len(numbers) != len(new):
            return {}
        return {
            holder: rules[number - 1] if number else None
            for (holder, place), number in zip(new.items(), numbers, strict=True)
            if type(number) is int and 0 <= number < place
        }
