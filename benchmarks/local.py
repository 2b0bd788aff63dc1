"""What the work on this machine costs, through each script's command line."""

import json
from collections.abc import Iterator
from itertools import cycle, islice

from arcgen.core.storage import data_dir, write_file
from arcgen.sets.records import task_records
from arcgen.sets.reference import load_reference
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import read_tasks
from benchmarks.gates import gate_costs
from benchmarks.likeness import measure_likeness, separation
from benchmarks.pictures import measure_page, measure_pictures
from benchmarks.timing import ROOT, Row, Timed, timed
from tests.loopback import Loopback

STRATIFIED = "generate_tasks_stratified.py"


def commands() -> Iterator[Row]:
    scripts = [path.name for path in ROOT.glob("*_tasks*.py")] + ["taskspec.py"]
    slowest = max(timed(script, "--help").seconds for script in scripts)
    yield Row("--help, slowest script", f"{slowest:.2f} s", "at most 0.3 s")
    dry_run = timed(STRATIFIED, "--mechanics", "all", "--dry-run-plan")
    yield Row("--dry-run-plan for 400", f"{dry_run.seconds:.2f} s", "at most 1.5 s")

    lines = (ROOT / "data/tasks.jsonl").read_text(encoding="utf-8").splitlines()
    ordinary = [record for record in map(json.loads, lines) if record["category"] != "arc_grid"]
    grids = [record for key, task in load_reference().tasks.items() for record in task_records(key, task)]
    for name, records in (("text", ordinary), ("real-sized arc_grid", grids)):
        numbered = (record | {"task_id": f"t{n}"} for n, record in enumerate(islice(cycle(records), 100_000)))
        write_file(data_dir() / "many.jsonl", "".join(json.dumps(record) + "\n" for record in numbered))
        seconds = timed("taskspec.py", data_dir() / "many.jsonl").seconds
        yield Row(f"Validating 100,000 {name} records", f"{seconds:.1f} s", "at most 3 s")
    audit = timed("audit_tasks.py", "arc-agi-1/eval", status=1)
    yield Row("Auditing 400 tasks without replay", str(audit), "under 10 s")


def pictures() -> Iterator[Row]:
    figures = measure_pictures()
    yield Row("Pictures and page for 400 public tasks", f"{figures.command_seconds:.1f} s", "at most 6 s")
    yield Row("A picture against matplotlib", f"{figures.speedup:.0f}x faster", "at least 30x")
    yield Row("Review page ready, 400 tasks", f"{measure_page():.2f} s", "about 1 s")


def gates() -> Iterator[Row]:
    costs = gate_costs()
    yield Row(
        "All gates, per model-written task", f"{costs.gate_seconds_per_task:.2f} CPU-s", "at most 1 CPU-s"
    )
    yield Row("Building, per model-written task", f"{costs.build_seconds_per_task:.2f} CPU-s")


def builtin() -> Iterator[Row]:
    small, full, large = (timed(STRATIFIED, "--mechanics", "all", "--per-mechanic", n) for n in (2, 25, 100))
    yield Row("Built-in author, 32 tasks", str(small), "at most 8 s")
    yield Row("Built-in author, 400 tasks", str(full), "at most 60 s, 1 GB")
    yield Row("Built-in author, 1,600 tasks", f"{large}: {large.seconds / full.seconds:.1f}x", "at most 5x")
    for plan, run in (("even mechanics", full), ("public categories", timed(STRATIFIED))):
        moved = RunFolder(run.folder).report["anchor_summary"]["moved_slots"]
        yield Row(f"Slots moved to another anchor, {plan}", f"{moved / 400:.1%}", "under 5%")
        plain, _ = separation(read_tasks(run.folder).tasks, anchors={})
        aucs = f"{plain:.2f}; {measure_likeness(run.folder)[0]:.2f} with anchors in their tasks' folds"
        yield Row(f"Forest AUC against public, {plan}", aucs, "at most 0.75")


def scale() -> Iterator[Row]:
    small, large = _every_script(400), _every_script(4000)
    for name, run in large.items():
        ratio = run.seconds / small[name].seconds
        yield Row(f"{name}, 400 and 4,000", f"{small[name]}; {run}: {ratio:.1f}x", "at most 12x")


def _every_script(count: int) -> dict[str, Timed]:
    with Loopback() as server:
        run = timed(STRATIFIED, "--n", count, env=server.env)
    folder = run.folder
    runs = {"Generating": run}
    with Loopback(lambda request: None if request.job else "```\n1\n```") as server:
        runs["Labelling"] = timed("label_eval_tasks.py", "--tasks", folder, env=server.env)
        runs["Describing"] = timed("describe_eval_tasks.py", "--tasks", folder, env=server.env)
        runs["Scoring"] = timed("score_tasks.py", folder, "--no-public", env=server.env)
    runs["Pictures"] = timed("visualize_tasks.py", folder)
    runs["Auditing without replay"] = timed("audit_tasks.py", folder, "--no-replay")
    runs["Validating"] = timed("taskspec.py", folder / "tasks.jsonl")
    return runs
