"""Where results go, what they record of the set, and what they never replace."""

import json
import shutil

import pytest

import visualize_tasks
from arcgen.core.fingerprint import fingerprint
from arcgen.core.storage import read_json, write_json
from arcgen.export import write_set
from arcgen.scoring.chart import scores_chart
from arcgen.sets.scored import replaced_after_score, scorings
from tests.helpers import DATA
from tests.scoring.sets import make_task, read_scores, write_predictions, write_run, write_tasks


@pytest.fixture
def answers(tasks, tmp_path):
    return ["--predictions", write_predictions(tmp_path / "p.json", tasks, ["t1"]), "--no-public"]


def all_results(folder):
    return [read_json(path) for path in sorted(folder.rglob("scores.json"))]


def test_another_measurement_never_replaces_an_earlier_one(run, server, score):
    for flags in (["--reasoning-effort", "low"], ["--limit", 3], [], ["--attempts", 1], ["--attempts", 1]):
        done = score(run, "--no-public", *flags)
    found = [(one["settings"], one["private"]["n"], one["attempts"]) for one in all_results(run)]
    assert found == [({"reasoning_effort": "low"}, 6, 2), ({}, 3, 2), ({}, 6, 2), ({}, 6, 1)]
    assert (len(server.chats), "kept in" in done.err) == (7 + 7, False)


def test_a_finished_result_replaces_its_own_unfinished_one(run, server, score):
    assert score(run, "--no-public", "--max-calls", 2).status == 1
    assert score(run, "--no-public").status == 0
    assert [one["finished"] for one in all_results(run)] == [True]


def test_new_answers_in_the_same_file_are_another_measurement(run, tasks, score, answers):
    score(run, *answers)
    write_predictions(answers[1], tasks, tasks)
    assert "It is kept in" in score(run, *answers).err
    assert [one["private"]["score"] for one in all_results(run)] == [1 / 6, 1]


def test_a_refused_resume_keeps_the_settings(run, server, score):
    score(run, "--no-public", "--model", "m", "--max-calls", 2)
    server.fatal = "bad_key"
    assert score("--resume", run / "scores/m", "--model", "typo", "--max-calls", 99).status == 1
    server.fatal = None
    assert score("--resume", run / "scores/m", "--max-calls", 99, "--name", "Mine").status == 0
    assert (read_scores(run)["model"], read_scores(run)["solver"]) == ("m", "Mine")


@pytest.mark.parametrize("name", ["scores.json", "scores.png"])
def test_a_file_of_the_users_is_never_replaced(run, score, answers, server, tmp_path, name):
    mine = shutil.copy(answers[1], tmp_path / name)
    for solver in (["--predictions", mine], ["--model", "m"]):
        done = score(run, *solver, "--no-public", "--out", tmp_path)
        assert (done.status, "would be replaced" in done.err) == (2, True)
    assert (mine.read_bytes(), server.requests) == (answers[1].read_bytes(), [])


def test_our_own_chart_is_known_again(run, score, answers, tmp_path):
    score(run, *answers, "--out", tmp_path / "out")
    (tmp_path / "out/scores.png").write_bytes(scores_chart(read_scores(tmp_path / "out")))
    assert score(run, *answers, "--out", tmp_path / "out").status == 0


def test_nothing_is_written_into_what_a_solver_is_handed(run, tasks, score, answers, tmp_path):
    visualize_tasks.main([str(run), "--blind", "--limit", "1", "--out", str(tmp_path / "blind")])
    write_set(tasks, tmp_path / "export", "arc", False)
    inside = write_tasks(tmp_path / "blind/tasks.json", tasks)
    for place in ([run, "--out", tmp_path / "blind/deep"], [run, "--out", tmp_path / "export"], [inside]):
        done = score(*place, *answers)
        assert (done.status, "must not join" in done.err) == (2, True)
    assert all_results(tmp_path) == []


