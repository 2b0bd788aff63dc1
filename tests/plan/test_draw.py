import hashlib
import json
from collections import Counter
from dataclasses import replace
from statistics import fmean, median, pstdev

import pytest

from arcgen.core.errors import InputError
from arcgen.core.tasks import shape
from arcgen.core.taxonomy import CATEGORIES, MECHANICS
from arcgen.plan import (
    MAX_SLOTS,
    base_plan,
    category_plan,
    extend_plan,
    mechanic_plan,
    show_plan,
    similar_slots,
)

PLANS = {
    "base": base_plan,
    "category": category_plan,
    "all-anchors": lambda reference, n, seed: category_plan(reference, n, seed, "all-anchors"),
    "mechanic": lambda reference, n, seed: mechanic_plan(reference, ["all"], n // 16, seed),
}


def inputs(plan):
    return [before for slot in plan.slots for before, _ in slot.pair_shapes]


def assert_balanced(plan, relative, points):
    """The public figures are spelt out, so that this does not lean on the code that it tests."""
    shapes, slots = inputs(plan), plan.slots
    assert fmean(rows * cols for rows, cols in shapes) == pytest.approx(226.9169, rel=relative)
    assert fmean(rows for rows, _ in shapes) == pytest.approx(13.2329, rel=relative)
    assert fmean(cols for _, cols in shapes) == pytest.approx(13.6958, rel=relative)
    assert fmean(len(slot.palette) for slot in slots) == pytest.approx(5.3475, rel=relative)
    assert fmean(slot.level for slot in slots) == pytest.approx(2.845, rel=relative)
    assert fmean(slot.n_train >= 4 for slot in slots) == pytest.approx(0.3425, abs=points)
    assert fmean(slot.n_test == 2 for slot in slots) == pytest.approx(0.0475, abs=points)
    for count, tasks in {2: 45, 3: 218, 4: 88, 5: 31, 6: 14, 7: 4}.items():
        assert fmean(slot.n_train == count for slot in slots) == pytest.approx(tasks / 400, abs=points)


def relabel(reference, mechanics=(), categories=()):
    return replace(
        reference,
        mechanics=reference.mechanics | dict(mechanics),
        categories=reference.categories | dict(categories),
    )


def anchors_of(reference, mechanic):
    return [key for key, name in reference.mechanics.items() if name == mechanic]


@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize(("n", "relative", "points"), [(32, 0.03, 1 / 32), (400, 0.002, 0.003)])
def test_plans_keep_the_promised_balance(reference, kind, n, relative, points):
    for seed in (0, 42, -7):
        plan = PLANS[kind](reference, n, seed)
        assert len(plan.slots) == n
        assert_balanced(plan, relative, points)


@pytest.mark.slow
@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize("n", [32, 400, 416, 1008, 1600, 4000])
def test_the_balance_holds_for_many_seeds(reference, kind, n):
    for seed in range(20):
        assert_balanced(PLANS[kind](reference, n, seed), *((0.03, 1 / 32) if n == 32 else (0.002, 0.003)))


@pytest.mark.parametrize("kind", ["base", "category", "all-anchors"])
@pytest.mark.parametrize("n", [1, 5, 399, 400, 401, 1000])
def test_any_n_works_and_reuses_anchors_evenly(reference, kind, n):
    uses = Counter(slot.anchor for slot in PLANS[kind](reference, n, 1).slots)
    counts = [uses[key] for key in reference.tasks]
    assert sum(counts) == n
    assert max(counts) - min(counts) <= 1


def test_even_mechanics_also_come_close_on_the_other_figures(reference):
    plan = mechanic_plan(reference, ["all"], 25, 42)
    areas = [rows * cols for rows, cols in inputs(plan)]
    outputs = [rows * cols for slot in plan.slots for _, (rows, cols) in slot.pair_shapes]
    assert plan.mechanic_counts == dict.fromkeys(MECHANICS, 25)
    assert median(areas) == 144
    assert pstdev(areas) == pytest.approx(226.01, rel=0.02)
    assert fmean(outputs) == pytest.approx(189.67, rel=0.02)
    assert fmean(slot.shape_relation == "same_size" for slot in plan.slots) == pytest.approx(0.675, abs=0.03)
    for level, tasks in enumerate((21, 118, 177, 70, 14), 1):
        assert plan.level_counts[level] == pytest.approx(tasks, abs=5)
    chances = [reference.ratings[slot.anchor].solve_chance for slot in plan.slots]
    assert fmean(chances) == pytest.approx(fmean(r.solve_chance for r in reference.ratings.values()), abs=0.5)
    uses = Counter((slot.mechanic, slot.anchor) for slot in plan.slots)
    for mechanic in MECHANICS:
        counts = [uses[mechanic, key] for key in anchors_of(reference, mechanic)]
        assert max(counts) - min(counts) <= 1


def test_a_slot_is_read_whole_from_its_anchor_but_for_the_palette(reference):
    slots = base_plan(reference, 400, 3).slots
    for slot in slots:
        task = reference.tasks[slot.anchor]
        assert slot.pair_shapes == [(shape(pair.input), shape(pair.output)) for pair in task.pairs]
        assert (len(slot.palette), slot.test_new_colors) == (len(task.palette), len(task.test_new_colors))
        assert (slot.category, slot.mechanic, slot.level) == (
            None,
            None,
            reference.ratings[slot.anchor].level,
        )
    small = [slot for slot in slots if 3 <= len(slot.palette) <= 6]
    assert fmean(set(slot.palette) == reference.tasks[slot.anchor].palette for slot in small) < 0.15


def test_a_category_plan_has_the_public_proportions(reference):
    plan = category_plan(reference, 100, 5)
    public = Counter(reference.categories.values())
    assert all(abs(plan.category_counts[name] - public[name] / 4) < 1 for name in CATEGORIES)
    assert all(slot.category == reference.categories[slot.anchor] for slot in plan.slots)
    assert plan.mechanic_counts == {}


def test_the_seed_alone_fixes_the_plan(reference):
    text = json.dumps(mechanic_plan(reference, ["all"], 25, 42).to_json())
    # Pinned, so that a platform or library that would draw another plan fails here.
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "1e0e3c7313281c25"
    assert len({base_plan(reference, 1, seed).slots[0].anchor for seed in range(10)}) > 4


def test_a_thin_mechanic_borrows_from_its_commonest_category(reference):
    plan = mechanic_plan(reference, ["denoising", "rotation"], 25, 0)
    assert plan.to_json()["anchor_pool_borrowed_for"] == ["denoising"]
    own = set(anchors_of(reference, "denoising"))
    assert own < {slot.anchor for slot in plan.slots}
    for slot in plan.slots:
        assert slot.anchor_pool_borrowed == (slot.mechanic == "denoising")
        assert slot.category == reference.categories[slot.anchor]
        if reference.mechanics[slot.anchor] != slot.mechanic:
            assert (slot.mechanic, slot.category) == ("denoising", "pattern_completion")
            assert slot.shape_relation == "same_size"


def test_a_mechanic_without_anchors_borrows_from_all(reference):
    emptied = relabel(reference, dict.fromkeys(anchors_of(reference, "rotation"), "other"))
    plan = mechanic_plan(emptied, ["all"], 25, 0)
    assert plan.mechanic_counts["rotation"] == 25
    assert plan.borrowing_mechanics == ["denoising", "rotation"]
    assert_balanced(plan, 0.002, 0.003)


def test_a_thin_mechanic_in_a_thin_category_still_gets_variety(reference):
    kept, *moved = anchors_of(reference, "gravity_stacking")
    categories = dict.fromkeys(reference.tasks, "geometric") | {kept: "numerical"}
    thin = relabel(reference, dict.fromkeys(moved, "other"), categories)
    slots = mechanic_plan(thin, ["gravity_stacking"], 10, 0).slots
    assert len({slot.anchor for slot in slots}) == 10
    assert {slot.shape_relation for slot in slots} == {"same_size"}
    assert category_plan(thin, 32, 0).category_counts == {"geometric": 32}


def test_labels_that_name_no_mechanic_drop_none(reference):
    plan = mechanic_plan(relabel(reference, dict.fromkeys(reference.tasks, "other")), ["all"], 2, 0)
    assert plan.mechanic_counts == dict.fromkeys(MECHANICS, 2)
    assert_balanced(plan, 0.03, 1 / 32)


@pytest.mark.parametrize(
    "typed", [["rotation", "flood_fill", "rotation"], ["Flood-Fill,", "ROTATION"], ["flood_fill,rotation"]]
)
def test_mechanics_are_read_as_people_type_them(reference, typed):
    assert mechanic_plan(reference, typed, 3, 0) == mechanic_plan(reference, ["rotation", "flood_fill"], 3, 0)


def test_all_beside_a_name_is_all(reference):
    assert len(mechanic_plan(reference, ["rotation", "all"], 1, 0).slots) == len(MECHANICS)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["rotaton"], r"Did you mean rotation\?"),
        (["gravity"], r"Did you mean gravity_stacking\?"),
        (["all", "zzz"], "'zzz' is not a mechanic. Choose from: symmetry_completion"),
        (["other"], "never generated"),
        ([","], "at least one mechanic"),
    ],
)
def test_a_bad_mechanic_is_explained(reference, typed, message):
    with pytest.raises(InputError, match=message):
        mechanic_plan(reference, typed, 1, 0)


