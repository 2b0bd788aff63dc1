"""Stored recipes, revisions, and how scenes are set."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

from arcgen import __version__
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Pair, Task, colors
from arcgen.rules.builtin.families.line_drawing.links import WiredPairs
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import Aim, Brief
from arcgen.rules.builtin.recipe import Recipe, RecipeRule
from arcgen.rules.builtin.revisions import Pin, revision
from arcgen.rules.builtin.staging import expect
from arcgen.rules.builtin.view import VIEWS, View
from arcgen.rules.rule import Draw, RuleError
from arcgen.rules.stored import RuleRetired, load_rule
from benchmarks.revisions import refreshed
from tests.helpers import grid

RULE = RecipeRule(Recipe(WiredPairs(accent=4), View()))
STORED = json.loads(RULE.source.text)
INPUT = grid("1000 0000 0001")


def stored(**changes):
    fields = {name: value for name, value in (STORED | changes).items() if value is not None}
    return RuleSource("recipe", json.dumps(fields))


def test_a_recipe_records_its_revision_and_version():
    assert (STORED["revision"], STORED["version"]) == (revision(WiredPairs), __version__)


@pytest.mark.parametrize(
    ("source", "place"),
    [
        (RuleSource("recipe", ""), "the text"),
        (RuleSource("recipe", "[]"), "the text"),
        (stored(settings={"route": "banana"}), "settings.route: must be one of"),
        (stored(settings={"fruit": "banana"}), "settings.fruit: is unknown"),
        (stored(settings={"accent": 10}), "settings.accent"),
        (stored(settings={"accent": True}), "settings.accent"),
        (stored(view={"transpose": "yes"}), "view.transpose"),
        (stored(view=None), "view"),
        (stored(background=-1), "background"),
        (stored(version="\x1b[2J"), "version"),
    ],
)
def test_a_damaged_recipe_is_an_error_that_names_the_place(source, place):
    with pytest.raises(RuleError, match=f"not a recipe of the built-in author: {place}") as caught:
        load_rule(source)
    assert not isinstance(caught.value, RuleRetired)


def test_a_recipe_of_a_vanished_family_names_the_version_that_replays_it():
    with pytest.raises(RuleRetired, match=r"0\.1\.0 replays it"):
        load_rule(stored(family="Renamed", revision=None, version=None))


def test_a_recipe_of_another_revision_loads_only_for_a_task_that_it_reproduces():
    source = stored(revision=revision(WiredPairs) + 1, version="7.0")
    own = Task((Pair(INPUT, RULE.transform(INPUT)),), ())
    assert load_rule(source, own).sentence == RULE.sentence
    for task in (None, Task((Pair(INPUT, INPUT),), ())):
        with pytest.raises(RuleRetired) as caught:
            load_rule(source, task)
        assert caught.value.version == "7.0"


def test_a_changed_family_is_pinned_only_with_a_raised_revision():
    old, found = {"A": Pin(2, "a"), "B": Pin(1, "b"), "Gone": Pin(3, "g")}, {"A": "x", "B": "b", "New": "n"}
    with pytest.raises(ValueError, match=r"--raise A$"):
        refreshed(old, found, [])
    wanted = old | {"A": Pin(3, "x"), "New": Pin(1, "n")}
    assert refreshed(old, found, ["A"]) == refreshed(old, found, ["changed"]) == wanted


@dataclass(frozen=True)
class Greyed(Family):
    """Every dot turns grey. A good scene has at least five."""

    mechanic = "recolor_by_property"
    categories = ("object_centric",)

    def sentence(self):
        return "Dots turn grey."

    def scene(self, stage):
        stage.sprinkle(stage.rows, stage.inks[: stage.inks_wanted])
        return stage.grid

    def apply(self, grid):
        expect(np.count_nonzero(grid) >= 5)
        return 5 * (grid > 0)


class Cornered(Greyed):
    """The same, and the corner is marked, so a scene cannot be moved off the rim."""

    def apply(self, grid):
        grid = super().apply(grid)
        grid[0, 0] = 6
        return grid


def inputs(family, brief, offers, view=VIEWS[0]):
    rule = RecipeRule(Recipe(family, view), brief)
    return [
        np.array(rule.make_input(Draw(seed, (8, 12), (8, 12), offer))) for seed, offer in enumerate(offers)
    ]


def aimed_at(*cells):
    anchor = np.zeros((8, 12), int)
    anchor[tuple(zip(*cells, strict=True))] = 1
    return Brief((Aim.of(Pair(anchor.tolist(), (2 * anchor).tolist())),))


def test_what_a_scene_is_expected_to_have_does_not_limit_the_rule():
    rule = RecipeRule(Recipe(Greyed(), View()))
    assert rule.make_input(Draw(0, (4, 4), (4, 4), (1,))) is None
    assert rule.make_input(Draw(0, (5, 5), (5, 5), (1,))) is not None
    assert rule.transform(grid("10 00")) == grid("50 00")


@pytest.mark.parametrize("view", [VIEWS[0], VIEWS[-1]])
def test_scenes_take_the_symmetry_and_the_empty_rim_of_their_anchor(view):
    for scene in inputs(Greyed(), aimed_at((0, 1), (0, 10)), [(1, 2)] * 4, view):
        assert (scene == scene[:, ::-1]).all()
    for scene in inputs(Greyed(), aimed_at((2, 1), (4, 5)), [(1, 2)] * 4, view):
        assert scene.sum() == scene[1:-1, 1:-1].sum()


def test_a_scene_is_not_moved_if_that_changes_what_the_rule_does():
    scenes = inputs(Cornered(), aimed_at((2, 1), (4, 5)), [(1, 2)] * 4)
    assert all(np.count_nonzero(scene) == 8 for scene in scenes)


def test_steady_scenes_all_show_every_colour_that_they_are_offered():
    brief, offers = aimed_at((0, 0), (4, 5)), [(1, 2, 3, 4), (4, 3, 2, 1), (2, 4, 1, 3)]
    palettes = [
        {colors(scene.tolist()) for scene in inputs(Greyed(), one, offers)}
        for one in (brief, brief._replace(steady_colors=(3, 1, 4, 2)))
    ]
    assert len(palettes[0]) > 1 and palettes[1] == {frozenset({1, 2, 3, 4})}
