"""The settings of every script that calls a model."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple, Self

from arcgen.core.errors import InputError
from arcgen.endpoint.address import hide_secrets, setting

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
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """What is not among the saved values comes from the environment and the defaults."""
        values = {option.name: saved[option.name] for option in fields(cls) if option.name in saved}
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
