"""Which files in a folder may hold tasks."""

import os
from collections.abc import Iterator
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.sets import runfolder
from arcgen.sets.taskfiles.contents import LINE_SUFFIXES
from arcgen.sets.taskfiles.kaggle import challenges_beside

MAX_FOLDER_ENTRIES = 1_000_000

_LITTER = (".", "__MACOSX")
_NEVER_TASKS = (runfolder.JOURNAL, "submission.json")


def task_files(root: Path) -> list[Path]:
    """The JSON files in and below this folder, in a fixed order. A run counts as its `tasks.json`."""
    return list(_walk(root))


def _walk(root: Path) -> Iterator[Path]:
    visited: set[Path] = set()
    entry_count = 0
    for name, subfolders, files in os.walk(root, onerror=_unreadable, followlinks=True):
        folder = Path(name)
        entry_count += len(subfolders) + len(files)
        if entry_count > MAX_FOLDER_ENTRIES:
            raise InputError(f"{root}: more than {MAX_FOLDER_ENTRIES:,} files; name a folder inside it")
        if folder.resolve() in visited:
            subfolders.clear()
            continue
        visited.add(folder.resolve())
        if _is_run({*subfolders, *files}):
            subfolders.clear()
            yield folder / runfolder.TASKS
            continue
        subfolders[:] = sorted(child for child in subfolders if not child.startswith(_LITTER))
        yield from filter(_may_hold_tasks, (folder / file for file in sorted(files)))


def _is_run(names: set[str]) -> bool:
    """A run holds its tasks in several forms. The original tool's has no settings and no journal."""
    if runfolder.TASKS in names:
        return not names.isdisjoint(
            (runfolder.SEPARATED, runfolder.RECORDS, runfolder.REPORT, runfolder.SETTINGS)
        )
    return runfolder.SETTINGS in names and runfolder.UNFINISHED in names


def _may_hold_tasks(path: Path) -> bool:
    if path.suffix.lower() not in (".json", *LINE_SUFFIXES):
        return False
    is_other_data = path.name.startswith(_LITTER) or path.name.endswith(_NEVER_TASKS)
    return not (is_other_data or challenges_beside(path) or path.is_fifo())


def _unreadable(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}") from error
