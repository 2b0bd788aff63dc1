"""Plain rules on a ground of noise or fine wallpaper, which is how the busiest public grids look."""

from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, cells, inks, only, pad, require
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.plain import spaced
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise, unfolded, wallpaper


def _specks(stage: Stage, rows: int, cols: int) -> Canvas:
    return noise(stage.rng, rows, cols, stage.distinct_inks(2, 9), min(1, max(0.5, stage.density)))


def _fine_wallpaper(stage: Stage) -> Canvas:
    return wallpaper(_specks(stage, stage.between(3, 6), stage.between(3, 6)), stage.rows, stage.cols)


@dataclass(frozen=True)
class _OnBusyGround(Family):
    fills_grid = True
    inks = (2, 9)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 8

    def _ground(self, stage: Stage) -> Canvas:
        return _specks(stage, stage.rows, stage.cols) if stage.style % 2 else _fine_wallpaper(stage)


@dataclass(frozen=True)
class PondLine(_OnBusyGround):
    """Beyond a line, a busy picture gives way to an image of what lies before it."""

    mechanic = "reflection"
    categories = ("geometric", "pattern_completion")

    image: str = part("mirror", "turned", "rippled", "shallow")
    line: int = color()

    def sentence(self) -> str:
        image = {
            "mirror": "the mirror image of what is $above it",
            "turned": "what is $above it, turned half round",
            "rippled": "the mirror image of what is $above it, in every second $row only",
            "shallow": "the mirror image of what is $above it, for three ${row}s only",
        }
        return f"What is $below the $line line is replaced by {image[self.image]}."

    def scene(self, stage: Stage) -> Canvas:
        grid, middle = self._ground(stage), stage.rows // 2
        grid[middle if stage.style % 3 == 0 else stage.between(middle, stage.rows - 4)] = self.line
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        level = int(only(np.flatnonzero((grid == self.line).all(axis=1))))
        depth = min(level, len(grid) - level - 1, 3 if self.image == "shallow" else len(grid))
        for step in range(1, depth + 1, 2 if self.image == "rippled" else 1):
            grid[level + step] = grid[level - step, :: -1 if self.image == "turned" else 1]
        return grid


