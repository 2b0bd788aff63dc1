"""A recipe: a family with all its choices made. It is saved as data and runs as a Rule."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from random import Random
from string import Template
from typing import NamedTuple

import numpy as np

from arcgen import __version__
from arcgen.core.source import RuleSource
from arcgen.core.tasks import COLOR_NAMES, MAX_SIDE, Grid, Pair, Task, freeze
from arcgen.rules.builtin.catalog import named_colors
from arcgen.rules.builtin.family import NO_ANSWER, Family
from arcgen.rules.builtin.likeness import Aim, look_distance, pair_look, shape_distance
from arcgen.rules.builtin.parts.canvas import Canvas, require
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.revisions import revision
from arcgen.rules.builtin.staging import staging
from arcgen.rules.builtin.view import VIEWS, View
from arcgen.rules.rule import Draw, Rule, RuleError

_SCENES_PER_DRAW = 3
# Under this density, a slot with a coloured background has some black in it too.
_SOLID = 0.97
_MOSTLY_BACKGROUND = 0.5
_USUAL_DENSITY = 0.25


@dataclass(frozen=True)
class Recipe:
    family: Family
    view: View
    background: int = 0

    def to_text(self) -> str:
        fields = {
            "family": type(self.family).__name__,
            "revision": revision(type(self.family)),
            "version": __version__,
            "settings": asdict(self.family),
            "view": asdict(self.view),
            "background": self.background,
        }
        return json.dumps(fields, indent=1) + "\n"

    def sentence(self) -> str:
        names = {name: COLOR_NAMES[getattr(self.family, name)] for name in self.family.options("color")}
        words = self.view.words | names | {"background": COLOR_NAMES[self.background]}
        text = Template(self.family.sentence()).substitute(words)
        text = re.sub(r"\b([Aa]) (?=orange|azure|anticlockwise)", r"\1n ", text)
        return text[0].upper() + text[1:]


class _Scene(NamedTuple):
    input: Canvas
    output: Canvas
    miss: float


class RecipeRule(Rule):
    exact_output_shapes = False
    fixed_colors: frozenset[int]

    def __init__(self, recipe: Recipe, aims: Sequence[Aim] = ()) -> None:
        """`aims` say how scenes should look. They have no bearing on answers."""
        self.recipe = recipe
        self._aims = aims
        self.sentence = recipe.sentence()
        named = {getattr(recipe.family, name) for name in named_colors(recipe.family)}
        self.fixed_colors = frozenset({*named, recipe.background} - {0})

    @property
    def source(self) -> RuleSource:
        return RuleSource("recipe", self.recipe.to_text())

    def make_input(self, draw: Draw) -> Grid | None:
        """The best of a few scenes. If the first is unlucky the rest are not tried, so failing is cheap."""
        rng, scenes = Random(draw.seed), []
        aim = self._aim(draw, rng)
        for _ in range(_SCENES_PER_DRAW if aim else 1):
            with suppress(*NO_ANSWER):
                scenes.append(self._scene(draw, aim, rng))
            if not scenes:
                return None
        return self._shown(min(scenes, key=lambda scene: scene.miss).input)

    def sample(self, draw: Draw) -> tuple[Pair, float] | None:
        """One scene with its answer, and how far it is from what was asked."""
        with suppress(*NO_ANSWER):
            return self.set_scene(draw)
        return None

    def set_scene(self, draw: Draw) -> tuple[Pair, float]:
        """Like `sample`, but an unlucky draw raises Unfit and a bug raises what it will."""
        rng = Random(draw.seed)
        scene = self._scene(draw, self._aim(draw, rng), rng)
        return Pair(self._shown(scene.input), self._shown(scene.output)), scene.miss

    def _aim(self, draw: Draw, rng: Random) -> Aim | None:
        aims = [aim for aim in self._aims if aim.shape == draw.shape]
        return rng.choice(aims) if aims else None

    def _scene(self, draw: Draw, aim: Aim | None, rng: Random) -> "_Scene":
        stage, family = self._stage(draw, aim, rng), self.recipe.family
        wanted = stage.out_rows, stage.out_cols
        require(family.suits((stage.rows, stage.cols), wanted))
        with staging():
            before = family.scene(stage).astype(int)
            after = family.apply(before.copy()).astype(int)
        require(max(after.shape) <= MAX_SIDE and after.size)
        if after.shape == before.shape:
            require(np.count_nonzero(after != before) >= _smallest_visible_change(before))
        unlike = look_distance(pair_look(before, after), aim.look) if aim else 0
        return _Scene(before, after, unlike + shape_distance(after.shape, wanted))

    def transform(self, grid: Grid) -> Grid:
        try:
            output = self.recipe.family.apply(self._own(grid))
            require(max(output.shape) <= MAX_SIDE and output.size)
            return self._shown(output)
        except NO_ANSWER as error:
            raise RuleError("the rule has no answer for this grid") from error

    def rivals(self, task: Task) -> Sequence[Rule]:
        by_sentence = {recipe.sentence(): recipe for recipe in self._one_part_swapped()}
        return [RecipeRule(recipe) for text, recipe in by_sentence.items() if text != self.sentence]

    def is_shown_by(self, task: Task) -> bool:
        """Whether the training pairs vary what the rule reads, and show every case that a test needs."""
        family = self.recipe.family
        readings = {family.reading(self._own(pair.input)) for pair in task.train}
        shown, needed = (
            {case for pair in pairs for case in family.cases(self._own(pair.input))}
            for pairs in (task.train, task.test)
        )
        return (len(readings) > 1 or readings == {None}) and needed <= shown

    def _one_part_swapped(self) -> Iterator[Recipe]:
        family = self.recipe.family
        for name, options in family.options("part", "constant").items():
            for option in options:
                rival = replace(family, **{name: option})
                if rival.coherent:
                    yield replace(self.recipe, family=rival)
        for view in VIEWS:
            yield replace(self.recipe, view=view)

    def _stage(self, draw: Draw, aim: Aim | None, rng: Random) -> Stage:
        view, background = self.recipe.view, self.recipe.background
        inks = [color for color in draw.colors if color not in self.fixed_colors]
        density = _USUAL_DENSITY if draw.density is None else draw.density
        if background and density < _SOLID:
            # In the family's frame the background's number is free, and it is shown as black.
            inks.insert(min(1, len(inks)), background)
        if background or (aim and density < _MOSTLY_BACKGROUND):
            density = aim.covered_share if aim else _USUAL_DENSITY
        wanted = aim.ink_count - len(self.fixed_colors - {background}) if aim else 0.8 * len(inks)
        # A few scenes must be enough to show the whole palette.
        in_use = max(math.ceil(len(inks) / max(3, len(self._aims))), round(wanted + rng.uniform(-0.5, 0.5)))
        shapes = view.own_shape(draw.shape), view.own_shape(draw.output_shape)
        return Stage(rng, *shapes, inks, density, inks_in_use=in_use, clear_rim=aim is None or aim.clear_rim)

    @cached_property
    def _swap_background(self) -> Canvas:
        table = np.arange(10)
        table[[0, self.recipe.background]] = self.recipe.background, 0
        return table

    def _own(self, grid: Grid) -> Canvas:
        return np.ascontiguousarray(self.recipe.view.undo(self._swap_background[np.array(grid)]))

    def _shown(self, grid: Canvas) -> Grid:
        return freeze(self._swap_background[self.recipe.view.show(grid.astype(int))].tolist())


def _smallest_visible_change(scene: Canvas) -> int:
    return 2 + scene.size // 200
