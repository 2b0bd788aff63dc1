"""Sets as other projects lay them out."""

import json

import pytest

from arcgen.core.errors import InputError
from arcgen.sets.taskfiles import decoding, read_tasks
from tests.helpers import DATA
from tests.sets.test_reader import RAW, RAW_A, RAW_B, TASKS, A, B, kaggle, lines, outcome, save

LAYOUTS = DATA / "layouts"
PAIRS = [pair.to_json() for pair in (*A.pairs, *B.pairs)]
GRID_PAIRS = [[pair["input"], pair["output"]] for pair in PAIRS]


def test_the_samples_all_hold_one_task():
    expected = read_tasks(LAYOUTS / "kaggle_folder").tasks["drop"]
    assert expected.test[0].output[3] == (6, 6, 7, 3)
    assert read_tasks(LAYOUTS / "bare_pairs.json").tasks == {"bare_pairs": expected}
    assert read_tasks(LAYOUTS / "examples.jsonl").tasks == {"examples_1": expected}
    named = read_tasks(LAYOUTS / "name_and_data.json").tasks
    assert (list(named), named["one"]) == (["one", "two"], expected)


def test_rows_that_wrap_a_task_without_naming_it(tmp_path):
    path = save(tmp_path, {"s.jsonl": lines({"data": RAW_A, "level": 1}, {"data": RAW_B, "level": 2})})
    assert outcome(path) == ({"s_1": A, "s_2": B}, [])


@pytest.mark.parametrize("copy", ["a_challenges.json", "z_challenges.json"])
def test_kaggles_copy_without_answers_gives_way_in_any_order(tmp_path, copy):
    save(tmp_path, kaggle(TASKS) | {copy: kaggle(TASKS)["x_challenges.json"]})
    assert outcome(tmp_path) == (TASKS, [])
    save(tmp_path, {copy: {"a": B.without_answers().to_json()}})
    assert outcome(tmp_path)[1] == [("a", "duplicate_id")]


@pytest.mark.parametrize(
    "files",
    [
        {"p.json": PAIRS},
        {"p.json": GRID_PAIRS},
        {"p.jsonl": lines(*PAIRS)},
        {"rows.json": [pair | {"task_id": "p"} for pair in PAIRS]},
        {"set.json": {"p": PAIRS}},
        {"barc.jsonl": lines({"uid": "p", "source": "def main(): ...", "examples": GRID_PAIRS})},
    ],
)
def test_bare_pairs_are_one_task_whose_last_pair_is_the_test(tmp_path, files):
    found = read_tasks(save(tmp_path, files))
    assert [task.to_json() for task in found.tasks.values()] == [{"train": PAIRS[:-1], "test": PAIRS[-1:]}]
    assert found.pair_lists == {"p"}


def test_a_bad_pair_is_one_problem_with_its_place(tmp_path):
    path = save(tmp_path, {"p.json": [*PAIRS, {"input": [[1]], "output": [[1], [2, 3]]}]})
    with pytest.raises(InputError, match=r"^\S+p\.json: task p, pairs\[5\]\.output: row 1 has 2 cells"):
        read_tasks(path)


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"s.jsonl": lines(*[{"demos": [], "query": []}] * 400)}, '"demos", "query"'),
        ({"s.jsonl": lines(*[{"prompt": "x", "completion": "y"}] * 400)}, '"prompt", "completion"'),
        ({"s.json": {"a": {"demos": []}, "b": {"demos": []}}}, 'one level down "demos"'),
        ({"s.json": [{"name": "a", "data": {"demos": []}}]}, '"name", "data", and one level down "demos"'),
        ({"s.json": {"train": RAW, "eval": RAW}}, '"train", "eval"'),
    ],
)
def test_another_layout_gets_one_message_with_the_keys(tmp_path, files, found):
    for source in save(tmp_path, files), tmp_path:
        with pytest.raises(InputError, match=f'{found}.*expected "train" and "test"') as caught:
            read_tasks(source, allow_bad_tasks=True)
        assert "\n" not in str(caught.value)


def test_an_indented_document_with_the_suffix_of_lines_gets_one_message(tmp_path):
    with pytest.raises(InputError, match=r"^\S+s\.jsonl: one JSON document.*suffix \.json$"):
        read_tasks(save(tmp_path, {"s.jsonl": json.dumps(RAW, indent=1).encode()}))


def test_parquet_is_named_with_a_way_to_convert_it(tmp_path):
    for source in save(tmp_path, {"data/set.parquet": b"PAR1\x15\x04\xff\xfePAR1"}), tmp_path:
        with pytest.raises(InputError, match=r"set\.parquet: a Parquet file.*read_parquet"):
            read_tasks(source)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"[" + b"[0]," * 3 * 2**20, "no pair or task ends"), (b"[" + b"{}," * 200, "objects in a row")],
    ids=["lists", "objects"],
)
def test_json_that_would_fill_the_memory_is_refused_before_it_does(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(decoding, "MAX_LOOSE_OBJECTS", 100)
    with pytest.raises(InputError, match=cause):
        read_tasks(save(tmp_path, {"s.json": content}))
    many = {f"t{number}": RAW_A for number in range(200)}
    assert len(read_tasks(save(tmp_path, {"s.json": json.dumps(many).encode()})).tasks) == 200
