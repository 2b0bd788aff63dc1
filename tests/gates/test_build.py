import pytest

from arcgen.core.tasks import colors, shape
from arcgen.gates.build import Builder
from arcgen.gates.structure import structure_flaws
from arcgen.rules.rule import RuleError
from tests.gates.rules import Toy, program_slot, rejection, shear, slot, speckled
from tests.rules.program.programs import SLOTS, model_written

SEEDS = range(8)
WIDE = (1, 2, 3, 4, 5, 6)
STEERED = {"fixed_colors": frozenset(), "exact_output_shapes": False}


def build(rule, wanted=None, seed=0):
    return Builder(rule, wanted or slot(), seed).build()


def shapes(task):
    return [(shape(pair.input), shape(pair.output)) for pair in task.pairs]


def some_colors(count):
    return lambda rng, draw: speckled(rng, draw.shape, rng.sample(WIDE, count))


def front_colors(count):
    return lambda rng, draw: speckled(rng, draw.shape, draw.colors[:count])


def crash(*_):
    raise RuleError("line 3: list index out of range")


@pytest.mark.parametrize("name", SLOTS)
def test_every_model_written_program_fills_its_slot(name):
    wanted = program_slot(name)
    task = build(model_written(name), wanted)
    assert len(task.train) == wanted.n_train
    assert shapes(task) == wanted.pair_shapes
    assert task.palette == set(wanted.palette)
    assert task.density == pytest.approx(wanted.density, abs=0.06)


def test_the_seed_alone_decides_the_task():
    assert build(Toy(), seed=1) == build(Toy(), seed=1) != build(Toy(), seed=2)


@pytest.mark.parametrize(
    ("rule", "reason", "problem"),
    [
        (Toy(lambda rng, draw: None), "no_input", "rows=5, cols=6, out_rows=5, out_cols=6"),
        (Toy(crash), "program_error", "line 3: list index out of range"),
        (Toy(change=crash), "program_error", "line 3: list index out of range"),
        (Toy(lambda rng, draw: [[1, 2]]), "wrong_shape", "make_input returned a 1x2 grid"),
        (Toy(change=lambda rows: rows[1:]), "wrong_shape", "transform returned a 4x6 grid"),
        (Toy(lambda rng, draw: speckled(rng, draw.shape, [9])), "wrong_palette", "[9], outside the palette"),
        (
            Toy(lambda rng, draw: speckled(rng, draw.shape, [1, 2])),
            "wrong_palette",
            "colour 3 of the palette",
        ),
        (Toy(change=lambda rows: rows), "identity_pair", "unchanged"),
        (Toy(change=lambda rows: [[0] * 6] * 5), "blank_grid", "transform returned an all-black grid"),
        (Toy(change=lambda rows: [[1] * 6] * 5), "outputs_all_same", "every output"),
        (Toy(lambda rng, draw: [[1, 2, 3, 0, 0, 0]] * 5), "repeated_pair", "same input"),
    ],
)
def test_a_rule_that_cannot_fill_the_slot_learns_exactly_why(rule, reason, problem):
    refused = rejection(build, rule)
    assert (refused.reason, problem in refused.problem) == (reason, True)
    assert len(rule.draws) <= 400


def test_a_rule_that_always_crashes_is_tried_only_a_few_times():
    rule = Toy(crash)
    rejection(build, rule)
    assert len(rule.draws) <= 10


def test_bad_pairs_are_redrawn_and_cost_the_rule_nothing():
    def scene(rng, draw):
        same_every_time, unchanged = [[1, 2, 3, 0, 0, 0]] * 5, [[1] * 6] * 5
        return rng.choice([None, [[0] * 6] * 5, unchanged, same_every_time, speckled(rng, (5, 6), [1, 2, 3])])

    for seed in SEEDS:
        assert not structure_flaws(build(Toy(scene), seed=seed))


