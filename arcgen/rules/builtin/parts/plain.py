"""What the plain families have in common: their bases, and the simple things that their scenes show."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, Unfit, blank, grow, inside, require, turns
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise, patchwork, unfolded

_MOST_PROPS = 12
_MOST_MISSES = 5
_SPOTS_TRIED = 6
_PATCH_SIDE = 3
# A smaller grid may show a single object.
_HOLDS_TWO = 100
_ROOMY_AREA = 400
# A larger picture of single cells would read as noise.
_GRAINY_AREA = 36


def populate(stage: Stage, add: Callable[[int], object], least: int = 2) -> Canvas:
    """Call `add` with one colour after another, until the scene has its colours and its density."""
    added, misses, ink = 0, 0, stage.ink()
    wanted = max(least, 2, stage.inks_wanted)
    while added < _MOST_PROPS and misses < _MOST_MISSES and (added < wanted or stage.sparse):
        try:
            add(ink)
        except Unfit:
            misses += 1
        else:
            added, ink = added + 1, stage.ink()
    require(added >= least)
    return stage.grid


def span(stage: Stage, least: int, extra: int = 0) -> int:
    """A length from `least` up to what suits the grid and the density, or `extra` more."""
    return stage.between(least, max(least + 1, stage.side + extra))


def odd_span(stage: Stage, least: int, extra: int = 0) -> int:
    return span(stage, least, extra) | 1


def any_way(stage: Stage, patch: Canvas) -> Canvas:
    return turns(patch)[stage.between(0, 3)]


def picture(stage: Stage, rows: int, cols: int, least: int = 1) -> Canvas:
    """A design in the scene's colours, at about its density, that is not all of one colour."""
    colors = stage.distinct_inks(least, 9)
    share = min(max(stage.density + stage.rng.uniform(0, 0.1), 0.35), 1 if len(colors) > 1 else 0.65)
    if rows * cols <= _GRAINY_AREA:
        return noise(stage.rng, rows, cols, colors + stage.rng.choices(colors, k=2), share)
    colors *= 1 + 4 // len(colors)
    colors += [0] * round(len(colors) * (1 - share) / share)
    stage.rng.shuffle(colors)
    return patchwork(stage.rng, rows, cols, colors)


def whole_picture(stage: Stage, least: int = 1) -> Canvas:
    return picture(stage, stage.rows, stage.cols, least)


def quilt(stage: Stage, least: int, most: int = _MOST_PROPS) -> Canvas:
    """The grid cut into `least` to `most` solid rectangles, whose colours repeat only if they must."""
    grid = np.zeros_like(stage.grid)
    patches = [grid]
    for _ in range(min(most, max(least + stage.between(0, 2), stage.inks_wanted)) - 1):
        largest = max(range(len(patches)), key=lambda index: patches[index].size)
        patch = (
            patches[largest] if patches[largest].shape[0] > patches[largest].shape[1] else patches[largest].T
        )
        if len(patch) >= 2 * _PATCH_SIDE:
            patches[largest : largest + 1] = np.split(
                patch, [stage.between(_PATCH_SIDE, len(patch) - _PATCH_SIDE)]
            )
    for patch, ink in zip(patches, cycle(stage.distinct_inks(min(len(patches), len(stage.inks))))):
        patch[:] = ink
    return grid


def cell_count(count: int) -> str:
    return "one cell" if count == 1 else f"{count} cells"


def is_multiple(shape: Shape, output_shape: Shape, down: int, across: int) -> bool:
    return min(shape) >= 2 and output_shape == (shape[0] * down, shape[1] * across)


