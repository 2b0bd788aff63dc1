"""What scoring a model is likely to cost, worked out without a request."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from arcgen.endpoint.options import FLEX, EndpointOptions
from arcgen.scoring.asking import Exam
from arcgen.scoring.sets import ScoredSet
from arcgen.scoring.solvers import sizes

# Tokenizers differ most in how they split numbers: OpenAI's take up to three digits, many others only one.
_FEWEST_TOKENS = re.compile(r"[0-9]{1,3}|[A-Za-z]+|\n+|[^\w\s]")
_MOST_TOKENS = re.compile(r"[0-9]|[A-Za-z]+|\n+|[^\w\s]")
_REASONING_TOKENS = 10_000


class Load(NamedTuple):
    calls: int
    input_tokens: int
    # Of the answers alone.
    output_tokens: int


@dataclass(frozen=True)
class CostEstimate:
    options: EndpointOptions
    tasks: str
    # If every next attempt is right and three digits are one token.
    least: Load
    # If none is right and every digit is a token.
    most: Load

    def lines(self) -> Iterator[str]:
        least, most, price = self.least, self.most, self.options.price
        yield f"Dry run for {self.options.model} on {self.tasks}. Nothing was sent or written."
        if not most.calls:
            yield "Every reply is already in the journal, so no call is needed."
            return
        why = ", since none follows a right answer" if least.calls < most.calls else ""
        yield f"Calls still to make: {_range('{:,}', least.calls, most.calls)}{why}."
        yield f"Input tokens: {least.input_tokens:,} to {most.input_tokens:,}."
        yield f"Output tokens for the answers alone: {least.output_tokens:,} to {most.output_tokens:,}."
        if not price:
            yield "Reasoning tokens come on top, and can be most of the bill. --price IN,OUT shows the cost."
            return
        low, high = (price.cost(load.input_tokens, load.output_tokens) for load in (least, most))
        yield f"Cost without reasoning: ${low:,.2f} to ${high:,.2f}."
        low, high = (price.cost(0, load.calls * _REASONING_TOKENS) for load in (least, most))
        yield f"Every {_REASONING_TOKENS:,} tokens of reasoning a call add {_range('${:,.2f}', low, high)}."
        if self.options.service_tier == FLEX:
            yield "The calls that the flex tier serves cost half of this."


def _range(form: str, low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(map(form.format, (low, high))))


def estimate_cost(
    sets: Mapping[str, ScoredSet], options: EndpointOptions, attempts: int, journal: Path
) -> CostEstimate:
    questions = Exam(sets, options, attempts).still_to_ask(journal)

    def load(token: re.Pattern[str], calls: list[int]) -> Load:
        def tokens(texts: list[str]) -> int:
            return sum(count * len(token.findall(text)) for count, text in zip(calls, texts, strict=True))

        prompts, targets = [one.prompt for one in questions], [one.target for one in questions]
        return Load(sum(calls), tokens(prompts), tokens(targets))

    least = load(_FEWEST_TOKENS, [1] * len(questions))
    most = load(_MOST_TOKENS, [attempts - len(one.outcomes) for one in questions])
    return CostEstimate(options, sizes(sets), least, most)
