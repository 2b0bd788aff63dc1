"""Pockets in rough rock are filled."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Mask,
    enclosed,
    grow,
    inks,
    main_ink,
    only,
    same,
    turns_and_flips,
)
from arcgen.rules.builtin.parts.figures import blob
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.selectors import SELECTORS
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

_OTHER_POCKETS = {"empty": "stay empty", "second": "are filled with $accent", "rock": "are filled with rock"}
_MATCHES = {
    "form": "has its shape, the same way up",
    "turned": "has its shape, turned or flipped in any way",
    "size": "has as many cells",
}


def _crust(pockets: Mask) -> Mask:
    """Rock round the pockets that encloses nothing else."""
    lump = grow(pockets)
    crust: Mask = (lump | enclosed(lump)) & ~pockets
    return crust


@dataclass(frozen=True)
class ChosenPockets(Family):
    """The pockets in the rock that have a trait are filled."""

    mechanic = "flood_fill"
    categories = ("object_centric",)
    inks = (1, 1)

    which: str = part("holed", "symmetric", "asymmetric", "rectangular", "largest", "odd_form", "twins")
    rest: str = part(*_OTHER_POCKETS)
    flood: int = color()
    accent: int = color()

    @property
    def coherent(self) -> bool:
        # With two colours, this is the symmetric pockets' rule over again.
        return (self.which, self.rest) != ("asymmetric", "second")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 10

    def sentence(self) -> str:
        chosen = SELECTORS[self.which].phrase.replace("shape", "pocket").replace("a hole", "an island")
        return (
            f"Of the pockets that the rock encloses, {chosen} is filled with $flood. "
            f"The others {_OTHER_POCKETS[self.rest]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        side = max(3, min(6, min(stage.rows, stage.cols) // 4 + 1))
        shapes = SELECTORS[self.which].cast(stage, max(4, min(10, stage.grid.size // (side + 1) ** 2)), side)
        stage.scatter(shapes, 3, edge=1)
        return _crust(stage.grid != 0) * stage.ink()

    def apply(self, grid: Canvas) -> Canvas:
        rock = only(inks(grid))
        chosen, others = SELECTORS[self.which].split(find_pieces(enclosed(grid), diagonal=False))
        for pocket in chosen + others:
            rest = {"empty": 0, "second": self.accent, "rock": rock}[self.rest]
            pocket.paint(grid, self.flood if pocket in chosen else rest)
        return grid


@dataclass(frozen=True)
class MatchingPockets(Family):
    """Each pocket takes the colour of the sample that it matches."""

    mechanic = "flood_fill"
    inks = (3, 5)

    match: str = part(*_MATCHES)
    rest: str = part(*_OTHER_POCKETS)
    accent: int = color()

    @property
    def categories(self) -> tuple[str, ...]:
        return ("numerical" if self.match == "size" else "object_centric", "compositional")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 12

    def sentence(self) -> str:
        return (
            "Each pocket that the rock encloses is filled with the colour of the sample that "
            f"{_MATCHES[self.match]}. "
            f"The other pockets {_OTHER_POCKETS[self.rest]}."
        )

    def scene(self, stage: Stage) -> Canvas:
        rock, side = stage.reserve_ink(), max(3, min(5, min(stage.rows, stage.cols) // 5))
        colors = stage.distinct_inks(2, 2 + stage.grid.size // 200)
        sizes = stage.rng.sample(range(3, side + 3 + len(colors) // 2), len(colors) + 1)
        *forms, spare = (blob(stage.rng, side, side, size) for size in sizes)
        if self.match != "size":
            # A pocket of the right size and the wrong shape rules out counting cells.
            largest = Piece(max(forms, key=np.count_nonzero))
            like_it = partial(blob, stage.rng, side, side, largest.size)
            spare = until(like_it, lambda pocket: not self._matches(pocket, largest))
        samples = [form * ink for form, ink in zip(forms, colors, strict=True)]
        pockets = [self._like(stage, form, side) for form in forms] + [spare]
        pockets += [np.rot90(forms[0]), *(self._like(stage, form, side) for form in forms * 2)]
        col = 0
        for sample in samples:
            col = stage.put(sample, 0, col).right + 2
        stage.taken[: max(map(len, samples)) + 1, :col] = True
        stage.scatter([pocket * rock for pocket in pockets], len(forms) + 1, edge=1)
        hollow = stage.grid == rock
        caves: Canvas = np.where(hollow, 0, stage.grid + _crust(hollow) * rock)
        return caves

    def _like(self, stage: Stage, form: Canvas, side: int) -> Canvas:
        if self.match == "size":
            return blob(stage.rng, side, side, int(form.sum()))
        return stage.rng.choice(turns_and_flips(form)) if self.match == "turned" else form

    def _matches(self, pocket: Piece, sample: Piece) -> bool:
        if self.match == "turned":
            return any(same(pocket.mask, image) for image in turns_and_flips(sample.mask))
        return pocket.size == sample.size if self.match == "size" else pocket.form == sample.form

    def apply(self, grid: Canvas) -> Canvas:
        rock = main_ink(grid)
        samples = find_pieces(grid * (grid != rock))
        expect(2 <= len(samples) <= 6)
        for pocket in find_pieces(enclosed(grid == rock), diagonal=False):
            found = [sample.color for sample in samples if self._matches(pocket, sample)]
            pocket.paint(
                grid, only(found) if found else {"second": self.accent, "rock": rock}.get(self.rest, 0)
            )
        return grid
