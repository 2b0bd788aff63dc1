"""A key in the grid says which colour a shape gets."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, require
from arcgen.rules.builtin.parts.figures import block, holed, sprite
from arcgen.rules.builtin.parts.measures import Measuring, room_for
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class ColorLikeExample(Measuring):
    """Plain shapes take the colour of the example with the same count."""

    mechanic = "recolor_by_property"
    categories = ("object_centric", "numerical")
    inks = (2, 4)

    key: str = part("shapes", "consumed", "bars")
    unmatched: str = part("stay", "vanish")
    plain: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9 and shape[0] * shape[1] >= 120

    def sentence(self) -> str:
        key = f"the coloured shape with the same number of {self._noun}"
        if self.key == "bars":
            key = f"the bar on the $top edge that has a cell for each of the shape's {self._noun}"
        consumed = " Those are then erased." if self.key == "consumed" else ""
        unmatched = "stays $plain" if self.unmatched == "stay" else "is erased"
        return f"Each $plain shape takes the colour of {key}.{consumed} One with no match {unmatched}."

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(2, room_for(stage, 2, 8) // 2)
        *known, unknown = self._different_counts(stage, len(colors) + 1)
        keys = []
        if self.key == "bars":
            strip = [cell for count, ink in zip(known, colors, strict=True) for cell in [ink] * count + [0]]
            stage.put(np.array([strip[:-1]]), 0, 0)
            stage.taken[0] = True
        else:
            keys = self._shapes(stage, known, colors)
        counts = [
            *known,
            unknown,
            *stage.rng.choices(known, k=max(0, room_for(stage, 2, 9) - 2 * len(known))),
        ]
        stage.scatter(keys + self._shapes(stage, counts, [self.plain] * len(counts)), len(keys) + len(known))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        keys = [piece for piece in pieces if piece.color != self.plain]
        colors = {key.size if self.key == "bars" else self._count(key): key.color for key in keys}
        require(len(colors) == len(keys) > 0)
        for piece in pieces:
            if piece in keys:
                if self.key == "consumed":
                    piece.paint(grid, 0)
            elif self._count(piece) in colors:
                grid[piece.box][piece.patch == self.plain] = colors[self._count(piece)]
            elif self.unmatched == "vanish":
                piece.paint(grid, 0)
        return grid


@dataclass(frozen=True)
class HeadedTable(Family):
    """Shapes in a table take the colour of their heading."""

    mechanic = "recolor_by_property"
    categories = ("spatial_relational", "compositional")
    inks = (2, 8)

    which: str = part("holed", "unholed", "symmetric", "asymmetric", "rectangular", "irregular", "twins")
    rest: str = part("stay", "column", "vanish")
    plain: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 9 and max(shape) >= 13

    def sentence(self) -> str:
        rest = {
            "stay": "",
            "column": " Each other one takes the colour of the bar on the $top edge that is in line with it.",
            "vanish": " The other ones are erased.",
        }
        return (
            f"Of the $plain shapes, {SELECTORS[self.which].phrase} takes the colour of the bar on the "
            "$left edge "
            f"that is in line with it.{rest[self.rest]}"
        )

    def scene(self, stage: Stage) -> Canvas:
        side = 3 if min(stage.rows, stage.cols) < 18 else stage.between(4, 5)
        tops, lefts = (range(2, length - side + 1, side + 1) for length in (stage.rows, stage.cols))
        for top in tops:
            stage.put(blank(side, 1, stage.ink()), top, 0)
        for left in lefts if self.rest == "column" else ():
            stage.put(blank(1, side, stage.ink()), 0, left)
        spots = [(top, left) for top in tops for left in lefts]
        count = min(len(spots), 12, max(4, round(stage.density * stage.grid.size / (0.7 * side**2))))
        makers = [
            stage.kind,
            holed if "holed" in self.which else sprite if "symmetric" in self.which else block,
        ]
        for spot in stage.rng.sample(spots, count):
            stage.put(stage.rng.choice(makers)(stage.rng, side, side) * self.plain, *spot)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        chosen, others = SELECTORS[self.which].split(find_pieces(np.where(grid == self.plain, grid, 0)))
        for piece in chosen:
            require(grid[piece.top, 0])
            piece.paint(grid, grid[piece.top, 0])
        for piece in others if self.rest != "stay" else ():
            piece.paint(grid, grid[0, piece.left] if self.rest == "column" else 0)
        return grid
