import json
import pickle
from dataclasses import replace

import pytest

from arcgen.core.tasks import NO_OUTPUT, Pair, Task, shape
from arcgen.gates.ambiguity import MAX_REDRAWS, settle, surviving_rivals
from arcgen.gates.build import Builder
from arcgen.gates.proof import Accepted, check_typed, prove
from arcgen.gates.shortcuts import SHORTCUT_COUNT, fitting_shortcuts
from arcgen.rules.rule import RuleError
from arcgen.sets.public import EVALUATION_SET, load_public
from tests.gates.rules import Toy, program_slot, rejection, shear, slot, speckled, task
from tests.rules.program.programs import model_written, program

SHEAR = "[row[-n % len(row):] + row[:-n % len(row)] for n, row in enumerate(grid)]"
SPECKLED = "return [[rng.randrange(4) for c in range(cols)] for r in range(rows)]"
TALL_TEST = replace(slot(), test_input_shapes=((8, 6),), test_output_shapes=((8, 6),))


def slot_of(typed):
    shapes = [
        tuple(shape(getattr(pair, side)) for pair in pairs)
        for side in ("input", "output")
        for pairs in (typed.train, typed.test)
    ]
    return type(slot())(*shapes, tuple(typed.palette))


def blue_corner_flips(rows):
    return shear(rows[::-1] if rows[0][0] == 1 else rows)


def test_a_proof_says_what_was_tried_and_can_leave_its_process():
    proof = pickle.loads(pickle.dumps(prove(model_written("s14"), program_slot("s14"), 0)))
    assert proof.rule.fits(proof.task.pairs)
    assert json.loads(json.dumps(proof.checks)) == {
        "gates": ["structure", "replay", "ambiguity", "public_rule", "copied_grids"],
        "rivals_tried": len(proof.rule.rivals(proof.task)) + SHORTCUT_COUNT,
        "redraws": 0,
    }


@pytest.mark.parametrize(
    "rule",
    [
        {"top": "calls = []\n", "transform": f"calls.append(1)\nreturn grid if calls[1:] else {SHEAR}"},
        {"top": "import random\n", "transform": f"random.shuffle(grid)\nreturn {SHEAR}"},
    ],
)
def test_state_and_chance_fail_the_replay(rule):
    assert rejection(prove, program(make_input=SPECKLED, **rule), slot(), 0).reason == "replay_failed"


def test_a_branch_that_only_the_test_reaches_is_caught():
    planted = program(f"if len(grid) > 7:\n    grid = grid[::-1]\nreturn {SHEAR}", make_input=SPECKLED)
    refused = rejection(prove, planted, TALL_TEST, 0)
    assert refused.reason == "ambiguous"
    assert "len(grid) > 7" in refused.problem
    assert prove(program(f"return {SHEAR}", make_input=SPECKLED), TALL_TEST, 0)


def test_redraws_refute_a_rival_and_keep_the_test():
    rule, redrawn = Toy(change=blue_corner_flips, rivals=[shear]), 0
    for seed in range(40):
        builder = Builder(rule, slot(), seed)
        draft = builder.build()
        settled = settle(rule, draft, builder.redraw)
        assert bool(settled.redraws) == bool(surviving_rivals(rule, draft))
        assert not surviving_rivals(rule, settled.task)
        assert settled.task.test == draft.test
        assert settled.task.palette == draft.palette
        redrawn += bool(settled.redraws)
    assert redrawn >= 3


def test_pairs_that_refute_a_rival_are_kept_while_others_are_redrawn():
    def scene(rng, draw):
        rows = speckled(rng, draw.shape, [1, 2, 3], 0.9)
        cases = range(4) if draw.shape == (8, 6) else [rng.randrange(4)]
        rows[0] = [int(case in cases) for case in range(6)]
        return rows

    def ignoring(case):
        def change(rows):
            return [[0 if col == case else cell for col, cell in enumerate(rows[0])], *shear(rows)[1:]]

        return change

    # Four examples must show four cases, one each, which whole fresh sets do once in eleven.
    rule = Toy(scene, rivals=[ignoring(case) for case in range(4)])
    wanted = replace(slot(n_train=4), test_input_shapes=((8, 6),), test_output_shapes=((8, 6),))
    builders = [Builder(rule, wanted, seed) for seed in range(20)]
    redraws = [settle(rule, builder.build(), builder.redraw).redraws for builder in builders]
    assert 0 < sum(redraws) < 5 * len(builders)


def test_the_rule_is_given_up_after_twenty_redraws():
    def stops_after_five_rows(rows):
        return shear(rows[:5]) + rows[5:]

    rule = Toy(rivals=[stops_after_five_rows])
    refused = rejection(prove, rule, TALL_TEST, 0)
    assert (refused.reason, "stops_after_five_rows" in refused.problem) == ("ambiguous", True)
    assert len(rule.draws) == 4 + MAX_REDRAWS * 3


def test_a_rival_that_crashes_on_the_test_gives_no_other_answer():
    def crashes_on_tall_grids(rows):
        if len(rows) > 5:
            raise RuleError("too tall")
        return shear(rows)

    assert prove(Toy(rivals=[crashes_on_tall_grids]), TALL_TEST, 0).checks["redraws"] == 0


