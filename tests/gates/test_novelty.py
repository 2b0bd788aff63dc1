import json
import pickle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arcgen.core.tasks import Pair, Task, freeze
from arcgen.gates.build import Builder
from arcgen.gates.copies import Copy
from arcgen.gates.habits import Habits
from arcgen.gates.known import copying_tasks, public_sets, training_signatures
from arcgen.gates.novelty import RuleIndex, solved_public_task
from arcgen.gates.proof import check_typed, prove
from arcgen.gates.signatures import signature
from arcgen.sets.public import all_public
from arcgen.sets.reference import load_reference
from benchmarks.novelty import measure_novelty
from tests.gates.rules import Toy, rejection, slot, task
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


FILL_ENCLOSED = """
rows, cols = size(grid)
for region in regions(grid):
    if all(0 < r < rows - 1 and 0 < c < cols - 1 for r, c in region):
        paint(grid, region, 9)
return grid
"""
TWO_BOXES = """
grid = paint(blank(rows, cols), rng.sample(rect(0, 0, rows - 1, cols - 1), 20), 5)
for top, left in [(1, rng.randint(0, 8)), (7, rng.randint(0, 8))]:
    paint(grid, outline(top, left, top + rng.randint(2, 4), left + rng.randint(2, 4)), 5)
return grid
"""


@pytest.mark.parametrize(
    "guard",
    [
        "",
        "assert size(grid) == (14, 14)",
        "if len(grid) != 14:\n    return grid",
        "if len(grid) != 14:\n    raise ValueError('another size')",
        "top = grid[9]",
    ],
)
def test_a_public_rule_is_caught_in_other_colors_and_sizes_even_if_it_declines_them(guard):
    rule = program(guard + FILL_ENCLOSED, make_input=TWO_BOXES)
    task = Builder(rule, slot((5, 9), size=(14, 14)), 0).build()
    assert solved_public_task(rule, task) in ("arc-agi-1/train/00d62c1b", "arc-agi-1/train/a5313dff")


def test_a_plain_public_rule_is_caught_though_its_task_is_tiny():
    scatter = "return paint(blank(rows, cols), rng.sample(rect(0, 0, rows - 2, cols - 1), 3), 2)"
    rule = program("return paste(blank(*size(grid)), grid, 1, 0)", make_input=scatter)
    assert solved_public_task(rule, Builder(rule, slot((2,)), 0).build()) == "arc-agi-1/train/25ff71a9"


def test_a_programs_verdict_does_not_hang_on_the_draw():
    verdicts = {solved_public_task(model_written("s01"), drawn_task("s01", seed)) for seed in range(3)}
    assert verdicts == {"arc-agi-1/train/e26a3af2"}


@pytest.fixture
def own_reference(tmp_path):
    rule = Toy()
    tasks = {"mine": Builder(rule, slot(), 1).build().to_json()}
    (tmp_path / "mine.json").write_text(json.dumps(tasks))
    return load_reference(tmp_path / "mine.json")


def test_the_users_reference_is_guarded_like_a_public_set(own_reference):
    assert prove(Toy(), slot(), 0)
    refused = rejection(prove, Toy(), slot(), 0, pickle.loads(pickle.dumps(own_reference)))
    assert (refused.reason, refused.problem, refused.other) == ("public_rule", "", "reference/mine")
    copy = recolored(own_reference.tasks["mine"], [0, 2, 3, 1])
    assert check_typed(copy, slot())
    assert rejection(check_typed, copy, slot(), own_reference).reason == "public_copy"
    found = copying_tasks({"copy": copy, "new": Builder(Toy(), slot(), 2).build()}, own_reference)
    assert found == {"copy": [Copy("reference/mine", (0, 1, 2, 3))]}


def test_the_stored_signatures_are_those_of_the_public_tasks():
    stored, tasks = public_sets().signatures, list(all_public().values())
    assert len(stored) == len(tasks)
    assert stored[::40] == pytest.approx(training_signatures(tasks[::40]), abs=1e-5)


def test_habits_rule_out_unlike_tasks_but_not_special_cases():
    adds, moves, adds_and_erases = (
        Habits(task(*pairs).pairs)
        for pairs in (("1000>1100", "0200>0220"), ("1000>0100", "0200>0020"), ("13000>10100", "02300>22000"))
    )
    assert not adds.allow(moves, in_part=True)
    assert not moves.allow(adds, in_part=True)
    assert adds_and_erases.allow(adds, in_part=True)
    assert not adds_and_erases.allow(adds, in_part=False)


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
