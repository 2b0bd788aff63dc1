"""One whole shape shows how to complete the fragments of its copies."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Mask,
    best,
    cells,
    inside,
    only,
    pad,
    require,
    same,
    turns_and_flips,
)
from arcgen.rules.builtin.parts.motifs import is_lopsided
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import try_adding, until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise, patchwork
from arcgen.rules.builtin.staging import expect

# Each with its places in `turns_and_flips`.
_POSES = {
    "upright": ("a copy", (0,)),
    "mirrored": ("a mirrored copy", (4, 6)),
    "turned": ("a turned copy", (1, 2, 3)),
}
_MOST_CELLS = 30


@dataclass(frozen=True)
class _Fragments(Family):
    mechanic = "occlusion_repair"
    categories = ("object_centric", "pattern_completion")

    # Copies bring a margin of their own, which only a screen reaches into.
    gap: ClassVar[int] = 0

    pose: str = part(*_POSES)
    template: str = part("plain", "patterned")
    paint: str = part("true", "marked")
    marker: int = color()
    # The colour of the cells under which the missing ones lie.
    veil: int = color()

    @abstractmethod
    def hiding(self) -> str:
        """The words for how a copy is incomplete."""

    def veiled(self, kept: Canvas, lost: Mask) -> Canvas:
        """What is seen of a copy and round it, in a box one cell larger on each side."""
        return kept

    def finished(self, stage: Stage) -> Canvas:
        return stage.grid

    @property
    def inks(self) -> tuple[int, int]:
        return (1, 6) if self.template == "plain" else (2, 3)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 12

    def sentence(self) -> str:
        true = "in the fragment's colour" if self.template == "plain" else "in the template's colours"
        return (
            f"The one whole shape is a template. Every other is a fragment of {_POSES[self.pose][0]} of it"
            f"{self.hiding()}. Fill in the missing cells {true if self.paint == 'true' else 'in $marker'}."
        )

    def scene(self, stage: Stage) -> Canvas:
        side = 3 + (min(stage.rows, stage.cols) > 16) + (min(stage.rows, stage.cols) > 24)
        figure = until(
            lambda: stage.shape(side, stage.between(3, side)),
            lambda piece: is_lopsided(piece.patch) and piece.size >= 2 * side,
        )
        shades = (
            stage.ink()
            if self.template == "plain"
            else patchwork(stage.rng, len(figure), figure.shape[1], stage.distinct_inks(2, 3))
        )
        template = stage.place(figure * shades, edge=1)
        require(len(template.colors) >= self.inks[0])
        try_adding(lambda: self._add_copy(stage, template), 2 + stage.grid.size // 170, 2)
        return self.finished(stage)

    def _add_copy(self, stage: Stage, template: Piece) -> None:
        whole = turns_and_flips(template.patch)[stage.rng.choice(_POSES[self.pose][1])]
        if self.template == "plain":
            whole = (whole != 0) * stage.ink()
        lost = np.zeros(whole.shape, dtype=bool)
        corner = lost[:: stage.rng.choice([1, -1]), :: stage.rng.choice([1, -1])]
        corner[: stage.between(1, len(whole) - 1), : stage.between(2, whole.shape[1])] = True
        require(2 <= np.count_nonzero(whole[lost]) <= template.size * 0.55)
        seen = self.veiled(pad(whole * ~lost), pad(lost))
        seen[(pad(whole) != 0) & pad(lost)] = self._veil
        # With room all round, so that no other way to lay the template is overlooked.
        roomy = pad(seen, max(whole.shape))
        self._completion(roomy, template, only(find_pieces(roomy * (roomy != self._veil))))
        stage.place(seen, gap=self.gap)

    @property
    def _veil(self) -> int:
        return self.veil

    def apply(self, grid: Canvas) -> Canvas:
        pieces, output = find_pieces(grid * (grid != self._veil)), grid.copy()
        template = best(pieces, lambda piece: piece.size)
        expect(template.size <= _MOST_CELLS and (len(template.colors) == 1) == (self.template == "plain"))
        for fragment in pieces:
            if fragment is not template:
                whole = self._completion(grid, template, fragment)
                missing = whole.mask & (grid[whole.box] == self._veil)
                output[whole.box][missing] = whole.patch[missing] if self.paint == "true" else self.marker
        return output

    def _completion(self, grid: Canvas, template: Piece, fragment: Piece) -> Piece:
        """The one way to lay the template over the whole fragment, and otherwise only over the veil."""
        pattern = template.mask * fragment.color if self.template == "plain" else template.patch
        images, (row, col) = turns_and_flips(pattern), fragment.cells[0]
        found: list[Piece] = []
        for image in (images[pose] for pose in _POSES[self.pose][1]):
            for down, across in cells(image == grid[row, col]):
                laid = Piece(image, row - down, col - across)
                if self._explains(grid, laid, fragment) and not any(_coincide(laid, p) for p in found):
                    found.append(laid)
        return only(found)

    def _explains(self, grid: Canvas, laid: Piece, fragment: Piece) -> bool:
        if not (inside(grid, laid.top, laid.left) and inside(grid, laid.bottom, laid.right)):
            return False
        under = grid[laid.box][laid.mask]
        shown = np.count_nonzero(under == laid.patch[laid.mask])
        fits = shown == fragment.size == laid.size - np.count_nonzero(under == self._veil)
        return bool(fits and set(fragment.cells) <= set(laid.cells))


def _coincide(first: Piece, second: Piece) -> bool:
    return first.box == second.box and same(first.patch, second.patch)


@dataclass(frozen=True)
class WornCopies(_Fragments):
    """Worn copies of a template are completed."""

    @property
    def coherent(self) -> bool:
        # A public task has this one.
        return (self.pose, self.template, self.paint) != ("upright", "plain", "true")

    @property
    def _veil(self) -> int:
        return 0

    def hiding(self) -> str:
        return ""


@dataclass(frozen=True)
class ScreenedCopies(_Fragments):
    """Copies of a template are completed behind blocks."""

    gap = 1

    def hiding(self) -> str:
        return ", partly behind a $veil block"

    def sentence(self) -> str:
        return f"{super().sentence()} The blocks are removed."

    def apply(self, grid: Canvas) -> Canvas:
        completed = super().apply(grid)
        return np.where(completed == self.veil, 0, completed)

    def veiled(self, kept: Canvas, lost: Mask) -> Canvas:
        return np.where(np.pad(lost[1:-1, 1:-1], 1, "edge"), self.veil, kept)


@dataclass(frozen=True)
class BuriedCopies(_Fragments):
    """Copies of a template are completed in noise."""

    def hiding(self) -> str:
        return ", whose other cells look like the $veil noise"

    def finished(self, stage: Stage) -> Canvas:
        share = min(0.5, max(0.25, stage.density - 0.1))
        return np.where(stage.grid, stage.grid, noise(stage.rng, stage.rows, stage.cols, [self.veil], share))
