"""Shapes grow where they lie, or are enlarged to fit a frame."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only, require, scale
from arcgen.rules.builtin.parts.figures import blob, ring
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.selectors import SELECTORS, distinct_figures
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_GROWTH = {
    "double": "is enlarged to twice its size",
    "stretch": "is stretched to twice its $width",
    "bar": "is enlarged by a factor that is the length of the $bar bar in the $top_left corner",
    "along_bar": "is stretched to twice its length in the direction of the $bar bar in the $top_left corner",
}


@dataclass(frozen=True)
class GrowChosen(Family):
    """The shapes with a trait are enlarged where they lie."""

    mechanic = "scaling"
    categories = ("geometric", "object_centric")

    which: str = part(*(name for name in SELECTORS if "specks" not in name))
    growth: str = part(*_GROWTH)
    bar: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= (14 if self.growth == "bar" else 8) and shape[0] * shape[1] >= 130

    def sentence(self) -> str:
        return (
            f"{SELECTORS[self.which].phrase} {_GROWTH[self.growth]}, keeping its $top_left corner in place."
        )

    def scene(self, stage: Stage) -> Canvas:
        bar = None
        if "bar" in self.growth:
            size = (1, stage.between(2, 3)) if self.growth == "bar" else stage.rng.choice([(1, 3), (3, 1)])
            bar = stage.put(blank(*size, self.bar), 0, 0)
        down, across = self._factors(bar)
        side = 3 if min(stage.rows, stage.cols) < 22 else 4
        selector = SELECTORS[self.which]
        cast = [Piece(patch) for patch in selector.cast(stage, stage.crowd(3, 8, side + 1), side)]
        chosen = selector.split(cast)[0]
        for index, piece in enumerate(sorted(cast, key=lambda piece: piece is not chosen[0])):
            room = blank(piece.height * down, piece.width * across) if piece in chosen else 0 * piece.patch
            stamp(room, piece.patch, 0, 0)
            (stage.place if index < 3 else stage.try_place)(room)
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        bar = self._bar(pieces)
        for piece in SELECTORS[self.which].split([piece for piece in pieces if piece is not bar])[0]:
            piece.paint(grid, 0)
            stamp(grid, scale(piece.patch, *self._factors(bar)), piece.top, piece.left)
        return grid

    def reading(self, grid: Canvas) -> Shape | None:
        bar = self._bar(find_pieces(grid))
        return self._factors(bar) if bar else None

    def _bar(self, pieces: list[Piece]) -> Piece | None:
        return only(piece for piece in pieces if piece.cells[0] == (0, 0)) if "bar" in self.growth else None

    def _factors(self, bar: Piece | None) -> tuple[int, int]:
        if bar is None:
            return (2, 2) if self.growth == "double" else (1, 2)
        require(min(bar.height, bar.width) == 1)
        expect(bar.size <= 4)
        if self.growth == "bar":
            return bar.size, bar.size
        return (2, 1) if bar.height > 1 else (1, 2)


@dataclass(frozen=True)
class FitToFrames(Family):
    """A small figure is stretched to fill frames."""

    mechanic = "scaling"
    categories = ("geometric", "compositional")

    model: str = part("only", "same_color", "other_color")
    fill: str = part("own", "negative", "unframed", "consumed")
    output: str = part("in_place", "cut_out")

    @property
    def relation(self) -> str:
        return "same_size" if self.output == "in_place" else "extract_or_compress"

    @property
    def inks(self) -> tuple[int, int]:
        return 2, (4 if self.model != "other_color" else 2)

    @property
    def coherent(self) -> bool:
        return (self.fill, self.output) != ("consumed", "cut_out")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8 and max(shape) >= 14 and min(output_shape) >= 6

    def sentence(self) -> str:
        model = {
            "only": "the small figure",
            "same_color": "the small figure of its own colour",
            "other_color": "the small figure that is not of its colour",
        }
        fill = {
            "own": "",
            "negative": " The figure's cells are left empty and its empty cells are filled.",
            "unframed": " The frame is removed.",
            "consumed": " The small figures are erased.",
        }
        frame, ending = ("Each", "") if self.output == "in_place" else ("The", " Only that is output.")
        return (
            f"{frame} empty frame is filled with {model[self.model]}, stretched to "
            f"fit.{fill[self.fill]}{ending}"
        )

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(2, 2 if self.model == "other_color" else 3)
        if self.output == "cut_out":
            inner = [side - 2 * (self.fill != "unframed") for side in (stage.out_rows, stage.out_cols)]
            height, width = (next((n for n in (4, 3, 5) if side % n == 0 and side > n), 2) for side in inner)
            figures = [blob(stage.rng, height, width) for _ in colors]
            require(len({figure.tobytes() for figure in figures}) == len(figures))
            stage.place(ring(inner[0] // height * height + 2, inner[1] // width * width + 2) * colors[-1])
        else:
            figures = distinct_figures(stage, len(colors), 3)
            self._place_frames(stage, figures, colors)
        require(not any(figure.all() or _is_frame(Piece(figure)) for figure in figures))
        shown = 1 if self.model == "only" else len(colors)
        stage.scatter([figure * ink for figure, ink in zip(figures, colors, strict=True)][:shown], shown)
        return stage.grid

    def _place_frames(self, stage: Stage, figures: list[Canvas], colors: list[int]) -> None:
        largest = max(2, min(stage.rows, stage.cols) // 7)
        for index in range(1 + stage.rows * stage.cols // 230):
            own = (index + 1) % len(colors)
            height, width = figures[{"only": 0, "same_color": own, "other_color": 1 - own}[self.model]].shape
            frame = ring(height * stage.between(2, largest) + 2, width * stage.between(2, largest) + 2)
            (stage.try_place if index else stage.place)(frame * colors[own])

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        frames = [piece for piece in pieces if _is_frame(piece)]
        figures = [piece for piece in pieces if piece not in frames]
        for frame in frames:
            wanted = {"only": (True, False), "same_color": (True,), "other_color": (False,)}[self.model]
            figure = only(piece for piece in figures if (piece.color == frame.color) in wanted)
            down, across = divmod(frame.height - 2, figure.height), divmod(frame.width - 2, figure.width)
            require(down[0] and across[0] and not down[1] and not across[1])
            patch = np.where(figure.mask, 0, figure.color) if self.fill == "negative" else figure.patch
            frame.paint(grid, 0 if self.fill == "unframed" else frame.color)
            grid[frame.box][1:-1, 1:-1] = scale(patch, down[0], across[0])
        for figure in figures if self.fill == "consumed" else ():
            figure.paint(grid, 0)
        if self.output == "in_place":
            return grid
        window = grid[only(frames).box]
        return window[1:-1, 1:-1] if self.fill == "unframed" else window


def _is_frame(piece: Piece) -> bool:
    return min(piece.height, piece.width) > 4 and bool((piece.mask == ring(piece.height, piece.width)).all())
