import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.core.errors import InputError
from arcgen.core.tasks import NO_OUTPUT, Pair, Task
from arcgen.sets.records import write_records
from arcgen.sets.taskfiles import decoding, file_stem, folders, read_tasks, reader
from tests.helpers import DATA, ROOT, grid
from tests.sets.strategies import json_values, task_sets

A = Task((Pair(grid("10"), grid("01")),), (Pair(grid("20"), grid("02")),))
B = Task((Pair(grid("3"), grid("33")),), (Pair(grid("4"), grid("44")), Pair(grid("5"), grid("55"))))
TASKS = {"a": A, "b": B}
RAW_A, RAW_B = A.to_json(), B.to_json()
RAW = {"a": RAW_A, "b": RAW_B}


def save(folder, files):
    """Bytes are written as they are, and other values as JSON. Returns the first file."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return folder / next(iter(files))


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def unanswered(task):
    return Task(task.train, tuple(Pair(pair.input, NO_OUTPUT) for pair in task.test))


def kaggle(tasks):
    return {
        "x_challenges.json": {key: unanswered(task).to_json() for key, task in tasks.items()},
        "x_solutions.json": {key: [pair.output for pair in task.test] for key, task in tasks.items()},
    }


def outcome(path):
    found = read_tasks(path, allow_bad_tasks=True)
    return found.tasks, [(problem.task, problem.kind) for problem in found.problems]


@pytest.fixture
def run(tmp_path):
    files = {"tasks.json": RAW, "separated/a.json": RAW_A, "separated/b.json": RAW_B, "run.json": {"seed": 1}}
    save(tmp_path / "run", files | {"journal.jsonl": b'{"kind', "rules/a.json": [], "images/a.png": b"\x89"})
    write_records(tmp_path / "run" / "tasks.jsonl", TASKS)
    return tmp_path / "run"


@given(task_sets)
def test_every_form_of_a_set_gives_the_same_tasks(tmp_path, tasks):
    raw = {key: task.to_json() for key, task in tasks.items()}
    for files in (
        {"set.json": raw},
        {"list.json": [task | {"id": key} for key, task in raw.items()]},
        {"named.jsonl": lines(*(task | {"name": key} for key, task in raw.items()))},
        {"keyed.jsonl": lines(*({key: task} for key, task in raw.items()))},
        {"wrapped.ndjson": lines(*({"task_id": key, "task": task} for key, task in raw.items()))},
        kaggle(tasks),
    ):
        assert list(read_tasks(save(tmp_path, files)).tasks.items()) == list(tasks.items())


def test_a_task_without_an_id_is_named_after_its_file(tmp_path):
    assert read_tasks(save(tmp_path, {"a.json": RAW_A | {"name": "other"}})).tasks == {"a": A}
    assert read_tasks(save(tmp_path, {"s.jsonl": lines(RAW_A, RAW_B)})).tasks == {"s_1": A, "s_2": B}


@pytest.mark.parametrize("name", ["set.json", "set.JSONL"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, name):
    text = "\ufeff\r\n" + json.dumps({"é\u2028猫": RAW_A}, ensure_ascii=False) + "\r\n\r\n"
    assert read_tasks(save(tmp_path, {name: text.encode()})).tasks == {"é\u2028猫": A}


@pytest.mark.parametrize(("name", "count"), [("arc-agi-1/eval", 400), ("arc-agi-2/eval", 120)])
def test_a_public_set_by_name(name, count):
    found = read_tasks(name)
    assert (found.name, found.path, found.run, len(found.tasks)) == (name, None, None, count)


@pytest.mark.parametrize("part", ["", "tasks.json", "tasks.jsonl", "separated"])
def test_a_run_by_any_of_its_names(run, part, capsys):
    found = read_tasks(run / part)
    assert (found.tasks, found.run.path, capsys.readouterr().err) == (TASKS, run, "")
    (run / "UNFINISHED").touch()
    assert read_tasks(run / part).tasks == TASKS
    assert capsys.readouterr().err.count("--resume") == 1


@pytest.mark.parametrize("part", ["", "tasks.json"])
def test_a_run_killed_before_it_wrote_its_tasks(run, part):
    (run / "UNFINISHED").touch()
    (run / "tasks.json").unlink()
    with pytest.raises(InputError, match=r"no tasks yet.*--resume"):
        read_tasks(run / part, allow_bad_tasks=True)


def test_a_killed_run_does_not_hide_the_runs_beside_it(run):
    save(run.parent / "killed", {"run.json": {"seed": 1}, "UNFINISHED": b""})
    assert outcome(run.parent) == (TASKS, [(None, "bad_file")])


def test_the_original_tools_run_folder(tmp_path):
    save(tmp_path, {"tasks.json": RAW, "separated/a.json": RAW_A, "sanity_check.json": {"overall": "PASS"}})
    found = read_tasks(tmp_path)
    assert (found.tasks, found.run) == (TASKS, None)


def test_nested_folders_with_the_files_that_gather_in_them(tmp_path, capsys):
    litter = [".DS_Store", "._a.json", "__MACOSX/x/a.json", ".ipynb_checkpoints/a.json", "README.md"]
    labels = {"labels.json": {"a": {"category": "geometric"}}, "labels.jsonl": lines({"task_id": "a"})}
    save(tmp_path, {"x/a.json": RAW_A, "y/z/b.JSON": RAW_B} | dict.fromkeys(litter, b"\0") | labels)
    assert list(read_tasks(tmp_path).tasks.items()) == list(TASKS.items())
    assert "labels.json" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
def test_links_are_followed_once_and_a_dead_one_is_named(tmp_path):
    save(tmp_path, {"set/a.json": RAW_A, "elsewhere/b.json": RAW_B})
    for name, target in {"more": "elsewhere", "loop": "set", "dead.json": "absent"}.items():
        (tmp_path / "set" / name).symlink_to(tmp_path / target)
    assert outcome(tmp_path / "set") == (TASKS, [(None, "bad_file")])


def test_a_bad_file_in_a_folder_is_named_and_hides_no_other(tmp_path):
    bad = {"c.json": b'{"train": [', "d.json": b"", "e.json": {}, "f.json": {"train": RAW_A["train"]}}
    save(tmp_path, {"a.json": RAW_A, "b.json": RAW_B} | bad)
    kinds = [(None, "bad_file"), (None, "bad_file"), (None, "not_a_task"), ("f", "no_test_pair")]
    assert outcome(tmp_path) == (TASKS, kinds)
    with pytest.raises(InputError, match=r"(?s)4 problems.*c\.json.*d\.json.*e\.json.*f\.json"):
        read_tasks(tmp_path)


def test_kaggles_folder_and_its_challenges_alone(tmp_path, capsys):
    challenges = save(tmp_path, kaggle(TASKS) | {"sample_submission.json": {"a": [{"attempt_1": [[0]]}]}})
    assert (read_tasks(tmp_path).tasks, capsys.readouterr().err) == (TASKS, "")
    with pytest.raises(InputError, match=r"answers only; name .*x_challenges\.json"):
        read_tasks(tmp_path / "x_solutions.json")
    (tmp_path / "x_solutions.json").unlink()
    assert read_tasks(challenges).tasks == {"a": unanswered(A), "b": unanswered(B)}


@pytest.mark.parametrize(
    ("rest", "kind"),
    [
        (b"", "bad_solution"),
        (b',"b":[[[4,4]]]', "bad_solution"),
        (b',"b":[[[4,4]],[[5,5]]],"b":[[[4,4]],[[6,6]]]', "bad_solution"),
        (b',"b":[[[4,4]],[[5,"5"]]]', "bad_cell"),
    ],
)
def test_a_bad_solution_costs_its_task(tmp_path, rest, kind):
    path = save(tmp_path, kaggle(TASKS) | {"x_solutions.json": b'{"a":[[[0,2]]]' + rest + b"}"})
    assert outcome(path) == ({"a": A}, [("b", kind)])


def test_a_solution_may_not_contradict_its_task(tmp_path):
    path = save(tmp_path, {"challenges.json": {"a": RAW_A}, "solutions.json": {"a": [[[9]]]}})
    assert outcome(path) == ({}, [("a", "bad_solution")])


def test_each_bad_task_gets_a_line_with_file_task_and_place():
    path = DATA / "faulty_tasks.json"
    found = read_tasks(path, allow_bad_tasks=True)
    assert (len(found.tasks), len(found.problems)) == (8, 6)
    ragged = f"{path}: task ragged_rows, train[0].input: row 1 has 3 cells, the others have 4"
    assert (found.problems[2].kind, found.problems[2].message) == ("ragged_rows", ragged)


def test_the_error_lists_the_first_twenty_problems_one_a_line(tmp_path):
    path = save(tmp_path, {"set.json": {"a": RAW_A} | {f"bad\n{n}": None for n in range(25)}})
    with pytest.raises(InputError, match=r"(?s)25 problems.*and 5 more") as caught:
        read_tasks(path)
    assert len(str(caught.value).splitlines()) == 22


def test_a_bad_line_costs_only_itself(tmp_path):
    path = save(tmp_path, {"set.jsonl": lines({"a": RAW_A}) + b"{\n\xff\n7\n" + lines({"b": RAW_B})})
    assert outcome(path) == (TASKS, [(None, "bad_json"), (None, "bad_json"), (None, "not_a_task")])


@pytest.mark.parametrize(
    "files",
    [
        {"set.json": json.dumps(RAW).replace('"b"', '"a"').encode()},
        {"set.jsonl": lines(RAW_A | {"id": "a"}, RAW_B | {"id": "a"})},
        {"x/a.json": RAW_A, "y/a.json": RAW_B},
    ],
)
def test_two_tasks_with_one_id_are_never_merged(tmp_path, files):
    save(tmp_path, files)
    assert outcome(tmp_path) == ({"a": A}, [("a", "duplicate_id")])


@pytest.mark.parametrize(
    ("key", "place"), [("test", "task a: the key"), ("input", r"task a, train\[0\]: the key")]
)
def test_a_repeated_key_inside_a_task_is_a_problem(tmp_path, key, place):
    text = json.dumps(RAW_A).replace(f'"{key}"', f'"{key}": [[1]], "{key}"', 1)
    with pytest.raises(InputError, match=place):
        read_tasks(save(tmp_path, {"a.json": text.encode()}))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "the file is empty"),
        (b'{\n"a": }', "not valid JSON at line 2, column 6"),
        (b'{"caf\xe9": 1}', "not UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (lines(RAW_A, RAW_B), r"needs the suffix \.jsonl"),
        ({"a": [{"attempt_1": [[1]]}]}, "holds no task"),
        ({"": RAW_A}, "an id must have"),
        ({"train": RAW_A["train"] * 1000, "test": RAW_A["test"]}, "1,001 pairs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_useless_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"set\.json: .*{cause}"):
        read_tasks(save(tmp_path, {"set.json": content}))


def test_a_source_with_nothing_in_it(tmp_path):
    for source, cause in {"arc-agi-1/test": "arc-agi-1/eval", tmp_path: "no tasks", "": "empty"}.items():
        with pytest.raises(InputError, match=cause):
            read_tasks(source, allow_bad_tasks=True)


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (reader, "MAX_TASKS", "more than 1 tasks"),
        (folders, "MAX_FOLDER_ENTRIES", "more than 1 files"),
        (decoding, "MAX_FILE_BYTES", "larger than"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit, cause):
    save(tmp_path, {"a.json": RAW_A, "b.json": RAW_B})
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(InputError, match=cause):
        read_tasks(tmp_path)


@given(json_values("train", "test", "input", "output", "task", "id", "prompt", "category", "metadata"))
def test_no_value_raises_or_hides_the_task_beside_it(tmp_path, value):
    for files in ({"s.json": {"x": value, "a": RAW_A}}, {"s.jsonl": lines(value, {"a": RAW_A})}):
        tasks, problems = outcome(save(tmp_path, files))
        assert tasks == {"a": A}
        assert problems


def test_reading_loads_no_heavy_library():
    code = "import sys, arcgen.sets.taskfiles as t; t.read_tasks('arc-agi-2/eval'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert {"numpy", "arckit", "rich", "PIL"}.isdisjoint(loaded)


def test_plain_ids_are_their_own_file_names():
    assert [file_stem(key) for key in ("3f2a91c0", "my-task_2")] == ["3f2a91c0", "my-task_2"]


AWKWARD = [
    "../x",
    "a/b",
    "a\\b",
    "a_b",
    "A_b",
    "..",
    "con",
    "NUL",
    "c:x",
    "-x",
    "x" * 500,
    "\ud800",
    "a\n",
    "a",
]


@given(st.sets(st.text()))
def test_file_names_are_safe_and_never_collide(more):
    task_ids = {*AWKWARD, *map(file_stem, AWKWARD), *more}
    stems = {file_stem(task_id).lower() for task_id in task_ids}
    assert len(stems) == len(task_ids)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_+-]{0,99}", stem) for stem in stems)
    assert stems.isdisjoint({"con", "nul"})
