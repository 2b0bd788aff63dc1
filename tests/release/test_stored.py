"""What users stored with format version 1 must open in every later release. Never make this archive again.

It comes from a throwaway secret and the loopback endpoint. As a zip, no formatter or ignore rule alters it.
"""

import json
import shutil

import pytest

import audit_tasks
import generate_tasks
import score_tasks
import visualize_tasks
from arcgen.plan import load_plan
from arcgen.rules.stored import load_rule
from arcgen.sets.reference import load_reference
from arcgen.sets.taskfiles import read_tasks
from tests.helpers import DATA
from tests.loopback import Loopback
from tests.run.runs import assert_complete, tasks_of, use


@pytest.fixture
def stored(data_dir):
    shutil.unpack_archive(DATA / "stored_v1.zip", data_dir)
    return data_dir


@pytest.mark.parametrize(("name", "count"), [("builtin_run", 16), ("stopped_run", 2)])
def test_every_stored_rule_still_gives_its_answers(stored, name, count):
    task_set = read_tasks(stored / name)
    assert len(task_set.tasks) == count
    for key, task in task_set.tasks.items():
        rule = load_rule(task_set.run.rule_source(key))
        assert [rule.transform(pair.input) for pair in task.pairs] == [pair.output for pair in task.pairs]
        assert task_set.run.sentence(key)


def test_a_stored_run_is_audited_drawn_and_scored(stored):
    run = stored / "builtin_run"
    answers = {
        key: [{"attempt_1": pair["output"]} for pair in task["test"]] for key, task in tasks_of(run).items()
    }
    (stored / "answers.json").write_text(json.dumps(answers))
    assert audit_tasks.main([str(run)]) == visualize_tasks.main([str(run)]) == 0
    assert len(list(run.glob("images/*.png"))) == 16
    assert score_tasks.main([str(run), "--no-public", "--predictions", str(stored / "answers.json")]) == 0
    scores = json.loads(next(run.glob("scores/*/scores.json")).read_text())["private"]
    assert (scores["score"], len(scores["by_mechanic"])) == (1, 16)


def test_a_task_of_a_stored_run_is_replaced(stored):
    run = stored / "builtin_run"
    before = tasks_of(run)
    assert generate_tasks.main(["--resume", str(run), "--replace", min(before)]) == 0
    assert_complete(run, 16)
    after = tasks_of(run)
    assert [key for key, task in before.items() if after.get(key) != task] == [min(before)]


def test_a_stopped_run_continues_without_paying_again(stored, monkeypatch):
    run = stored / "stopped_run"
    before = tasks_of(run)
    with Loopback() as server:
        use(server, monkeypatch)
        assert generate_tasks.main(["--resume", str(run), "--max-calls", "100"]) == 0
    assert_complete(run, 3)
    assert before.items() <= tasks_of(run).items()
    assert [request.job for request in server.chats] == ["program"]


def test_stored_labels_and_plans_open(stored):
    reference = load_reference()
    assert (reference.user_labelled, reference.user_described) == (2, 2)
    assert reference.mechanics["00576224"] == "gravity_stacking"
    assert reference.descriptions["00576224"].startswith("Knead velvet orchards")
    saved = json.loads((stored / "plan.json").read_text())
    assert json.loads(json.dumps(load_plan(stored / "plan.json").to_json()))["slots"] == saved["slots"]
