"""The flags of every script that calls a model."""

import argparse
import json
import math
from collections.abc import Mapping
from typing import Any

from arcgen.cli.arguments import positive_int
from arcgen.endpoint.options import (
    DEFAULT_MODEL,
    DEFAULT_TIMEOUT_SECONDS,
    DEFAULT_WORKERS,
    EndpointOptions,
    Price,
)


def endpoint_options(args: argparse.Namespace, saved: Mapping[str, Any] | None = None) -> EndpointOptions:
    """Flags win over what a run has saved, and that over the environment and the defaults."""
    given = {name: value for name, value in vars(args).items() if value is not None}
    return EndpointOptions.from_json({**(saved or {}), **given})


def add_endpoint_arguments(parser: argparse.ArgumentParser) -> None:
    """None of these has a default here, so that a resume can tell which were given."""
    add = parser.add_argument_group("endpoint (set OPENAI_API_KEY, OPENAI_BASE_URL or both)").add_argument
    add("--model", help=f"default: ARCGEN_MODEL, or {DEFAULT_MODEL}")
    add("--max-workers", type=positive_int, metavar="N", help=f"calls at once (default {DEFAULT_WORKERS})")
    add("--price", type=_price, metavar="IN,OUT", help="dollars per million tokens, to show the cost")
    add("--max-calls", type=positive_int, metavar="N", help="stop, resumably, after N billable chat calls")
    add("--max-cost", type=_positive, metavar="DOLLARS", help="stop, resumably, at this cost (needs --price)")
    add("--reasoning-effort", metavar="LEVEL", help="passed to the model, such as low or high")
    add("--max-output-tokens", type=positive_int, metavar="N", help="limit of a reply, reasoning included")
    add("--service-tier", metavar="TIER", help="such as flex, which is slower and costs half")
    add(
        "--timeout",
        type=_positive,
        metavar="SECONDS",
        help=f"give up a call after this much silence (default {DEFAULT_TIMEOUT_SECONDS})",
    )
    add(
        "--stream",
        action=argparse.BooleanOptionalAction,
        help="receive replies as they are written (default)",
    )
    add("--extra-body", type=_json_object, metavar="JSON", help="more fields for each chat request")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _positive(text: str) -> float:
    if not 0 < _number(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return float(text)


def _price(text: str) -> Price:
    amounts = list(map(_number, text.split(",")))
    if len(amounts) != 2 or not all(0 <= amount < math.inf for amount in amounts):
        raise argparse.ArgumentTypeError(f"{text!r} is not two prices of 0 or more, such as 1.25,10")
    return Price(*amounts)


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"not valid JSON: {error}") from error
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError('expected a JSON object, such as {"temperature": 0.7}')
    return value
