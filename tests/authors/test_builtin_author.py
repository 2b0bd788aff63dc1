import json
import os
from collections import Counter
from statistics import fmean

import pytest

from arcgen.core.tasks import Task, area
from arcgen.endpoint.options import EndpointOptions
from arcgen.plan import category_plan, plan_from_json
from arcgen.rules.builtin.catalog import rule_key
from arcgen.rules.builtin.recipe_file import read_recipe
from arcgen.run.lifecycle import generate
from arcgen.run.settings import Settings
from arcgen.sets.reference import load_reference
from tests.helpers import run_script
from tests.loopback import Loopback
from tests.run.runs import (
    BASE,
    STRATIFIED,
    assert_complete,
    folder_of,
    report_of,
    small_plan,
    tasks_of,
)


def rule_keys(folder):
    return [rule_key(read_recipe(path.read_text()).recipe().family) for path in (folder / "rules").iterdir()]


def test_the_demo_makes_32_tasks_with_pictures_and_never_calls_an_endpoint(data_dir):
    with Loopback() as server:
        process = run_script("demo_tasks.py", env=server.env)
    assert process.returncode == 0 and not server.requests
    folder = next(data_dir.glob("generations_stratified/*"))
    assert_complete(folder, 32)
    assert {path.stem for path in (folder / "images").glob("*.png")} == tasks_of(folder).keys()
    assert all(
        slot["family_mechanic"] == slot["mechanic"] for slot in report_of(folder)["slot_provenance"].values()
    )
    assert os.name == "nt" or folder.stat().st_mode & 0o077 == 0


def test_seed_and_secret_fix_the_set_whatever_the_worker_count_and_hash_seed():
    def tasks(workers):
        flags = ["--n", 6, "--secret", "s", "--max-workers", workers]
        process = run_script(STRATIFIED, *flags, env={"PYTHONHASHSEED": str(workers)})
        assert process.stderr.startswith("Author: builtin, because no endpoint is configured")
        slots = report_of(folder_of(process))["slot_provenance"].values()
        assert all(slot["category"] in slot["family_categories"] for slot in slots)
        return (folder_of(process) / "tasks.json").read_bytes()

    assert tasks(1) == tasks(2)


@pytest.mark.slow
def test_two_default_runs_share_no_task():
    plan = category_plan(load_reference(), 16, 42)
    first, second = (tasks_of(generate(plan).folder.path) for _ in range(2))
    assert not first.keys() & second.keys()
    assert not any(task in second.values() for task in first.values())


def test_it_says_so_when_no_rule_is_left_for_a_slot(tmp_path):
    plan = small_plan(1)
    plan["slots"][0] |= {"test_input_shapes": [[1, 1]], "test_output_shapes": [[1, 1]]}
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    process = run_script(BASE, "--plan", tmp_path / "plan.json")
    assert process.returncode == 1 and "have run out" in process.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [(BASE, "--n", 400), (STRATIFIED, "--n", 400), (STRATIFIED, "--mechanics", "all")], ids=str
)
def test_a_full_set_has_400_different_rules_and_audits_clean(command):
    process = run_script(*command, "--secret", "test")
    folder = folder_of(process)
    assert_complete(folder, 400)
    report = report_of(folder)
    assert len(set(rule_keys(folder))) == 400
    assert max(Counter(key.split("/")[0] for key in rule_keys(folder)).values()) <= 6
    assert report["anchor_summary"]["moved_slots"] < 40
    assert report["overall"] == "PASS"
    gaps = {name: figure["gap"] for name, figure in report["difficulty"]["figures"].items()}
    assert abs(gaps["forecast_score"]) < 3 and abs(gaps["level"]) < 0.15 and abs(gaps["share_plain"]) < 7
    for name in ("mean_area", "mean_rows", "mean_cols", "mean_colors"):
        assert report["generated_stats"][name] == pytest.approx(report["eval_stats"][name], rel=0.005)
    outputs = [area(pair.output) for task in tasks_of(folder).values() for pair in Task.from_json(task).pairs]
    public = [area(pair.output) for task in load_reference().tasks.values() for pair in task.pairs]
    assert fmean(outputs) == pytest.approx(fmean(public), rel=0.1)
    assert run_script("audit_tasks.py", folder).returncode == 0


@pytest.mark.slow
def test_an_edited_plan_needs_only_shapes_and_palettes():
    outcome = generate(plan_from_json(small_plan(3), "plan"), Settings(secret="test"))
    assert_complete(outcome.folder.path, 3)


@pytest.mark.slow
def test_worker_processes_make_the_set_that_the_main_process_makes():
    plan = category_plan(load_reference(), 60, 1)
    alone, shared = (
        generate(plan, Settings(secret="s", endpoint=EndpointOptions(max_workers=n))) for n in (1, 2)
    )
    assert alone.fingerprint and alone.fingerprint == shared.fingerprint


@pytest.mark.slow
def test_a_set_that_is_easier_than_its_reference_does_not_pass():
    process = run_script(STRATIFIED, "--reference", "arc-agi-2/eval", "--n", 120, "--secret", "test")
    assert "cannot reach this plan's difficulty" in process.stderr
    assert report_of(folder_of(process))["overall"] in ("WARN", "FAIL")