def test_a_color_kept_for_the_test_is_shown_if_a_rival_hangs_on_it():
    def erases(color):
        return lambda rows: shear([[cell * (cell != color) for cell in row] for row in rows])

    rule = Toy(rivals=[erases(1), erases(2), erases(3)], fixed_colors=frozenset())
    builder = Builder(rule, slot(test_new_colors=1), 0)
    draft = builder.build()
    assert draft.test_new_colors
    assert not settle(rule, draft, builder.redraw).task.test_new_colors


def test_a_shortcut_that_fits_only_the_examples_is_redrawn_away():
    def flip_unless_blue_corner(rows):
        return shear(rows) if rows[0][0] == 1 else rows[::-1]

    rule = Toy(change=flip_unless_blue_corner)
    builders = [Builder(rule, slot(), seed) for seed in range(30)]
    drafts = {builder: builder.build() for builder in builders}
    misleading = [b for b in builders if [s.solves_tests for s in fitting_shortcuts(drafts[b])] == [False]]
    assert misleading
    for builder in misleading:
        assert not fitting_shortcuts(settle(rule, drafts[builder], builder.redraw).task)


def test_a_rule_that_a_shortcut_solves_is_too_plain():
    refused = rejection(prove, Toy(change=lambda rows: rows[::-1]), slot(), 0)
    assert (refused.reason, "an up-down flip" in refused.problem) == ("too_plain", True)


def test_a_rule_is_not_too_plain_because_of_one_draw():
    rule = Toy(change=lambda rows: shear(rows) if rows[0][0] == 1 else rows[::-1])
    drafts = {seed: Builder(rule, slot(), seed).build() for seed in range(8)}
    unlucky = [seed for seed in drafts if any(s.solves_tests for s in fitting_shortcuts(drafts[seed]))]
    assert unlucky
    for seed in unlucky:
        builder = Builder(rule, slot(), seed)
        assert not fitting_shortcuts(settle(rule, builder.build(), builder.redraw).task)


@pytest.mark.parametrize(
    "name", ["s12", "s18", *(pytest.param(name, marks=pytest.mark.slow) for name in ("s06", "s07"))]
)
def test_programs_that_have_had_survivors_end_with_none(name):
    proof = prove(model_written(name), program_slot(name), 1)
    assert not surviving_rivals(proof.rule, proof.task)


@pytest.mark.parametrize("name", ["s13", "s29", "s30"])
def test_a_public_rule_is_rejected_without_a_word_to_its_author(name):
    refused = rejection(prove, model_written(name), program_slot(name), 0)
    assert (refused.reason, refused.problem) == ("public_rule", "")
    assert refused.other.startswith("arc-agi-")


def test_the_first_of_two_equal_rules_stays():
    first, second = (
        prove(model_written(name), program_slot(name), seed) for seed, name in enumerate(("s08", "s24"))
    )
    accepted = Accepted()
    accepted.check(first.task, first.rule)
    accepted.add("first", first.task, first.rule)
    refused = rejection(accepted.check, second.task, second.rule)
    assert (refused.reason, refused.problem, refused.other) == ("same_rule", "", "first")
    refused = rejection(accepted.check, first.task, None)
    assert (refused.reason, refused.problem, refused.other) == ("copied_pair", "", "first")
    accepted.check(Builder(Toy(), slot(), 0).build(), Toy())


def test_a_typed_public_task_is_rejected_without_a_word_to_its_author():
    public = load_public(EVALUATION_SET)["00dbd492"]
    refused = rejection(check_typed, public, slot_of(public))
    assert (refused.reason, refused.problem) == ("public_copy", "")
    assert refused.other == "arc-agi-1/eval/00dbd492"


def test_typed_grids_may_miss_their_slot_a_little():
    typed = Builder(Toy(), slot(), 0).build()
    proof = check_typed(typed, slot((4, 5, 6, 7), size=(7, 5)))
    assert (proof.task, proof.rule) == (typed, None)
    misfits = {
        slot(n_train=4): "wrong_pair_count",
        slot(size=(8, 6)): "wrong_shape",
        slot(output=(5, 5)): "wrong_shape",
        slot((1, 2, 3, 4, 5)): "wrong_palette",
    }
    assert {wanted: rejection(check_typed, typed, wanted).reason for wanted in misfits} == misfits
    unanswered = Task(typed.train, (Pair(typed.test[0].input, NO_OUTPUT),))
    assert rejection(check_typed, unanswered, slot()).reason == "no_test_answer"


@pytest.mark.parametrize(
    ("pairs", "reason"),
    [
        (["123>321", "113>311", "223>322"], "too_plain"),
        (["123>321", "113>311", "223>232"], "ambiguous"),
        (["123>123", "113>311", "223>232"], "identity_pair"),
        (["123>231", "113>311", "223>000"], "blank_test_output"),
        (["12>2201 3221 2130", "13>1111 2222 0300", "23>2201 3221 2130"], "repeated_answer"),
    ],
)
def test_typed_grids_are_rejected_for_notes_too(pairs, reason):
    assert rejection(check_typed, task(*pairs), slot_of(task(*pairs))).reason == reason


def test_typed_grids_may_repeat_a_small_answer():
    counting = task("1101>3", "0101>2", "1011>3")
    assert check_typed(counting, slot_of(counting)).task == counting
