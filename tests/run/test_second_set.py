"""Excluded sets, larger sets and other references."""

import json
import shutil

import pytest

from arcgen.core.errors import InputError
from arcgen.plan import base_plan, mechanic_plan
from arcgen.run.estimate import preview_resume
from arcgen.run.lifecycle import generate, resume
from arcgen.run.settings import Settings
from arcgen.sets.reference import load_reference
from tests.loopback import Loopback
from tests.run.runs import assert_complete, assert_files_agree, contents, generate_small, tasks_of, use


def test_an_excluded_set_does_not_come_back_even_after_it_has_gone(script):
    first = generate_small(2).folder.path
    theirs = list(tasks_of(first).values())
    stopped = generate_small(2, exclude=[first.parent, first], max_rounds=1)
    assert [dict(why) for why in stopped.unfilled.values()] == [{"excluded": 1}] * 2
    shutil.rmtree(first)
    outcome = resume(stopped.folder.path, max_rounds=2)
    assert_files_agree(outcome.folder.path, 2)
    assert not any(task in theirs for task in tasks_of(outcome.folder.path).values())
    assert sorted(script.excluded) == ["Private sentence 0.1", "Private sentence 1.1"]


def test_a_set_is_excluded_later_only_with_the_tasks_that_repeat_it(script):
    first, second = generate_small(1).folder.path, generate_small(2).folder.path
    [shared] = tasks_of(first)
    before = contents(second)
    with pytest.raises(InputError, match=f"--replace {shared}$"):
        resume(second, exclude=first)
    assert contents(second) == before
    assert len(resume(second, exclude=first, replace=shared).folder.report["excluded"]) == 1


def test_a_run_is_excluded_with_what_it_replaced_and_what_it_excluded(script):
    first = generate_small(1).folder.path
    resume(first, replace=tasks_of(first))
    second = generate_small(1, exclude=first).folder.path
    shutil.rmtree(first)
    third = generate_small(1, exclude=second).folder
    assert third.report["dedup_summary"]["reasons"] == {"excluded": 3}
    assert sorted(script.excluded) == [f"Private sentence 0.{number}" for number in (1, 2, 3)]


def test_a_run_adds_its_sentences_to_its_export_that_was_excluded_before(script, tmp_path):
    first = generate_small(1).folder.path
    second = generate_small(1, exclude=shutil.copy(first / "tasks.json", tmp_path / "export.json")).folder
    assert script.excluded == [None]
    resume(second.path, exclude=first)
    assert len(resume(second.path).folder.report["excluded"]) == 1
    assert script.excluded == ["Private sentence 0.1"]


def test_a_run_is_not_excluded_from_itself(script):
    first = generate_small(1).folder.path
    second = generate_small(1, exclude=first)
    [excluded] = resume(first, exclude=first.parent).folder.report["excluded"]
    assert excluded["fingerprint"] == second.fingerprint


def test_an_excluded_rule_is_caught_under_other_words_and_its_sentence_is_never_sent(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        first = generate_small(1).folder
    [key] = tasks_of(first.path)
    sentence = first.sentence(key)
    reworded = first.rule_source(key).text + '\nRULE = "Quite other words."\n'
    replies = [f"```python\n{reworded}```"]
    with Loopback(
        lambda request: replies.pop() if request.job == "program" and replies else None, 1
    ) as server:
        use(server, monkeypatch)
        second = generate_small(1, exclude=first.path).folder
    assert_complete(second.path, 1)
    assert second.report["dedup_summary"]["reasons"] == {"excluded": 1}
    assert not [request.job for request in server.requests if sentence in request.raw]
    assert not [request.job for request in server.chats if "Quite other words" in request.raw]


def test_a_run_grows_and_keeps_every_task(script, reference):
    outcome = generate(mechanic_plan(reference, ["rotation", "scaling"], 1, 42))
    before = tasks_of(outcome.folder.path)
    unchanged = contents(outcome.folder.path)
    assert "4 of the 6 slots" in preview_resume(outcome.folder.path, per_mechanic=3).cost()
    assert contents(outcome.folder.path) == unchanged
    larger = resume(outcome.folder.path, per_mechanic=3)
    assert_files_agree(larger.folder.path, 6)
    assert before.items() < tasks_of(larger.folder.path).items()
    assert larger.folder.report["planned_mechanic_counts"] == {"rotation": 3, "scaling": 3}
    assert larger.folder.run_id == outcome.folder.run_id and larger.fingerprint != outcome.fingerprint


def test_a_run_outlives_the_users_reference(script, reference, tmp_path):
    mine = tmp_path / "mine.json"
    mine.write_text(json.dumps({key: task.to_json() for key, task in list(reference.tasks.items())[:5]}))
    folder = generate(base_plan(load_reference(mine), 2, 42)).folder.path
    mine.unlink()
    report = resume(folder, n=4).folder.report
    assert (report["reference"]["name"], report["eval_stats"]["num_tasks"]) == ("mine.json", 5)
    assert str(tmp_path) not in (folder / "CARD.md").read_text()
    (folder / "reference.json").unlink()
    with pytest.raises(InputError, match=r"reference\.json is missing"):
        resume(folder)


@pytest.mark.slow
def test_a_second_built_in_set_from_the_same_secret_shares_no_rule(reference):
    plan, settings = mechanic_plan(reference, ["all"], 2, 42), Settings("builtin", secret="same")
    first = generate(plan, settings).folder
    second = generate(plan, settings, exclude=first.path).folder
    assert_complete(second.path, 32)
    sentences = [set(folder.report["transformation_descriptions"].values()) for folder in (first, second)]
    assert sentences[0].isdisjoint(sentences[1])
