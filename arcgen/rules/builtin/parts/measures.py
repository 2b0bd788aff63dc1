"""What can be counted in a shape, each with a way to make a shape that has a given count."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arcgen.rules.builtin.family import Family, color, part
from arcgen.rules.builtin.parts.canvas import Canvas, Mask, blank, enclosed, pad, require
from arcgen.rules.builtin.parts.figures import blob, holed
from arcgen.rules.builtin.parts.pieces import Piece
from arcgen.rules.builtin.parts.retries import until
from arcgen.rules.builtin.parts.selectors import speckled
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class Measure:
    # Plural, to follow "the number of" and "the most".
    noun: str
    of: Callable[[Piece], int]
    figure: Callable[[Stage, int], Canvas]
    # Counts from 1 to `most` can be made and told at a glance.
    most: int


def side_neighbours(mask: Mask) -> Canvas:
    """For each cell, how many of its four side neighbours are in the mask."""
    padded = pad(mask.astype(int))
    counts: Canvas = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
    return counts


def in_squares(mask: Mask) -> Mask:
    """The cells that are part of a full 2x2 square."""
    corners = pad(mask[1:, 1:] & mask[1:, :-1] & mask[:-1, 1:] & mask[:-1, :-1])
    thick: Mask = corners[1:, 1:] | corners[1:, :-1] | corners[:-1, 1:] | corners[:-1, :-1]
    return thick


def full_lines(mask: Mask) -> Mask:
    """The cells of the rows and columns that the mask fills."""
    return np.asarray(mask.all(axis=0) | mask.all(axis=1, keepdims=True))


def _with_cells(stage: Stage, count: int) -> Canvas:
    return blob(stage.rng, 2 + count // 4, 2 + count // 3, count)


def _with_holes(stage: Stage, count: int) -> Canvas:
    height = 3 if count == 1 or (count == 2 and stage.rng.random() < 0.6) else 5
    width = 2 * -(-count // (height // 2)) + 1
    figure = blank(height, width + stage.between(0, 1), 1)
    spots = [(row, col) for row in range(1, height, 2) for col in range(1, width, 2)]
    for spot in stage.rng.sample(spots, count):
        figure[spot] = 0
    return np.rot90(figure, stage.between(0, 3)) if count > 1 else holed(stage.rng, *figure.shape)


def _with_hollow(stage: Stage, count: int) -> Canvas:
    return (
        1 - pad(blob(stage.rng, 1 + count // 3, 2 + count // 4, count))
        if count > 1
        else 1 - pad(blank(1, 1, 1))
    )


def _with_height(stage: Stage, count: int) -> Canvas:
    return stage.shape(count, stage.between(2, 4))


def _for_specks(stage: Stage, count: int) -> Canvas:
    low = 2 if count == 1 else 3
    high = max(3 + count // 4, stage.side)
    return until(
        lambda: blank(stage.between(low, high), stage.between(low, high), 1), lambda p: p.size > 2 * count
    )


MEASURES = {
    "cells": Measure("cells", lambda p: p.size, _with_cells, 8),
    "holes": Measure("holes", lambda p: p.holes, _with_holes, 5),
    "hollow": Measure("enclosed empty cells", lambda p: int(enclosed(p.mask).sum()), _with_hollow, 6),
    "height": Measure("${row}s", lambda p: p.height, _with_height, 7),
    "specks": Measure("$speck specks", lambda p: p.specks, _for_specks, 8),
}


@dataclass(frozen=True)
class Measuring(Family):
    """A family whose rules differ in what they count of each shape."""

    measure: str = part(*MEASURES)
    speck: int = color()

    @property
    def _noun(self) -> str:
        return MEASURES[self.measure].noun

    def _count(self, piece: Piece) -> int:
        return MEASURES[self.measure].of(piece)

    def _shape(self, stage: Stage, count: int, ink: int) -> Canvas:
        measure = MEASURES[self.measure]
        require(0 < count <= measure.most)
        if self.measure == "specks":
            return speckled(stage, measure.figure(stage, count), ink, self.speck, count)
        return until(lambda: measure.figure(stage, count), lambda piece: measure.of(piece) == count) * ink

    def _shapes(self, stage: Stage, counts: Sequence[int], colors: Sequence[int] = ()) -> list[Canvas]:
        inks = colors or [stage.ink() for _ in counts]
        return [self._shape(stage, count, ink) for count, ink in zip(counts, inks, strict=True)]

    def _different_counts(self, stage: Stage, how_many: int) -> list[int]:
        """Small ones where room is short."""
        most = min(MEASURES[self.measure].most, max(how_many, stage.rows * stage.cols // 45 + 2))
        require(how_many <= most)
        return stage.rng.sample(range(1, most + 1), how_many)


def room_for(stage: Stage, least: int, most: int) -> int:
    """About how many measured shapes the grid holds."""
    return max(least, min(most, round(stage.rows * stage.cols * (0.012 + 0.03 * min(stage.density, 0.3)))))


def parse_size(text: str) -> tuple[int, int]:
    rows, cols = text.split("x")
    return int(rows), int(cols)