def test_a_score_records_the_set_and_a_later_replacement(run, tasks, score, answers, tmp_path):
    assert scorings(run) == []
    score(run, *answers, "--out", tmp_path / "first", "--ids", "t1", "--name", "Mine")
    score(write_tasks(run / "separated/t1.json", {"t1": tasks["t1"]}), *answers, "--out", tmp_path / "one")
    first = read_scores(tmp_path / "first")
    assert (first["fingerprint"], first["replaced_after_score"]) == (fingerprint(tasks.values()), 0)
    assert read_scores(tmp_path / "one")["replaced_after_score"] == 0
    assert (scorings(run)[0].solver, scorings(run)[0].fingerprint) == ("Mine", first["fingerprint"])
    del tasks["t4"]
    write_run(run, tasks | {"new": make_task(77)})
    assert "1 task(s) were replaced after this set was first scored" in score(run, *answers).out
    assert (read_scores(run)["replaced_after_score"], replaced_after_score(run, ["t0"])) == (1, 6)
    assert read_scores(run)["fingerprint"] != first["fingerprint"]


def test_the_reference_is_the_runs_own_and_never_mixed(run, tasks, theirs, score, tmp_path):
    both = write_predictions(tmp_path / "p.json", tasks | theirs, theirs)
    files = ["--predictions", both, "--public-predictions", both]
    loose = write_tasks(tmp_path / "loose.json", tasks)
    assert score(loose, *files, "--reference", tmp_path / "theirs.json").status == 0
    (tmp_path / "theirs.json").unlink()
    assert score(run, *files, "--out", tmp_path / "out").status == 0
    expected = {"name": "theirs.json", "fingerprint": fingerprint(theirs.values())}
    assert (
        read_scores(tmp_path / "out")["reference"]
        == read_scores(tmp_path / "loose_scores")["reference"]
        == expected
    )
    assert "cannot be mixed" in score(run, *files, "--reference", "arc-agi-1/eval").err
    assert "cannot be mixed" in score(loose, *files, "--control", tmp_path / "out").err


def test_a_scoring_resumes_after_the_references_file_has_gone(run, theirs, server, score, tmp_path):
    assert score(run, "--reference", tmp_path / "theirs.json", "--max-calls", 2).status == 1
    (tmp_path / "theirs.json").unlink()
    assert score("--resume", run, "--max-calls", 99).status == 0
    assert read_scores(run)["public"]["n"] == 12


def test_a_damaged_control_is_refused_with_the_place(run, tasks, theirs, score, tmp_path):
    both = write_predictions(tmp_path / "p.json", tasks | theirs, theirs)
    files = ["--predictions", both, "--public-predictions", both]
    score(run, *files, "--out", tmp_path / "control")
    stored = read_scores(tmp_path / "control")
    stored["private"]["tasks"]["t2"]["score"] = "1"
    write_json(tmp_path / "bad.json", stored)
    assert (
        "bad.json: private.tasks.t2.score: expected a"
        in score(run, *files, "--control", tmp_path / "bad.json").err
    )


def test_a_result_of_the_first_release_still_serves(score, server, tmp_path, monkeypatch):
    """Release 0.1.0 made this archive, with a loopback model that knows t0 and t1. Never make it again."""
    shutil.unpack_archive(DATA / "scores_v1.zip", tmp_path)
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "old/scores/m"
    before = (folder / "scores.json").read_bytes()
    assert replaced_after_score(tmp_path / "old", ["t0", "t1"]) == 1
    assert score("old", "--first", 3, "--name", "new", "--control", folder).status == 0
    assert read_scores(tmp_path / "old/scores/new")["control"]["private_score"] == 2 / 3
    assert score("--compare", "old", "--out", "paper").status == 0
    calls = len(server.chats)
    assert score("old", "--resume", folder).status == 0
    assert (len(server.chats), (folder / "earlier/1/scores.json").read_bytes()) == (calls, before)
    assert read_scores(folder)["gap"] == json.loads(before)["gap"]


def test_a_dry_run_counts_what_is_still_to_pay(run, server, score, monkeypatch):
    command = [run, "--no-public", "--price", "1,10"]
    with monkeypatch.context() as patch:
        for name in server.env:
            patch.delenv(name)
        done = score(*command, "--dry-run")
    assert (done.status, "7 to 14," in done.out, (run / "scores").exists()) == (0, True, False)
    assert "a call add $0.70 to $1.40" in done.out
    score(*command, "--max-calls", 3)
    assert "4 to 8," in score(*command, "--dry-run").out
    assert len(server.chats) == 3
