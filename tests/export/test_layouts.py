import json
import os

import pytest
from hypothesis import given, settings

import export_tasks
from arcgen.core.disguise import disguised_set
from arcgen.core.errors import InputError
from arcgen.core.fingerprint import canary, fingerprint
from arcgen.export import export, write_set
from arcgen.export.folder import replace_export
from arcgen.export.layouts import LAYOUTS
from arcgen.sets.taskfiles import read_tasks
from tests.sets.strategies import task_sets
from tests.sets.test_reader import AWKWARD, RAW, TASKS, A, B, save

FORMATS = pytest.mark.parametrize("layout", ["arc", "kaggle"])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def source(tmp_path):
    return save(tmp_path, {"set.json": RAW})


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=15)
@given(task_sets)
def test_what_is_written_reads_back_equal(tmp_path, layout, tasks):
    assert read_tasks(write_set(tasks, tmp_path / "out", layout).folder).tasks == tasks


@FORMATS
def test_any_id_comes_back_and_stays_inside_the_folder(tmp_path, layout):
    ids = [*AWKWARD, "Copy1", "tasks", "run", "x_solutions", "x_challenges", "submission", "train", "test"]
    tasks = dict.fromkeys(ids, A)
    assert read_tasks(write_set(tasks, tmp_path / "out", layout).folder).tasks == tasks
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert layout == "kaggle" or (tmp_path / "out/Copy1.json").exists()


def test_kaggles_files_hold_exactly_what_kaggle_has(tmp_path):
    write_set({"a": A}, tmp_path / "out", "kaggle")
    files = {path.name: json.loads(path.read_text()) for path in (tmp_path / "out").glob("*.json")}
    assert files == {
        "arc-agi_evaluation_challenges.json": {
            "a": {"train": [{"input": [[1, 0]], "output": [[0, 1]]}], "test": [{"input": [[2, 0]]}]}
        },
        "arc-agi_evaluation_solutions.json": {"a": [[[0, 2]]]},
    }


@FORMATS
def test_no_answer_is_left_even_over_an_export_that_had_them(source, tmp_path, layout, capsys):
    out = tmp_path / "out"
    export(source, out, "kaggle")
    assert export_tasks.main([str(source), "--out", str(out), "--format", layout, "--no-answers"]) == 0
    assert "2 tasks without test answers" in capsys.readouterr().out
    assert read_tasks(out).tasks == {key: task.without_answers() for key, task in TASKS.items()}
    assert not any(b"5,5" in content for content in contents(out).values())


def test_an_export_is_private_and_carries_the_canary_of_the_whole_set(source, tmp_path):
    out = export(source, tmp_path / "out", answers=False).folder
    mark = canary(fingerprint(TASKS.values()))
    assert mark != canary(fingerprint([A]))
    assert all(mark in (out / name).read_text() for name in ("a.json", "b.json", "CANARY.txt"))
    if os.name == "posix":
        assert not any(path.stat().st_mode & 0o077 for path in (out, *out.iterdir()))


@pytest.mark.parametrize("name", ["a.json", "notes.txt", "CANARY.txt"])
@pytest.mark.parametrize("exported", [False, True])
def test_a_file_that_it_did_not_write_stops_the_export(source, tmp_path, name, exported):
    out = tmp_path / "out"
    if exported:
        export(source, out)
    save(out, {name: b"mine"})
    before = contents(out)
    with pytest.raises(InputError, match=f"{name} .* nothing was written"):
        export(source, out, "kaggle")
    assert contents(out) == before


def test_an_export_that_fails_leaves_the_earlier_one(source, tmp_path):
    def failing():
        yield "a.json", "{}"
        raise KeyboardInterrupt

    before = contents(export(source, tmp_path / "out").folder)
    with pytest.raises(KeyboardInterrupt):
        replace_export(tmp_path / "out", failing())
    assert contents(tmp_path / "out") == before


def test_it_writes_neither_over_its_source_nor_into_a_set_or_an_export(source, tmp_path):
    out = export(source, tmp_path / "out").folder
    for origin, target, cause in [
        (out, out, "holds the set itself"),
        (source, out / "answers", "inside the export"),
        (tmp_path / "folder", tmp_path / "folder/out", "inside the set"),
    ]:
        save(tmp_path, {"folder/set.json": RAW})
        with pytest.raises(InputError, match=cause):
            export(origin, target, answers=False)
    assert read_tasks(out).tasks == TASKS


def test_kaggle_cannot_hold_half_the_answers(tmp_path):
    with pytest.raises(InputError, match="task b lacks a test answer"):
        write_set({"a": A, "b": B.without_answers()}, tmp_path / "out", "kaggle")


def test_a_disguised_export_is_the_set_that_scoring_makes(source, tmp_path):
    found = read_tasks(export(source, tmp_path / "out", disguised=True).folder).tasks
    assert found == disguised_set(TASKS)
    assert found.keys().isdisjoint(TASKS)
    assert set(found.values()).isdisjoint(TASKS.values())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--format", "jsonl", "--no-answers"], "needs its answer"),
        (["--pairs", "5"], "needs --format pairs"),
        (["--format", "pairs", "--no-answers"], "whole tasks"),
        (["--format", "pairs"], "need the tasks' rules"),
        (["--format", "pairs", "--pairs", "10001"], "from 1 to 10,000"),
    ],
)
def test_flags_that_make_no_sense_write_nothing(source, tmp_path, flags, cause, capsys):
    assert export_tasks.main([str(source), "--out", str(tmp_path / "out"), *flags]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
