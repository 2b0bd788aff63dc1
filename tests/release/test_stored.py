"""What users stored with formats 1 and 2 must open in every later release. Never make the archives again.

They come from throwaway secrets and the loopback endpoint. No formatter or ignore rule alters a zip.
"""

import json
import shutil

import pytest

import audit_tasks
import export_tasks
import generate_tasks
import score_tasks
import visualize_tasks
from arcgen.core.fingerprint import fingerprint
from arcgen.labelling.files import ratings_of
from arcgen.plan import load_plan
from arcgen.rules.stored import RuleRetired, load_rule
from arcgen.sets.reference import load_reference
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import read_tasks
from tests.helpers import DATA
from tests.loopback import Loopback
from tests.run.runs import assert_complete, report_of, tasks_of, use


@pytest.fixture
def stored(data_dir):
    shutil.unpack_archive(DATA / "stored_v1.zip", data_dir)
    return data_dir


@pytest.mark.parametrize(("name", "count"), [("builtin_run", 16), ("stopped_run", 2)])
def test_every_stored_rule_gives_its_answers_or_names_the_version_that_does(stored, name, count):
    task_set = read_tasks(stored / name)
    assert len(task_set.tasks) == count
    for key, task in task_set.tasks.items():
        assert task_set.run.sentence(key)
        try:
            rule = load_rule(task_set.run.rule_source(key), task)
        except RuleRetired as retired:
            assert (name, retired.version) == ("builtin_run", "0.1.0")
        else:
            assert [rule.transform(pair.input) for pair in task.pairs] == [pair.output for pair in task.pairs]


@pytest.fixture
def run(stored):
    """The built-in run, as it is once the family of its first task has got another name."""
    run = stored / "builtin_run"
    family = report_of(run)["slot_provenance"][min(tasks_of(run))]["family"]
    for path in (run / "journal.jsonl", run / "sanity_check.json", *run.glob("rules/*")):
        path.write_bytes(path.read_bytes().replace(family.encode(), b"FormerName"))
    return run


def test_a_stored_run_is_audited_drawn_and_scored(stored, run):
    answers = {
        key: [{"attempt_1": pair["output"]} for pair in task["test"]] for key, task in tasks_of(run).items()
    }
    (stored / "answers.json").write_text(json.dumps(answers))
    assert audit_tasks.main([str(run)]) == visualize_tasks.main([str(run)]) == 0
    assert len(list(run.glob("images/*.png"))) == 16
    assert score_tasks.main([str(run), "--no-public", "--predictions", str(stored / "answers.json")]) == 0
    scores = json.loads(next(run.glob("scores/*/scores.json")).read_text())["private"]
    assert (scores["score"], len(scores["by_mechanic"])) == (1, 16)


def test_tasks_of_a_stored_run_are_replaced_and_it_keeps_its_id(run, capsys):
    before, run_id = tasks_of(run), RunFolder(run).run_id
    rejected = [min(before), max(before)]
    run = run.rename(run.with_name("renamed"))
    assert generate_tasks.main(["--resume", str(run), "--replace", ",".join(rejected)]) == 0
    assert_complete(run, 16)
    after = tasks_of(run)
    assert [key for key, task in before.items() if after.get(key) != task] == rejected
    folder, printed = RunFolder(run), capsys.readouterr()
    assert folder.replacements.keys() == after.keys() - before.keys()
    assert all(f"Replaced {old} with {new}" in printed.out for new, old in folder.replacements.items())
    assert folder.report["fingerprint"] in printed.out and "version 0.1.0 runs them" in printed.err
    assert (folder.run_id, folder.report["version"]) == (run_id, "0.1.0")
    assert not (run / "set_aside").exists()


def test_a_stopped_run_continues_without_paying_again(stored, monkeypatch):
    run = stored / "stopped_run"
    before = tasks_of(run)
    with Loopback() as server:
        use(server, monkeypatch)
        assert generate_tasks.main(["--resume", str(run), "--max-calls", "100"]) == 0
    assert_complete(run, 3)
    assert before.items() <= tasks_of(run).items()
    assert (len(server.of_job("ideas")), len(server.of_job("program"))) == (0, 1)


