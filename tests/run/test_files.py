"""Nothing in a run's folder is lost, whatever was done to it by hand."""

import json
import shutil

import pytest

from arcgen.core.errors import InputError, Stopped
from arcgen.core.rating import Rating
from arcgen.plan import plan_from_json
from arcgen.run.ledger import read_ledger
from arcgen.run.lifecycle import generate, resume
from arcgen.stats.difficulty import Evidence
from arcgen.views.images import visualize
from tests.helpers import DATA
from tests.loopback import Loopback
from tests.run.runs import (
    assert_complete,
    assert_files_agree,
    contents,
    generate_small,
    report_of,
    small_plan,
    tasks_of,
    use,
)
from tests.run.scripted import ScriptedAuthor, noise_task


@pytest.fixture
def run(script):
    """Three tasks, of which one was replaced for difficulty and another by the user."""
    script.reviews = [[0]]
    outcome = generate_small(3)
    slots = outcome.folder.report["slot_provenance"]
    resume(outcome.folder.path, replace=[key for key in slots if slots[key]["slot_index"] == 1])
    script.started.clear()
    return outcome.folder.path


def set_aside(run):
    return {name.partition("/")[2]: content for name, content in contents(run / "set_aside").items()}


def test_whatever_lines_the_journal_loses_the_set_and_its_replacements_stay(run, script, tmp_path):
    lines = (run / "journal.jsonl").read_bytes().splitlines(keepends=True)
    without_one = [lines[:number] + lines[number + 1 :] for number in range(len(lines))]
    for number, left in enumerate([*without_one, [], lines[:3], lines[: len(lines) // 2]]):
        copy = shutil.copytree(run, tmp_path / str(number))
        (copy / "journal.jsonl").write_bytes(b"".join(left))
        outcome = resume(copy)
        assert_files_agree(copy, 3)
        assert tasks_of(copy) == tasks_of(run) and not script.started
        summary = outcome.folder.report["dedup_summary"]
        assert (len(summary["replaced"]), len(summary["replaced_for_difficulty"])) == (1, 1), number
        assert len(outcome.folder.replacements) == 1


def test_an_emptied_journal_of_a_paid_run_costs_none_of_its_tasks(tmp_path, monkeypatch):
    shutil.unpack_archive(DATA / "stored_v1.zip", tmp_path)
    run = tmp_path / "stopped_run"
    before = tasks_of(run)
    (run / "journal.jsonl").write_text("")
    with Loopback() as server:
        use(server, monkeypatch)
        resume(run, max_calls=100)
    assert_complete(run, 3)
    assert before.items() < tasks_of(run).items() and len(server.of_job("program")) == 1


def test_tasks_that_cannot_be_recovered_stop_the_resume(run):
    (run / "journal.jsonl").write_text("")
    (run / "sanity_check.json").unlink()
    before = contents(run)
    with pytest.raises(InputError, match="has lost 3 of the run's tasks"):
        resume(run)
    assert contents(run) == before


def test_every_edit_by_hand_is_set_aside(run, capsys):
    before, tasks = contents(run), tasks_of(run)
    key, mine = min(tasks), noise_task("mine").to_json()
    edits = {
        "tasks.json": json.dumps(tasks | {"mine": mine}).encode(),
        "tasks.jsonl": before["tasks.jsonl"] + b'{"note": 1}\n',
        f"separated/{key}.json": json.dumps(tasks[key] | {"note": "good"}).encode(),
        "separated/0123abcd.json": json.dumps(mine).encode(),
        "CARD.md": before["CARD.md"] + b"Funded by us.\n",
        "sanity_check.json": b"{ cut short",
        "distribution.png": b"annotated",
    }
    for name, content in edits.items():
        (run / name).write_bytes(content)
    (run / "notes.txt").write_text("mine")
    resume(run)
    assert set_aside(run) == edits and "set_aside" in capsys.readouterr().err
    assert_files_agree(run, 3)
    assert tasks_of(run) == tasks and (run / "notes.txt").exists()


def test_a_plain_resume_changes_no_file(run):
    before = contents(run)
    resume(run)
    assert contents(run) == before and not (run / "set_aside").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"replace": "0123abcd,deadbeef"}, "no task 0123abcd, deadbeef"),
        ({"replace": "missing.json"}, "missing.json"),
        ({"replace": [""]}, "empty id"),
        ({"model": "typo"}, "calls no model"),
        ({"secret": "another"}, "--secret differs"),
        ({"modle": "x"}, "modle is not a setting"),
        ({"reference": "arc-agi-2/eval"}, "cannot be mixed"),
        ({"exclude": "nowhere"}, "no such file"),
        ({"n": 2}, "plan"),
    ],
)
def test_a_refused_resume_changes_no_file(run, arguments, cause):
    before = contents(run)
    with pytest.raises(InputError, match=cause):
        resume(run, **{"replace": min(tasks_of(run)), "max_rounds": 3} | arguments)
    assert contents(run) == before


