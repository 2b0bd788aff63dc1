"""A rule as it is stored."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RuleSource:
    """All that is needed to run a rule again: a sandboxed `program` or a built-in `recipe`."""

    kind: str
    text: str
