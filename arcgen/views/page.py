"""The review page: one HTML file that holds its own style, code and tasks."""

import base64
import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from arcgen.core.tasks import COLOR_NAMES, MAX_SIDE, Grid, Task
from arcgen.views.canvas import ARC_COLORS
from arcgen.views.manifest import short_hash
from arcgen.views.notes import Notes

# Joined into one module, in this order.
_SCRIPTS = (
    *("data", "storage", "progress", "grids", "edits", "zoom", "editor", "solver"),
    *("filters", "gallery", "task", "exports", "imports", "main"),
)
_DIGITS = bytes.maketrans(bytes(range(10)), b"0123456789")

# A bare list can hold thousands of pairs, which differ in nothing that a reader looks for.
LISTED_PAIRS = 10


@dataclass(frozen=True)
class Heading:
    """What a page says of the whole set. The browser saves work under `key`."""

    name: str
    key: str
    earlier_keys: list[str] = field(default_factory=list)
    is_run: bool = False
    # The title of the set that the chart compares with, and that a run's anchors come from.
    reference: str | None = None
    chart: bytes | None = None
    warnings: list[str] = field(default_factory=list)


def review_page(
    tasks: Mapping[str, Task], notes: Mapping[str, Notes], heading: Heading, pair_lists: Collection[str] = ()
) -> str:
    """The page for the set's maker, with answers and rules."""
    entries = [_shown(key, task, pair_lists) | asdict(notes[key]) for key, task in tasks.items()]
    return _render(entries, heading, blind=False)


def blind_page(tasks: Mapping[str, Task], pair_lists: Collection[str] = ()) -> str:
    """A solver's page. It is made from ids, training pairs and test inputs, and from nothing else."""
    entries = [_shown(key, task.without_answers(), pair_lists) for key, task in tasks.items()]
    return _render(entries, Heading("ARC tasks", "blind"), blind=True)


def task_key(task_id: str, task: Task) -> str:
    """Changes with the task, so that nothing saved for one task is shown for another of the same id."""
    return str(_entry(task_id, task)["key"])


def _shown(task_id: str, task: Task, pair_lists: Collection[str]) -> dict[str, Any]:
    if task_id not in pair_lists:
        return _entry(task_id, task)
    return _entry(task_id, Task(task.train[: LISTED_PAIRS - 1], task.test)) | {"listed": len(task.pairs)}


def _entry(task_id: str, task: Task) -> dict[str, Any]:
    entry = {
        "id": task_id,
        "train": [[_pack(pair.input), _pack(pair.output)] for pair in task.train],
        "test": [[_pack(pair.input), _pack(pair.output)] for pair in task.test],
    }
    return entry | {"key": short_hash(json.dumps(entry))}


def _pack(grid: Grid) -> str:
    """Rows of digits, parted by spaces: less than half the size of JSON, and far quicker to load."""
    return b" ".join(map(bytes, grid)).translate(_DIGITS).decode()


def _render(entries: list[dict[str, Any]], heading: Heading, *, blind: bool) -> str:
    style = _template("page.css")
    script = "\n".join(_template(f"{part}.js") for part in _SCRIPTS)
    data = {
        "name": heading.name,
        "key": heading.key,
        "earlierKeys": heading.earlier_keys,
        "isRun": heading.is_run,
        "reference": heading.reference,
        "blind": blind,
        "colors": ARC_COLORS,
        "colorNames": COLOR_NAMES,
        "maxSide": MAX_SIDE,
        "tasks": entries,
    }
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(_template("page.html"))
    html = page.render(
        data=data,
        warnings=heading.warnings,
        chart=base64.b64encode(heading.chart).decode() if heading.chart else None,
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
    )
    # A file name or an id can hold half a surrogate pair, which UTF-8 cannot.
    return html.encode(errors="replace").decode()


def _template(name: str) -> str:
    return files("arcgen.views").joinpath("templates", name).read_text(encoding="utf-8")


def _policy_hash(text: str) -> str:
    """Names this text in the Content-Security-Policy, which lets no other code or style run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
