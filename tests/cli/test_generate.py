import json

import pytest

import generate_tasks
import generate_tasks_stratified
from tests.loopback import Loopback
from tests.run.runs import use


def status_of(main, *flags):
    try:
        return main(list(map(str, flags)))
    except SystemExit as exit_:
        return exit_.code


@pytest.mark.parametrize(
    ("main", "file", "count"),
    [
        (generate_tasks.main, "slot_plan.json", 32),
        (generate_tasks_stratified.main, "stratified_slot_plan.json", 400),
    ],
)
def test_a_dry_run_writes_the_plan_and_its_cost_and_makes_no_request(
    main, file, count, data_dir, monkeypatch, capsys
):
    with Loopback() as server:
        use(server, monkeypatch)
        assert main(["--dry-run-plan", "--price", "1,10"]) == 0
    assert json.loads((data_dir / file).read_text())["num_slots"] == count
    assert "about $" in capsys.readouterr().out
    assert not server.requests and not list(data_dir.glob("generations*"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--n", 0], "whole number"),
        (["--n", 10**9], "slots"),
        (["--mechanics", "rotaton"], "rotation"),
        (["--mechanics", "all", "--n", 5], "--per-mechanic"),
        (["--per-mechanic", 5], "needs --mechanics"),
        (["--replace", "abc"], "needs --resume"),
        (["--resume", "nowhere"], "not a run folder"),
        (["--resume", "nowhere", "--n", 5], "--n cannot be used with --resume"),
        (["--plan", "nowhere.json"], "nowhere.json"),
        (["--secret", ""], "secret is empty"),
        (["--dedup-threshold", "nan"], "not a number"),
        (["--author", "program"], "needs an endpoint"),
        (["--model", "some-model"], "needs an endpoint"),
    ],
)
def test_bad_usage_names_its_cause_and_starts_no_run(flags, cause, data_dir, capsys):
    assert status_of(generate_tasks_stratified.main, *flags) == 2
    assert cause in capsys.readouterr().err
    assert not list(data_dir.glob("generations*"))


def test_a_plan_replaces_an_older_plan_but_no_other_file(tmp_path, capsys):
    flags = ["--dry-run-plan", "--plan-output", tmp_path / "out.json"]
    assert [status_of(generate_tasks.main, "--n", count, *flags) for count in (3, 2)] == [0, 0]
    assert json.loads((tmp_path / "out.json").read_text())["num_slots"] == 2
    (tmp_path / "out.json").write_text('{"my": "tasks"}')
    assert status_of(generate_tasks.main, *flags) == 2
    assert "is not a plan" in capsys.readouterr().err
    assert (tmp_path / "out.json").read_text() == '{"my": "tasks"}'
