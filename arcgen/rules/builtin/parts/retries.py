"""Trying a small step of a scene again when it is unlucky, so that the whole scene is not lost."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from arcgen.rules.builtin.parts.canvas import Canvas, Unfit, require
from arcgen.rules.builtin.parts.pieces import Piece

T = TypeVar("T")

_TRIES = 10


def persist(make: Callable[[], T]) -> T:
    for _ in range(_TRIES - 1):
        with suppress(Unfit):
            return make()
    return make()


def until(make: Callable[[], Canvas], good: Callable[[Piece], object]) -> Canvas:
    """Make patches until one is good."""

    def checked() -> Canvas:
        patch = make()
        require(good(Piece(patch)))
        return patch

    return persist(checked)


def add_each(items: Iterable[T], add: Callable[[T], object], least: int) -> list[T]:
    """Add these items to a scene, and return those that found room."""
    added = []
    for item in items:
        with suppress(Unfit):
            persist(partial(add, item))
            added.append(item)
    require(len(added) >= least)
    return added


def try_adding(add: Callable[[], object], most: int, least: int = 1) -> None:
    """Add `least` things to a scene, and up to `most` if there is room. A failed `add` changes nothing."""
    for _ in range(least):
        persist(add)
    added = least
    for _ in range(2 * (most - least)):
        if added < most:
            with suppress(Unfit):
                add()
                added += 1
