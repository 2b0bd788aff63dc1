"""Writing a set's pictures, contact sheets and review page to one folder."""

import io
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image

from arcgen.core.processes import core_count
from arcgen.core.storage import read_json, write_file
from arcgen.core.tasks import Task
from arcgen.core.terminal import progress
from arcgen.sets.public import EVALUATION_SET
from arcgen.sets.reference import load_reference
from arcgen.sets.runfolder import CHART, IMAGES, TASKS, RunFolder
from arcgen.sets.taskfiles import TaskSet, file_stem, read_tasks
from arcgen.views.folder import PAGE, SHEETS, Manifest, read_manifest, replacing, set_key, short_hash
from arcgen.views.notes import Notes, task_notes
from arcgen.views.page import blind_page, review_page, task_key
from arcgen.views.pictures import sheet_pages, sheet_picture, task_picture

Drawing = Callable[[], Image.Image]

# On these pictures zlib's default level takes 2.5 times as long, to save a quarter of the size.
_COMPRESSION = 3


def write_images(task_set: TaskSet, ids: Sequence[str], folder: Path, *, sheets: bool = False) -> None:
    """Write the owner's view of these tasks, with answers and rules."""
    tasks = {key: task_set.tasks[key] for key in ids}
    notes = task_notes(task_set)
    drawings = _task_drawings(tasks, blind=False)
    if sheets:
        for mechanic, group in _by_mechanic(tasks, notes).items():
            drawings |= _sheet_drawings(group, mechanic, blind=False)
    key = set_key(task_set)
    content = short_hash("".join(task_key(*entry) for entry in task_set.tasks.items()))
    with replacing(folder, Manifest(False, [*drawings, PAGE], key, content)), ThreadPoolExecutor(1) as aside:
        # Loading matplotlib for the chart takes about as long as drawing 400 tasks.
        chart = aside.submit(_chart, task_set)
        _draw_all(drawings, folder)
        page = review_page(
            tasks, notes, name=_title(task_set), key=key, chart=chart.result(), warnings=_warnings(task_set)
        )
        write_file(folder / PAGE, page, durable=False)


def write_blind_images(task_set: TaskSet, ids: Sequence[str], folder: Path, *, sheets: bool = False) -> None:
    """Write a solver's view of these tasks: no answer, rule or label."""
    # A set may be filed by mechanic, which the order of the page, the sheets or the files would show.
    tasks = {key: task_set.tasks[key] for key in sorted(ids, key=short_hash)}
    drawings = _task_drawings(tasks, blind=True)
    if sheets:
        drawings |= _sheet_drawings(tasks, "", blind=True)
    with replacing(folder, Manifest(True, [*drawings, PAGE])):
        _draw_all(drawings, folder)
        write_file(folder / PAGE, blind_page(tasks), durable=False)


def refresh_images(run: RunFolder) -> None:
    """If the run has pictures, make them show all of its tasks as they now are, and no others."""
    folder = run.path / IMAGES
    earlier = read_manifest(folder)
    if earlier is None:
        return
    # The reader refuses a set with no tasks, which a run is while all of them await replacement.
    has_tasks = read_json(run.path / TASKS)
    task_set = read_tasks(run.path) if has_tasks else TaskSet(run.path.name, run.path, {}, [], run)
    write_images(task_set, list(task_set.tasks), folder, sheets=earlier.has_sheets)


def encode_png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "png", compress_level=_COMPRESSION)
    return stream.getvalue()


def _task_drawings(tasks: Mapping[str, Task], *, blind: bool) -> dict[str, Drawing]:
    return {
        f"{file_stem(key)}.png": partial(task_picture, key, task, blind=blind) for key, task in tasks.items()
    }


def _sheet_drawings(tasks: Mapping[str, Task], title: str, *, blind: bool) -> dict[str, Drawing]:
    stem = f"{SHEETS}/{file_stem(title or 'sheet')}"
    return {
        f"{stem}_{number:02}.png": partial(sheet_picture, heading, cards, blind=blind)
        for number, (heading, cards) in enumerate(sheet_pages(tasks, title), 1)
    }


def _by_mechanic(tasks: Mapping[str, Task], notes: Mapping[str, Notes]) -> dict[str, dict[str, Task]]:
    groups: defaultdict[str, dict[str, Task]] = defaultdict(dict)
    for key, task in tasks.items():
        groups[notes[key].mechanic or ""][key] = task
    return groups


def _draw_all(drawings: Mapping[str, Drawing], folder: Path) -> None:
    def draw(name: str) -> None:
        write_file(folder / name, encode_png(drawings[name]()), durable=False)

    # Most of the time goes to zlib, which lets other threads run.
    with ThreadPoolExecutor(core_count()) as pool, progress("Drawing", len(drawings)) as show:
        try:
            for done, _ in enumerate(pool.map(draw, drawings), 1):
                show(done, "")
        finally:
            pool.shutdown(cancel_futures=True)


def _title(task_set: TaskSet) -> str:
    path = task_set.run.path if task_set.run else task_set.path
    return path.resolve().name if path else task_set.name


def _chart(task_set: TaskSet) -> bytes | None:
    # The chart compares a set with the evaluation set, which needs no comparing with itself.
    if not task_set.tasks or task_set.name == EVALUATION_SET:
        return None
    if task_set.run and (task_set.run.path / CHART).is_file():
        return (task_set.run.path / CHART).read_bytes()
    from arcgen.views.chart import distribution_chart

    return distribution_chart(task_set.tasks, load_reference())


def _warnings(task_set: TaskSet) -> list[str]:
    warnings = [f"Not shown: {problem.message}" for problem in task_set.problems]
    if task_set.run and task_set.run.unfinished:
        warnings.insert(0, "This run is unfinished: some of its slots have no task yet.")
    return warnings
