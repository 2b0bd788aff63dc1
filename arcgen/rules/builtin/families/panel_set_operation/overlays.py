"""Overlays in which each cell is decided by the cells at the same place."""

from dataclasses import dataclass

import numpy as np

from arcgen.rules.builtin.families.panel_set_operation.sheets import Overlay, stacked
from arcgen.rules.builtin.family import color, part
from arcgen.rules.builtin.parts.canvas import Canvas, ranked
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise

_OUTCOMES = {
    "blank": "is $background",
    "own": "keeps that colour",
    "first": "has the colour of the first of them",
    "mark": "turns $mark",
    "flag": "turns $flag",
}


@dataclass(frozen=True)
class OverlayByCases(Overlay):
    """Panels are overlaid, and each cell shows how many fill it."""

    single: str = part("blank", "own", "mark")
    several: str = part("blank", "first", "mark", "flag")
    empty: str = part("blank", "mark", "flag")
    mark: int = color()
    flag: int = color()

    @property
    def coherent(self) -> bool:
        outcomes = [self.single, self.several, self.empty]
        # One colour on black is a textbook AND, OR or XOR, and `flag` without `mark` only renames a colour.
        plain = set(outcomes) <= {"blank", "mark"} or outcomes == ["own", "first", "blank"]
        return not plain and ("flag" not in outcomes or "mark" in outcomes[: outcomes.index("flag")])

    def _rule(self) -> str:
        return (
            f"A cell filled in one panel {_OUTCOMES[self.single]}, one filled in more "
            f"{_OUTCOMES[self.several]}, "
            f"and one filled in none {_OUTCOMES[self.empty]}."
        )

    def _combine(self, panels: Canvas) -> Canvas:
        top, count = stacked(panels), np.count_nonzero(panels, axis=0)
        values = {
            "blank": 0 * top,
            "own": top,
            "first": top,
            "mark": 0 * top + self.mark,
            "flag": 0 * top + self.flag,
        }
        result: Canvas = np.select(
            [count == 0, count == 1], [values[self.empty], values[self.single]], values[self.several]
        )
        return result


@dataclass(frozen=True)
class OverlayByFullness(Overlay):
    """Panels are overlaid, led by the fullest or the emptiest."""

    categories = ("spatial_relational", "numerical")

    leader: str = part("fullest", "emptiest")
    role: str = part("on_top", "eraser", "stencil", "alone", "dye", "flagged")
    mark: int = color()

    @property
    def inks(self) -> tuple[int, int]:
        return (self._count if self.role in ("on_top", "stencil", "dye") else super().inks[0]), self._count

    def _rule(self) -> str:
        leader = f"the panel with the {'most' if self.leader == 'fullest' else 'fewest'} filled cells"
        order = f"the {'fuller' if self.leader == 'fullest' else 'emptier'} a panel, the higher it lies"
        rest = "" if self._count == 2 else f" Among the others, {order}."
        return {
            "on_top": f"Empty cells are transparent, and {order}.",
            "eraser": f"The cells of {leader} erase what the rest show.{rest}",
            "stencil": f"The rest show only through the cells of {leader}.{rest}",
            "alone": f"Only those cells of {leader} remain that no other panel fills.",
            "dye": f"Every cell that is filled in any panel takes the colour of {leader}.",
            "flagged": f"The cells of {leader} turn $mark and lie on top.{rest}",
        }[self.role]

    def _panel(self, stage: Stage, ink: int) -> Canvas:
        return noise(stage.rng, stage.out_rows, stage.out_cols, [ink], stage.rng.uniform(0.15, 0.75))

    def _combine(self, panels: Canvas) -> Canvas:
        sign = 1 if self.leader == "fullest" else -1
        leader, *others = ranked(panels, lambda panel: sign * int(np.count_nonzero(panel)))
        rest = stacked(np.array(others))
        result: Canvas = {
            "on_top": np.where(leader, leader, rest),
            "eraser": np.where(leader, 0, rest),
            "stencil": np.where(leader, rest, 0),
            "alone": np.where(rest, 0, leader),
            "dye": np.where(leader + rest, leader.max(), 0),
            "flagged": np.where(leader, self.mark, rest),
        }[self.role]
        return result
