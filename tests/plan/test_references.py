"""Plans and the sanity check for other references than the default."""

import json
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arcgen.core.errors import InputError
from arcgen.core.storage import write_json
from arcgen.core.tasks import Pair, Task
from arcgen.plan import (
    base_plan,
    category_plan,
    load_plan,
    mechanic_plan,
    plan_from_json,
    reference_of_plan,
    show_plan,
    similar_slots,
)
from arcgen.sets.reference import as_reference, load_reference
from arcgen.sets.taskfiles import TaskSet
from arcgen.stats.sanity import compare
from tests.helpers import grid


def own(tmp_path, tasks):
    named = {f"t{number}": task for number, task in enumerate(tasks)}
    return as_reference(TaskSet("mine.json", tmp_path / "mine.json", named, [], None))


def test_a_plan_for_arc_agi_2_has_its_figures():
    reference = load_reference("arc-agi-2/eval")
    plan = category_plan(reference, 60, 0)
    assert plan.reference.name == "arc-agi-2/eval"
    assert fmean(slot.n_test > 1 for slot in plan.slots) == pytest.approx(0.38, abs=0.02)
    levels = [rating.level for rating in reference.ratings.values()]
    assert fmean(slot.level for slot in plan.slots) == pytest.approx(fmean(levels), abs=0.05)


def test_a_reference_without_labels_has_base_plans_and_names_the_command_for_the_others(
    reference, tmp_path, capsys
):
    mine = own(tmp_path, [task for task in reference.tasks.values() if task.shape_relation == "expand"])
    plan = base_plan(mine, 50, 0)
    assert {(slot.shape_relation, slot.level) for slot in plan.slots} == {("expand", None)}
    show_plan(plan, mine)
    assert "until the reference is rated" in capsys.readouterr().out
    assert compare(mine.tasks, mine, plan.slots).checks["changed_cells"].status == "NOT_COMPARABLE"
    for draw in (lambda: category_plan(mine, 5, 0), lambda: mechanic_plan(mine, ["all"], 1, 0)):
        with pytest.raises(InputError, match=r"label_eval_tasks\.py --reference .*mine\.json"):
            draw()


def test_a_saved_plan_finds_the_users_set_and_notices_when_it_has_changed(reference, tmp_path):
    tasks = {key: task.to_json() for key, task in list(reference.tasks.items())[:3]}
    write_json(tmp_path / "mine.json", tasks)
    base_plan(load_reference(tmp_path / "mine.json"), 2, 0).save(tmp_path / "plan.json")
    plan = load_plan(tmp_path / "plan.json")
    assert reference_of_plan(plan).tasks.keys() == tasks.keys()
    tasks.popitem()
    write_json(tmp_path / "mine.json", tasks)
    with pytest.raises(InputError, match="cannot be mixed"):
        reference_of_plan(plan)
    (tmp_path / "mine.json").unlink()
    with pytest.raises(InputError, match="say where it is with --reference"):
        reference_of_plan(plan)


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ([("1", "11 11"), ("12", "1122 1122")], (4, 6)),
        ([("1", "1"), ("12 34", "1")], (1, 1)),
    ],
)
def test_a_withheld_answer_gets_a_size_from_the_training_pairs(tmp_path, pairs, expected):
    task = Task(tuple(Pair(grid(a), grid(b)) for a, b in pairs), (Pair(grid("123 456"), ()),))
    assert base_plan(own(tmp_path, [task]), 1, 0).slots[0].test_output_shapes == (expected,)


GRIDS = st.sampled_from(["0", "1", "00 00", "12 34", "123 456 789", "5050"]).map(grid)
PAIRS = st.builds(Pair, GRIDS, GRIDS)
TESTS = st.builds(Pair, GRIDS, GRIDS | st.just(()))
TASKS = st.builds(
    Task,
    st.lists(PAIRS, min_size=1, max_size=12).map(tuple),
    st.lists(TESTS, min_size=1, max_size=2).map(tuple),
)


@settings(max_examples=25)
@given(st.lists(TASKS, min_size=1, max_size=6), st.integers(1, 8))
def test_any_small_reference_gives_a_plan_that_loads_moves_and_is_compared(tmp_path, tasks, n):
    mine = own(tmp_path, tasks)
    plan = base_plan(mine, n, 0)
    assert plan_from_json(json.loads(json.dumps(plan.to_json())), "plan").slots == plan.slots
    assert len(similar_slots(mine, plan.slots[0])) == len(tasks) - 1
    show_plan(plan, mine)
    comparison = compare(mine.tasks, mine, plan.slots)
    comparison.show()
    assert comparison.overall == "NOT_COMPARABLE"
