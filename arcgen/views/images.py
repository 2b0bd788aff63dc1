"""Writing a set's pictures, contact sheets and review page to one folder."""

import io
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image

from arcgen.core.errors import InputError
from arcgen.core.processes import core_count
from arcgen.core.storage import read_bytes, read_json, write_file
from arcgen.core.tasks import Task
from arcgen.core.terminal import notice, progress
from arcgen.labelling.files import anchors_of, evidence_for
from arcgen.sets.reference import Reference, shared_reference
from arcgen.sets.runfolder import CHART, IMAGES, TASKS, RunFolder
from arcgen.sets.taskfiles import Problem, TaskSet, file_stem, read_tasks
from arcgen.stats.difficulty import judge_difficulty
from arcgen.views.folder import default_folder, replacing
from arcgen.views.keys import SetKeys
from arcgen.views.manifest import PAGE, SHEETS, Manifest, read_manifest, short_hash
from arcgen.views.notes import Notes, task_notes
from arcgen.views.page import LISTED_PAIRS, Heading, blind_page, review_page
from arcgen.views.pictures import PICTURE_PAIRS, sheet_pages, sheet_picture, task_picture

Drawing = Callable[[], Image.Image]

# On these pictures zlib's default level takes 2.5 times as long, to save a quarter of the size.
_COMPRESSION = 3


@dataclass(frozen=True)
class Drawn:
    """`ids` are the tasks that were drawn, and `problems` say why any others could not be."""

    page: Path
    ids: list[str]
    problems: list[Problem]


def visualize(
    source: str | Path | TaskSet,
    out: str | Path | None = None,
    *,
    blind: bool = False,
    ids: Sequence[str] = (),
    limit: int | None = None,
    sheets: bool = False,
    reference: str | Path | Reference | None = None,
) -> Drawn:
    """Draw anything that `read_tasks` takes, and write its page. A run has its own reference."""
    if limit is not None and limit < 1:
        raise InputError(f"limit must be 1 or more, not {limit}")
    task_set = source if isinstance(source, TaskSet) else read_tasks(source, allow_bad_tasks=True)
    chosen = (task_set.named(ids) if ids else list(task_set.tasks))[:limit]
    if not chosen:
        raise InputError(f"{task_set.name}: no task to draw")
    if not blind:
        folder = _write_open(task_set, chosen, out, shared_reference(task_set, reference), sheets=sheets)
    else:
        if reference is not None:
            shared_reference(task_set, reference)  # unused, but a wrong one is still an error
        folder = _write_blind(task_set, chosen, out, sheets=sheets)
    return Drawn(folder / PAGE, chosen, task_set.problems)


def refresh_images(run: RunFolder) -> None:
    """If the run has pictures, make them show all of its tasks as they now are, and no others."""
    folder = run.path / IMAGES
    try:
        if earlier := read_manifest(folder):
            # The reader refuses a set with no tasks, which a run is while all of them await replacement.
            has_tasks = read_json(run.path / TASKS)
            task_set = read_tasks(run.path) if has_tasks else TaskSet(run.path.name, run.path, {}, [], run)
            reference = shared_reference(task_set)
            _write_open(task_set, list(task_set.tasks), folder, reference, sheets=earlier.has_sheets)
    except InputError as error:
        # The run itself is whole, and must not end in an error over its pictures.
        notice(f"The review page is out of date; draw it again with visualize_tasks.py. {error}")


def _write_open(
    task_set: TaskSet, ids: Sequence[str], out: str | Path | None, reference: Reference, *, sheets: bool
) -> Path:
    """Write the maker's view of these tasks, with answers and rules."""
    keys = SetKeys.of(task_set)
    folder = Path(out) if out else default_folder(task_set, keys)
    tasks = {key: task_set.tasks[key] for key in ids}
    notes = task_notes(task_set)
    drawings = _task_drawings(tasks, task_set.pair_lists, blind=False)
    if sheets:
        for mechanic, group in _by_mechanic(tasks, notes).items():
            drawings |= _sheet_drawings(group, mechanic, blind=False)
    heading = Heading(
        name=_title(task_set),
        key=keys.own,
        earlier_keys=keys.earlier(read_manifest(folder)),
        is_run=task_set.run is not None,
        reference=reference.title,
        chart=_chart(task_set, reference),
        warnings=_warnings(task_set),
    )
    with replacing(folder, Manifest(False, [*drawings, PAGE], keys.own, keys.content, heading.earlier_keys)):
        _draw_all(drawings, folder)
        write_file(folder / PAGE, review_page(tasks, notes, heading, task_set.pair_lists), durable=False)
    return folder


def _write_blind(task_set: TaskSet, ids: Sequence[str], out: str | Path | None, *, sheets: bool) -> Path:
    """Write a solver's view of these tasks: no answer, rule or label."""
    folder = Path(out) if out else default_folder(task_set, None)
    # A set may be filed by mechanic, which the order of the page, the sheets or the files would show.
    tasks = {key: task_set.tasks[key] for key in sorted(ids, key=short_hash)}
    drawings = _task_drawings(tasks, task_set.pair_lists, blind=True)
    if sheets:
        drawings |= _sheet_drawings(tasks, "", blind=True)
    with replacing(folder, Manifest(True, [*drawings, PAGE])):
        _draw_all(drawings, folder)
        write_file(folder / PAGE, blind_page(tasks, task_set.pair_lists), durable=False)
    return folder


def encode_png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "png", compress_level=_COMPRESSION)
    return stream.getvalue()


def _task_drawings(
    tasks: Mapping[str, Task], pair_lists: Collection[str], *, blind: bool
) -> dict[str, Drawing]:
    return {
        f"{file_stem(key)}.png": partial(
            task_picture, key, task, blind=blind, most=LISTED_PAIRS if key in pair_lists else PICTURE_PAIRS
        )
        for key, task in tasks.items()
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


def _chart(task_set: TaskSet, reference: Reference) -> bytes | None:
    # A bare list of pairs has no training and test pairs to compare, and no set is compared with itself.
    tasks = {key: task for key, task in task_set.tasks.items() if key not in task_set.pair_lists}
    if not tasks or tasks == reference.tasks:
        return None
    if task_set.run and (task_set.run.path / CHART).is_file():
        return read_bytes(task_set.run.path / CHART)
    from arcgen.views.chart import distribution_chart

    anchors = list(anchors_of(task_set).values())
    difficulty = judge_difficulty(evidence_for(task_set, reference), reference, anchors)
    return distribution_chart(tasks, reference, difficulty)


def _warnings(task_set: TaskSet) -> list[str]:
    warnings = [f"Not shown: {problem.message}" for problem in task_set.problems]
    if task_set.run and task_set.run.unfinished:
        warnings.insert(0, "This run is unfinished: some of its slots have no task yet.")
    return warnings
