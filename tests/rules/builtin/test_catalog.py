"""What must hold for every family, checked on seeded draws."""

from collections import Counter
from random import Random

import pytest

from arcgen.core.tasks import Pair, Task, freeze, parse_grid
from arcgen.core.taxonomy import CATEGORIES, MECHANICS
from arcgen.rules.builtin.catalog import all_families, named_colors, variants
from arcgen.rules.builtin.families.line_drawing.links import WiredPairs
from arcgen.rules.builtin.families.tiling_repetition.friezes import Friezes
from arcgen.rules.builtin.recipe import Recipe, RecipeRule
from arcgen.rules.builtin.revisions import GOLDEN_SCENES, golden_hash, golden_scenes, pins
from arcgen.rules.builtin.view import VIEWS, View
from arcgen.rules.stored import load_rule
from tests.helpers import grid
from tests.rules.builtin.helpers import canvas


@pytest.mark.parametrize("name", all_families())
def test_a_family_is_what_its_pin_says_and_its_stored_recipes_give_the_pinned_answers(name):
    family, rng = all_families()[name], Random(name)
    scenes = golden_scenes(family)
    assert len(scenes) == GOLDEN_SCENES
    assert golden_hash(family, scenes) == pins()[name].hash, "run python -m benchmarks.revisions"
    for variant, before, after, size, inks in scenes:
        assert before.shape == size
        named = {getattr(variant, field) for field in named_colors(variant)}
        assert {*before.flat, *after.flat} <= {0, *inks, *named}
        view = rng.choice(VIEWS)
        shown, answer = (freeze(view.show(side).tolist()) for side in (before, after))
        assert load_rule(RecipeRule(Recipe(variant, view)).source).transform(shown) == answer
    assert any(before.tolist() != after.tolist() for _, before, after, *_ in scenes)


def test_every_family_answers_or_declines_a_public_grid_and_many_answer(reference):
    tasks, outputs = list(reference.tasks.values()), []
    for name, family in all_families().items():
        rng, rules = Random(name), list(variants(family).values())
        for task in rng.sample(tasks, 8):
            outputs.append(
                RecipeRule(Recipe(rng.choice(rules), rng.choice(VIEWS))).answer(task.train[0].input)
            )
    answers = [output for output in outputs if output is not None]
    assert all(parse_grid(answer) == answer for answer in answers)
    # A rule that declines grids unlike its own scenes would pass for new.
    assert len(answers) > 0.25 * len(outputs)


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


def task_of(rule, train, test):
    return Task(*(tuple(Pair(g, rule.transform(g)) for g in map(grid, texts)) for texts in (train, test)))


def test_a_rule_is_not_shown_while_what_it_reads_never_varies():
    rule = RecipeRule(Recipe(Friezes(shift="thickness"), View()))
    thin, other, thick = "120 000 000 000", "210 000 000 000", "120 011 000 000"
    assert not rule.is_shown_by(task_of(rule, [thin, other], [thick]))
    assert rule.is_shown_by(task_of(rule, [thin, thick], [other]))


def test_a_rule_is_not_shown_if_only_the_test_has_its_special_case():
    rule = RecipeRule(Recipe(WiredPairs(accent=4), View()))
    paired, with_stray = "1000 0000 0001", "10000 00000 00010 00000 20000"
    assert not rule.is_shown_by(task_of(rule, [paired], [with_stray]))
    assert rule.is_shown_by(task_of(rule, [paired, with_stray], [with_stray]))
