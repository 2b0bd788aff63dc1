import io
import json
import random
from dataclasses import replace
from math import comb, pi

import pytest
from PIL import Image

from arcgen.core.tasks import NO_OUTPUT, Pair, Task, freeze
from arcgen.plan import base_plan, mechanic_plan
from arcgen.sets.public import load_public
from arcgen.stats.features import FEATURES, profile
from arcgen.stats.sanity import compare
from arcgen.stats.twosample import check_feature
from arcgen.views.chart import distribution_chart
from benchmarks.sanity_check import shuffled
from tests.helpers import grid


def anchors_as_tasks(plan, reference):
    return {str(index): reference.tasks[slot.anchor] for index, slot in enumerate(plan.slots)}


def noise_in(slot, rng):
    def draw(rows, cols):
        cell = lambda: rng.choice(slot.palette) if rng.random() < slot.density else 0  # noqa: E731
        return freeze([cell() for _ in range(cols)] for _ in range(rows))

    pairs = tuple(Pair(draw(*before), draw(*after)) for before, after in slot.pair_shapes)
    return Task(pairs[: slot.n_train], pairs[slot.n_train :])


def one_pair_task(before, after):
    pair = Pair(grid(before), grid(after))
    return Task((pair,), (pair,))


def test_features_of_a_small_task():
    features = profile(one_pair_task("1000 0102 0002", "1000 0100 0000"))
    assert features.objects == 2
    assert features.changed_cells == pytest.approx(2 / 12)
    assert profile(one_pair_task("888 808 888", "0")).objects == 1


def test_structure_is_high_for_blocks_and_unknown_for_one_colour():
    features = profile(one_pair_task("1122 1122 1122 1122", "00 00"))
    assert features.input_structure == pytest.approx(1 - 4 / (24 * 8 / 15))
    assert (features.output_structure, features.changed_cells) == (None, None)


def flags(yeses, count):
    task = profile(one_pair_task("1", "1"))
    return [replace(task, measures=replace(task.measures, n_test=1 + (n < yeses))) for n in range(count)]


def amounts(values):
    return [replace(profile(one_pair_task("1", "1")), objects=value) for value in values]


def test_a_deciding_p_value_is_exact():
    """Sides that do not overlap are the 2 most extreme of all ways to split their values."""
    apart = check_feature(FEATURES["objects"], amounts(range(10)), amounts(range(10, 22)))
    assert (apart.effect, apart.p_value) == pytest.approx((1, 2 / comb(22, 10)), rel=1e-9)
    split = check_feature(FEATURES["several_tests"], flags(10, 10), flags(0, 10))
    assert (split.effect, split.p_value) == pytest.approx((pi, 2 / comb(20, 10)), rel=1e-9)
    assert (apart.status, split.status) == ("WARN", "FAIL")


def test_an_effect_within_tolerance_gets_the_large_sample_p_value():
    shifted = check_feature(FEATURES["objects"], amounts(range(200)), amounts(range(20, 220)))
    # Kolmogorov's distribution at 1, and the normal one's two tails at pi / 3 / sqrt(2 / 12).
    assert (shifted.effect, shifted.p_value) == pytest.approx((0.1, 0.27000), abs=1e-5)
    shares = check_feature(FEATURES["several_tests"], flags(9, 12), flags(3, 12))
    assert (shares.effect, shares.p_value) == pytest.approx((pi / 3, 0.01031), abs=1e-5)
    assert shifted.status == shares.status == "PASS"


@pytest.mark.parametrize("n", [32, 200])
def test_public_tasks_pass_against_the_other_public_tasks(reference, n):
    for seed in range(5):
        tasks = random.Random(seed).sample(list(reference.tasks.items()), 400)
        assert compare(dict(tasks[:n]), replace(reference, tasks=dict(tasks[n:]))).overall == "PASS"