@pytest.mark.parametrize("kind", PLANS)
@pytest.mark.parametrize("n", [0, MAX_SLOTS + 16, 10**30])
def test_a_size_past_the_limit_is_refused(reference, kind, n):
    with pytest.raises(InputError, match="1 to 10,000 slots"):
        PLANS[kind](reference, n, 0)


def test_the_summary_says_whether_and_by_how_much_a_plan_misses(reference, capsys):
    show_plan(mechanic_plan(reference, ["all"], 2, 0), reference)
    shown = capsys.readouterr().out
    assert "226.92" in shown
    assert "of their own: denoising" in shown
    assert "Planned difficulty (the shipped ratings)" in shown
    assert "The plan matches the reference in mean level" in shown
    show_plan(mechanic_plan(reference, ["rotation"], 8, 0), reference)
    assert "covers 1 of 16 mechanics: mean input area -69." in capsys.readouterr().out


def test_a_moved_slot_keeps_its_labels_and_stays_in_its_pool(reference):
    slot = mechanic_plan(reference, ["line_drawing"], 5, 0).slots[0]
    moves = similar_slots(reference, slot)
    assert sorted([slot.anchor, *(move.anchor for move in moves)]) == anchors_of(reference, "line_drawing")
    assert moves == similar_slots(reference, slot)
    for move in moves:
        assert (move.category, move.mechanic, move.level) == (slot.category, slot.mechanic, slot.level)
        assert len(move.palette) == len(reference.tasks[move.anchor].palette)
        assert set(move.palette) <= set(slot.palette) or set(move.palette) > set(slot.palette)


