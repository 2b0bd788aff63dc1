from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arcgen.core.tasks import Pair, Task, freeze
from arcgen.gates.novelty import RuleIndex, solved_public_task
from arcgen.gates.signatures import signature
from arcgen.rules.rule import Draw
from arcgen.sets.public import all_public
from benchmarks.novelty import measure_novelty
from tests.rules.program.programs import SLOTS, drawn_task, model_written, program, task_of


def recolored(task, table):
    def repaint(grid):
        return freeze([table[color] for color in row] for row in grid)

    parts = (task.train, task.test)
    return Task(*(tuple(Pair(repaint(pair.input), repaint(pair.output)) for pair in part) for part in parts))


def shuffled_colors(seed):
    return [0, *Random(seed).sample(range(1, 10), 9)]


def index_of(*names):
    index = RuleIndex()
    for name in names:
        index.add(name, drawn_task(name), model_written(name))
    return index


def test_programs_are_caught_against_a_recolored_fresh_draw_of_themselves():
    names = [name for name in SLOTS if name != "s24"]
    index = index_of(*names)
    found = [index.same_rule(recolored(drawn_task(name, 1), shuffled_colors(name)), None) for name in names]
    assert found == names


def test_the_same_rule_in_other_words_is_caught():
    assert index_of("s09", "s08", "s12").same_rule(drawn_task("s24"), model_written("s24")) == "s08"


def test_a_task_without_a_rule_is_matched_by_a_later_rule_only():
    index = RuleIndex()
    index.add("typed", recolored(drawn_task("s04", 1), shuffled_colors(0)), None)
    assert index.same_rule(drawn_task("s04"), model_written("s04")) == "typed"
    assert index.same_rule(drawn_task("s04"), None) is None
    assert index.same_rule(drawn_task("s02"), model_written("s02")) is None


@pytest.mark.slow
def test_different_programs_are_never_confused_even_among_all_pairs():
    index, repeats = RuleIndex(shortlist=len(SLOTS)), {}
    for name in SLOTS:
        if other := index.same_rule(drawn_task(name), model_written(name)):
            repeats[name] = other
        index.add(name, drawn_task(name), model_written(name))
    assert repeats == {"s24": "s08"}


def test_colors_that_only_outputs_show_and_the_background_may_differ():
    rule = program("return paint(paint(copy(grid), outline(*bbox(cells(grid))), 4), cells(grid), 6)")
    own = task_of(rule, "1000 0000 0010 0000", "0000 0001 0000 0100", "0010 0000 0000 1000")
    other = task_of(rule, "0100 0000 0001 0000", "0000 1000 0000 0010", "0001 0000 0000 1000")
    index = RuleIndex()
    index.add("first", own, rule)
    assert index.same_rule(recolored(other, [8, 0, 1, 2, 3, 4, 5, 6, 7, 9]), None) == "first"
    assert index.same_rule(recolored(other, [0, 1, 2, 3, 6, 5, 6, 7, 8, 9]), None) is None


def test_a_rule_that_returns_its_input_solves_nothing():
    rule = program("return flip_h(grid) if len(grid) == 2 else grid")
    task = task_of(rule, "123 456", "1230 0456", "12 34")
    unchanged = task_of(rule, "123 456 789", "1230 0456 0000", "12 34 56")
    index = RuleIndex()
    index.add("unchanged", unchanged, None)
    assert index.same_rule(task, rule) is None


def test_one_cell_answers_do_not_match_by_a_lucky_recoloring():
    scatter = "return [[rng.randrange(2) for _ in range(3)] for _ in range(3)]"
    by_corner = program("return [[3 if grid[0][0] else 4]]", make_input=scatter)
    by_count = program("return [[6 if len(cells(grid)) > 2 else 7]]", make_input=scatter)
    index = RuleIndex()
    index.add("corner", task_of(by_corner, "10 00", "01 11", "10 01"), by_corner)
    assert index.same_rule(task_of(by_count, "11 10", "01 00", "00 11"), by_count) is None
    assert index.same_rule(task_of(by_corner, "11 10", "01 00", "00 11"), None) == "corner"
    in_other_colors = program("return [[8 if grid[0][0] else 9]]", make_input=scatter)
    assert index.same_rule(task_of(in_other_colors, "11 10", "01 00", "00 11"), in_other_colors) == "corner"


@pytest.mark.parametrize("name", ["s01", "s13", "s19", "s23", "s29", "s30"])
def test_a_rule_that_solves_a_public_task_is_caught(name):
    assert solved_public_task(model_written(name), drawn_task(name)) in all_public()


@pytest.mark.parametrize("name", ["s00", "s08", "s12", "s21", "s28"])
def test_a_new_rule_passes(name):
    assert solved_public_task(model_written(name), drawn_task(name)) is None


def test_a_public_rule_is_caught_in_other_colors_and_sizes():
    rule = program(
        """
        rows, cols = size(grid)
        for region in regions(grid):
            if all(0 < r < rows - 1 and 0 < c < cols - 1 for r, c in region):
                paint(grid, region, 9)
        return grid
        """,
        make_input="""
        grid = paint(blank(rows, cols), rng.sample(rect(0, 0, rows - 1, cols - 1), 20), 5)
        for top, left in [(1, rng.randint(0, 8)), (7, rng.randint(0, 8))]:
            paint(grid, outline(top, left, top + rng.randint(2, 4), left + rng.randint(2, 4)), 5)
        return grid
        """,
    )
    inputs = [rule.make_input(Draw(seed, (14, 14), (14, 14))) for seed in range(4)]
    *train, test = (Pair(grid, rule.transform(grid)) for grid in inputs)
    assert solved_public_task(rule, Task(tuple(train), (test,))) in (
        "arc-agi-1/train/00d62c1b",
        "arc-agi-1/train/a5313dff",
    )


@settings(max_examples=20)
@given(st.sampled_from(["s02", "s05", "s10", "s11", "s27"]), st.permutations(range(10)))
def test_a_signature_ignores_colors(name, table):
    task = drawn_task(name)
    assert signature(recolored(task, table).pairs) == pytest.approx(signature(task.pairs))


@pytest.mark.slow
def test_the_shortlist_finds_nine_in_ten_of_what_all_pairs_find():
    (figures,) = measure_novelty([400], newcomers=60)
    assert figures.repeats_found_by_all_pairs >= 45
    assert figures.recall >= 0.9