def test_stored_labels_and_plans_open(stored):
    reference = load_reference()
    assert (reference.user_labelled, reference.user_described) == (2, 2)
    assert reference.mechanics["00576224"] == "gravity_stacking"
    assert reference.descriptions["00576224"].startswith("Knead velvet orchards")
    saved = json.loads((stored / "plan.json").read_text())
    assert json.loads(json.dumps(load_plan(stored / "plan.json").to_json()))["slots"] == saved["slots"]


@pytest.fixture
def stored_v2(data_dir):
    shutil.unpack_archive(DATA / "stored_v2.zip", data_dir)
    return data_dir


def test_a_run_of_format_2_keeps_its_reference_its_exclusions_and_its_history(stored_v2):
    run = stored_v2 / "builtin_run"
    before, old = tasks_of(run), report_of(run)
    run_id = json.loads((run / "run.json").read_text())["run_id"]
    assert old["fingerprint"] == fingerprint(read_tasks(run).tasks.values())
    assert generate_tasks.main(["--resume", str(run), "--n", "4"]) == 0
    assert_complete(run, 4)
    assert before.items() < tasks_of(run).items() and RunFolder(run).run_id == run_id
    for key in ("reference", "excluded", "replacements"):
        assert report_of(run)[key] == old[key] and old[key]
    assert "After the set had been scored | 1 |" in (run / "CARD.md").read_text()
    assert not (run / "set_aside").exists()


def test_a_stopped_run_of_format_2_continues_without_paying_again(stored_v2, monkeypatch):
    run = stored_v2 / "stopped_run"
    before = tasks_of(run)
    with Loopback() as server:
        use(server, monkeypatch)
        assert generate_tasks.main(["--resume", str(run), "--max-calls", "100"]) == 0
    assert_complete(run, 8)
    assert before.items() < tasks_of(run).items()
    assert [len(server.of_job(job)) for job in ("ideas", "judge", "program")] == [0, 0, 2]
    assert len(server.of_job("label")) == 2 * sum("rating" in one for one in provenance(run).values()) - 2


def provenance(run):
    return report_of(run)["slot_provenance"]


def test_ratings_and_a_plan_with_levels_open(stored_v2):
    rated = ratings_of(read_tasks(stored_v2 / "rated_run"))
    assert (rated.rater, len(rated.tasks), rated.tasks["35880b8c"]) == ("gpt-5.6", 4, (4, 13))
    saved = json.loads((stored_v2 / "plan.json").read_text())
    plan = load_plan(stored_v2 / "plan.json")
    assert all(slot.level for slot in plan.slots)
    assert json.loads(json.dumps(plan.to_json()))["slots"] == saved["slots"]


def test_a_score_with_a_disguised_set_is_not_paid_for_again(stored_v2, monkeypatch):
    run = stored_v2 / "rated_run"
    before = json.loads((run / "scores/first/scores.json").read_text())
    with Loopback() as server:
        use(server, monkeypatch)
        assert score_tasks.main([str(run), "--disguised", "--limit", "4", "--name", "first"]) == 0
    after = json.loads((run / "scores/first/scores.json").read_text())
    assert not server.requests
    assert all(after[key] == before[key] for key in ("fingerprint", "gap", "ladder", "public", "disguised"))
    assert after["private"] == before["private"] | {"name": str(run)}


def test_a_stored_export_opens_and_is_known_as_one(stored_v2):
    export, run = stored_v2 / "export", stored_v2 / "rated_run"
    assert read_tasks(export).tasks == read_tasks(run).tasks
    assert export_tasks.main([str(stored_v2 / "builtin_run"), "--out", str(export)]) == 0
    assert read_tasks(export).tasks.keys() == tasks_of(stored_v2 / "builtin_run").keys()