def test_draws_near_the_density_are_preferred():
    rule = Toy(lambda rng, draw: speckled(rng, draw.shape, draw.colors, rng.uniform(0.1, 0.9)))
    for seed in SEEDS:
        assert build(rule, slot(density=0.3), seed).density == pytest.approx(0.3, abs=0.08)


def test_only_a_gross_miss_of_density_is_rejected():
    assert build(Toy(), slot(density=0.3)).density > 0.35
    assert rejection(build, Toy(), slot(density=0.05)).reason == "wrong_density"


def test_a_rule_that_states_its_colors_costs_no_draws_for_density():
    rule = Toy(**STEERED)
    build(rule, slot(density=0.05))
    assert len(rule.draws) == 4


@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize("rule", [Toy(some_colors(4)), Toy(front_colors(3), **STEERED)])
def test_tests_get_as_many_new_colors_as_the_slot_asks_for(rule, count):
    for seed in SEEDS:
        task = build(rule, slot(WIDE, test_new_colors=count), seed)
        assert len(task.test_new_colors) == count
        assert task.palette == set(WIDE)
        assert rule.fits(task.pairs)


@pytest.mark.parametrize("traits", [{}, {"fixed_colors": frozenset({1})}])
def test_a_color_with_a_meaning_is_never_left_to_the_test(traits):
    def blue_turns_the_grid(rows):
        return shear(rows[::-1] if 1 in colors(rows) else rows)

    rule = Toy(some_colors(3), blue_turns_the_grid, **traits)
    tasks = [build(rule, slot(WIDE, test_new_colors=2), seed) for seed in range(20)]
    assert any(1 in colors(task.test[0].input) for task in tasks)
    assert not any(1 in task.test_new_colors for task in tasks)


def test_a_color_that_is_in_every_draw_is_not_recolored():
    rule = Toy(lambda rng, draw: speckled(rng, draw.shape, [1, 1, *rng.sample(WIDE[1:], 2)]))
    for seed in SEEDS:
        task = build(rule, slot(WIDE, test_new_colors=2), seed)
        assert all(1 in colors(pair.input) for pair in task.pairs)


def test_withholding_is_dropped_for_a_rule_that_needs_the_whole_palette():
    rule = Toy(
        lambda rng, draw: speckled(rng, draw.shape, draw.colors) if draw.colors[2:] else None, **STEERED
    )
    assert not build(rule, slot(test_new_colors=1)).test_new_colors


def test_lacking_colors_are_offered_first():
    rule = Toy(front_colors(2), **STEERED)
    assert build(rule, slot(WIDE)).palette == set(WIDE)


def crop_to_marked_width(rows):
    return [row[: rows[0][0]] for row in rows]


def test_a_loose_rule_gets_the_exact_output_shape_if_draws_give_it_and_else_the_nearest():
    def marked(widths):
        def scene(rng, draw):
            rows = speckled(rng, draw.shape, WIDE, 0.9)
            rows[0][0] = widths[len(rule.draws) % len(widths)]
            return rows

        rule = Toy(scene, crop_to_marked_width, **STEERED)
        return rule

    def output_shapes(widths):
        return {after for _, after in shapes(build(marked(widths), slot(WIDE, output=(5, 4))))}

    assert output_shapes([1, 4, 2]) == {(5, 4)}
    assert output_shapes([1, 3, 6]) == {(5, 3)}
    hopeless = marked([6])
    assert rejection(build, hopeless, slot(WIDE, output=(5, 4))).reason == "wrong_shape"
    assert len(hopeless.draws) <= 40


def test_a_repeated_answer_is_allowed_only_to_a_rule_with_few():
    def repeats(width):
        rule = Toy(lambda rng, draw: speckled(rng, draw.shape, [1, 2], 1), lambda rows: [rows[0][:width]])
        tasks = [build(rule, slot((1, 2), output=(1, width), n_train=6), seed) for seed in range(20)]
        return sum(task.test[0].output in {pair.output for pair in task.train} for task in tasks)

    assert repeats(width=3) > 0  # 8 answers
    assert repeats(width=4) == 0  # 16 answers
