"""The settings of a run."""

import math
import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from arcgen.core.errors import InputError
from arcgen.endpoint.options import EndpointOptions, endpoint_configured

AUTHORS = ("program", "grids", "builtin")
DEFAULT_SEED = 42
SECRET_VARIABLE = "ARCGEN_SECRET"

_FIXED_BY_RUN = ("author", "seed", "secret")


def _default_author() -> str:
    return "program" if endpoint_configured() else "builtin"


def _default_secret() -> str:
    return os.environ.get(SECRET_VARIABLE, secrets.token_hex(16))


@dataclass(frozen=True)
class Settings:
    author: str = field(default_factory=_default_author)
    seed: int = DEFAULT_SEED
    secret: str = field(default_factory=_default_secret, repr=False)
    max_rounds: int | None = None
    dedup_threshold: float | None = None
    eval_threshold: float | None = None
    endpoint: EndpointOptions = field(default_factory=EndpointOptions)

    def __post_init__(self) -> None:
        if self.author not in AUTHORS:
            raise InputError(f"no author is called {self.author!r}; choose from {', '.join(AUTHORS)}")
        if not self.secret:
            # Most likely an unset shell variable, which would give everyone the same "private" set.
            raise InputError(
                f"the secret is empty; give one, or leave out --secret and unset {SECRET_VARIABLE} "
                "to get a fresh one"
            )
        if self.max_rounds is not None and self.max_rounds < 1:
            raise InputError("--max-rounds must be 1 or more")

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Settings and endpoint options side by side, as flags give them. The rest take their defaults."""
        own = {name: values[name] for name in _OWN_NAMES if name in values}
        return cls(**own, endpoint=EndpointOptions.from_json(values))

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """The settings with which a run goes on."""
        if unknown := changes.keys() - set(SETTING_NAMES):
            raise InputError(f"{min(unknown)} is not a setting; choose from {', '.join(SETTING_NAMES)}")
        for name in _FIXED_BY_RUN:
            if changes.get(name) not in (None, getattr(self, name)):
                raise InputError(f"--{name} differs from this run's own; leave it out to resume")
        if self.author == "builtin" and changes.get("model") not in (None, self.endpoint.model):
            raise InputError("this run has the built-in author, which calls no model; leave out --model")
        own = {name: changes[name] for name in changes if name in _OWN_NAMES and name not in _FIXED_BY_RUN}
        return replace(
            self, **own, endpoint=EndpointOptions.from_json({**self.endpoint.to_json(), **changes})
        )

    @property
    def author_text(self) -> str:
        return self.author if self.author == "builtin" else f"{self.author} with {self.endpoint.model}"

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"endpoint": self.endpoint.to_json()}

    def rounds_for(self, slot_count: int) -> int:
        return self.max_rounds or max(8, math.ceil(3 * math.log2(slot_count)))


_OWN_NAMES = [setting.name for setting in fields(Settings) if setting.name != "endpoint"]
SETTING_NAMES = [*_OWN_NAMES, *(option.name for option in fields(EndpointOptions))]
