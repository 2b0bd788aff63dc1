"""Plain rules whose output shows a number or two."""

from collections.abc import Hashable
from dataclasses import dataclass

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.family import Family, part
from arcgen.rules.builtin.parts.canvas import Canvas, blank, only
from arcgen.rules.builtin.parts.pieces import find_pieces
from arcgen.rules.builtin.parts.plain import span
from arcgen.rules.builtin.parts.stage import Stage


@dataclass(frozen=True)
class CountedRectangle(Family):
    """Two numbers in the input give the sides of the output."""

    mechanic = "object_counting"
    categories = ("numerical",)
    relation = "extract_or_compress"
    inks = (1, 2)

    count: str = part("bars", "lengths")
    body: str = part("solid", "edged")

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        room = all(side >= out + 3 for side, out in zip(shape, output_shape, strict=True))
        return room and min(output_shape) >= 2 and (self.count == "lengths" or sum(output_shape) <= 10)

    def reading(self, grid: Canvas) -> Hashable:
        return self.apply(grid).shape

    def sentence(self) -> str:
        size = {
            "bars": "has a row for each horizontal bar and a column for each vertical bar",
            "lengths": "is as high as the vertical bar and as wide as the horizontal bar",
        }
        edge = ", with its $left $column in the other colour" if self.body == "edged" else ""
        return f"The output {size[self.count]}. It is solid in the colour of the $horizontal one{edge}."

    def scene(self, stage: Stage) -> Canvas:
        colors = stage.distinct_inks(1 + (self.body == "edged"), 2)
        if self.count == "lengths":
            bars = [blank(1, stage.out_cols, colors[0]), blank(stage.out_rows, 1, colors[-1])]
        else:
            bars = [blank(1, span(stage, 2), colors[0]) for _ in range(stage.out_rows)]
            bars += [blank(span(stage, 2), 1, colors[-1]) for _ in range(stage.out_cols)]
        stage.scatter(bars, len(bars))
        return stage.grid

    def apply(self, grid: Canvas) -> Canvas:
        bars = find_pieces(grid)
        level, upright = [bar for bar in bars if bar.height == 1], [bar for bar in bars if bar.width == 1]
        size = (
            (len(level), len(upright)) if self.count == "bars" else (only(upright).height, only(level).width)
        )
        output = blank(*size, level[0].color)
        if self.body == "edged":
            output[:, 0] = upright[0].color
        return output
