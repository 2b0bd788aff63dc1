"""Saving what was changed by hand in a run's files before they are written again."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.storage import MIB, read_bytes
from arcgen.core.tasks import Task
from arcgen.core.terminal import notice
from arcgen.run.ledger import Kept
from arcgen.sets import runfolder
from arcgen.sets.records import task_records
from arcgen.sets.runfolder import RunFolder

# No file that a run writes spends more on one task.
_BYTES_PER_TASK = MIB // 4
_NAMES_SHOWN = 5
# A report of format 1 has none of these.
_CARD_DIGEST, _CHART_DIGEST, _REPORT_DIGEST = "card_sha256", "chart_sha256", "report_sha256"


def task_text(task: Task) -> str:
    return json.dumps(task.to_json(), separators=(",", ":"))


def own_files(kept: Kept) -> dict[str, str]:
    """The files that hold this task alone, by their path in the run."""
    files = {f"{runfolder.SEPARATED}/{kept.task_id}.json": task_text(kept.task)}
    if kept.source:
        name = kept.task_id + runfolder.RULE_SUFFIXES[kept.source.kind]
        files[f"{runfolder.RULES}/{name}"] = kept.source.text
    return files


def with_digests(report: dict[str, Any], card: bytes, chart: bytes) -> dict[str, Any]:
    """The report, with the hashes by which a resume tells that these three files are as it wrote them."""
    report = report | {_CARD_DIGEST: _digest(card), _CHART_DIGEST: _digest(chart)}
    return report | {_REPORT_DIGEST: _report_digest(report)}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _report_digest(report: dict[str, Any]) -> str:
    return _digest(json.dumps({key: report[key] for key in report if key != _REPORT_DIGEST}).encode())


def save_edits(folder: RunFolder, ever_kept: Mapping[str, Kept]) -> None:
    """Move aside each of the run's files that holds something its journal does not."""
    if names := list(_edited(folder, ever_kept)):
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
        notice(
            f"Changed or added by hand: {', '.join(names[:_NAMES_SHOWN])}{more}. A run holds only what it "
            f"made and checked, so your version was moved to {set_aside(folder, names)}."
        )


def set_aside(folder: RunFolder, names: Sequence[str], *, keep_in_place: bool = False) -> Path:
    parent = folder.path / runfolder.SET_ASIDE
    parent.mkdir(mode=0o700, exist_ok=True)
    target = parent / Path(tempfile.mkdtemp(dir=parent, prefix=f"{datetime.now():%Y%m%d_%H%M%S}_")).name
    for name in names:
        (target / name).parent.mkdir(exist_ok=True)
        (shutil.copy if keep_in_place else shutil.move)(folder.path / name, target / name)
    return target


def _edited(folder: RunFolder, ever_kept: Mapping[str, Kept]) -> Iterator[str]:
    tasks = {key: kept.task for key, kept in ever_kept.items()}
    tests: dict[str, Callable[[bytes], bool]] = {
        runfolder.TASKS: lambda content: _only_own_tasks(content, tasks),
        runfolder.RECORDS: lambda content: _only_own_records(content, tasks),
        runfolder.REPORT: lambda _: (
            folder.report.get(_REPORT_DIGEST) in (None, _report_digest(folder.report))
        ),
        runfolder.CARD: lambda content: _digest(content) == folder.report.get(_CARD_DIGEST),
        runfolder.CHART: lambda content: folder.report.get(_CHART_DIGEST) in (None, _digest(content)),
    }
    # The limit is in proportion to the run, so that a huge file is not read just to be moved.
    limit = MIB + _BYTES_PER_TASK * len(tasks)
    yield from (name for name, test in tests.items() if _fails(folder.path / name, test, limit))
    for pattern in (f"{runfolder.SEPARATED}/*.json", f"{runfolder.RULES}/{'[0-9a-f]' * 8}.*"):
        for path in sorted(folder.path.glob(pattern)):
            name = path.relative_to(folder.path).as_posix()
            own = own_files(ever_kept[path.stem]) if path.stem in ever_kept else {}
            if name not in own or _fails(path, own[name].encode().__eq__, limit):
                yield name


def _fails(path: Path, test: Callable[[bytes], bool], limit: int) -> bool:
    if not path.exists():
        return False
    with suppress(InputError, ValueError, LookupError, TypeError, RecursionError):
        return not test(read_bytes(path, limit))
    return True


def _only_own_tasks(content: bytes, tasks: Mapping[str, Task]) -> bool:
    own = {f'"{key}":{task_text(task)}'.encode() for key, task in tasks.items()} | {b"{", b"}", b""}
    return all(line.removesuffix(b",") in own for line in content.splitlines())


def _only_own_records(content: bytes, tasks: Mapping[str, Task]) -> bool:
    for record in map(json.loads, content.splitlines()):
        key = record["metadata"]["arc_id"]
        if record not in task_records(key, tasks[key]):
            return False
    return True