def test_moving_slots_to_their_nearest_anchors_keeps_the_set_close(reference):
    plan = base_plan(reference, 32, 0)
    moved = replace(plan, slots=tuple(similar_slots(reference, slot)[0] for slot in plan.slots))
    assert_balanced(moved, 0.08, 3 / 32)
    alike = [
        (a.n_train, a.shape_relation) == (b.n_train, b.shape_relation)
        for a, b in zip(plan.slots, moved.slots, strict=True)
    ]
    assert fmean(alike) > 0.85


def test_a_slot_with_the_users_own_shapes_is_not_moved(reference):
    slot = base_plan(reference, 1, 0).slots[0]
    assert similar_slots(reference, replace(slot, anchor=None)) == []
    assert similar_slots(reference, replace(slot, anchor="unknown")) == []
    assert similar_slots(reference, replace(slot, test_input_shapes=((1, 29),) * slot.n_test)) == []


def test_later_moves_undo_what_earlier_ones_did_to_the_means(reference):
    plan, moves = mechanic_plan(reference, ["all"], 25, 1), []
    for slot in plan.slots[:60]:
        moves.append((slot, similar_slots(reference, slot, moves)[0]))
    moved = replace(plan, slots=(*(new for _, new in moves), *plan.slots[60:]))
    assert_balanced(moved, 0.004, 0.02)


@pytest.mark.parametrize("kind", PLANS)
def test_an_extended_plan_keeps_its_slots_and_is_balanced_as_a_whole(reference, kind):
    plan = PLANS[kind](reference, 48, 3)
    size = {"per_mechanic": 25} if kind == "mechanic" else {"n": 400}
    longer = extend_plan(plan, reference, 3, **size)
    assert (longer.slots[:48], len(longer.slots), longer.kind) == (plan.slots, 400, plan.kind)
    assert_balanced(longer, 0.002, 0.003)
    assert extend_plan(longer, reference, 3, **size) == longer
    if kind == "mechanic":
        assert longer.mechanic_counts == dict.fromkeys(MECHANICS, 25)
    else:
        assert sorted(slot.anchor for slot in longer.slots) == sorted(reference.tasks)
        assert all(bool(slot.category) == (kind != "base") for slot in longer.slots)


def test_a_plan_from_a_file_extends_even_after_its_anchors_were_relabelled(reference):
    plan = replace(mechanic_plan(reference, ["rotation", "scaling"], 3, 0), kind="file")
    stray = plan.slots[0].anchor
    longer = extend_plan(plan, relabel(reference, {stray: "other"}), 0, per_mechanic=30)
    assert longer.mechanic_counts == {"rotation": 30, "scaling": 30}
    assert [slot.anchor for slot in longer.slots].count(stray) == 1


def test_a_plan_that_cannot_be_extended_says_why(reference):
    plan = base_plan(reference, 4, 0)
    edited = replace(plan, slots=(replace(plan.slots[0], anchor=None),))
    for old, size, message in [
        (plan, {"n": 3}, "not shrink"),
        (plan, {"per_mechanic": 9}, "set with --n"),
        (plan, {"n": MAX_SLOTS + 1}, "1 to 10,000 slots"),
        (edited, {"n": 9}, "edited by hand"),
    ]:
        with pytest.raises(InputError, match=message):
            extend_plan(old, reference, 0, **size)
