import json
import shlex

import pytest

import demo_tasks
import generate_tasks
import generate_tasks_stratified
from arcgen import __version__
from arcgen.run.loop import Pipeline
from arcgen.run.settings import Settings
from tests.loopback import Loopback
from tests.run.runs import small_plan, use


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
        (["--resume", "nowhere", "--mechanics", "all"], "--mechanics cannot be used with --resume"),
        (["--n", 2, "--exclude", "nowhere"], "no such file"),
        (["--n", 2, "--dry-run-plan", "--exclude", "nowhere"], "no such file"),
        (["--reference", "nowhere"], "no such file"),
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


def test_the_secret_comes_from_the_environment_unless_the_flag_gives_one(monkeypatch):
    monkeypatch.setenv("ARCGEN_SECRET", "from the shell")
    assert Settings().secret == Settings.from_values({}).secret == "from the shell"
    assert Settings.from_values({"secret": "flag"}).secret == "flag"
    assert Settings(secret="the run's").changed({"max_rounds": 3}).secret == "the run's"
    monkeypatch.setenv("ARCGEN_SECRET", "")
    assert status_of(generate_tasks.main) == 2


@pytest.mark.parametrize("script", [generate_tasks, generate_tasks_stratified, demo_tasks])
def test_each_script_says_its_version(script, capsys):
    assert status_of(script.main, "--version") == 0
    assert __version__ in capsys.readouterr().out


def test_a_plan_is_not_run_against_another_reference(tmp_path, data_dir, capsys):
    plan = tmp_path / "plan.json"
    flags = ["--n", 2, "--reference", "arc-agi-2/eval", "--dry-run-plan", "--plan-output", plan]
    assert status_of(generate_tasks.main, *flags) == 0
    assert status_of(generate_tasks.main, "--plan", plan, "--reference", "arc-agi-1/eval") == 2
    assert "cannot be mixed" in capsys.readouterr().err and not list(data_dir.glob("generations*"))


@pytest.mark.parametrize(
    ("default_limit", "flags", "advised"),
    [(10, ["--max-rounds", 2], "--max-output-tokens"), (None, ["--max-calls", 2], "--max-calls")],
)
def test_the_advised_command_finishes_the_run(default_limit, flags, advised, tmp_path, monkeypatch, capsys):
    (tmp_path / "plan.json").write_text(json.dumps(small_plan(1)))
    with Loopback(default_limit=default_limit) as server:
        use(server, monkeypatch)
        assert status_of(generate_tasks.main, "--plan", tmp_path / "plan.json", *flags) == 1
        advice = shlex.split(capsys.readouterr().err.rpartition("To continue:")[2])[-4:]
        assert advice[::2] == ["--resume", advised]
        assert status_of(generate_tasks.main, *advice) == 0


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        (["--mechanics", "rotation", "--per-mechanic", 300], "cannot fill this plan"),
        (["--reference", "arc-agi-2/eval", "--n", 32], "cannot reach this plan's difficulty"),
        (["--n", 32], None),
    ],
)
def test_a_dry_run_says_what_the_built_in_rules_cannot_do(flags, warning, capsys):
    assert status_of(generate_tasks_stratified.main, *flags, "--dry-run-plan") == 0
    said = capsys.readouterr().out
    assert warning in said if warning else "rules cannot" not in said


def test_an_unfinished_demo_names_a_script_that_can_continue_it(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["tools/demo_tasks.py"])
    monkeypatch.setattr(Pipeline, "fill", lambda self: None)
    assert status_of(demo_tasks.main) == 1
    assert "To continue: python tools/generate_tasks_stratified.py --resume" in capsys.readouterr().err
