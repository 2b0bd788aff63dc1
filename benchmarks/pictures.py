"""How quickly tasks are drawn, against matplotlib, and how soon the review page is ready."""

import io
import itertools
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import median
from time import perf_counter, process_time

from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from arcgen.core.seeds import derive_rng
from arcgen.core.storage import write_file
from arcgen.core.tasks import Task, shape
from arcgen.core.terminal import show_table
from arcgen.sets.public import EVALUATION_SET, load_public
from arcgen.views.canvas import ARC_COLORS
from arcgen.views.images import encode_png
from arcgen.views.notes import Notes
from arcgen.views.page import Heading, review_page
from arcgen.views.pictures import task_picture
from benchmarks.browser import chromium

_SCRIPT = Path(__file__).parent.parent / "visualize_tasks.py"
_PAGE_LOADS = 3


@dataclass(frozen=True)
class PictureFigures:
    """`command_seconds` is wall time for all 400 tasks and the page; `speedup` is in CPU time on a sample."""

    command_seconds: float
    speedup: float


def measure_pictures(sample: int = 20) -> PictureFigures:
    public = load_public(EVALUATION_SET)
    tasks = dict(derive_rng("pictures").sample(list(public.items()), sample))
    ours = _ms_per_task(lambda key, task: encode_png(task_picture(key, task)), tasks)
    theirs = _ms_per_task(_with_matplotlib, tasks)
    return PictureFigures(_command_seconds(), theirs / ours)


def measure_page(count: int = 400) -> float:
    """Median seconds from opening a page of this many tasks to its first thumbnails. Needs Chromium."""
    public = itertools.cycle(load_public(EVALUATION_SET).values())
    tasks = {f"{number:08x}": next(public) for number in range(count)}
    html = review_page(tasks, dict.fromkeys(tasks, Notes()), Heading("", ""))
    times = []
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "index.html"
        write_file(path, html)
        for _ in range(_PAGE_LOADS):
            with browser.new_page() as page:
                start = perf_counter()
                page.goto(path.as_uri())
                page.wait_for_selector(".card canvas")
                times.append(perf_counter() - start)
    return median(times)


def _with_matplotlib(task_id: str, task: Task) -> bytes:
    """The usual way: a subplot per grid, with cell lines from ticks, at matplotlib's default resolution."""
    figure = Figure(figsize=(9, 4.5 * len(task.pairs)), layout="tight")
    figure.suptitle(task_id)
    grids = [grid for pair in task.pairs for grid in (pair.input, pair.output)]
    for axes, grid in zip(figure.subplots(len(task.pairs), 2).flat, grids, strict=True):
        rows, columns = shape(grid)
        axes.imshow(grid, cmap=ListedColormap(ARC_COLORS), vmin=0, vmax=9)
        axes.set_xticks([edge - 0.5 for edge in range(columns + 1)], labels=[])
        axes.set_yticks([edge - 0.5 for edge in range(rows + 1)], labels=[])
        axes.grid(color="#555555")
        axes.set_title(f"{rows}x{columns}")
    stream = io.BytesIO()
    figure.savefig(stream, format="png")
    return stream.getvalue()


def _ms_per_task(draw: Callable[[str, Task], bytes], tasks: Mapping[str, Task]) -> float:
    draw(*next(iter(tasks.items())))  # loads the fonts
    start = process_time()
    for key, task in tasks.items():
        draw(key, task)
    return 1000 * (process_time() - start) / len(tasks)


def _command_seconds() -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = perf_counter()
        subprocess.run(
            [sys.executable, _SCRIPT, EVALUATION_SET, "--out", folder], check=True, capture_output=True
        )
        return perf_counter() - start


if __name__ == "__main__":
    figures = asdict(measure_pictures()) | {f"page_seconds_{n}": measure_page(n) for n in (400, 4000)}
    show_table("Pictures", ("figure", "value"), [(name, f"{value:.3g}") for name, value in figures.items()])
