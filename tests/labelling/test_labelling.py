import json
import signal
import sys
import threading

import pytest

import describe_eval_tasks
import label_eval_tasks
from arcgen.labelling.files import labels_beside
from arcgen.labelling.jobs import LABEL
from arcgen.sets.public import EVALUATION_SET, load_public
from arcgen.sets.reference import DESCRIPTIONS_FILE, LABELS_FILE, load_reference, shipped_labels
from arcgen.sets.taskfiles import read_tasks
from tests.endpoint.asking import wait_until
from tests.helpers import run_script, start_script
from tests.loopback import KEY
from tests.loopback_model import rough_tokens

PUBLIC = load_public(EVALUATION_SET)
IDS = list(PUBLIC)
ROTATION = '{"category": "Geometric", "mechanic": "rotation"}'


@pytest.fixture
def labels(data_dir):
    return lambda: json.loads((data_dir / LABELS_FILE).read_text())


@pytest.fixture
def run_folder(tmp_path):
    """A run of three tasks, two of them planned as rotations."""
    tasks = {f"0000000{number}": PUBLIC[IDS[number]].to_json() for number in range(3)}
    planned = dict(
        zip(tasks, [{"mechanic": name} for name in ("rotation", "rotation", "scaling")], strict=True)
    )
    files = {f"separated/{key}.json": task for key, task in tasks.items()} | {
        "tasks.json": tasks,
        "run.json": {"format_version": 1},
        "sanity_check.json": {"format_version": 1, "slot_provenance": planned},
    }
    (tmp_path / "run/separated").mkdir(parents=True)
    for name, content in files.items():
        (tmp_path / "run" / name).write_text(json.dumps(content))
    return tmp_path / "run"


def label(*flags):
    return label_eval_tasks.main(list(map(str, flags)))


def describe(*flags):
    return describe_eval_tasks.main(list(map(str, flags)))


def label_offline(monkeypatch, *flags):
    with monkeypatch.context() as patch:
        patch.delenv("OPENAI_API_KEY")
        patch.delenv("OPENAI_BASE_URL")
        return label(*flags)


def test_with_no_endpoint_both_scripts_write_the_shipped_data_and_say_so(data_dir, labels):
    labelled, described = run_script("label_eval_tasks.py"), run_script("describe_eval_tasks.py")
    assert labelled.returncode == described.returncode == 0
    assert "shipped" in labelled.stderr and "shipped" in described.stderr
    assert "Tasks by category" in labelled.stdout and "Tasks by mechanic" in labelled.stdout
    assert "warning" not in labelled.stderr
    assert labels()["mechanics"] == shipped_labels()["mechanics"]
    assert (labels()["model"], labels()["errors"]) == ("shipped", {})
    assert json.loads((data_dir / DESCRIPTIONS_FILE).read_text())["sources"] == dict.fromkeys(IDS, "shipped")
    assert load_reference().user_labelled == 0
    assert labels()["ratings"]["shipped"][IDS[0]] == load_reference().ratings[IDS[0]]._asdict()
    assert read_tasks(data_dir / "arc_agi_eval.json").tasks == PUBLIC


def test_a_public_task_is_labelled_in_disguise_but_described_as_it_is(server):
    assert label("--limit", 1) == describe("--limit", 1) == 0
    (labelled,), (described,) = server.of_job("label"), server.of_job("describe")
    first = {"input": ["86", "64"], "output": ["868686", "646464", "686868", "464646", "868686", "646464"]}
    assert described.block["train"][0] == first and described.block.keys() == {"job", "train"}
    assert len(labelled.block["train"]) == 2
    assert not any(pair in described.block["train"] for pair in labelled.block["train"])
    assert labelled.block.keys() == {"job", "train", "test_shapes"}
    assert labelled.block["test_shapes"] == [{"input": [2, 2], "output": [6, 6]}]


def test_digit_rows_cost_under_60_percent_of_spaced_json():
    tasks = [PUBLIC[key] for key in IDS[::10]]
    ours = sum(rough_tokens(part["content"]) for task in tasks for part in LABEL.messages(task))
    assert ours < 0.6 * sum(rough_tokens(json.dumps(task.to_json()["train"])) for task in tasks)


def test_paid_labels_replace_shipped_ones_and_survive_every_later_run(server, monkeypatch, labels, capsys):
    label_offline(monkeypatch)
    server.reply = lambda _: ROTATION
    assert label("--limit", 5, "--model", "first") == label("--limit", 8, "--model", "second") == 0
    assert "8 your own, 392 shipped" in capsys.readouterr().out
    assert len(server.requests) == 8
    paid = labels()
    assert list(paid["sources"].values())[:9] == ["first"] * 5 + ["second"] * 3 + ["shipped"]
    assert label("--limit", 2) == label_offline(monkeypatch, "--force") == 0
    server.fatal = "bad_key"
    assert label("--force") == 1
    assert labels() == paid
    assert [load_reference().categories[key] for key in IDS[:8]] == ["geometric"] * 8


def test_force_pays_again_and_an_interrupted_force_continues(server, labels):
    label("--limit", 6)
    server.reply = lambda _: ROTATION
    assert label("--limit", 6, "--force", "--max-calls", 4) == 1
    assert label("--limit", 6, "--force", "--max-calls", 4) == 0
    assert len(server.requests) == 12
    assert set(labels()["mechanics"].values()) == {"rotation"}
    assert label("--limit", 6, "--force") == 0
    assert len(server.requests) == 18


