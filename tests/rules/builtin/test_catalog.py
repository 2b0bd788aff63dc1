"""What must hold for every family, checked on seeded draws."""

import json
from collections import Counter
from random import Random

import pytest

from arcgen.authors.builtin.compose import choose_recipe
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Pair, Task, colors, parse_grid, shape
from arcgen.core.taxonomy import CATEGORIES, MECHANICS
from arcgen.plan.anchors import slot_from_anchor
from arcgen.rules.builtin.catalog import all_families, variants
from arcgen.rules.builtin.families.line_drawing.links import WiredPairs
from arcgen.rules.builtin.families.object_counting.totals import CountedCopies
from arcgen.rules.builtin.parts.canvas import Unfit
from arcgen.rules.builtin.recipe import Recipe, RecipeRule
from arcgen.rules.builtin.view import VIEWS, View
from arcgen.rules.rule import Draw, RuleError
from arcgen.rules.stored import load_rule
from arcgen.sets.reference import load_reference
from tests.helpers import grid
from tests.rules.builtin.helpers import canvas


@pytest.fixture(scope="module")
def slots():
    reference, rng = load_reference(), Random(0)
    return [slot_from_anchor(reference, anchor, rng) for anchor in reference.tasks]


def scenes(family, slots, rng):
    rules = list(variants(family).values())
    for slot in rng.sample(slots * 3, 3 * len(slots)):
        variant = rng.choice(rules)
        if variant.relation == slot.shape_relation and (recipe := choose_recipe(variant, slot, rng)):
            rule, draw = (
                RecipeRule(recipe),
                Draw(rng.getrandbits(32), *slot.pair_shapes[0], slot.palette, slot.density),
            )
            try:
                yield rule, draw, rule.set_scene(draw)[0].input
            except Unfit:
                continue


@pytest.mark.parametrize("name", all_families())
def test_a_family_draws_what_is_asked_and_its_recipes_replay(name, slots):
    drawn = list(zip(range(4), scenes(all_families()[name], slots, Random(name)), strict=False))
    assert drawn
    for _, (rule, draw, scene) in drawn:
        assert shape(scene) == draw.shape
        output = parse_grid(rule.transform(scene))
        assert colors(scene, output) <= set(draw.colors)
        stored = load_rule(rule.source)
        assert (stored.sentence, stored.set_scene(draw)[0].input, stored.transform(scene)) == (
            rule.sentence,
            scene,
            output,
        )


@pytest.mark.parametrize("name", all_families())
def test_a_family_answers_or_declines_any_grid(name):
    rng, tasks = Random(name), list(load_reference().tasks.values())
    rules = list(variants(all_families()[name]).values())
    for task in rng.sample(tasks, 12):
        output = RecipeRule(Recipe(rng.choice(rules), rng.choice(VIEWS))).answer(task.train[0].input)
        assert output is None or parse_grid(output) == output


def test_every_rule_has_its_own_finished_sentence_and_known_labels():
    rules = [variant for family in all_families().values() for variant in variants(family).values()]
    for variant in rules:
        sentence = Recipe(variant, VIEWS[-1]).sentence()
        assert sentence.endswith(".") and not set("${}_") & set(sentence) and "  " not in sentence
        assert variant.categories and set(variant.categories) <= set(CATEGORIES)
    assert len({variant.sentence() for variant in rules}) == len(rules)


def test_every_mechanic_has_at_least_four_families():
    counts = Counter(family.mechanic for family in all_families().values())
    assert counts.keys() == MECHANICS.keys()
    assert min(counts.values()) >= 4


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_names_the_side_that_it_shows(view):
    own = canvas("111 000")
    shown = view.show(own)
    sides = {"top": shown[0], "bottom": shown[-1], "left": shown[:, 0], "right": shown[:, -1]}
    assert sides[view.words["top"]].all()
    assert (view.undo(shown) == own).all()


def test_a_mirrored_view_reverses_the_sense_of_turning():
    assert View(flip_rows=True).words["clockwise"] == "anticlockwise"
    assert View(flip_rows=True, transpose=True).words["clockwise"] == "clockwise"


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"family": "Nothing"}', json.dumps({"family": "Pinwheel", "settings": {"which": "?"}})],
)
def test_a_damaged_recipe_is_a_rule_error(text):
    with pytest.raises(RuleError, match="not a recipe"):
        load_rule(RuleSource("recipe", text))


def task_of(rule, train, test):
    return Task(*(tuple(Pair(g, rule.transform(g)) for g in map(grid, texts)) for texts in (train, test)))


def test_a_rule_is_not_shown_while_what_it_reads_never_varies():
    rule = RecipeRule(Recipe(CountedCopies("cells", model=5), View()))
    assert not rule.is_shown_by(task_of(rule, ["55022", "50033"], ["50222"]))
    assert rule.is_shown_by(task_of(rule, ["55022", "50003"], ["50222"]))


def test_a_rule_is_not_shown_if_only_the_test_has_its_special_case():
    rule = RecipeRule(Recipe(WiredPairs(accent=4), View()))
    paired, with_stray = "1000 0000 0001", "10000 00000 00010 00000 20000"
    assert not rule.is_shown_by(task_of(rule, [paired], [with_stray]))
    assert rule.is_shown_by(task_of(rule, [paired, with_stray], [with_stray]))
