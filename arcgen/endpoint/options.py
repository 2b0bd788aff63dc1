"""The flags and settings of every script that calls a model."""

import argparse
import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple, Self

from arcgen.arguments import positive_int
from arcgen.endpoint.address import hide_secrets, setting
from arcgen.errors import InputError

DEFAULT_MODEL = "gpt-5.6"
DEFAULT_WORKERS = 64
DEFAULT_TIMEOUT_SECONDS = 600

# The size of the SDK's connection pool.
_MAX_WORKERS = 1000
_MAX_TIMEOUT_SECONDS = 24 * 3600
_OWN_FIELDS = ("model", "messages", "stream")


class Price(NamedTuple):
    """Dollars per million tokens."""

    input: float
    output: float

    def cost(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1e6


def endpoint_configured() -> bool:
    return bool(setting("OPENAI_API_KEY") or setting("OPENAI_BASE_URL"))


@dataclass(frozen=True)
class EndpointOptions:
    model: str = field(default_factory=lambda: setting("ARCGEN_MODEL") or DEFAULT_MODEL)
    # None if the user named none, which allows the fallback to the local model.
    embed_model: str | None = field(default_factory=lambda: setting("ARCGEN_EMBED_MODEL") or None)
    max_workers: int = DEFAULT_WORKERS
    price: Price | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    reasoning_effort: str | None = None
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    extra_body: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise InputError("--model is empty")
        if self.max_cost is not None and self.price is None:
            raise InputError("--max-cost needs --price IN,OUT (dollars per million tokens) to count by")
        if self.max_workers > _MAX_WORKERS:
            raise InputError(f"--max-workers can be {_MAX_WORKERS} at most")
        if self.timeout > _MAX_TIMEOUT_SECONDS:
            raise InputError(f"--timeout can be {_MAX_TIMEOUT_SECONDS} seconds at most")
        if own := [name for name in _OWN_FIELDS if name in (self.extra_body or {})]:
            raise InputError(f'--extra-body cannot set "{own[0]}", which this tool sets itself')
        if hide_secrets(body := json.dumps(self.extra_body)) != body:
            raise InputError("--extra-body is saved with the run, so it must not hold the endpoint's key")

    @classmethod
    def from_args(cls, args: argparse.Namespace, saved: Mapping[str, Any] | None = None) -> Self:
        """Flags win over what a run has saved, and that over the environment and the defaults."""
        names = [option.name for option in fields(cls)]
        values = {name: saved[name] for name in names if saved and name in saved}
        values |= {name: value for name in names if (value := getattr(args, name, None)) is not None}
        if values.get("price"):
            values["price"] = Price(*values["price"])
        return cls(**values)

    def to_json(self) -> dict[str, Any]:
        """The key and the base URL are never here: they are read from the environment each time."""
        return asdict(self)

    def optional_parameters(self) -> dict[str, Any]:
        """Only what the user set, since some server refuses each optional parameter."""
        effort = {"reasoning_effort": self.reasoning_effort} if self.reasoning_effort else {}
        return (self.extra_body or {}) | effort


def add_endpoint_arguments(parser: argparse.ArgumentParser) -> None:
    """None of these has a default here, so that a resume can tell which were given."""
    add = parser.add_argument_group("endpoint (set OPENAI_API_KEY, OPENAI_BASE_URL or both)").add_argument
    add("--model", help=f"default: ARCGEN_MODEL, or {DEFAULT_MODEL}")
    add("--max-workers", type=positive_int, metavar="N", help=f"calls at once (default {DEFAULT_WORKERS})")
    add("--price", type=_price, metavar="IN,OUT", help="dollars per million tokens, to show the cost")
    add("--max-calls", type=positive_int, metavar="N", help="stop, resumably, after this many chat calls")
    add("--max-cost", type=_positive, metavar="DOLLARS", help="stop, resumably, at this cost (needs --price)")
    add("--reasoning-effort", metavar="LEVEL", help="passed to the model, such as low or high")
    add("--timeout", type=_positive, metavar="SECONDS", help=f"per call (default {DEFAULT_TIMEOUT_SECONDS})")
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