def test_an_entry_that_lacks_a_field_is_named_by_its_line(tmp_path):
    (tmp_path / "journal.jsonl").write_text('{"kind": "finished"}\n\n{"kind": "accepted", "id": "a"}\n')
    with pytest.raises(InputError, match="line 3 is damaged"):
        read_ledger(tmp_path / "journal.jsonl")


def test_a_budget_still_counts_the_calls_that_the_journal_has_lost(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        stopped = generate_small(3, endpoint={"max_calls": 4})
        run, paid = stopped.folder.path, len(server.chats)
        spent = stopped.folder.report["usage"]["by_job"]["program"]
        (run / "journal.jsonl").write_text("")
        for _ in range(2):
            with pytest.raises(Stopped, match="--max-calls 4 is reached"):
                resume(run)
        assert len(server.chats) == paid
        usage = resume(run, max_calls=100).usage
    assert usage.calls == len(server.chats)
    assert usage.to_json()["by_job"]["program"]["output_tokens"] > spent["output_tokens"] > 0


def test_an_edited_report_or_chart_is_set_aside(run):
    edits = {
        "sanity_check.json": json.dumps(report_of(run) | {"note": "mine"}).encode(),
        "distribution.png": b"annotated",
    }
    for name, content in edits.items():
        (run / name).write_bytes(content)
    resume(run)
    assert set_aside(run) == edits


@pytest.mark.parametrize("key", ["slot_provenance", "transformation_descriptions", "replacements"])
def test_a_report_of_the_wrong_shape_is_named_and_a_resume_mends_it(run, key):
    whole = report_of(run)
    (run / "sanity_check.json").write_text(json.dumps(whole | {key: [1]}))
    with pytest.raises(InputError, match=f"is damaged: {key}.*--resume"):
        visualize(run)
    assert resume(run).folder.report == whole


def test_a_run_is_not_made_in_a_folder_that_is_handed_out(run, tmp_path):
    blind = visualize(run, tmp_path / "blind", blind=True).page.parent
    before = contents(blind)
    for parent, cause in ((blind / "runs", "holds blind output"), (run / "CARD.md", "is a file")):
        with pytest.raises(InputError, match=cause):
            generate(plan_from_json(small_plan(1), "plan"), generations_dir=parent)
    assert contents(blind) == before


@pytest.mark.parametrize("rater", [None, "another", "a *rater*"])
def test_a_finished_run_keeps_the_ratings_that_its_author_has_lost(run, rater, monkeypatch):
    before = report_of(run)
    left = rater and Evidence("rated", rater, {min(tasks_of(run)): Rating(5, 0)})
    monkeypatch.setattr(ScriptedAuthor, "difficulty", lambda self, kept: left)
    assert resume(run).folder.report == before
    assert before["rater"] and all("anchor_rating" in slot for slot in before["slot_provenance"].values())
