"""Exporting anything that the reader takes."""

from pathlib import Path

from arcgen.core.disguise import disguised_set
from arcgen.core.errors import InputError
from arcgen.export.folder import earlier_export
from arcgen.export.layouts import LAYOUTS, Export, write_set
from arcgen.sets.taskfiles import TaskSet, read_tasks

FORMATS = (*LAYOUTS, "pairs")
DEFAULT_PAIRS = 100


def export(
    source: str | Path | TaskSet,
    out: str | Path,
    format: str = "arc",
    *,
    answers: bool = True,
    disguised: bool = False,
    pairs: int | None = None,
    seed: int = 0,
) -> Export:
    """Write a set to `out`, which must be new, empty or an earlier export.

    The format "pairs" draws that many fresh `pairs` from each rule of a run; `seed` decides which.
    """
    _check_options(format, pairs, changes_tasks=disguised or not answers)
    if not str(out):
        raise InputError("--out is empty; name a folder")
    folder = Path(out)
    earlier_export(folder)
    task_set = source if isinstance(source, TaskSet) else read_tasks(source)
    _check_apart(task_set, folder)
    if not task_set.tasks:
        raise InputError(f"{task_set.name}: no task could be read, so there is nothing to export")
    if format == "pairs":
        # Only this format needs the rules, which are slow to import.
        from arcgen.export.pairs import write_pairs

        return write_pairs(task_set, folder, DEFAULT_PAIRS if pairs is None else pairs, seed)
    task_set.require_examples()
    return write_set(disguised_set(task_set.tasks) if disguised else task_set.tasks, folder, format, answers)


def _check_options(format: str, pairs: int | None, *, changes_tasks: bool) -> None:
    if format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    if format == "pairs" and changes_tasks:
        raise InputError("--no-answers and --disguised apply to whole tasks, not to --format pairs")
    if format != "pairs" and pairs is not None:
        raise InputError("--pairs needs --format pairs")


def _check_apart(task_set: TaskSet, folder: Path) -> None:
    if task_set.path is None:
        return
    source, out = task_set.path.resolve(), folder.resolve()
    if source.is_relative_to(out):
        raise InputError(f"{folder} holds the set itself, which the export would replace; give another --out")
    # Of a run's own folder only tasks.json is read.
    is_run = task_set.run is not None and source == task_set.run.path.resolve()
    if out.is_relative_to(source) and not is_run:
        raise InputError(
            f"{folder} is inside the set, which would then hold its tasks twice; give another --out"
        )