@pytest.mark.parametrize("per_mechanic", [2, 8])
def test_noise_with_the_right_shapes_density_and_palette_fails(reference, per_mechanic):
    plan, rng = mechanic_plan(reference, ["all"], per_mechanic, 0), random.Random(0)
    noise = {str(index): noise_in(slot, rng) for index, slot in enumerate(plan.slots)}
    comparison = compare(noise, reference, plan.slots)
    assert comparison.overall == compare(noise, reference).overall == "FAIL"
    assert comparison.checks["input_area"].status == comparison.checks["density"].status == "PASS"


def test_public_tasks_with_shuffled_cells_fail_on_structure(reference):
    rng = random.Random(0)
    noise = {key: shuffled(task, rng) for key, task in list(reference.tasks.items())[:32]}
    comparison = compare(noise, reference)
    assert comparison.overall == comparison.checks["input_structure"].status == "FAIL"
    assert comparison.checks["changed_cells"].status == "PASS"
    assert "input structure" in comparison.summary


def test_a_set_of_smaller_grids_draws_a_warning(reference):
    comparison = compare(load_public("arc-agi-1/train"), reference)
    assert comparison.overall == comparison.checks["input_area"].status == "WARN"


def test_tests_that_never_show_a_new_colour_are_noticed(reference):
    easy = {key: task for key, task in reference.tasks.items() if not task.test_new_colors}
    assert compare(easy, reference).checks["new_test_color"].status == "FAIL"


def test_even_mechanics_pass_and_show_their_anchors(reference, capsys):
    plan = mechanic_plan(reference, ["all"], 25, 42)
    comparison = compare(anchors_as_tasks(plan, reference), reference, plan.slots)
    comparison.show()
    assert comparison.overall == "PASS"
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("Anchors", "226.92", "Sanity check: PASS"))


def test_a_plan_of_one_mechanic_is_not_comparable_and_its_own_gaps_are_excused(reference):
    plan = mechanic_plan(reference, ["panel_set_operation"], 40, 0)
    tasks = anchors_as_tasks(plan, reference)
    comparison = compare(tasks, reference, plan.slots)
    assert comparison.overall == "NOT_COMPARABLE"
    assert "1 of 16 mechanics" in comparison.summary
    assert comparison.checks["same_size"].status == "PASS"
    assert compare(tasks, reference).checks["same_size"].status == "FAIL"


def test_an_edited_plan_that_cannot_match_is_not_a_failure(reference):
    slot = replace(base_plan(reference, 1, 0).slots[0], anchor=None)
    rng = random.Random(0)
    comparison = compare({str(n): noise_in(slot, rng) for n in range(40)}, reference, (slot,) * 40)
    assert comparison.overall == "NOT_COMPARABLE"
    assert "The plan itself differs" in comparison.summary


@pytest.mark.parametrize("n", [0, 1, 19])
def test_a_tiny_set_is_not_comparable(reference, capsys, n):
    comparison = compare(dict(list(reference.tasks.items())[:n]), reference)
    comparison.show()
    assert "Sanity check: NOT_COMPARABLE" in capsys.readouterr().out
    report = json.loads(json.dumps(comparison.to_json(), allow_nan=False))
    assert (report["overall"], report["generated_stats"]["num_tasks"]) == ("NOT_COMPARABLE", n)
    assert report["checks"].keys() == FEATURES.keys()


def test_tests_without_outputs_are_ordinary(reference):
    blind = {
        key: Task(task.train, tuple(Pair(pair.input, NO_OUTPUT) for pair in task.test))
        for key, task in list(reference.tasks.items())[:100]
    }
    others = {key: task for key, task in reference.tasks.items() if key not in blind}
    assert compare(blind, replace(reference, tasks=others)).overall == "PASS"


def test_the_chart_draws_the_set_over_the_public_one(reference):
    def orange_pixels(tasks):
        with Image.open(io.BytesIO(distribution_chart(tasks, reference))) as picture:
            assert picture.format == "PNG"
            counts = {color: count for count, color in picture.convert("RGB").getcolors(1 << 20)}
        return counts[0xD9, 0x54, 0x1E]

    assert orange_pixels({"blank": one_pair_task("0", "0")}) > 20 * orange_pixels({})
