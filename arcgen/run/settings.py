"""The settings of a run, and the flags that both generators share."""

import argparse
import math
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from arcgen.cli.arguments import positive_int
from arcgen.cli.endpoint import add_endpoint_arguments, endpoint_options
from arcgen.core.errors import InputError
from arcgen.endpoint.options import EndpointOptions, endpoint_configured

AUTHORS = ("program", "grids", "builtin")
DEFAULT_SEED = 42


def _default_author() -> str:
    return "program" if endpoint_configured() else "builtin"


@dataclass(frozen=True)
class Settings:
    author: str = field(default_factory=_default_author)
    seed: int = DEFAULT_SEED
    secret: str = field(default_factory=lambda: secrets.token_hex(16), repr=False)
    max_rounds: int | None = None
    dedup_threshold: float | None = None
    eval_threshold: float | None = None
    endpoint: EndpointOptions = field(default_factory=EndpointOptions)

    def __post_init__(self) -> None:
        if self.author not in AUTHORS:
            raise InputError(f"no author is called {self.author!r}; choose from {', '.join(AUTHORS)}")
        if not self.secret:
            # Most likely an unset shell variable, which would give everyone the same "private" set.
            raise InputError("the secret is empty; give one, or leave it out to get a fresh one")

    @classmethod
    def from_args(cls, args: argparse.Namespace, saved: Mapping[str, Any] | None = None) -> Self:
        """Flags win over what a run has saved, and that over the defaults."""
        saved = saved or {}
        names = [setting.name for setting in fields(cls) if setting.name != "endpoint"]
        flags = {name: value for name in names if (value := getattr(args, name, None)) is not None}
        settings = cls(**{name: saved[name] for name in names if name in saved} | flags)
        return replace(settings, endpoint=endpoint_options(args, saved.get("endpoint")))

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"endpoint": self.endpoint.to_json()}

    def rounds_for(self, slot_count: int) -> int:
        return self.max_rounds or max(8, math.ceil(3 * math.log2(slot_count)))


def add_run_arguments(parser: argparse.ArgumentParser, plan_file: str, generations_dir: str) -> None:
    """Add the generators' flags. None has a default here, so that a resume can tell which were given."""
    plan = parser.add_argument_group("plan").add_argument
    plan("--seed", type=int, help=f"fixes the plan (default {DEFAULT_SEED})")
    plan("--dry-run-plan", action="store_true", help="write and show the plan and its cost; make no request")
    plan("--plan-output", type=Path, metavar="FILE", help=f"where the plan goes (default data/{plan_file})")
    plan("--plan", type=Path, metavar="FILE", help="run this saved or edited plan")

    run = parser.add_argument_group("run").add_argument
    run("--author", choices=AUTHORS, help="default: program with an endpoint, builtin without")
    run("--secret", help="fixes grids, ids and built-in rules (default: fresh entropy)")
    run("--max-rounds", type=positive_int, metavar="N", help="attempts per slot (default max(8, 3 log2 n))")
    run("--generations-dir", type=Path, metavar="DIR", help=f"default data/{generations_dir}")
    run("--dedup-threshold", type=_cosine, metavar="COS", help="reject a rule this close to an accepted one")
    run("--eval-threshold", type=_cosine, metavar="COS", help="reject a rule this close to a public one")
    run("--resume", type=Path, metavar="RUN", help="continue a run with its own plan and settings")
    run("--replace", nargs="+", metavar="ID", help="with --resume: make these tasks again (or a review.json)")
    add_endpoint_arguments(parser)


def _cosine(text: str) -> float:
    try:
        if 0 < float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0 and at most 1")
