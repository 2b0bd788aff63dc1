"""What the work on this machine costs, through each script's command line."""

import io
import json
import subprocess
import tarfile
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median

from arcgen.core.storage import data_dir, write_file
from arcgen.sets.records import task_records
from arcgen.sets.reference import load_reference
from arcgen.sets.runfolder import RunFolder
from benchmarks.gates import gate_costs
from benchmarks.likeness import measure_likeness
from benchmarks.pictures import measure_page, measure_pictures
from benchmarks.timing import ROOT, Row, Timed, timed
from tests.loopback import Loopback

STRATIFIED = "generate_tasks_stratified.py"
FIRST_RELEASE = "af1fd37"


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
        "All gates, per model-written task",
        f"{costs.gate_seconds_per_task:.2f} CPU-s",
        "with building, half of 0.1.0's",
    )
    yield Row("Building, per model-written task", f"{costs.build_seconds_per_task:.2f} CPU-s")


def builtin() -> Iterator[Row]:
    """Against release 0.1.0, which is taken from git and timed in turn with this one."""
    old = data_dir() / "release"
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, check=True, capture_output=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(old, filter="data")
    # The first run of each compiles its modules.
    for script in (old / STRATIFIED, STRATIFIED):
        timed(script, "--n", 4)
    for count, repeats in ((32, 3), (400, 1)):
        runs = [
            [timed(script, "--n", count) for script in (old / STRATIFIED, STRATIFIED)] for _ in range(repeats)
        ]
        before, now = (median(run.seconds for run in side) for side in zip(*runs, strict=True))
        yield Row(f"Built-in author, {count} tasks", f"{now:.1f} s, against {before:.1f} s", "half")
    run = runs[-1][1]
    moved = RunFolder(run.folder).report["anchor_summary"]["moved_slots"]
    yield Row("Memory, and slots moved to another anchor", f"{run.megabytes:.0f} MB, {moved / 400:.1%}")
    yield Row("Forest AUC against public", f"{measure_likeness(run.folder)[0]:.2f}", "at most 0.65")
    yield Row("Auditing 400 built-in tasks", str(timed("audit_tasks.py", run.folder)))
    for count in (10, 100):
        flags = ("--format", "pairs", "--pairs", count, "--out", data_dir() / f"pairs{count}")
        yield Row(
            f"Exporting {count} fresh pairs for each",
            str(timed("export_tasks.py", run.folder, *flags, status=1)),
        )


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
    runs["Exporting"] = timed("export_tasks.py", folder, "--out", data_dir() / f"export{count}")
    runs["Validating"] = timed("taskspec.py", folder / "tasks.jsonl")
    return runs
