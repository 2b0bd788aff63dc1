"""The settings of every script that calls a model."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, NamedTuple, Self

from arcgen.core.errors import InputError
from arcgen.endpoint.address import hide_secrets, setting

DEFAULT_MODEL = "gpt-5.6"
DEFAULT_WORKERS = 64
# A model that hides its reasoning sends nothing while it thinks, which can take an hour.
DEFAULT_TIMEOUT_SECONDS = 3600
FLEX = "flex"
LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")

# The size of the SDK's connection pool.
_MAX_WORKERS = 1000
_MAX_TIMEOUT_SECONDS = 24 * 3600
_OWN_FIELDS = ("model", "messages", "stream", "stream_options")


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
    # Seconds of silence, however long the whole reply takes.
    timeout: float = DEFAULT_TIMEOUT_SECONDS
    extra_body: dict[str, Any] | None = None
    max_output_tokens: int | None = None
    service_tier: str | None = None
    stream: bool = True

    def __post_init__(self) -> None:
        if not self.model.strip():
            raise InputError("--model is empty")
        if self.max_cost is not None and self.price is None:
            raise InputError("--max-cost needs --price IN,OUT (dollars per million tokens) to count by")
        if self.max_workers > _MAX_WORKERS:
            raise InputError(f"--max-workers can be {_MAX_WORKERS} at most")
        if self.timeout > _MAX_TIMEOUT_SECONDS:
            raise InputError(f"--timeout can be {_MAX_TIMEOUT_SECONDS} seconds at most")
        if self.max_output_tokens is not None and self.max_output_tokens < 1:
            raise InputError("--max-output-tokens must be 1 or more")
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

    @property
    def output_limit(self) -> int | None:
        """The most tokens that a reply may have, however it was given. None leaves it to the server."""
        given = [self.max_output_tokens, *map((self.extra_body or {}).get, LIMIT_FIELDS)]
        return next((limit for limit in given if isinstance(limit, int) and limit > 0), None)

    def optional_parameters(self) -> dict[str, Any]:
        """The effort and the extra fields. Only what the user set, since some server refuses each."""
        effort = {"reasoning_effort": self.reasoning_effort} if self.reasoning_effort else {}
        return (self.extra_body or {}) | effort

    def reply_settings(self) -> dict[str, Any]:
        """Those that change what the model writes. The tier does not, and a limit only cuts it short."""
        ignored = ("service_tier", *LIMIT_FIELDS)
        return {name: value for name, value in self.optional_parameters().items() if name not in ignored}

    def measurement(self) -> dict[str, Any]:
        """All that, besides the model, makes one score differ from another."""
        return self.reply_settings() | ({"max_output_tokens": self.output_limit} if self.output_limit else {})
