import errno
import json
import os
import signal
import threading

import pytest

from arcgen.core.errors import InputError, Stopped
from arcgen.plan import plan_from_json
from arcgen.run import outputs
from arcgen.run.ledger import read_ledger
from arcgen.run.lifecycle import resume
from arcgen.run.saved import Saved
from arcgen.run.settings import Settings
from arcgen.run.state import Run
from arcgen.sets.taskfiles import read_tasks
from tests.helpers import run_script, start_script
from tests.loopback import Loopback
from tests.run.runs import (
    BASE,
    STRATIFIED,
    assert_complete,
    contents,
    folder_of,
    generate_small,
    report_of,
    small_plan,
    tasks_of,
    use,
    wait_until,
)


def continue_run(outcome, replace_ids=(), **changes):
    return resume(outcome.folder.path, replace=replace_ids, **changes)


def journal_replies(folder):
    lines = (folder / "journal.jsonl").read_text().split("\n")[:-1]
    return [entry["key"] for entry in map(json.loads, lines) if entry["kind"] == "reply"]


def test_a_spent_budget_stops_the_run_and_a_resume_repeats_no_call(monkeypatch, capsys):
    with Loopback() as server:
        use(server, monkeypatch)
        stopped = generate_small(6, endpoint={"max_calls": 5})
        assert len(server.chats) == 5 and 0 < stopped.task_count < 6 and "--max-calls" in str(stopped.stopped)
        read_tasks(stopped.folder.path)
        assert "unfinished" in capsys.readouterr().err
        before = tasks_of(stopped.folder.path)
        finished = continue_run(stopped, max_calls=100)
    assert_complete(finished.folder.path, 6)
    assert before.items() <= tasks_of(finished.folder.path).items()
    assert len(server.of_job("program")) == 6 and not server.repeated()


def test_the_report_names_every_model_that_wrote_for_the_run(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        stopped = generate_small(2, endpoint={"model": "first", "max_calls": 3})
        folder = continue_run(stopped, model="second", max_calls=100).folder.path
    assert report_of(folder)["models"]["authors"] == ["first", "second"]


def test_a_quota_that_runs_out_in_mid_run_is_resumable(monkeypatch):
    def reply(request):
        if len(server.of_job("program")) == 2:
            server.fatal = "no_quota"

    with Loopback(reply) as server:
        use(server, monkeypatch)
        stopped = generate_small(4, endpoint={"max_workers": 1})
        assert "quota" in str(stopped.stopped) and stopped.unfilled
        server.fatal = None
        assert_complete(continue_run(stopped).folder.path, 4)
    assert not server.repeated()


def test_a_full_disk_leaves_the_run_resumable(monkeypatch):
    def no_space(*arguments, **options):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with Loopback() as server:
        use(server, monkeypatch)
        with monkeypatch.context() as full:
            full.setattr(outputs, "write_file", no_space)
            stopped = generate_small(2)
        assert "No space" in str(stopped.stopped) and stopped.folder.unfinished
        paid = len(server.requests)
        assert_complete(continue_run(stopped).folder.path, 2)
    assert len(server.requests) == paid


def test_replacing_a_task_keeps_the_others_and_bars_its_rule(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        outcome = generate_small(3)
        folder = outcome.folder.path
        before = tasks_of(folder)
        rejected = min(before)
        same_again = [f"```python\n{(folder / 'rules' / f'{rejected}.py').read_text()}\n```"]
        server.reply = lambda request: same_again.pop() if request.job == "program" and same_again else None
        with pytest.raises(InputError, match="no task nope"):
            continue_run(outcome, [rejected, "nope"])
        assert tasks_of(folder) == before
        continue_run(outcome, [rejected])
        after = tasks_of(folder)
        continue_run(outcome, [rejected])
    assert_complete(folder, 3)
    assert tasks_of(folder) == after and before.keys() - after.keys() == {rejected}
    assert report_of(folder)["dedup_summary"]["rejected"] == 1


def test_a_refused_model_is_not_saved_and_the_run_stays_finished(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        outcome = generate_small(1)
        before = contents(outcome.folder.path)
        server.fatal = "unknown_model"
        with pytest.raises(Stopped, match="typo"):
            continue_run(outcome, list(tasks_of(outcome.folder.path)), model="typo")
    after = contents(outcome.folder.path)
    assert {name for name in after if after[name] != before.get(name)} <= {"journal.jsonl"}
    assert not read_ledger(outcome.folder.path / "journal.jsonl").replaced


def test_attempts_that_were_cut_off_come_back_with_a_higher_limit(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        stopped = generate_small(1, author="grids", max_rounds=1, endpoint={"max_output_tokens": 60})
        assert continue_run(stopped).unfilled == stopped.unfilled == {0: {"bad_reply": 1}}
        assert continue_run(stopped, max_output_tokens=5000).task_count == 1


def test_runs_of_one_second_get_their_own_folders_and_one_run_has_one_writer(tmp_path, reference):
    about = Saved(plan_from_json(small_plan(1), "plan"), Settings()), reference, []
    with Run.create(tmp_path, *about) as first, Run.create(tmp_path, *about) as second:
        assert first.folder != second.folder
        with pytest.raises(InputError, match="in use by another process"):
            resume(first.folder.path)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_writes_what_is_accepted_and_prints_the_resume_command(tmp_path, data_dir):
    (tmp_path / "plan.json").write_text(json.dumps(small_plan(5)))
    released = threading.Event()

    def reply(request):
        if len(server.of_job("program")) > 2:
            released.wait()

    def accepted():
        return sum(path.read_text().count('"accepted"') for path in data_dir.glob("*/*/journal.jsonl"))

    with Loopback(reply) as server:
        process = start_script(BASE, "--plan", tmp_path / "plan.json", "--max-workers", 1, env=server.env)
        wait_until(lambda: accepted() == 2 and len(server.of_job("program")) == 3, process)
        process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate()
        released.set()
    folder = next(data_dir.glob("generations/*"))
    assert process.returncode == 130 and "Traceback" not in stderr
    assert f"--resume {folder}" in stderr and stdout.splitlines()[-1] == str(folder)
    assert len(tasks_of(folder)) == 2 and len(server.of_job("program")) == 3


@pytest.mark.slow
def test_faults_and_three_kills_end_in_the_planned_counts_with_no_call_repeated(data_dir):
    workers = 4
    flags = ["--mechanics", "all", "--per-mechanic", 3, "--max-workers", workers, "--timeout", 1]
    with Loopback(fault_share=0.3, seed=6, seconds_per_call=0.05) as server:
        for calls in (15, 40, 65):
            process = start_script(STRATIFIED, *flags, env=server.env)
            wait_until(lambda calls=calls: len(server.chats) >= calls, process)
            process.kill()
            process.communicate()
            flags = ["--resume", next(data_dir.glob("generations_stratified/*"))]
        process = run_script(STRATIFIED, *flags, env=server.env)
    assert process.returncode == 0, process.stderr
    assert_complete(folder_of(process), 48)
    keys = journal_replies(folder_of(process))
    assert len(keys) == len(set(keys))
    # Only a reply that was on its way when the process died may be missing from the journal.
    lost = sum(request.finished for request in server.chats) - len(keys)
    assert (
        0 <= len([request for request in server.repeated() if request in server.chats]) <= lost <= 3 * workers
    )
    assert len({request.fault for request in server.requests}) > 10
