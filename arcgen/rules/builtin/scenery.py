"""Setting a recipe's scenes so that they fit a draw and look like its anchor."""

import math
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.rules.builtin.family import NO_ANSWER
from arcgen.rules.builtin.framings import Framing, Inset, Mirrored
from arcgen.rules.builtin.likeness import Aim, Brief, look_costs, pair_look, shape_distance
from arcgen.rules.builtin.parts.canvas import Canvas, inks, require, same
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.staging import staging
from arcgen.rules.rule import Draw

if TYPE_CHECKING:
    from arcgen.rules.builtin.recipe import Recipe

# A draw tries about this many cells' worth of scenes, within these counts. Small scenes are cheap.
_CELLS_PER_DRAW = 330
_FEWEST_SCENES, _MOST_SCENES = 2, 5
# What a scene costs for each colour that it should keep from pair to pair, but lacks.
_LACKING_COLOR = 3.0
# Under this density, a slot with a coloured background has some black in it too.
_SOLID = 0.97
_MOSTLY_BACKGROUND = 0.5
_USUAL_DENSITY = 0.25


class Scene(NamedTuple):
    """In the family's own frame. `miss` is how far it is from what was asked."""

    input: Canvas
    output: Canvas
    miss: float


class Scenery:
    """The scenes of one draw. An unlucky one raises one of NO_ANSWER."""

    def __init__(self, recipe: "Recipe", brief: Brief, draw: Draw) -> None:
        self._recipe, self._brief, self._draw = recipe, brief, draw
        self._rng = Random(draw.seed)
        aims = [aim for aim in brief.aims if aim.shape == draw.shape]
        self._aim: Aim | None = self._rng.choice(aims) if aims else None
        self._shape, self._output_shape = map(recipe.view.own_shape, (draw.shape, draw.output_shape))
        # A draw that is offered the colours kept for the tests has them first, so its order must stand.
        steady = len(brief.steady_colors)
        self._steady = steady > 0 and (not brief.test_new_colors or len(draw.colors) < steady)
        self._framings = list(self._suitable_framings())

    def best(self) -> Scene:
        """The best of a few. If the first is unlucky the rest are not tried, so failing is cheap."""
        scenes = [self.scene()]
        count = max(_FEWEST_SCENES, min(_MOST_SCENES, _CELLS_PER_DRAW // math.prod(self._shape)))
        for _ in range(count - 1 if self._aim else 0):
            with suppress(*NO_ANSWER):
                scenes.append(self.scene())
        return min(scenes, key=lambda scene: scene.miss)

    def scene(self) -> Scene:
        with staging():
            while self._framings:
                with suppress(*NO_ANSWER):
                    return self._judged(*self._framed(self._framings[0]))
                del self._framings[0]
            return self._judged(*self._set(self._shape, self._output_shape))

    def _suitable_framings(self) -> Iterator[Framing]:
        family, aim = self._recipe.family, self._aim
        if aim and not family.fills_grid:
            if aim.mirror_axis is not None and family.relation == "same_size":
                yield Mirrored(self._shape, aim.mirror_axis ^ self._recipe.view.transpose)
            if aim.empty_rim and family.relation in ("same_size", "extract_or_compress"):
                yield Inset(self._shape)

    def _framed(self, framing: Framing) -> tuple[Canvas, Canvas]:
        family, part = self._recipe.family, framing.part_shape
        same_size = family.relation == "same_size"
        require(min(part) > 0)
        scene, answer = self._set(
            part, part if same_size else self._output_shape, inset=isinstance(framing, Inset)
        )
        before = framing.whole(scene)
        after = family.apply(before.copy()).astype(int)
        require(same(after[framing.part] if same_size else after, answer))
        return before, after

    def _set(self, size: Shape, output_size: Shape, *, inset: bool = False) -> tuple[Canvas, Canvas]:
        family, free = self._recipe.family, self._free_colors()
        require(family.suits(size, output_size))
        clear_rim = not inset and (self._aim is None or self._aim.clear_rim)
        in_use = self._inks_in_use(len(free))
        stage = Stage(
            self._rng,
            size,
            output_size,
            free,
            self._density(),
            inks_in_use=in_use,
            clear_rim=clear_rim,
            style=self._recipe.style,
        )
        before = family.scene(stage).astype(int)
        return before, family.apply(before.copy()).astype(int)

    def _judged(self, before: Canvas, after: Canvas) -> Scene:
        require(max(after.shape) <= MAX_SIDE and after.size)
        if after.shape == before.shape:
            require(np.count_nonzero(after != before) >= _smallest_visible_change(before))
        miss = shape_distance(after.shape, self._output_shape)
        if self._aim:
            shown = self._recipe.swap_background
            seen = np.array(pair_look(shown[before], shown[after]))
            miss += float(look_costs(seen, self._aim.look, self._brief.prices))
        if self._steady:
            miss += _LACKING_COLOR * len(
                set(self._draw.colors) - self._recipe.fixed_colors - set(inks(before))
            )
        return Scene(before, after, miss)

    def _free_colors(self) -> list[int]:
        draw, background = self._draw, self._recipe.background
        offered = sorted(draw.colors, key=self._brief.steady_colors.index) if self._steady else draw.colors
        free = [color for color in offered if color not in self._recipe.fixed_colors]
        if background and (draw.density or 0) < _SOLID:
            # In the family's frame the background's number is free, and it is shown as black.
            free.insert(min(1, len(free)), background)
        return free

    def _density(self) -> float:
        density = _USUAL_DENSITY if self._draw.density is None else self._draw.density
        if self._recipe.background or (self._aim and density < _MOSTLY_BACKGROUND):
            density = self._aim.covered_share if self._aim else _USUAL_DENSITY
        return min(1, density * self._brief.fullness)

    def _inks_in_use(self, free: int) -> int:
        if self._steady:
            return free
        named = len(self._recipe.fixed_colors - {self._recipe.background})
        wanted = (
            self._aim.ink_count - named if self._aim else round(0.8 * free + self._rng.uniform(-0.5, 0.5))
        )
        if self._aim and self._rng.random() < 0.5:
            # The anchor's other colours may come only with its output.
            wanted = min(wanted, self._aim.input_ink_count)
        # A few scenes must be enough to show the whole palette.
        return max(math.ceil(free / max(3, len(self._brief.aims))), wanted)


def _smallest_visible_change(scene: Canvas) -> int:
    return 2 + scene.size // 200
