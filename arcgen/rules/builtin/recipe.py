"""A recipe: a family with all its choices made. It is saved as data and runs as a Rule."""

import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from string import Template

import numpy as np

from arcgen import __version__
from arcgen.core.cells import as_cells
from arcgen.core.source import RuleSource
from arcgen.core.tasks import COLOR_NAMES, MAX_SIDE, Grid, Pair, Task, freeze
from arcgen.rules.builtin.catalog import named_colors
from arcgen.rules.builtin.family import NO_ANSWER, Family
from arcgen.rules.builtin.likeness import Brief
from arcgen.rules.builtin.parts.canvas import Canvas, require
from arcgen.rules.builtin.revisions import revision
from arcgen.rules.builtin.scenery import Scenery
from arcgen.rules.builtin.view import VIEWS, View
from arcgen.rules.rule import Draw, Rule, RuleError

_NO_BRIEF = Brief()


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

    @cached_property
    def fixed_colors(self) -> frozenset[int]:
        named = (getattr(self.family, name) for name in named_colors(self.family))
        return frozenset({*named, self.background} - {0})

    @cached_property
    def style(self) -> int:
        """Gives all scenes of a task one kind of figure, and other tasks another."""
        return zlib.crc32(repr(self).encode())

    @cached_property
    def swap_background(self) -> Canvas:
        """For each colour in the family's frame, the one that is shown, and the other way round."""
        table = np.arange(10)
        table[[0, self.background]] = self.background, 0
        return table


class RecipeRule(Rule):
    exact_output_shapes = False
    fixed_colors: frozenset[int]

    def __init__(self, recipe: Recipe, brief: Brief = _NO_BRIEF) -> None:
        self.recipe = recipe
        self._brief = brief
        self.sentence = recipe.sentence()
        self.fixed_colors = recipe.fixed_colors

    @property
    def source(self) -> RuleSource:
        return RuleSource("recipe", self.recipe.to_text())

    def make_input(self, draw: Draw) -> Grid | None:
        with suppress(*NO_ANSWER):
            return self._shown(Scenery(self.recipe, self._brief, draw).best().input)
        return None

    def sample(self, draw: Draw) -> tuple[Pair, float] | None:
        """One scene with its answer, and how far it is from what was asked."""
        with suppress(*NO_ANSWER):
            return self.set_scene(draw)
        return None

    def set_scene(self, draw: Draw) -> tuple[Pair, float]:
        """Like `sample`, but an unlucky draw raises Unfit and a bug raises what it will."""
        scene = Scenery(self.recipe, self._brief, draw).scene()
        return Pair(self._shown(scene.input), self._shown(scene.output)), scene.miss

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

    def _own(self, grid: Grid) -> Canvas:
        return self.recipe.swap_background.take(self.recipe.view.undo(as_cells(grid)))

    def _shown(self, grid: Canvas) -> Grid:
        return freeze(self.recipe.swap_background[self.recipe.view.show(grid.astype(int))].tolist())