def spaced(stage: Stage, count: int, start: int, stop: int, step: int = 2) -> list[int]:
    """Up to `count` rising numbers from that range, each at least `step` more than the one before."""
    count = min(count, (stop - start + step - 1) // step)
    require(count > 0)
    chosen = stage.rng.sample(range(start, stop - (count - 1) * (step - 1)), count)
    return [value + index * (step - 1) for index, value in enumerate(sorted(chosen))]


def lanes(stage: Stage, length: int, cells_each: float, least: int = 2) -> list[int]:
    """Rows or columns, never neighbours, for things of that many cells: enough for density and colours."""
    count = max(least, stage.inks_wanted, round(stage.density * stage.grid.size / cells_each))
    found = spaced(stage, count, int(stage.clear_rim), length - stage.clear_rim)
    require(len(found) >= least)
    return found


@dataclass(frozen=True)
class Inked(Family):
    """A family that draws either in each object's own colour or in a fixed one."""

    paint: str = part("own", "fixed")
    accent: int = color()

    def _ink(self, own: int) -> int:
        return own if self.paint == "own" else self.accent

    def _in_ink(self, owner: str = "") -> str:
        if self.paint == "fixed":
            return "in $accent"
        return f"in the {owner}'s colour" if owner else "in its colour"


@dataclass(frozen=True)
class EachShape(Family):
    """A family that does the same to every object, whatever else the grid holds."""

    @abstractmethod
    def prop(self, stage: Stage, ink: int) -> Canvas:
        """One object for a scene."""

    @abstractmethod
    def becomes(self, piece: Piece, grid: Canvas) -> list[Piece]:
        """What stands for this object in the output, the lowest layer first."""

    @property
    def fewest_props(self) -> int:
        return 1

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 5

    def scene(self, stage: Stage) -> Canvas:
        least = max(self.fewest_props, 1 + (stage.grid.size > _HOLDS_TWO))
        return populate(stage, lambda ink: self._add(stage, self.prop(stage, ink)), least)

    def apply(self, grid: Canvas) -> Canvas:
        output = np.zeros_like(grid)
        for piece in find_pieces(grid):
            for layer in self.becomes(piece, grid):
                layer.draw(output)
        return output

    def _add(self, stage: Stage, prop: Canvas) -> None:
        """Place it with room for what it becomes."""
        layers = [Piece(prop), *self.becomes(Piece(prop), stage.grid)]
        top, left = min(layer.top for layer in layers), min(layer.left for layer in layers)
        bottom, right = max(layer.bottom for layer in layers), max(layer.right for layer in layers)
        room = blank(bottom - top + 1, right - left + 1)
        Piece(prop, -top, -left).draw(room)
        stage.place(room, gap=2 if stage.grid.size > _ROOMY_AREA else 1)


@dataclass(frozen=True)
class EachShapeToEdge(EachShape):
    """The same, where what an object becomes reaches to the grid's edge. No two such things meet."""

    def _add(self, stage: Stage, prop: Canvas) -> None:
        spots = np.flatnonzero(stage.spots(*prop.shape, edge=1 + (min(stage.grid.shape) > 6))).tolist()
        for spot in stage.rng.sample(spots, min(len(spots), _SPOTS_TRIED)):
            with suppress(Unfit):
                return self._put(stage, Piece(prop, *divmod(spot, stage.cols)))
        raise Unfit

    def _put(self, stage: Stage, piece: Piece) -> None:
        after = np.zeros_like(stage.grid)
        for layer in self.becomes(piece, stage.grid):
            require(inside(after, layer.top, layer.left) and inside(after, layer.bottom, layer.right))
            layer.draw(after)
        require(np.count_nonzero(after) > piece.size + 1 and not (grow(after) & stage.taken).any())
        stage.put(piece.patch, piece.top, piece.left)
        stage.taken |= after != 0


@dataclass(frozen=True)
class OfPicture(Family):
    """A family whose input is one picture that fills the grid."""

    @property
    def fills_grid(self) -> bool:
        return True

    def scene(self, stage: Stage) -> Canvas:
        return whole_picture(stage, self.inks[0])


def centred_side(stage: Stage, length: int, least: int, margin: int = 1) -> int:
    """A side of at least `least` cells that leaves equal margins in that length."""
    most = (length - least) // 2
    return length - 2 * stage.between(
        max(margin, min(most, length // 8)), min(most, max(margin, length // 3))
    )


def put_centred(stage: Stage, patch: Canvas) -> Canvas:
    stage.put(patch, (stage.rows - patch.shape[0]) // 2, (stage.cols - patch.shape[1]) // 2)
    return stage.grid


def emblem(stage: Stage, rows: int, cols: int) -> Canvas:
    """A connected shape of 0 and 1 with two mirror axes."""
    quarter = stage.shape((rows + 1) // 2, (cols + 1) // 2)
    return unfolded(quarter, rows, cols)


def static(stage: Stage) -> Canvas:
    """Single cells at random all over the grid."""
    return noise(
        stage.rng, stage.rows, stage.cols, stage.distinct_inks(1, 9), min(1, max(0.3, stage.density))
    )


@dataclass(frozen=True)
class InBlocks(OfPicture):
    """A family whose output is a square of blocks, each of the input's size."""

    # 0 stands for the length of the input's side.
    times: int = constant(3, 2, 4, 5, 0)

    @property
    def relation(self) -> str:
        return "expand"

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        times = self.times or shape[0]
        return (self.times > 0 or shape[0] == shape[1]) and is_multiple(shape, output_shape, times, times)

    def _times(self, grid: Canvas) -> int:
        return self.times or len(grid)

    def _sentence(self, template: str) -> str:
        """The template with the number of blocks for `{n}`."""
        explained = "" if self.times else " Here n is the length of the input's side."
        return template.replace("{n}", str(self.times or "n")) + explained
