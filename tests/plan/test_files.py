import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.core.errors import InputError
from arcgen.plan import (
    MAX_SLOTS,
    load_plan,
    mechanic_plan,
    plan_from_json,
    reference_of_plan,
    show_plan,
    slot_from_json,
)
from arcgen.plan.files import MAX_PLAN_BYTES
from tests.helpers import DATA

SLOT = {
    "train_input_shapes": [[3, 3], [4, 5]],
    "train_output_shapes": [[3, 3], [4, 5]],
    "test_input_shapes": [[6, 6]],
    "test_output_shapes": [[6, 6]],
    "palette": [2, 1],
}
FIELDS = list(slot_from_json(SLOT | {"level": 2}, "slot").to_json())
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 40) | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_plan_loads_as_it_was(reference, tmp_path, encoding):
    plan, path = mechanic_plan(reference, ["all"], 2, 0), tmp_path / "plan.json"
    plan.save(path)
    counts = {"num_slots", "category_counts", "mechanic_counts", "level_counts", "shape_relations"}
    assert json.loads(path.read_text()).keys() == {*counts, "reference", "anchor_pool_borrowed_for", "slots"}
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    loaded = load_plan(path)
    assert (loaded.slots, loaded.kind, loaded.reference) == (plan.slots, "file", reference.identity)


def test_shapes_and_a_palette_are_enough(reference, capsys):
    plan = plan_from_json({"num_slots": 7, "slots": [SLOT | {"note": "mine", "density": None}]}, "plan.json")
    [slot] = plan.slots
    assert (slot.palette, slot.n_train, slot.anchor, slot.density) == ((1, 2), 2, None, None)
    show_plan(plan, reference)
    assert "does not match" in capsys.readouterr().out


def test_whole_numbers_may_be_written_as_decimals():
    slot = slot_from_json(SLOT | {"test_input_shapes": [[6.0, 6.0]], "palette": [1.0, 2.0]}, "slot")
    assert json.dumps(slot.to_json()) == json.dumps(slot_from_json(SLOT, "slot").to_json())


def test_labels_are_read_as_people_type_them():
    slot = slot_from_json(SLOT | {"category": " GEOMETRIC ", "mechanic": "Flood fill"}, "slot")
    assert (slot.category, slot.mechanic) == ("geometric", "flood_fill")


def test_the_slots_of_the_model_written_programs_load():
    rows = [json.loads(line) for line in (DATA / "programs" / "slots.jsonl").read_text().splitlines()]
    slots = plan_from_json({"slots": rows}, "slots").slots
    assert [(slot.mechanic, list(slot.palette)) for slot in slots] == [
        (r["mechanic"], r["palette"]) for r in rows
    ]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"n_train": 3}, "n_train: says 3, but by train_input_shapes it is 2"),
        ({"n_test": 2}, "n_test: says 2"),
        ({"colors": 5}, "colors: says 5, but by palette it is 2"),
        ({"shape_relation": "expand"}, 'shape_relation: says "expand", but by the shapes it is same_size'),
        ({"train_output_shapes": [[3, 3]]}, "train_output_shapes: lists 1, but train_input_shapes lists 2"),
        ({"test_input_shapes": [[31, 2]]}, "test_input_shapes[0]: expected [rows, cols], each 1 to 30"),
        ({"test_input_shapes": [6, 6]}, "test_input_shapes[0]: expected [rows, cols]"),
        ({"test_input_shapes": [[2.5, 2]]}, "test_input_shapes[0]: expected"),
        ({"test_input_shapes": []}, "test_input_shapes: expected a list of 1 to 10"),
        ({"palette": None}, "palette: expected a list of colours 1 to 9"),
        ({"palette": [0, 1]}, "palette: expected a list of colours 1 to 9"),
        ({"palette": [True]}, "palette: expected a list of colours 1 to 9"),
        ({"palette": [1, 1]}, "palette: expected each colour once"),
        ({"density": 40}, "density: expected a share from 0 to 1, not 40"),
        ({"density": float("nan")}, "density: expected a share"),
        ({"test_new_colors": 2}, "test_new_colors: expected a count from 0 to 1"),
        ({"mechanic": "rotaton"}, "mechanic: 'rotaton' is not a mechanic. Did you mean rotation?"),
        ({"category": "geometry"}, "category: 'geometry' is not a category. Did you mean geometric?"),
        ({"mechanics": "rotation"}, "mechanics: not a field of a slot. Did you mean mechanic?"),
        ({"level": 6}, "level: expected a whole number from 1 to 5, not 6"),
        ({"level": "2"}, "level: expected a whole number"),
        ({"anchor_pool_borrowed": 1}, "anchor_pool_borrowed: expected true or false"),
        ({"anchor": 7}, "anchor: expected a task id"),
    ],
)
def test_an_error_names_the_slot_and_the_field(edit, message):
    with pytest.raises(InputError) as error:
        plan_from_json({"slots": [SLOT, SLOT | edit]}, "plan.json")
    assert str(error.value).startswith(f"plan.json: slot 1, {message}")