def test_a_task_without_a_usable_label_is_listed_and_retried_next_time(server, labels):
    server.reply = lambda _: '{"category": "geometric", "mechanic": "magic"}'
    assert label("--limit", 1) == 1
    assert (labels()["mechanics"], list(labels()["errors"])) == ({}, IDS[:1])
    server.reply = lambda _: '{"category": "object centric", "mechanic": "Recolour-by-property"}'
    assert label("--limit", 1) == 0
    assert (labels()["mechanics"], labels()["errors"]) == ({IDS[0]: "recolor_by_property"}, {})


def test_a_file_from_the_original_tool_is_added_to(server, data_dir, labels):
    data_dir.mkdir()
    theirs = {"categories": {IDS[0]: "numerical"}, "mechanics": {IDS[0]: "other"}, "model": "old", "note": 1}
    (data_dir / LABELS_FILE).write_text(json.dumps(theirs), encoding="utf-8-sig")
    assert label("--limit", 2) == 0
    assert (labels()["sources"], labels()["note"]) == ({IDS[0]: "old", IDS[1]: "gpt-5.6"}, 1)


def test_many_other_labels_get_a_warning(server, capsys):
    server.reply = lambda _: '{"category": "geometric", "mechanic": "other"}'
    label("--limit", 2)
    assert 'warning: 100.0% of the tasks are labelled "other"' in capsys.readouterr().err


def test_a_test_run_asks_about_ten_tasks_and_writes_nothing(server, tmp_path, capsys):
    server.reply = lambda request: (
        '{"description": "[red]Turn\\u001b[2J it."}' if request.job == "describe" else None
    )
    assert label("--test") == describe("--test") == 0
    assert len(server.of_job("label")) == len(server.of_job("describe")) == 10
    assert f"{IDS[9]}  [red]Turn\\x1b[2J it." in capsys.readouterr().out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("way_in", ["", "tasks.json", "separated"])
def test_a_runs_labels_go_beside_it_and_are_compared_with_its_plan(
    server, run_folder, data_dir, capsys, way_in
):
    server.reply = lambda _: ROTATION
    assert label("--tasks", run_folder / way_in) == 0
    assert "planned mechanic on 2 of 3 tasks (67%)" in capsys.readouterr().out
    assert list(labels_beside(read_tasks(run_folder)).mechanics.values()) == ["rotation"] * 3
    assert len(list((run_folder / "separated").iterdir())) == 3
    assert not data_dir.exists()


def test_a_folder_of_tasks_stays_free_of_labels(server, run_folder, tmp_path):
    folder = (run_folder / "separated").rename(tmp_path / "mine")
    assert label("--tasks", folder) == 0
    assert (tmp_path / "mine.categories.json").exists()
    assert len(labels_beside(read_tasks(folder)).categories) == len(list(folder.iterdir())) == 3


def test_a_private_sets_descriptions_stay_private(server, run_folder, capsys):
    server.reply = lambda _: '{"description": "The secret rule."}'
    assert describe("--tasks", run_folder, "--test") == describe("--tasks", run_folder) == 0
    assert "secret" not in "".join(capsys.readouterr())
    assert set(labels_beside(read_tasks(run_folder)).descriptions.values()) == {"The secret rule."}
    assert sys.platform == "win32" or (run_folder / "tasks.descriptions.json").stat().st_mode & 0o077 == 0


def test_an_out_that_would_harm_other_files_is_refused_before_any_call(server, run_folder, data_dir):
    tasks = (run_folder / "tasks.json").read_bytes()
    for out in data_dir / LABELS_FILE, run_folder / "tasks.json", run_folder / "separated/x.json", run_folder:
        assert label("--tasks", run_folder, "--out", out) == 2
    assert not server.requests
    assert (run_folder / "tasks.json").read_bytes() == tasks


def test_own_tasks_need_an_endpoint(run_folder, capsys):
    assert label("--tasks", run_folder) == 2
    assert "--tasks needs an endpoint" in capsys.readouterr().err


def test_a_missing_v1_costs_one_request(server, data_dir):
    done = run_script("label_eval_tasks.py", env={"OPENAI_BASE_URL": server.url.removesuffix("/v1")})
    assert (done.returncode, len(server.requests)) == (1, 1)
    assert "/v1" in done.stderr and KEY not in done.stderr
    assert not (data_dir / LABELS_FILE).exists()


def hang_after(server, count):
    """Answer so many requests. A worker's next one then shows that its last reply is journaled."""
    lock, seen = threading.Lock(), []

    def reply(request):
        with lock:
            seen.append(request)
            hangs = len(seen) > count
        if hangs:
            server.closing.wait()

    server.reply = reply
    return seen


def test_faults_and_a_kill_cost_no_finished_call_even_if_the_next_run_is_shorter(server, labels):
    server.fault_share = 0.3
    seen = hang_after(server, 10)
    with start_script("label_eval_tasks.py", "--limit", 24, "--max-workers", 4) as process:
        wait_until(lambda: len(seen) == 14)
        assert label("--limit", 1) == 2, "two processes must not write one file"
        process.kill()
    server.reply, server.fault_share = lambda _: None, 0
    assert label("--limit", 1) == 0
    assert len(labels()["categories"]) >= 10
    assert label("--limit", 24) == 0
    assert list(labels()["categories"]) == IDS[:24]
    assert not server.repeated()


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_saves_what_is_done_without_waiting_for_calls_that_hang(server, labels):
    seen = hang_after(server, 5)
    with start_script("label_eval_tasks.py", "--max-workers", 2) as process:
        wait_until(lambda: len(seen) == 7)
        process.send_signal(signal.SIGINT)
        _, stderr = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "run the command again" in stderr and "Traceback" not in stderr
    assert len(labels()["categories"]) == 5 and len(seen) == 7
