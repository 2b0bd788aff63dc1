"""One of several speckled cards or panels is cut out, for what it shows."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import (
    Canvas,
    Mask,
    best,
    blank,
    cells,
    main_ink,
    only,
    require,
    same,
)
from arcgen.rules.builtin.parts.panels import panel_boxes
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.swatches import rim
from arcgen.rules.builtin.staging import expect


def _touching(specks: Mask) -> bool:
    return bool((specks[1:] & specks[:-1]).any() or (specks[:, 1:] & specks[:, :-1]).any())


# Each is true or false of a card's specks: (what is said if true, if false, the test).
_TRAITS: dict[str, tuple[str, str, Callable[[Mask], bool]]] = {
    "mirrored": (
        "are symmetric $left to $right",
        "are not symmetric $left to $right",
        lambda m: same(m, m[:, ::-1]),
    ),
    "half_turn": (
        "look the same after a half turn",
        "change under a half turn",
        lambda m: same(m, m[::-1, ::-1]),
    ),
    "touching": ("include two that share a side", "never share a side", _touching),
    "on_rim": ("reach its rim", "all keep off its rim", lambda m: bool(m[rim(m)].any())),
    "cornered": (
        "include one in a corner",
        "keep out of its corners",
        lambda m: bool(m[:: len(m) - 1, :: m.shape[1] - 1].any()),
    ),
}
_COUNTS = {
    "second_most": "with the second most $speck specks",
    "odd_count": "whose number of $speck specks differs from that of all the rest",
}
_RESULTS = {"whole": "", "swapped": " Its two colours are swapped.", "specks": " Only its specks are kept."}


@dataclass(frozen=True)
class _CutOutCard(Family):
    relation = "extract_or_compress"

    trait: str = part(*_TRAITS, *_COUNTS)
    odd: str = part("has", "lacks")
    result: str = part(*_RESULTS)
    speck: int = color()

    @property
    def coherent(self) -> bool:
        return self.trait in _TRAITS or self.odd == "has"

    @abstractmethod
    def _cards(self, grid: Canvas) -> list[Canvas]: ...

    def _phrase(self, noun: str) -> str:
        if self.trait in _COUNTS:
            return f"The {noun} {_COUNTS[self.trait]} is cut out.{_RESULTS[self.result]}"
        said = _TRAITS[self.trait][self.odd == "lacks"]
        return f"The one {noun} whose $speck specks {said} is cut out.{_RESULTS[self.result]}"

    def _add_specks(self, stage: Stage, cards: list[Canvas]) -> None:
        """Speckle the cards in place, so that the first is the one to cut out."""
        limit = max(2, min(6, (min(card.size for card in cards) - 1) // 2))
        usual, odd = stage.rng.sample(range(1, limit + 1), 2)
        for index, card in enumerate(cards):
            if self.trait in _TRAITS:
                card[self._specks(stage, card, (index == 0) == (self.odd == "has"))] = self.speck
                continue
            count = usual if index else odd
            if self.trait == "second_most":
                middle = max(2, min(odd, limit - 1))
                count = middle if index == 0 else middle + 1 if index == 1 else stage.between(1, middle - 1)
            require(2 * count < card.size)
            for spot in stage.rng.sample(cells(np.ones_like(card)), count):
                card[spot] = self.speck

    def _specks(self, stage: Stage, card: Canvas, wanted: bool) -> Mask:
        def scattered() -> Mask:
            mask = np.zeros(card.shape, dtype=bool)
            area = mask[1:-1, 1:-1] if self.trait == "on_rim" and not wanted else mask
            require(area.size)
            for _ in range(stage.between(2, max(2, min(5, card.size // 5)))):
                area[stage.rng.randrange(area.shape[0]), stage.rng.randrange(area.shape[1])] = True
            if wanted and self.trait in ("mirrored", "half_turn"):
                return mask | mask[:: -1 if self.trait == "half_turn" else 1, ::-1]
            return mask

        test = _TRAITS[self.trait][2]
        return until(scattered, lambda p: test(p.mask) == wanted and 2 * p.size < card.size)

    def apply(self, grid: Canvas) -> Canvas:
        cards = self._cards(grid)
        expect(len(cards) >= 3)
        counts = [int((card == self.speck).sum()) for card in cards]
        if self.trait in _TRAITS:
            test = _TRAITS[self.trait][2]
            card = only(card for card in cards if test(card == self.speck) == (self.odd == "has"))
        else:
            second = self.trait == "second_most"
            wanted = sorted(counts)[-2] if second else best(set(counts), lambda count: -counts.count(count))
            card = only(card for card, count in zip(cards, counts, strict=True) if count == wanted)
        specks = card == self.speck
        if self.result == "swapped":
            return np.where(specks, main_ink(card * ~specks), self.speck)
        return card * specks if self.result == "specks" else card


@dataclass(frozen=True)
class CutOutCard(_CutOutCard):
    """The rectangle whose specks differ from the others' is cut out."""

    mechanic = "cropping_extraction"
    categories = ("object_centric",)

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        rows, cols = output_shape
        return (
            min(rows, cols) >= 2 and rows * cols >= 9 and (rows + 1) * (cols + 1) + 70 < shape[0] * shape[1]
        )

    def sentence(self) -> str:
        return self._phrase("rectangle")

    def scene(self, stage: Stage) -> Canvas:
        middle = round((stage.out_rows * stage.out_cols) ** 0.5)
        side = max(3, min(middle + 1, min(stage.rows, stage.cols) // 3))
        count = max(3, min(7, round(min(stage.density, 0.45) * stage.grid.size / side**2)))
        sizes = [[stage.between(max(3, side - 2), side + 1) for _ in range(2)] for _ in range(count - 1)]
        if stage.rng.random() < 0.6 and 6 * stage.out_rows * stage.out_cols < stage.grid.size:
            # Otherwise size alone might single out the right one.
            sizes[0] = [stage.out_rows, stage.out_cols]
        colors = [stage.ink() for _ in range(count)]
        stage.rng.shuffle(colors)
        cards = [
            blank(h, w, ink)
            for (h, w), ink in zip([[stage.out_rows, stage.out_cols], *sizes], colors, strict=True)
        ]
        self._add_specks(stage, cards)
        stage.scatter(cards, 3)
        return stage.grid

    def _cards(self, grid: Canvas) -> list[Canvas]:
        pieces = find_pieces(grid)
        expect(all(piece.is_rectangle for piece in pieces))
        return [piece.patch for piece in pieces]


@dataclass(frozen=True)
class CutOutPanel(_CutOutCard):
    """The panel whose specks differ from the others' is cut out."""

    mechanic = "cropping_extraction"
    categories = ("spatial_relational", "object_centric")
    fills_grid = True

    line: int = color()

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        return min(output_shape) >= 3 and all(
            side >= out + 4 for side, out in zip(shape, output_shape, strict=True)
        )

    def sentence(self) -> str:
        return self._phrase("panel between the $line lines")

    def scene(self, stage: Stage) -> Canvas:
        spans = []
        for axis, (length, kept) in enumerate(((stage.rows, stage.out_rows), (stage.cols, stage.out_cols))):
            others = max(1, min(3, (length - kept) // (kept + 1), (length - kept) // 4))
            free = length - kept - others
            lengths = [(free + index) // others for index in range(others)]
            spans.append(stage.between(0, others))
            lengths.insert(spans[-1], kept)
            stage.grid.swapaxes(0, axis)[(np.cumsum(lengths) + np.arange(others + 1))[:-1]] = self.line
        boxes = panel_boxes(stage.grid, self.line)
        target = boxes[spans[0]][spans[1]]
        cards = [stage.grid[box] for box in [target, *(box for row in boxes for box in row if box != target)]]
        if stage.density > 0.6 or self.result != "whole":
            for card in stage.rng.sample(cards, len(cards)):
                card[:] = stage.ink()
        self._add_specks(stage, cards)
        return stage.grid

    def _cards(self, grid: Canvas) -> list[Canvas]:
        return [grid[box] for row in panel_boxes(grid, self.line) for box in row]
