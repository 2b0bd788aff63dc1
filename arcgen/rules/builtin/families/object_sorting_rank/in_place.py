"""Shapes change places or colours according to their rank."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only, ranked, require
from arcgen.rules.builtin.parts.measures import Measuring, room_for
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect


@dataclass(frozen=True)
class LineUp(Measuring):
    """Shapes are lined up in the order of a count."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "object_centric")

    moves: str = part("shapes", "forms", "gathered")
    direction: str = part("fixed", "flag")
    flag: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.moves == "forms" else 1), 6

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return shape[0] >= 7 and shape[1] >= 11

    def sentence(self) -> str:
        side = "$left" if self.direction == "fixed" else "side of the $flag corner cell"
        moves = {
            "shapes": "The shapes along the $bottom edge are lined up again",
            "forms": "The shapes along the $bottom edge are lined up again",
            "gathered": "The shapes are gathered along the $bottom edge",
        }
        colors = " The colours keep their old order from that side." if self.moves == "forms" else ""
        return (
            f"{moves[self.moves]}, one cell apart, starting at the {side} with the one that has the most "
            f"{self._noun} and going on in falling order.{colors}"
        )

    def scene(self, stage: Stage) -> Canvas:
        flipped = self.direction == "flag" and stage.rng.random() < 0.5
        if self.direction == "flag":
            stage.put(blank(1, 1, self.flag), 0, 0)
        counts = self._different_counts(stage, min(5, max(3, (stage.cols + 1) // 4)))
        colors = (
            stage.distinct_inks(3, len(counts)) if self.moves == "forms" else [stage.ink() for _ in counts]
        )
        shapes, left = [], 0
        for shape in self._shapes(stage, counts[: len(colors)], colors):
            if left + shape.shape[1] <= stage.cols and len(shape) <= stage.rows - 2:
                shapes.append((shape, left))
                left += shape.shape[1] + 1
        require(len(shapes) >= 3)
        for shape, left in shapes:
            if self.moves == "gathered":
                stage.place(shape)
            else:
                stage.put(shape, stage.rows - len(shape), left)
        return stage.grid[:, ::-1] if flipped else stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        flagged = self.direction == "flag"
        view = grid[:, ::-1] if flagged and grid[0, -1] == self.flag else grid
        require(not flagged or view[0, 0] == self.flag)
        pieces = [piece for piece in find_pieces(view) if not (flagged and piece.cells[0] == (0, 0))]
        old_order = sorted(pieces, key=lambda piece: piece.left)
        for piece in pieces:
            piece.paint(view, 0)
        left = 0
        for piece, old in zip(ranked(pieces, self._count), old_order, strict=True):
            ink = old.color if self.moves == "forms" else piece.color
            patch = np.where(piece.patch == piece.color, ink, piece.patch)
            Piece(patch, len(grid) - piece.height, left).stamp(view)
            left += piece.width + 1
        return grid


@dataclass(frozen=True)
class ColorByRank(Measuring):
    """Shapes are coloured by their rank in a count."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "compositional")

    scheme: str = part("legend", "alternate", "extremes", "passed_down")
    plain: int = color()
    first: int = color()
    last: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return {"legend": (3, 5), "passed_down": (3, 5)}.get(self.scheme, (1, 6))

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 7 and shape[0] * shape[1] >= 100

    def sentence(self) -> str:
        scheme = {
            "legend": (
                "In that order the $plain shapes take the colours of the strip in the $top_left corner, "
                "read from the corner"
            ),
            "alternate": "The first, third and fifth turn $first",
            "extremes": "The first turns $first and the last $last",
            "passed_down": "Each takes the colour of the one before it, and the first that of the last",
        }
        return f"Rank the shapes from the most {self._noun} to the fewest. {scheme[self.scheme]}."

    def scene(self, stage: Stage) -> Canvas:
        count = room_for(stage, 4 if self.scheme == "alternate" else 3, 5)
        colors = stage.distinct_inks(3, count) if self.inks[0] == 3 else [stage.ink() for _ in range(count)]
        if self.scheme == "legend":
            stage.put(np.array([colors]), 0, 0)
            colors = [self.plain] * len(colors)
        stage.scatter(self._shapes(stage, self._different_counts(stage, len(colors)), colors), len(colors))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        pieces = find_pieces(grid)
        legend = only(p for p in pieces if p.cells[0] == (0, 0)) if self.scheme == "legend" else None
        order = ranked([piece for piece in pieces if piece is not legend], self._count)
        expect(len(order) >= 3)
        own = [piece.color for piece in order]
        colors = {
            "legend": legend.patch[0].tolist() if legend else [],
            "alternate": [ink if rank % 2 else self.first for rank, ink in enumerate(own)],
            "extremes": [self.first, *own[1:-1], self.last],
            "passed_down": own[-1:] + own[:-1],
        }[self.scheme]
        for piece, ink in zip(order, colors, strict=True):
            grid[piece.box][piece.patch == piece.color] = ink
        return grid


@dataclass(frozen=True)
class SortBeadedBars(Family):
    """Bars change places by their beads."""

    mechanic = "object_sorting_rank"
    categories = ("numerical", "object_centric")

    key: str = part("beads", "plain", "highest_bead")
    moves: str = part("bars", "beads", "extremes")
    bead: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return 5 <= shape[0] <= 20 and 5 <= shape[1] <= 22

    def sentence(self) -> str:
        key = {
            "beads": "how many $bead beads they have",
            "plain": "how many of their cells are not $bead beads",
            "highest_bead": "how far from the $bottom their farthest $bead bead is",
        }
        moves = {
            "bars": "They change places so that this falls from $left to $right",
            "beads": (
                "They change places so that this falls from $left to $right, but each place keeps its colour"
            ),
            "extremes": "The first and the last in that order change places",
        }
        return f"Compare the bars by {key[self.key]}. {moves[self.moves]}."

    @property
    def inks(self) -> tuple[int, int]:
        return (3 if self.moves == "beads" else 1), 7

    def scene(self, stage: Stage) -> Canvas:
        count = min(stage.rows - 2, (stage.cols + 1) // 2, 6)
        width = 2 if stage.cols + 1 >= 3 * count else 1
        left = stage.between(0, stage.cols + 1 - count * (width + 1))
        for index, value in enumerate(stage.rng.sample(range(1, stage.rows - 1), count)):
            bar = self._bar(stage, value, stage.between(value + 1, stage.rows))
            stage.put(bar[:, None].repeat(width, axis=1), stage.rows - len(bar), left + index * (width + 1))
        return stage.grid

    def _bar(self, stage: Stage, value: int, height: int) -> Canvas:
        bar = np.full(height, stage.ink())
        if self.key == "highest_bead":
            bar[[-value, -stage.between(1, value)]] = self.bead
        else:
            bar[stage.rng.sample(range(height), value if self.key == "beads" else height - value)] = self.bead
        return bar

    def apply(self, grid: Canvas) -> Canvas:
        bars = sorted(find_pieces(grid), key=lambda piece: piece.left)
        expect(len(bars) >= 3 and all(bar.is_rectangle and bar.width == bars[0].width for bar in bars))
        order = ranked(bars, self._value)
        if self.moves == "extremes":
            order = [{order[0]: order[-1], order[-1]: order[0]}.get(bar, bar) for bar in bars]
        out = 0 * grid
        for place, bar in zip(bars, order, strict=True):
            ink = only(ink for ink in (place if self.moves == "beads" else bar).colors if ink != self.bead)
            Piece(np.where(bar.patch == self.bead, self.bead, ink), bar.top, place.left).stamp(out)
        return out

    def _value(self, bar: Piece) -> int:
        beads = bar.patch[:, 0] == self.bead
        values = {"beads": beads.sum(), "plain": (~beads).sum(), "highest_bead": bar.height - beads.argmax()}
        return int(values[self.key])