@dataclass(frozen=True)
class SlippedRows(_OnBusyGround):
    """Marked rows of a wallpaper have slipped out of step, and slide back."""

    mechanic = "translation"
    categories = ("pattern_completion", "geometric")

    outcome: str = part("closed", "wrapped", "cut")
    mark: int = color()

    def sentence(self) -> str:
        end = {
            "closed": "the bar moves to the $row's other end",
            "wrapped": "its first cells are repeated in the gap at the other end",
            "cut": "the gap at the other end turns $background",
        }
        return (
            f"Each $row that a $mark bar has pushed $rightward slides back over it, and {end[self.outcome]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        grid = _fine_wallpaper(stage)
        for row in spaced(stage, stage.between(2, 2 + stage.rows // 7), 0, stage.rows):
            push = stage.between(1, 3)
            grid[row] = np.roll(grid[row], push)
            grid[row, :push] = self.mark
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        for row in grid:
            if push := int((row != self.mark).argmax()):
                row[:] = np.roll(row, -push)
                row[-push:] = {"closed": self.mark, "wrapped": row[:push], "cut": 0}[self.outcome]
        return grid


@dataclass(frozen=True)
class SpreadSwatch(_OnBusyGround):
    """A framed sample of a busy picture is repeated over a part of it."""

    mechanic = "tiling_repetition"
    categories = ("pattern_completion", "compositional")

    over: str = part("band", "cross", "onward", "corners")
    frame: int = color()

    def sentence(self) -> str:
        over = {
            "band": "all along its own ${row}s",
            "cross": "all along its own rows and columns",
            "onward": "along its own ${row}s as far as the $right edge",
            "corners": "in the four corners of the grid",
        }
        return f"The $frame frame is repeated with its content {over[self.over]}."

    def scene(self, stage: Stage) -> Canvas:
        grid, longest = self._ground(stage), 2 if min(stage.grid.shape) < 15 else 3
        swatch = pad(grid[: stage.between(2, longest), : stage.between(2, longest)], 1, self.frame)
        room = np.zeros_like(stage.taken)
        room[:, : stage.cols - 2 * swatch.shape[1] + 1] = True
        edge = max(swatch.shape) if self.over == "corners" else 0
        grid[stage.place(swatch, edge=edge, within=room).box] = swatch
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        frame = only(find_pieces(grid == self.frame))
        swatch, (down, across) = grid[frame.box].copy(), np.indices(grid.shape)
        if self.over == "corners":
            for rows in (slice(frame.height), slice(-frame.height, None)):
                grid[rows, : frame.width] = grid[rows, -frame.width :] = swatch
            return grid
        band, post = (
            (frame.top <= down) & (down <= frame.bottom),
            (frame.left <= across) & (across <= frame.right),
        )
        covered = {"band": band, "cross": band | post, "onward": band & (across >= frame.left)}[self.over]
        return np.where(
            covered, swatch[(down - frame.top) % frame.height, (across - frame.left) % frame.width], grid
        )


@dataclass(frozen=True)
class Smears(_OnBusyGround):
    """From each marked cell of a busy picture, the colour beside it is smeared along a line."""

    mechanic = "line_drawing"
    categories = ("spatial_relational", "pattern_completion")

    course: str = part("onward", "across", "slanting", "both")
    mark: int = color()

    def sentence(self) -> str:
        course = {
            "onward": "$rightward to the edge",
            "across": "along its whole $column",
            "slanting": "diagonally towards the $bottom_right",
            "both": "$rightward and $down to the edges",
        }
        return (
            f"From each $mark cell, a line in the colour of the cell $left_of it runs {course[self.course]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        grid, count = self._ground(stage), stage.between(2, 2 + min(stage.grid.shape) // 12)
        rows, cols = (spaced(stage, count, 1, side - 3, 3) for side in grid.shape)
        # Each mark lies further down and further left than the last, so that no line runs into a mark.
        for row, col in zip(rows, reversed(cols), strict=False):
            grid[row, col - 1 : col + 1] = stage.ink(), self.mark
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        output, (down, across) = grid.copy(), np.indices(grid.shape)
        for row, col in cells(grid == self.mark):
            onward, column = (down == row) & (across > col), across == col
            slanting = (down - row == across - col) & (down > row)
            lines = {
                "onward": onward,
                "across": column,
                "slanting": slanting,
                "both": onward | column & (down > row),
            }
            output[lines[self.course] & (grid != self.mark)] = grid[row, col - 1]
        return output


@dataclass(frozen=True)
class Clearings(_OnBusyGround):
    """Solid blocks in a busy picture change the ground round them."""

    mechanic = "flood_fill"
    categories = ("object_centric", "spatial_relational")

    effect: str = part("moat", "grown", "corners", "lowered")
    block: int = color()

    def sentence(self) -> str:
        return {
            "moat": "The cells round each $block block turn $background.",
            "grown": "Each $block block grows by two cells at its $left and $right, covering the ground.",
            "corners": "Each $block block puts a 2x2 square of its colour at each of its four corners.",
            "lowered": "Each $block block changes places with the equally large patch of ground $below it.",
        }[self.effect]

    def scene(self, stage: Stage) -> Canvas:
        grid, longest = self._ground(stage), max(2, min(stage.grid.shape) // 6)
        for _ in range(stage.between(2, 4)):
            block = blank(stage.between(2, longest), stage.between(2, longest + 1), self.block)
            room = np.vstack([block, 0 * block]) if self.effect == "lowered" else pad(block, 2)
            if placed := stage.try_place(room):
                placed.draw(grid)
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        down, across = np.indices(grid.shape)
        for block in find_pieces(grid == self.block):
            # How far each cell lies outside the block, up or down and to either side.
            off_rows = np.maximum(block.top - down, down - block.bottom).clip(0)
            off_cols = np.maximum(block.left - across, across - block.right).clip(0)
            if self.effect == "lowered":
                both = grid[block.top : block.bottom + block.height + 1, block.box[1]]
                both[:] = np.roll(both, block.height, axis=0)
            elif self.effect == "moat":
                grid[np.maximum(off_rows, off_cols) == 1] = 0
            else:
                rows = off_rows == 0 if self.effect == "grown" else (off_rows > 0) & (off_rows <= 2)
                grid[rows & (off_cols > 0) & (off_cols <= 2)] = self.block
        return grid


@dataclass(frozen=True)
class KeyedPicture(_OnBusyGround):
    """Two colours of a busy picture, which a key names, change places or merge."""

    mechanic = "recolor_by_property"
    categories = ("compositional", "pattern_completion")
    inks = (3, 9)

    effect: str = part("swapped", "merged", "kept", "marked")
    line: int = color()

    def sentence(self) -> str:
        effect = {
            "swapped": "change places",
            "merged": "both become the $top one's colour",
            "kept": "stay, and all others turn $background",
            "marked": "turn $line",
        }
        key = "the two colours of the key in the $top_left corner"
        return f"In the picture $below the $line line, {key} {effect[self.effect]}."

    def scene(self, stage: Stage) -> Canvas:
        grid = self._ground(stage)
        grid[:2], grid[2] = 0, self.line
        shown = inks(grid[3:])
        require(len(shown) >= 3)
        grid[:2, 0] = stage.rng.sample(shown, 2)
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        beyond = grid[int(only(np.flatnonzero((grid == self.line).all(axis=1)))) + 1 :]
        first, second = grid[:2, 0]
        named = np.isin(beyond, (first, second))
        fresh = {"swapped": first + second - beyond, "merged": first, "kept": beyond, "marked": self.line}[
            self.effect
        ]
        beyond[:] = np.where(named, fresh, 0 if self.effect == "kept" else beyond)
        return grid


@dataclass(frozen=True)
class MirroredWindow(_OnBusyGround):
    """A framed part of a busy picture is cut out and made symmetric."""

    mechanic = "symmetry_completion"
    categories = ("geometric", "compositional", "pattern_completion")
    relation = "extract_or_compress"

    kept: str = part("half", "quarter", "turned")
    shown: str = part("content", "framed")
    frame: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        margin = 2 * (self.shown == "content")
        fits = all(out + margin < side for side, out in zip(shape, output_shape, strict=True))
        return super().suits(shape, output_shape) and fits

    def sentence(self) -> str:
        change = {
            "half": "its $right half replaced by the mirror image of its $left half",
            "quarter": "its other quarters replaced by mirror images of its $top_left one",
            "turned": "its $bottom half replaced by its $top half, turned half round",
        }
        frame = "with" if self.shown == "framed" else "without"
        return f"What the $frame frame holds is cut out, {frame} the frame, and {change[self.kept]}."

    def scene(self, stage: Stage) -> Canvas:
        grid, rim = self._ground(stage), 2 * (self.shown == "framed")
        content = _specks(stage, max(3, stage.out_rows - rim), max(3, stage.out_cols - rim))
        window = pad(content, 1, self.frame)
        grid[stage.place(window).box] = window
        require((self._symmetric(content.copy()) != content).sum() >= 2)
        return grid

    def apply(self, grid: Canvas) -> Canvas:
        window = grid[only(find_pieces(grid == self.frame)).box]
        content = self._symmetric(window[1:-1, 1:-1])
        return pad(content, 1, self.frame) if self.shown == "framed" else content

    def _symmetric(self, content: Canvas) -> Canvas:
        rows, cols = content.shape
        if self.kept == "quarter":
            return unfolded(content, rows, cols)
        if self.kept == "half":
            content[:, (cols + 1) // 2 :] = content[:, : cols // 2][:, ::-1]
        else:
            content[(rows + 1) // 2 :] = content[: rows // 2][::-1, ::-1]
        return content
