"""Write the gallery of built-in families: a page, and one sheet of pictures for each mechanic."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from arcgen.core.tasks import freeze
from arcgen.core.taxonomy import MECHANICS
from arcgen.core.terminal import result
from arcgen.rules.builtin.catalog import all_families
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.revisions import GoldenScene, golden_scenes
from arcgen.views.canvas import BLACK_INK, GREY_INK, Canvas

_COLUMNS = 4
_GRID_PIXELS = 112
_LARGEST_CELL = 14
_ARROW_WIDTH, _NAME_HEIGHT, _GAP = 20, 22, 22
_CARD_WIDTH = 2 * _GRID_PIXELS + _ARROW_WIDTH + _GAP
_CARD_HEIGHT = _NAME_HEIGHT + _GRID_PIXELS + _GAP
# A grid of about this many cells shows a rule and is still easy to read in a small picture.
_READABLE_AREA = 120
# Fewer changed cells are easily overlooked.
_EVIDENT = 4

_INTRODUCTION = """\
# Gallery

Each picture shows one input and its output for one of the {count} [families](concepts.md) of the
[built-in author](builtin-author.md). A family's other rules, and all its tasks, look different.
`python -m benchmarks.gallery` writes this page.
"""


def example(family: type[Family]) -> GoldenScene:
    return min(golden_scenes(family), key=_unclearness)


def _unclearness(scene: GoldenScene) -> tuple[int, int]:
    changed = (
        int((scene.input != scene.output).sum()) if scene.input.shape == scene.output.shape else _EVIDENT
    )
    return -min(changed, _EVIDENT), abs(scene.input.size + scene.output.size - 2 * _READABLE_AREA)


def sheet(families: Sequence[type[Family]]) -> Image.Image:
    canvas = Canvas(_COLUMNS * _CARD_WIDTH + _GAP, math.ceil(len(families) / _COLUMNS) * _CARD_HEIGHT + _GAP)
    for index, family in enumerate(families):
        row, col = divmod(index, _COLUMNS)
        _draw_card(canvas, _GAP + col * _CARD_WIDTH, _GAP + row * _CARD_HEIGHT, family)
    return canvas.image()


def _draw_card(canvas: Canvas, left: int, top: int, family: type[Family]) -> None:
    canvas.text(left, top, family.__name__, 14, BLACK_INK)
    scene = example(family)
    before, after = scene.input, scene.output
    cell = min(_LARGEST_CELL, _GRID_PIXELS // max(*before.shape, *after.shape))
    top, arrow = top + _NAME_HEIGHT, left + before.shape[1] * cell
    canvas.grid(left, top, freeze(before.tolist()), cell)
    canvas.text(arrow + 4, top, "→", 14, GREY_INK)
    canvas.grid(arrow + _ARROW_WIDTH, top, freeze(after.tolist()), cell)


def write_gallery(docs: Path, mechanics: Sequence[str] = tuple(MECHANICS)) -> Path:
    folder = docs / "images" / "families"
    folder.mkdir(parents=True, exist_ok=True)
    sections = [_INTRODUCTION.format(count=len(all_families()))]
    for mechanic in mechanics:
        families = [family for family in all_families().values() if family.mechanic == mechanic]
        sheet(families).save(folder / f"{mechanic}.png", optimize=True)
        sections.append(f"## {mechanic}\n\n![{len(families)} families](images/families/{mechanic}.png)\n")
    page = docs / "gallery.md"
    page.write_text("\n".join(sections), encoding="utf-8")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs", help="default: docs")
    result(str(write_gallery(parser.parse_args().out)))


if __name__ == "__main__":
    main()
