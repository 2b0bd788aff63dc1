import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taskspec
from arcgen.core.errors import InputError
from arcgen.core.tasks import NO_OUTPUT, Pair, Task
from arcgen.sets.public import PUBLIC_SETS, load_public
from arcgen.sets.records import task_records, write_records
from arcgen.sets.taskfiles import read_tasks
from tests.helpers import grid
from tests.sets.strategies import task_sets

TRAIN = (Pair(grid("10 00"), grid("00 01")), Pair(grid("2"), grid("22")))
TASK = Task(TRAIN, (Pair(grid("30"), grid("777")), Pair(grid("40"), grid("888"))))


def save(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_record_renders_as_instructions_examples_and_one_test_input():
    first, second = task_records("abc", TASK)
    assert (first["task_id"], second["task_id"]) == ("abc_0", "abc_1")
    assert second["metadata"] == {"arc_id": "abc", "test_index": 1, "test_count": 2}
    assert second["targets"] == [taskspec.post_process("[[8, 8, 8]]", second["post_process"])] == ["888"]
    instructions, _, rest = taskspec.render(second).partition("\n\n")
    assert instructions.startswith("Find the rule")
    assert rest == "Input:\n10\n00\nOutput: \n00\n01\n\nInput:\n2\nOutput: \n22\n\nInput:\n40\nOutput:"


def test_the_bundled_fixture_is_what_a_run_writes():
    [(task_id, task)] = read_tasks(taskspec.fixture_path(), allow_bad_tasks=True).tasks.items()
    assert [taskspec.TaskSpec(**r) for r in task_records(task_id, task)] == taskspec.load_fixtures()[-2:]


@given(task_sets, st.randoms())
def test_records_regroup_into_the_same_tasks_in_any_order(tmp_path, tasks, rng):
    path = tmp_path / "tasks.jsonl"
    write_records(path, tasks)
    assert taskspec.validate_file(path)[1] == []
    assert list(read_tasks(path).tasks.items()) == list(tasks.items())
    lines = path.read_bytes().splitlines()
    rng.shuffle(lines)
    path.write_bytes(b"\n".join(lines))
    assert read_tasks(path).tasks == tasks


@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_the_public_sets_survive_the_round_trip(tmp_path, name):
    write_records(tmp_path / "tasks.jsonl", load_public(name))
    assert read_tasks(tmp_path / "tasks.jsonl").tasks == load_public(name)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (Task(TRAIN, (TASK.test[0], Pair(grid("1"), NO_OUTPUT))), r"task b, test\[1\]: no output"),
        (Task(TRAIN[:1] * 11, TASK.test), "task b: 11 training pairs"),
        (Task(TRAIN, (Pair(grid("1"), grid("12 3")),)), "task b: arc_grid takes one target"),
    ],
)
def test_a_task_that_no_record_can_hold_is_refused_and_the_old_file_stays(tmp_path, task, cause):
    path = tmp_path / "tasks.jsonl"
    path.write_text("old")
    with pytest.raises(InputError, match=cause):
        write_records(path, {"a": TASK, "b": task})
    assert path.read_text() == "old"


FIRST, SECOND = task_records("abc", TASK)


def with_metadata(record, **changes):
    return record | {"metadata": record["metadata"] | changes}


@pytest.mark.parametrize(
    ("records", "kind", "cause"),
    [
        ([FIRST], "missing_record", "test 1 is missing"),
        ([SECOND], "missing_record", "test 0 is missing"),
        ([with_metadata(SECOND, test_count=None)], "missing_record", "test 0 is missing"),
        ([with_metadata(FIRST, test_count=10**18)], "missing_record", "test 1 is missing"),
        ([FIRST, SECOND, SECOND], "duplicate_id", "line 3"),
        ([FIRST, with_metadata(SECOND, test_index=0)], "duplicate_id", "second record for test 0"),
        ([FIRST, with_metadata(SECOND, test_count=3)], "contradictory_records", "test_count"),
        ([FIRST, task_records("abc", Task(TRAIN[:1], TASK.test))[1]], "contradictory_records", "training"),
        ([FIRST, SECOND | {"targets": []}], "invalid_record", "line 2: task abc: targets"),
        ([FIRST, with_metadata(SECOND, test_index=True)], "invalid_record", "test_index"),
        (
            [FIRST, SECOND | {"prompt": "Input:\n1x\n23\nOutput:"}],
            "invalid_record",
            "prompt: not equal lines",
        ),
        ([FIRST, SECOND | {"few_shot_examples": []}], "no_train_pair", "few_shot_examples"),
    ],
)
def test_a_fault_in_one_record_costs_its_task_and_no_other(tmp_path, records, kind, cause):
    path = save(tmp_path / "tasks.jsonl", records + task_records("fine", TASK))
    found = read_tasks(path, allow_bad_tasks=True)
    assert found.tasks == {"fine": TASK}
    [problem] = found.problems
    assert (problem.task, problem.kind) == ("abc", kind)
    assert cause in problem.message


def test_test_count_is_optional_and_other_metadata_is_ignored(tmp_path):
    metadata = [{"arc_id": "abc", "test_index": index, "test": True} for index in (0, 1)]
    records = [FIRST | {"metadata": metadata[0]}, SECOND | {"metadata": metadata[1]}]
    assert read_tasks(save(tmp_path / "tasks.jsonl", records)).tasks == {"abc": TASK}


def test_a_record_without_metadata_is_named_by_its_own_id(tmp_path):
    with pytest.raises(InputError, match="task abc_0: metadata needs arc_id"):
        read_tasks(save(tmp_path / "tasks.jsonl", [FIRST | {"metadata": {}}]))


def test_records_of_other_categories_are_named():
    problems = read_tasks(taskspec.fixture_path(), allow_bad_tasks=True).problems
    assert [problem.kind for problem in problems] == ["other_category"] * 10
    assert problems[2].message.endswith("line 3: task mcq_1: its category is mcq, not arc_grid")
