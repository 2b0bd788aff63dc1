import json
import os
import signal
import threading

import pytest
from PIL import Image

from arcgen.core.tasks import NO_OUTPUT, Pair, Task
from arcgen.sets.public import EVALUATION_SET, load_public
from arcgen.sets.records import grid_text, write_records
from tests.helpers import ROOT, run_script, start_script
from tests.loopback import KEY
from tests.loopback_faults import HTTP_FAULTS, ODD, SPOILED, Response, error
from tests.scoring.sets import answer_key, make_task, read_scores, write_run, write_tasks

FAILURE = HTTP_FAULTS["error_in_200"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")


def spoiled(name):
    return Response(200, SPOILED[name] | {"usage": {"prompt_tokens": 90, "completion_tokens": 1}})


def test_a_model_that_knows_only_the_public_set(run, tasks, server):
    server.key = answer_key(load_public(EVALUATION_SET))
    server.fault_share, server.faults = 0.3, [*ODD, "rate_limit"]
    done = run_script("score_tasks.py", run, "--model", "../org/$m$", "--limit", 6, env=server.env)
    assert done.returncode == 0, done.stderr
    scores = read_scores(run)
    assert (scores["public"]["score"], scores["private"]["score"], scores["gap"]) == (1, 0, 1)
    assert scores["public"]["n"] == scores["private"]["n"] == 6
    assert "scores 100.0% on the public set and 0.0% on the private set" in done.stdout
    assert "not calibrated" in done.stdout
    assert "contaminat" not in done.stdout
    [folder] = (run / "scores").iterdir()
    assert done.stdout.splitlines()[-1] == str(folder / "scores.json")
    assert Image.open(folder / "scores.png").width > 1000
    assert (folder / ".gitignore").read_text() == "*\n"
    assert os.name != "posix" or folder.stat().st_mode & 0o077 == 0
    assert not any(KEY.encode() in path.read_bytes() for path in folder.iterdir())
    secrets = [grid_text(pair.output) for task in tasks.values() for pair in task.test]
    assert not any(secret in request.prompt for secret in secrets for request in server.chats)


def test_outcomes_and_partial_credit(run, server, score):
    server.special = {
        "t0_1": ["1", "2"],
        "t1_0": ["no idea"],
        "t2_0": [spoiled("truncated"), spoiled("truncated")],
        "t3_0": [spoiled("refusal"), error(400, "flagged", "content_filter")],
        "t4_0": [FAILURE, spoiled("null_content"), FAILURE],
    }
    done = score(run, "--no-public", "--max-workers", 1)
    private = read_scores(run)["private"]
    assert {key: task["attempts"] for key, task in private["tasks"].items()} == {
        "t0": [["right"], ["wrong", "wrong"]],
        "t1": [["unreadable", "right"]],
        "t2": [["truncated", "truncated"]],
        "t3": [["refused", "refused"]],
        "t4": [["missing", "right"]],
        "t5": [["right"]],
    }
    assert (done.status, private["score"], private["strict"]["score"]) == (0, 3.5 / 6, 3 / 6)
    assert "Truncated replies count as wrong (2 private)" in done.out
    assert "Refused replies count as wrong (2 private)" in done.out
    calls = len(server.chats)
    assert score(run, "--no-public").status == 0
    assert (len(server.chats), read_scores(run)["private"]) == (calls, private)


def test_a_request_that_keeps_failing_is_a_hole_until_it_is_answered(run, server, score):
    server.special = {"t5_0": [error(400, "Provider returned error")]}
    done = score(run, "--no-public", "--max-workers", 1)
    scores = read_scores(run)
    assert (done.status, scores["finished"], scores["private"]["score_at_most"]) == (1, False, 1)
    assert scores["private"]["tasks"]["t5"]["attempts"] == [["pending"]]
    assert "unfinished" in done.out
    assert "Provider returned error" in done.err
    assert score(run, "--no-public").status == 0
    assert (read_scores(run)["private"]["score"], len(server.chats)) == (1, 7 + 1)


@pytest.mark.parametrize("how", ["folder", "run", "bare"])
def test_a_budget_stops_it_and_resume_keeps_the_flags(run, server, score, how):
    flags = ["--model", "m", "--limit", 4, "--attempts", 1, "--reasoning-effort", "low"]
    done = score(run, *flags, "--max-calls", 3)
    assert (done.status, len(server.chats), read_scores(run)["gap"]) == (1, 3, None)
    assert "--resume" in done.err
    resume = {"folder": ["--resume", run / "scores/m"], "run": ["--resume", run], "bare": [run, "--resume"]}
    assert score(*resume[how], "--max-calls", 99).status == 0
    scores = read_scores(run)
    assert scores["finished"]
    assert len(server.chats) == scores["private"]["test_pairs"] + scores["public"]["test_pairs"] < 12
    assert {(one.body["model"], one.body["reasoning_effort"]) for one in server.chats} == {("m", "low")}


@posix_only
@pytest.mark.parametrize("how", ["SIGKILL", pytest.param("SIGINT", marks=pytest.mark.slow)])
def test_a_signal_loses_no_finished_call(run, server, score, how):
    usual, reached, release = server.reply, threading.Event(), threading.Event()

    def reply(request):
        if len(server.chats) == 4:
            reached.set()
            release.wait(60)
        return usual(request)

    server.reply = reply
    with start_script("score_tasks.py", run, "--no-public", "--max-workers", 1, env=server.env) as process:
        assert reached.wait(60)
        process.send_signal(getattr(signal, how))
        process.communicate()
    if how == "SIGINT":
        assert (process.returncode, read_scores(run)["finished"]) == (130, False)
    assert score(run, "--no-public").status == 0
    release.set()
    assert (read_scores(run)["private"]["score"], len(server.chats)) == (1, 7 + 1)


def test_replies_are_reused_only_for_the_same_question(run, tasks, server, score, tmp_path, monkeypatch):
    def new_calls(*flags):
        before = len(server.chats)
        assert score(run, "--no-public", "--out", tmp_path / "out", *flags).status == 0
        return len(server.chats) - before

    assert new_calls() == 7
    assert new_calls("--timeout", 50, "--attempts", 3) == 0
    assert new_calls("--model", "other") == 7
    assert new_calls("--reasoning-effort", "high") == 7
    assert new_calls("--extra-body", '{"temperature": 1}') == 7
    write_run(run, tasks | {"t3": make_task(77)})
    assert new_calls() == 2
    assert read_scores(tmp_path / "out")["private"]["tasks"]["t3"]["score"] == 0
    monkeypatch.setattr("arcgen.sets.records._instructions", lambda: "Other words.")
    assert new_calls("--attempts", 1) == 7


def test_a_bad_key_costs_one_request_and_writes_no_score(run, server, score):
    server.fatal = "bad_key"
    done = score(run, "--no-public")
    assert (done.status, len(server.chats), list(run.rglob("scores.json"))) == (1, 1, [])
    assert "OPENAI_API_KEY" in done.err


def test_bad_input_is_refused_before_any_call(run, tasks, server, score, tmp_path):
    blind = Task(tasks["t1"].train, (Pair(((1,),), NO_OUTPUT),))
    unanswered = write_tasks(tmp_path / "blind.json", tasks | {"t9": blind})
    mixed = tmp_path / "mixed.jsonl"
    write_records(mixed, tasks)
    fixtures = (ROOT / "data/tasks.jsonl").read_text(encoding="utf-8").splitlines()
    mcq = next(line for line in fixtures if json.loads(line)["category"] == "mcq")
    mixed.write_text(f"{mixed.read_text()}{mcq}\n{{broken\n", encoding="utf-8")
    for args, words in [
        ([unanswered], "task t9: a test has no output"),
        ([mixed], "its category is mcq"),
        ([run, "--ids", "t1,zz"], "no task zz"),
        ([run, "--control", run / "run.json"], "not a scores.json"),
        ([run, "--out", run / "separated"], "read as a task"),
        ([run, "--resume"], "nothing to resume"),
    ]:
        done = score(*args)
        assert (done.status, server.requests) == (2, [])
        assert words in done.err
    assert "2 bad tasks or records were left out" in score(mixed, "--allow-bad-tasks", "--no-public").out
    assert read_scores(tmp_path / "mixed_scores")["private"]["n"] == 6


def test_without_an_endpoint_it_says_what_to_set(run, score):
    done = score(run, "--model", "m")
    assert (done.status, "OPENAI_BASE_URL" in done.err) == (2, True)


def test_warnings_about_the_run(run, tasks, server, score):
    assert "Warning" not in score(run, "--no-public", "--model", "openai/GPT-x").out
    write_run(run, tasks, author="grids", models={"chat": "gpt-z", "authors": ["gpt-x", "gpt-z"]})
    (run / "UNFINISHED").touch()
    done = score(run, "--no-public", "--model", "openai/GPT-x")
    for words in ("also authored", "not verified", "is unfinished"):
        assert words in done.out
        assert words in " ".join(read_scores(run)["warnings"])
    assert "also authored" not in score(run, "--no-public", "--model", "gpt-y").out
