"""The symmetries that a picture can have about its centre."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.parts.canvas import Canvas, require
from arcgen.rules.builtin.parts.regularity import numbered
from arcgen.rules.builtin.parts.textures import noise, patchwork

# The share of a mosaic that is single cells, on top of its blocks.
_GRAIN = (0.2, 1.0)


@dataclass(frozen=True)
class Symmetry:
    # Follows the word "symmetric".
    phrase: str
    # The picture under each of its moves, starting with the picture as it is.
    moves: Callable[[Canvas], list[Canvas]]
    square: bool = False

    def allows(self, shape: Shape) -> bool:
        return not self.square or shape[0] == shape[1]

    def images(self, picture: Canvas) -> Canvas:
        require(self.allows((picture.shape[0], picture.shape[1])))
        return np.array(self.moves(picture))

    def classes(self, rows: int, cols: int) -> Canvas:
        """For each cell, the number of the first cell that must equal it."""
        classes: Canvas = self.images(numbered(rows, cols)).min(axis=0)
        return classes

    def imposed(self, picture: Canvas) -> Canvas:
        """The symmetric picture that starts like this one."""
        return picture.ravel()[self.classes(*picture.shape)]

    def completed(self, picture: Canvas) -> Canvas:
        """The picture together with its images, which must not clash."""
        images = self.images(picture)
        whole: Canvas = images.max(axis=0)
        require(((images == whole) | (images == 0)).all())
        return whole

    def mosaic(self, rng: Random, rows: int, cols: int, colors: Sequence[int]) -> Canvas:
        """Small blocks whose colours drift in rings round the centre, which helps the eye to find it."""
        shades = range(1, 3 + (len(colors) > 4) + (len(colors) > 6))
        specks = noise(rng, rows, cols, shades, rng.uniform(*_GRAIN))
        blocks = np.where(specks, specks, patchwork(rng, rows, cols, shades))
        down, across = (np.abs(2 * np.arange(side) - side + 1) for side in (rows, cols))
        square, diamond = np.maximum.outer(down, across), np.add.outer(down, across)
        reach = rng.choice([square, diamond, square + diamond])
        rings = reach * max(1, len(colors) - 2) // (reach.max() + 1)
        return self.imposed(np.array(colors)[(blocks + rings) % len(colors)])


SYMMETRIES = {
    "mirror": Symmetry("about a $vertical axis", lambda p: [p, p[:, ::-1]]),
    "mirrors": Symmetry(
        "about a horizontal and a vertical axis", lambda p: [p, p[:, ::-1], p[::-1], p[::-1, ::-1]]
    ),
    "half_turn": Symmetry("under half a turn", lambda p: [p, p[::-1, ::-1]]),
    "quarter_turn": Symmetry("under quarter turns", lambda p: [p, p.T[::-1], p[::-1, ::-1], p[::-1].T], True),
    "diagonal": Symmetry("about the diagonal from the $top_left", lambda p: [p, p.T], True),
    "diagonals": Symmetry("about both diagonals", lambda p: [p, p.T, p[::-1, ::-1], p[::-1, ::-1].T], True),
}