@pytest.mark.parametrize("value", [None, {}, {"slots": []}, {"slots": {}}, {"slots": [3]}, "slots"])
def test_what_is_not_a_plan_is_refused(value):
    with pytest.raises(InputError, match=r"^plan\.json: "):
        plan_from_json(value, "plan.json")


def test_too_many_slots_are_refused():
    with pytest.raises(InputError, match="10,000 at most"):
        plan_from_json({"slots": [SLOT] * (MAX_SLOTS + 1)}, "plan.json")


@given(st.sampled_from(FIELDS), ANY_JSON)
def test_any_edit_gives_a_sound_slot_or_a_clear_error(field, value):
    try:
        slot = slot_from_json(SLOT | {field: value}, "here")
    except InputError as error:
        assert str(error).startswith("here, ")
    else:
        assert slot_from_json(json.loads(json.dumps(slot.to_json(), allow_nan=False)), "here") == slot


def test_a_plan_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "plan.json").open("wb") as stream:
        stream.truncate(MAX_PLAN_BYTES + 1)
    with pytest.raises(InputError, match="larger than 32 MiB"):
        load_plan(tmp_path / "plan.json")


@pytest.mark.parametrize("content", [{"slots": ["breakfast", "lunch"]}, {"slots": []}, "notes"])
def test_saving_replaces_only_what_loads_as_a_plan(tmp_path, content):
    plan, path = plan_from_json([SLOT], "plan"), tmp_path / "plan.json"
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match="exists and is not a plan"):
        plan.save(path)
    assert json.loads(path.read_text()) == content
    path.write_text(json.dumps([SLOT, SLOT]))
    plan.save(path)
    assert load_plan(path) == plan


def test_a_plan_brings_its_reference_and_refuses_another():
    plan = plan_from_json({"reference": "arc-agi-2/eval", "slots": [SLOT]}, "plan")
    assert reference_of_plan(plan).name == "arc-agi-2/eval"
    with pytest.raises(InputError, match="belongs to the reference arc-agi-2/eval"):
        reference_of_plan(plan, "arc-agi-1/eval")
    with pytest.raises(InputError, match="plan: reference: expected one of"):
        plan_from_json({"reference": "arc-agi-3", "slots": [SLOT]}, "plan")


def test_a_plan_that_names_no_reference_is_not_judged_against_the_wrong_one():
    plan = plan_from_json([SLOT | {"anchor": "135a2760"}], "plan")
    with pytest.raises(InputError, match="use --reference arc-agi-2/eval"):
        reference_of_plan(plan)
    assert reference_of_plan(plan, "arc-agi-2/eval").name == "arc-agi-2/eval"
    assert reference_of_plan(plan_from_json([SLOT], "plan")).name == "arc-agi-1/eval"
