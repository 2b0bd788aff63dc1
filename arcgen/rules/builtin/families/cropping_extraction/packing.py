"""Several shapes are cut out and packed together."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, only, ranked, require
from arcgen.rules.builtin.parts.figures import holed, sprite
from arcgen.rules.builtin.parts.panels import join_panels
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

# name: (the trait, whether the chosen shapes have it)
_TRAITS = {
    "holed": ("holed", True),
    "unholed": ("holed", False),
    "symmetric": ("symmetric", True),
    "asymmetric": ("symmetric", False),
}


def _tile(stage: Stage, side: int, which: str, chosen: bool) -> Canvas:
    """A square figure that the selector does or does not choose."""
    trait, has = _TRAITS[which]
    maker = stage.kind if has != chosen else holed if trait == "holed" else sprite
    return until(lambda: maker(stage.rng, side, side), lambda p: bool(SELECTORS[which].choose([p])) == chosen)


@dataclass(frozen=True)
class PackChosen(Family):
    """The shapes with a trait are cut out and joined in a line."""

    mechanic = "cropping_extraction"
    categories = ("object_centric", "compositional")
    relation = "extract_or_compress"

    which: str = part(*_TRAITS)
    order: str = part("kept", "from_dot")
    dot: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        side, length = sorted(output_shape)
        count = length // side
        return 3 <= side <= 5 and count >= 2 and shape[0] * shape[1] >= 1.5 * (count + 1) * (side + 1) ** 2

    def sentence(self) -> str:
        order = (
            "in their order along it"
            if self.order == "kept"
            else "the one nearest the $dot corner cell along it first"
        )
        return (
            f"{SELECTORS[self.which].phrase} is cut out. They are joined without gaps along the direction in "
            "which they are more spread out, "
            f"{order}{'' if self.order == 'kept' else ', at the $top or $left'}."
        )

    def scene(self, stage: Stage) -> Canvas:
        side, length = sorted((stage.out_rows, stage.out_cols))
        upright, count = stage.out_rows > stage.out_cols, length // side
        if self.order == "from_dot":
            corner = stage.rng.choice([(0, 0), (stage.rows - 1, stage.cols - 1)])
            stage.put(np.array([[self.dot]]), *corner)
        span = (stage.rows if upright else stage.cols) - side + 1
        for index in range(count):
            lane = np.zeros_like(stage.taken)
            start = index * span // count
            (lane if upright else lane.T)[start : max(start + 1, (index + 1) * span // count - 1)] = True
            stage.place(_tile(stage, side, self.which, True) * stage.ink(), within=lane)
        stage.scatter(
            [_tile(stage, side, self.which, False) * stage.ink() for _ in range(stage.between(2, 3))], 1
        )
        require(self.apply(stage.grid).shape[upright] == side)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        chosen = SELECTORS[self.which].split([piece for piece in find_pieces(grid) if piece.size > 1])[0]
        down, across = np.ptp([(piece.top, piece.left) for piece in chosen], axis=0)
        expect(abs(down - across) >= 2)
        backward = self.order == "from_dot" and grid[0, 0] != self.dot
        order = ranked(chosen, lambda piece: piece.top if down > across else piece.left)[
            :: 1 if backward else -1
        ]
        return np.concatenate([piece.patch for piece in order], axis=int(across > down))


def _quarter_of(stage: Stage, side: int) -> Canvas:
    """For each top-left corner, the quarter that holds a square of that side, or -1 if it lies across two."""
    row, col = np.indices(stage.grid.shape)
    lower, later = row > stage.rows // 2, col > stage.cols // 2
    clear = (lower | (row + side <= stage.rows // 2)) & (later | (col + side <= stage.cols // 2))
    return np.where(clear, 2 * lower + later, -1)


@dataclass(frozen=True)
class PackQuarters(Family):
    """One shape from each quarter is cut out, and the four are packed."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "object_centric")
    relation = "extract_or_compress"

    which: str = part("largest", *_TRAITS)
    places: str = part("kept", "crossed")
    gap: int = constant(0, 1)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        side = (output_shape[0] - self.gap) // 2
        return output_shape == (2 * side + self.gap,) * 2 and side >= 3 and min(shape) >= 3 * side + 3

    def sentence(self) -> str:
        places = "as they lay" if self.places == "kept" else "each in the corner opposite its own"
        gap = "one cell apart" if self.gap else "without gaps"
        return (
            f"From each quarter of the grid, cut out {self._phrase}. Pack the four two by two, {gap}, "
            f"{places}."
        )

    @property
    def _phrase(self) -> str:
        return SELECTORS[self.which].phrase.replace("each", "the")

    def scene(self, stage: Stage) -> Canvas:
        side = (stage.out_rows - self.gap) // 2
        plain = self.which == "largest"
        for quarter in range(4):
            figure = stage.shape(side, side) if plain else _tile(stage, side, self.which, True)
            stage.place(figure * stage.ink(), within=_quarter_of(stage, side) == quarter)
        extras = [stage.figure(2) if plain else _tile(stage, 3, self.which, False) for _ in range(5)]
        placed = [stage.try_place(extra * stage.ink(), within=_quarter_of(stage, 3) >= 0) for extra in extras]
        require(sum(piece is not None for piece in placed) >= 2)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        quarters: list[list[Piece]] = [[], [], [], []]
        for piece in find_pieces(grid):
            quarters[2 * (piece.top > grid.shape[0] // 2) + (piece.left > grid.shape[1] // 2)].append(piece)
        tiles = [
            only(SELECTORS[self.which].choose(pieces)).patch
            for pieces in quarters[:: 1 if self.places == "kept" else -1]
        ]
        require(len({tile.shape for tile in tiles}) == 1)
        return join_panels([tiles[:2], tiles[2:]], 0, divider=self.gap)
