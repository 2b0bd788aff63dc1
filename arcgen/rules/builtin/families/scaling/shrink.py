"""A picture shrinks, block by block or line by line."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import Canvas, best, cells, inks, require, scale, trim
from arcgen.rules.builtin.parts.figures import blob
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_WHICH = {
    "speckled": "with a $speck speck",
    "plain": "without a $speck speck",
    "twice": "with two $speck specks",
    "once": "with exactly one $speck speck",
}
_BECOMES = {"erased": "becomes $background", "flag": "becomes $flag", "speck": "becomes $speck"}


@dataclass(frozen=True)
class _Shrink(Family):
    categories = ("geometric", "compositional")
    relation = "extract_or_compress"
    inks = (1, 6)

    which: str = part(*_WHICH)
    becomes: str = part(*_BECOMES)
    flag: int = color()
    speck: int = color()

    @abstractmethod
    def _blocks(self, grid: Canvas) -> list[list[Canvas]]: ...

    def _ending(self) -> str:
        return f"One {_WHICH[self.which]} {_BECOMES[self.becomes]}; any other keeps its main colour."

    def apply(self, grid: Canvas) -> Canvas:
        return np.array([[self._shrunk(block) for block in row] for row in self._blocks(grid)])

    def _shrunk(self, block: Canvas) -> int:
        values: list[int] = block.ravel().tolist()
        main = best(set(values), values.count)
        specks = [value for value in values if value != main]
        expect(len(specks) <= 2)
        if (
            not main
            or len(specks) not in {"speckled": (1, 2), "plain": (0,), "twice": (2,), "once": (1,)}[self.which]
        ):
            return main
        return {"erased": 0, "flag": self.flag, "speck": self.speck}[self.becomes]

    def _add_specks(self, stage: Stage, blocks: list[Canvas]) -> None:
        """Speckle blocks in place, so that there are some with none, one and, where they fit, two."""
        filled = [block for block in blocks if block.any()]
        require(len(filled) >= 3)
        stage.rng.shuffle(filled)
        for index, block in enumerate(filled):
            count = min(
                (1, 0, 2)[index] if index < 3 else stage.rng.choice([0, 0, 1, 2]), (block.size - 1) // 2
            )
            require(index != 2 or count == 2 or self.which in ("speckled", "plain"))
            inner = block[1:-1, 1:-1] if block[1:-1, 1:-1].size >= 4 else block
            for spot in stage.rng.sample(cells(inner), count):
                inner[spot] = self.speck


@dataclass(frozen=True)
class ShrinkFigure(_Shrink):
    """A blocky figure shrinks, and specks decide its colours."""

    mechanic = "scaling"
    categories = ("geometric", "object_centric")

    block: int = constant(2, 3, 4, 5)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        sides = list(zip(shape, output_shape, strict=True))
        return all(side >= self.block * out > 3 for side, out in sides) and any(
            side < (self.block + 2) * (out + 1) for side, out in sides
        )

    def sentence(self) -> str:
        return (
            f"The figure is cut out, and each of its {self.block}x{self.block} blocks shrinks to one cell. "
            f"{self._ending()}"
        )

    def scene(self, stage: Stage) -> Canvas:
        figure = blob(stage.rng, stage.out_rows, stage.out_cols)
        for spot in cells(figure):
            figure[spot] = stage.ink()
        large = scale(figure, self.block)
        self._add_specks(stage, [block for row in self._blocks(large) for block in row])
        stage.place(large)
        return stage.grid

    def _blocks(self, grid: Canvas) -> list[list[Canvas]]:
        figure, side = trim(grid), self.block
        require(inks(figure) and not figure.shape[0] % side and not figure.shape[1] % side)
        return [
            np.hsplit(strip, figure.shape[1] // side) for strip in np.vsplit(figure, figure.shape[0] // side)
        ]


@dataclass(frozen=True)
class SqueezeLines(Family):
    """Only the rows and columns that marks pick remain."""

    mechanic = "scaling"
    categories = ("geometric", "spatial_relational")
    relation = "extract_or_compress"
    inks = (1, 5)

    kept: str = part("marked", "unmarked")
    where: str = part("rim", "inside")
    marks: str = part("stay", "erased")
    mark: int = color()

    @property
    def coherent(self) -> bool:
        return self.marks == "stay" or (self.kept, self.where) == ("marked", "inside")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        rim = self.where == "rim"
        return all(2 <= out < side - rim for side, out in zip(shape, output_shape, strict=True))

    def sentence(self) -> str:
        lines = "a $mark cell" if self.kept == "marked" else "no $mark cell"
        rim = (
            " The $top ${row} and $left ${column}, where those cells lie, go too."
            if self.where == "rim"
            else ""
        )
        marks = " The $mark cells are then erased." if self.marks == "erased" else ""
        return f"The picture is squeezed together: only the rows and columns with {lines} remain.{rim}{marks}"

    def scene(self, stage: Stage) -> Canvas:
        rim = self.where == "rim"
        picks = []
        for side, out in ((stage.rows, stage.out_rows), (stage.cols, stage.out_cols)):
            picks.append(
                stage.rng.sample(range(rim, side), out if self.kept == "marked" else side - rim - out)
            )
        while stage.sparse or np.count_nonzero(stage.grid) < 6:
            top, left = stage.between(rim, stage.rows - 1), stage.between(rim, stage.cols - 1)
            stage.grid[top : top + stage.between(1, 3), left : left + stage.between(1, 3)] = stage.ink()
            stage.density = min(stage.density, 0.55)
        rows, cols = picks
        if rim:
            stage.grid[rows, 0] = stage.grid[0, cols] = self.mark
        else:
            for index in range(max(len(rows), len(cols))):
                stage.grid[rows[index % len(rows)], cols[index % len(cols)]] = self.mark
        squeezed = self.apply(stage.grid)
        require(np.count_nonzero((squeezed != 0) & (squeezed != self.mark)) >= max(2, squeezed.size // 5))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        marks = grid == self.mark
        expect(marks.any())
        rows, cols = (marks.any(axis=axis) == (self.kept == "marked") for axis in (1, 0))
        if self.where == "rim":
            rows[0] = cols[0] = False
        if self.marks == "erased":
            grid[marks] = 0
        return grid.compress(rows, axis=0).compress(cols, axis=1)
