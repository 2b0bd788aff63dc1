"""What a dry run says of a plan. None of it needs a request."""

from collections.abc import Iterable
from pathlib import Path

from arcgen.authors.cost import estimate
from arcgen.plan import Plan
from arcgen.run.exclusions import read_exclusions
from arcgen.run.settings import Settings
from arcgen.sets.reference import Reference


def describe_cost(plan: Plan, settings: Settings, reference: Reference) -> str:
    author = "grids" if settings.author == "grids" else "program"
    guess, price = estimate(plan.slots, author, reference), settings.endpoint.price
    cost = f", about ${price.cost(guess.input_tokens, guess.output_tokens):,.2f}" if price else ""
    line = (
        f"Estimate for the {author} author: {guess.calls:,} calls, {guess.input_tokens:,} input tokens and "
        f"{guess.output_tokens:,} output tokens{cost}. Reasoning tokens come on top, and a weaker "
        "model needs more retries."
    )
    return f"The built-in author makes no calls.\n{line}" if settings.author == "builtin" else line


def shortfall(
    plan: Plan, settings: Settings, reference: Reference, exclude: Iterable[str | Path]
) -> str | None:
    """Where the built-in author expects to fall short of the plan."""
    excluded = read_exclusions(exclude)
    if settings.author != "builtin":
        return None
    from arcgen.authors.builtin.author import BuiltinAuthor
    from arcgen.run.history import History

    author = BuiltinAuthor(plan.slots, reference, 1)
    try:
        History(author).exclude(excluded)
        return author.forecast_notice(plan.slots)
    finally:
        author.stop()
