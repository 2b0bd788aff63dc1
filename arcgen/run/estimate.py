"""What a plan is likely to cost, worked out without a request."""

import math
from dataclasses import dataclass

from arcgen.plan import Plan
from arcgen.run.settings import Settings

# Per kept task, as `python -m benchmarks tokens` measures them on model-written replies, rounded up.
_PROGRAM_CALLS = 1.2
_PROGRAM_INPUT_TOKENS = 1300
_PROGRAM_OUTPUT_TOKENS = 800

# The original arc-task-gen's published run took 758 calls for 400 tasks.
_GRIDS_CALLS = 758 / 400
_GRIDS_INPUT_TOKENS_PER_CALL = 900
# Compact JSON spends a token on each digit and one on each comma.
_TOKENS_PER_CELL = 2


@dataclass(frozen=True)
class Estimate:
    calls: int
    input_tokens: int
    output_tokens: int


def estimate(plan: Plan, author: str) -> Estimate:
    count = len(plan.slots)
    if author == "program":
        calls = math.ceil(count * _PROGRAM_CALLS)
        return Estimate(calls, count * _PROGRAM_INPUT_TOKENS, count * _PROGRAM_OUTPUT_TOKENS)
    cells = sum(math.prod(shape) for slot in plan.slots for pair in slot.pair_shapes for shape in pair)
    calls = math.ceil(count * _GRIDS_CALLS)
    return Estimate(
        calls, calls * _GRIDS_INPUT_TOKENS_PER_CALL, round(cells * _TOKENS_PER_CELL * _GRIDS_CALLS)
    )


def describe_cost(plan: Plan, settings: Settings) -> str:
    author = "grids" if settings.author == "grids" else "program"
    guess, price = estimate(plan, author), settings.endpoint.price
    cost = f", about ${price.cost(guess.input_tokens, guess.output_tokens):,.2f}" if price else ""
    line = (
        f"Estimate for the {author} author: {guess.calls:,} calls, {guess.input_tokens:,} input tokens and "
        f"{guess.output_tokens:,} output tokens{cost}. Reasoning tokens come on top, and a weaker "
        "model needs more retries."
    )
    return f"The built-in author makes no calls.\n{line}" if settings.author == "builtin" else line
