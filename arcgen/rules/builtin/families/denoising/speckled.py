"""What all families share in which stray cells spoil a picture, and which of them are put right."""

from abc import abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import ndimage

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, constant, part
from arcgen.rules.builtin.parts.canvas import SIDES, Canvas, Cell, Mask, best, bounds, cells, require, same
from arcgen.rules.builtin.parts.retries import persist
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.trails import ahead

_VERDICTS = {
    "all": "Put every stray cell right.",
    "keyed": "Put right only the stray cells that have the colour of the $top_left cell, which itself stays.",
    "rarest": "Put them right, except those of the colour that is rarest among them.",
    "lone": "Put right the lone stray cells; those that come in adjacent pairs stay.",
    "marked": "Erase those on the $background ground, and turn those on the figures $mark.",
    "inside": "Four $mark cells are the corners of a box. Put right only the stray cells within "
    "it; the four stay.",
    "outside": "Four $mark cells are the corners of a box. Put right only the stray cells outside "
    "it; the four stay.",
}
_LEAST_AREA = {"all": 16, "lone": 36, "inside": 80, "outside": 80}
_SHARE = (0.04, 0.08)


@dataclass(frozen=True)
class Speckled(Family):
    """Subclasses draw a picture, say where it can bear a stray cell, and find it again."""

    mechanic = "denoising"
    busy: ClassVar[bool] = True

    verdict: str = part(*_VERDICTS)
    strays: str = constant("foreign", "native")
    mark: int = color()

    @abstractmethod
    def subject(self) -> str:
        """What the clean picture shows; follows the words "Stray cells spoil"."""

    @abstractmethod
    def picture(self, stage: Stage) -> Canvas: ...

    @abstractmethod
    def cleaned(self, grid: Canvas) -> Canvas: ...

    def classes(self, clean: Canvas) -> Canvas:
        """Groups of cells of which under a third may stray. A cell in a group of its own never does."""
        return clean * 0

    @property
    def picture_inks(self) -> tuple[int, int]:
        return 1, 6

    @property
    def smallest_side(self) -> int:
        return 8

    @property
    def categories(self) -> tuple[str, ...]:
        further = {"all": (), "rarest": ("numerical",), "keyed": ("compositional",)}
        return "pattern_completion", *further.get(self.verdict, ("spatial_relational",))

    @property
    def _stray_inks(self) -> int:
        return 2 if self.verdict in ("keyed", "rarest") else int(self.strays == "foreign")

    @property
    def inks(self) -> tuple[int, int]:
        return self.picture_inks[0] + self._stray_inks, self.picture_inks[1] + self._stray_inks

    @property
    def coherent(self) -> bool:
        # In a busy picture, strays in its own colours are hard enough to find without telling them apart.
        visible = self.strays == "foreign" or self.verdict in ("all", "marked") or not self.busy
        return visible and (self.verdict != "marked" or not self.fills_grid)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= self.smallest_side and shape[0] * shape[1] >= _LEAST_AREA.get(self.verdict, 25)

    def sentence(self) -> str:
        return f"Stray cells spoil {self.subject()}. {_VERDICTS[self.verdict]}"

    def scene(self, stage: Stage) -> Canvas:
        foreign = [stage.reserve_ink() for _ in range(self._stray_inks)]
        if self._stray_inks and len(stage.inks) > max(2, self.picture_inks[0]):
            foreign.append(stage.reserve_ink())
        clean = self.picture(stage)
        require(clean.min() < clean.max() and same(self.cleaned(clean), clean))
        return persist(lambda: self._spoiled(stage, clean, foreign or np.unique(clean).tolist()))

    def _spoiled(self, stage: Stage, clean: Canvas, colors: list[int]) -> Canvas:
        spoiler = _Spoiler(clean, self.classes(clean))
        if self.verdict == "keyed":
            require(spoiler.spoil([(0, 0)], stage.rng.choice(colors)))
        elif self.verdict in ("inside", "outside"):
            persist(lambda: require(spoiler.spoil(_box_corners(stage), self.mark)))
        self._scatter(stage, spoiler, colors)
        require(same(self.cleaned(spoiler.grid), clean))
        strays = spoiler.grid != clean
        fixed = np.count_nonzero(self._put_right(spoiler.grid, clean))
        spared = strays.sum() - fixed - 4 * (self.verdict in ("inside", "outside"))
        require(self.verdict == "all" or (fixed >= 2 and spared >= 1 + (clean.size > 64)))
        return spoiler.grid

    def _scatter(self, stage: Stage, spoiler: "_Spoiler", colors: list[int]) -> None:
        area = stage.rows * stage.cols
        wanted = max(3 if self.verdict == "all" else 8, round(area * stage.rng.uniform(*_SHARE)))
        shares = [*colors[1:], *colors[1:], *colors] if self.verdict == "rarest" else colors
        # Where every stray goes, pairs show that being alone is not the reason.
        some_pairs = self.verdict == "lone" or (self.verdict == "all" and area >= 64)
        placed = 0
        for spot in stage.rng.sample(cells(spoiler.grid >= 0), min(area, 5 * wanted)):
            spots = [spot, ahead(spot, stage.rng.choice(SIDES))] if some_pairs and placed % 3 == 1 else [spot]
            placed += spoiler.spoil(spots, shares[placed % len(shares)])
            if placed == wanted:
                break

    def reading(self, grid: Canvas) -> Hashable | None:
        return int(grid[0, 0]) if self.verdict == "keyed" else None

    def apply(self, grid: Canvas) -> Canvas:
        clean = self.cleaned(grid)
        if self.verdict == "marked":
            return np.where((grid != clean) & (clean != 0), self.mark, clean)
        return np.where(self._put_right(grid, clean), clean, grid)

    def _put_right(self, grid: Canvas, clean: Canvas) -> Mask:
        strays: Mask = grid != clean
        if self.verdict == "keyed":
            require(strays[0, 0])
            strays[0, 0] = False
            strays &= grid == grid[0, 0]
        elif self.verdict == "rarest":
            counts = np.bincount(grid[strays])
            strays &= grid != best(np.flatnonzero(counts), lambda ink: -int(counts[ink]))
        elif self.verdict == "lone":
            groups = ndimage.label(strays)[0]
            strays &= np.bincount(groups.ravel())[groups] == 1
        elif self.verdict == "marked":
            strays &= clean == 0
        elif self.verdict != "all":
            corners, box = grid == self.mark, np.zeros_like(strays)
            require(corners.sum() == 4)
            box[bounds(corners)] = True
            strays &= ~corners & (box == (self.verdict == "inside"))
        return strays


def _box_corners(stage: Stage) -> list[Cell]:
    spans = []
    for room in stage.grid.shape:
        length = stage.between(room // 2, room * 3 // 4)
        start = stage.between(0, room - 1 - length)
        spans.append((start, start + length))
    return [(row, col) for row in spans[0] for col in spans[1]]


class _Spoiler:
    """Adds stray cells that touch no others, and not too many to a class."""

    def __init__(self, clean: Canvas, classes: Canvas) -> None:
        self.grid = clean.copy()
        self._classes = classes
        self._room = (np.bincount(classes.ravel()) - 1) // 3
        self._free = set(cells(clean >= 0))

    def spoil(self, spots: list[Cell], ink: int) -> bool:
        if not all(spot in self._free and self.grid[spot] != ink for spot in spots):
            return False
        touched = [self._classes[spot] for spot in spots]
        if any(self._room[group] < touched.count(group) for group in touched):
            return False
        for (row, col), group in zip(spots, touched, strict=True):
            self.grid[row, col] = ink
            self._room[group] -= 1
            self._free -= {(row + down, col + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}
        return True
