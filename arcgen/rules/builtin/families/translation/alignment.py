"""Bars move into line."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, ranked
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces
from arcgen.rules.builtin.parts.sliding import TRACES, shifted
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import expect

# Each gives a bar's new left end from the bar itself and from the one before it, as that one now lies.
_BAR_PLACES: dict[str, tuple[str, Callable[[Piece, Piece], int]]] = {
    "after": ("its $left end is one cell past the $right end", lambda bar, before: before.right + 1),
    "hooked": ("its $left end is in line with the $right end", lambda bar, before: before.right),
    "stepped": (
        "its $left end is one cell to the $right of the $left end",
        lambda bar, before: before.left + 1,
    ),
    "flush": (
        "its $right end is in line with the $right end",
        lambda bar, before: before.right + 1 - bar.width,
    ),
    "centred": (
        "its middle is in line with the middle",
        lambda bar, before: before.left + (before.width - bar.width) // 2,
    ),
}


@dataclass(frozen=True)
class ChainedBars(Family):
    """Each bar moves into line with the one before."""

    mechanic = "translation"
    categories = ("spatial_relational", "object_centric")
    inks = (1, 6)

    place: str = part(*_BAR_PLACES)
    trace: str = part(*TRACES)
    accent: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(shape) >= 3 and shape[1] >= 4

    def sentence(self) -> str:
        return (
            "The bar nearest the $top stays. Each further bar in turn moves along its $row until "
            f"{_BAR_PLACES[self.place][0]} of the bar before it.{TRACES[self.trace].replace('shape', 'bar')}"
        )

    def scene(self, stage: Stage) -> Canvas:
        thick = 1 + (stage.rows > 11) + (stage.rows > 19)
        pitch = thick + (stage.rows > 4)
        tops = range(stage.between(0, (stage.rows - thick) % pitch), stage.rows - thick + 1, pitch)[:5]
        widths = [self._width(stage, len(tops)) for _ in tops]
        chain = self._chained(
            [Piece(blank(thick, width, stage.ink()), top) for top, width in zip(tops, widths, strict=True)]
        )
        first = stage.between(
            -min(bar.left for bar in chain), stage.cols - 1 - max(bar.right for bar in chain)
        )
        for bar in chain:
            stage.put(
                bar.patch, bar.top, first if bar is chain[0] else stage.between(0, stage.cols - bar.width)
            )
        return stage.grid

    def _width(self, stage: Stage, count: int) -> int:
        if self.place == "centred":
            return stage.rng.randrange(1, stage.cols - 1, 2)
        most = {
            "after": stage.cols // count,
            "hooked": stage.cols // count + 1,
            "stepped": stage.cols - count,
        }
        longest = min(most.get(self.place, stage.cols - 1), stage.cols * 2 // 3)
        return stage.between(1 + (longest > 2), longest)

    def _chained(self, bars: list[Piece]) -> list[Piece]:
        place = _BAR_PLACES[self.place][1]
        return list(accumulate(bars, lambda before, bar: Piece(bar.patch, bar.top, place(bar, before))))

    def apply(self, grid: Canvas) -> Canvas:
        bars = ranked(find_pieces(grid, diagonal=False, by_color=True), lambda bar: -bar.top)
        expect(len(bars) > 2 and all(bar.is_rectangle for bar in bars))
        moves = [(bar, (0, new.left - bar.left)) for bar, new in zip(bars, self._chained(bars), strict=True)]
        return shifted(grid, moves, self.trace, self.accent)
