"""Conditions on a scene that are no part of its rule.

A rule that declined every grid unlike its own scenes would seem new even where it is a public task's rule.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from arcgen.rules.builtin.parts.canvas import require

_STAGING = ContextVar("staging", default=False)


def expect(condition: object) -> None:
    """Discard the scene that is being set unless this holds. On any other grid the rule goes on."""
    if _STAGING.get():
        require(condition)


@contextmanager
def staging() -> Iterator[None]:
    """Set a scene and work out its answer, with every `expect` in force."""
    token = _STAGING.set(True)
    try:
        yield
    finally:
        _STAGING.reset(token)
