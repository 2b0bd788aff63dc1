"""Small tiles, and the ways in which a copy of one can differ from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arcgen.rules.builtin.parts.canvas import Canvas, inks, only, require, same, trim
from arcgen.rules.builtin.parts.retries import persist
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise


@dataclass(frozen=True)
class Change:
    phrase: str
    make: Callable[[Canvas], Canvas]
    # The number of colours that the tile must have, if it matters.
    colors: int | None = None

    @property
    def inks(self) -> tuple[int, int]:
        return self.colors or 1, self.colors or 4


def _negative(tile: Canvas) -> Canvas:
    return np.where(tile == 0, only(inks(tile)), 0)


def _swapped(tile: Canvas) -> Canvas:
    require(len(inks(tile)) == 2)
    return np.where(tile == 0, 0, sum(inks(tile)) - tile)


CHANGES = {
    "same": Change("unchanged", lambda tile: tile),
    "mirrored": Change("mirrored $left to $right", np.fliplr),
    "flipped": Change("mirrored $top to $bottom", np.flipud),
    "half_turned": Change("turned by half a turn", lambda tile: tile[::-1, ::-1]),
    "negative": Change("in negative (coloured and $background cells change places)", _negative, 1),
    "swapped": Change("shown with the two colours exchanged", _swapped, 2),
}


def is_lopsided(tile: Canvas) -> bool:
    """Whether mirroring or half a turn shows."""
    return not any(same(tile, other) for other in (tile[::-1], tile[:, ::-1], tile[::-1, ::-1]))


def motif(stage: Stage, rows: int, cols: int, colors: Sequence[int], density: float = 0.65) -> Canvas:
    """A lopsided tile that reaches all four sides of its box, its colours in uneven shares."""
    colors = colors[: max(2, rows * cols // 2 + 1)]
    share = max(density, 0.45) if len(colors) > 1 else min(max(density, 0.45), 0.75)

    def draw() -> Canvas:
        uneven = [*colors, *stage.rng.choices(colors, k=len(colors))]
        tile = noise(stage.rng, rows, cols, uneven, min(1, share + stage.rng.uniform(0, 0.12)))
        require(is_lopsided(tile) and trim(tile).shape == tile.shape)
        return tile

    return persist(draw)
