"""A recipe: a family with all its choices made. It is saved as data and runs as a Rule."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from random import Random
from string import Template
from typing import Self

import numpy as np

from arcgen.authors.builtin.catalog import all_families, named_colors
from arcgen.authors.builtin.family import Family
from arcgen.authors.builtin.parts.canvas import Canvas, Unfit, require
from arcgen.authors.builtin.parts.stage import Stage
from arcgen.authors.builtin.view import VIEWS, View
from arcgen.rules.rule import Draw, Rule, RuleError
from arcgen.runfolder import RuleSource
from arcgen.tasks import COLOR_NAMES, MAX_SIDE, Grid, Task, freeze

# Gates run rules on grids made for other rules, which break their assumptions in all these ways.
_NO_ANSWER = (Unfit, LookupError, ValueError, ArithmeticError, StopIteration)

# Most public tasks with a coloured background cover about this much of it.
_COVER_ON_COLOR = (0.12, 0.35)
# Under this density, a slot with a coloured background has some black in it too.
_SOLID = 0.97
_USUAL_DENSITY = 0.25


@dataclass(frozen=True)
class Recipe:
    family: Family
    view: View
    background: int = 0

    def to_text(self) -> str:
        fields = {
            "family": type(self.family).__name__,
            "settings": asdict(self.family),
            "view": asdict(self.view),
            "background": self.background,
        }
        return json.dumps(fields, indent=1) + "\n"

    @classmethod
    def from_text(cls, text: str) -> Self:
        try:
            fields = json.loads(text)
            family = all_families()[fields["family"]](**fields["settings"])
            recipe = cls(family, View(**fields["view"]), range(10)[fields["background"]])
            recipe.sentence()
        except (ValueError, LookupError, TypeError) as error:
            raise RuleError(f"not a recipe of the built-in author: {error!r}") from error
        return recipe

    def sentence(self) -> str:
        names = {name: COLOR_NAMES[getattr(self.family, name)] for name in self.family.options("color")}
        words = self.view.words | names | {"background": COLOR_NAMES[self.background]}
        text = Template(self.family.sentence()).substitute(words)
        for name in ("orange", "azure"):
            text = text.replace(f" a {name}", f" an {name}").replace(f"A {name}", f"An {name}")
        return text[0].upper() + text[1:]


class RecipeRule(Rule):
    exact_output_shapes = False

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.sentence = recipe.sentence()
        named = {getattr(recipe.family, name) for name in named_colors(recipe.family)}
        self.fixed_colors = frozenset({*named, recipe.background} - {0})

    @property
    def source(self) -> RuleSource:
        return RuleSource("recipe", self.recipe.to_text())

    def make_input(self, draw: Draw) -> Grid | None:
        try:
            return self.set_scene(draw)
        except _NO_ANSWER:
            return None

    def set_scene(self, draw: Draw) -> Grid:
        """Like `make_input`, but an unlucky draw raises Unfit and a bug raises what it will."""
        stage = self._stage(draw)
        family = self.recipe.family
        require(family.suits((stage.rows, stage.cols), (stage.out_rows, stage.out_cols)))
        scene = family.scene(stage)
        output = family.apply(scene.copy())
        require(max(output.shape) <= MAX_SIDE and output.size)
        if output.shape == scene.shape:
            require(np.count_nonzero(output != scene) >= _smallest_visible_change(scene))
        return self._shown(scene)

    def transform(self, grid: Grid) -> Grid:
        try:
            output = self.recipe.family.apply(self._own(grid))
            require(max(output.shape) <= MAX_SIDE and output.size)
            return self._shown(output)
        except _NO_ANSWER as error:
            raise RuleError("the rule has no answer for this grid") from error

    def rivals(self, task: Task) -> Sequence[Rule]:
        by_sentence = {recipe.sentence(): recipe for recipe in self._one_part_swapped()}
        return [RecipeRule(recipe) for text, recipe in by_sentence.items() if text != self.sentence]

    def is_shown_by(self, task: Task) -> bool:
        """Whether what the rule reads from a grid varies, so that it cannot be taken for a constant."""
        readings = {self.recipe.family.reading(self._own(pair.input)) for pair in task.train}
        return len(readings) > 1 or readings == {None}

    def _one_part_swapped(self) -> Iterator[Recipe]:
        family = self.recipe.family
        for name, options in family.options("part", "constant").items():
            for option in options:
                rival = replace(family, **{name: option})
                if rival.coherent:
                    yield replace(self.recipe, family=rival)
        for view in VIEWS:
            yield replace(self.recipe, view=view)

    def _stage(self, draw: Draw) -> Stage:
        rng, view, background = Random(draw.seed), self.recipe.view, self.recipe.background
        inks = [color for color in draw.colors if color not in (self.fixed_colors or ())]
        density = _USUAL_DENSITY if draw.density is None else draw.density
        if background:
            if density < _SOLID:
                # In the family's frame the background's number is free, and it is shown as black.
                inks.insert(min(1, len(inks)), background)
            density = rng.uniform(*_COVER_ON_COLOR)
        return Stage(rng, view.own_shape(draw.shape), view.own_shape(draw.output_shape), inks, density)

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
