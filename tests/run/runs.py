"""Making runs and checking them as a user would."""

import json
import re
import time
from collections import Counter
from pathlib import Path

import taskspec
from arcgen.core.fingerprint import fingerprint
from arcgen.core.tasks import Task, shape
from arcgen.endpoint.options import EndpointOptions
from arcgen.plan import plan_from_json
from arcgen.run.ledger import read_ledger
from arcgen.run.lifecycle import generate
from arcgen.run.settings import Settings
from tests.helpers import DATA

BASE = "generate_tasks.py"
STRATIFIED = "generate_tasks_stratified.py"


def small_plan(count):
    """Slots that cost little to fill, each with shapes of its own."""
    slots = []
    for index in range(count):
        train, test = [[7, 8 + index], [8, 8], [9, 7]], [[8, 9]]
        shapes = {"train_input_shapes": train, "train_output_shapes": train}
        slots.append(
            {**shapes, "test_input_shapes": test, "test_output_shapes": test, "palette": [1, 2, 3, 4]}
        )
    return {"slots": slots}


def recorded_slots():
    return [json.loads(line) for line in (DATA / "programs/slots.jsonl").read_text().splitlines()]


def use(server, monkeypatch):
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)


def generate_small(count, *, endpoint=None, exclude=(), **settings):
    plan = plan_from_json(small_plan(count), "plan")
    options = EndpointOptions(**endpoint or {})
    return generate(plan, Settings(secret="test", endpoint=options, **settings), exclude=exclude)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def folder_of(process):
    return Path(process.stdout.splitlines()[-1])


def report_of(folder):
    return json.loads((folder / "sanity_check.json").read_text())


def tasks_of(folder):
    return json.loads((folder / "tasks.json").read_text())


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)


def assert_files_agree(folder, count):
    tasks = tasks_of(folder)
    assert len(tasks) == count and not (folder / "UNFINISHED").exists()
    assert {path.stem: json.loads(path.read_text()) for path in (folder / "separated").iterdir()} == tasks
    journalled = read_ledger(folder / "journal.jsonl").tasks
    assert {key: task.to_json() for key, task in journalled.items()} == tasks
    assert report_of(folder)["fingerprint"] == fingerprint(journalled.values())


def assert_complete(folder, count):
    """The run has that many tasks, each filling its slot, in every file and with the planned counts."""
    tasks, report = tasks_of(folder), report_of(folder)
    assert_files_agree(folder, count)
    assert list(tasks) == sorted(tasks)
    assert all(re.fullmatch("[0-9a-f]{8}", key) for key in tasks)
    records, errors = taskspec.validate_file(folder / "tasks.jsonl")
    assert not errors and {record.metadata["arc_id"] for record in records} == tasks.keys()
    assert report["slot_provenance"].keys() == report["transformation_descriptions"].keys() == tasks.keys()
    if report["author"] != "grids":
        assert {path.stem for path in (folder / "rules").iterdir()} == tasks.keys()

    planned = json.loads((folder / "run.json").read_text())["plan"]["slots"]
    filled = report["slot_provenance"].values()
    assert sorted(slot["slot_index"] for slot in filled) == list(range(count))
    for label in ("category", "mechanic"):
        assert Counter(slot[label] for slot in filled) == Counter(slot[label] for slot in planned)
    for key, slot in report["slot_provenance"].items():
        task = Task.from_json(tasks[key])
        assert [list(shape(pair.input)) for pair in task.train] == slot["train_input_shapes"]
        assert [list(shape(pair.input)) for pair in task.test] == slot["test_input_shapes"]
        assert (sorted(task.palette), task.shape_relation) == (slot["palette"], slot["shape_relation"])
        if report["author"] == "program":
            outputs = [list(shape(pair.output)) for pair in task.pairs]
            assert outputs == slot["train_output_shapes"] + slot["test_output_shapes"]
