"""Writing a run's files from its journal. They can be written again at any time."""

import json
from pathlib import Path
from typing import Any

from arcgen.core.storage import write_file, write_json
from arcgen.run.report import build_report
from arcgen.run.state import Run
from arcgen.sets import runfolder
from arcgen.sets.records import write_records
from arcgen.sets.reference import Reference
from arcgen.stats.sanity import Comparison, compare
from arcgen.views.chart import distribution_chart
from arcgen.views.images import refresh_images


def write_outputs(run: Run, reference: Reference, from_author: dict[str, Any]) -> Comparison:
    folder = run.folder.path
    # Ids are hashes, so their order tells nothing of slots or rules.
    kept = sorted(run.kept.values(), key=lambda entry: entry.task_id)
    tasks = {entry.task_id: entry.task for entry in kept}
    texts = {key: json.dumps(task.to_json(), separators=(",", ":")) for key, task in tasks.items()}
    rules = {
        entry.task_id + runfolder.RULE_SUFFIXES[entry.source.kind]: entry.source.text
        for entry in kept
        if entry.source
    }
    _write_folder(run, folder / runfolder.SEPARATED, {f"{key}.json": text for key, text in texts.items()})
    _write_folder(run, folder / runfolder.RULES, rules)
    write_records(folder / runfolder.RECORDS, tasks)
    lines = ",\n".join(f'"{key}":{text}' for key, text in texts.items())
    write_file(folder / runfolder.TASKS, f"{{\n{lines}\n}}\n")

    comparison = compare(tasks, reference, run.plan.slots)
    write_json(folder / runfolder.REPORT, build_report(run, reference, comparison, from_author))
    write_file(folder / runfolder.CHART, distribution_chart(tasks, reference))
    if not run.open_slots:
        (folder / runfolder.UNFINISHED).unlink(missing_ok=True)
    refresh_images(runfolder.RunFolder(folder))
    return comparison


def _write_folder(run: Run, folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    for path in folder.iterdir():
        if path.stem in run.replaced or path.name.startswith(".draft-"):
            path.unlink()
    for name, text in files.items():
        write_file(folder / name, text, durable=False)
