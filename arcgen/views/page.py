"""The review page: one HTML file that holds its own style, code and tasks."""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

from arcgen.core.tasks import COLOR_NAMES, MAX_SIDE, Grid, Task
from arcgen.views.canvas import ARC_COLORS
from arcgen.views.folder import short_hash
from arcgen.views.notes import Notes
from arcgen.views.pictures import without_answers

# Joined into one module, in this order.
_SCRIPTS = ("data", "progress", "grids", "editor", "solver", "gallery", "task", "exports", "main")
_DIGITS = bytes.maketrans(bytes(range(10)), b"0123456789")


def review_page(
    tasks: Mapping[str, Task],
    notes: Mapping[str, Notes],
    *,
    name: str,
    key: str,
    chart: bytes | None,
    warnings: list[str],
) -> str:
    """The owner's page, with answers and rules. The browser keeps its verdicts under `key`."""
    entries = [_entry(task_id, task) | asdict(notes[task_id]) for task_id, task in tasks.items()]
    return _render(entries, name=name, key=key, chart=chart, warnings=warnings, blind=False)


def blind_page(tasks: Mapping[str, Task]) -> str:
    """A solver's page. It is made from ids, training pairs and test inputs, and from nothing else."""
    entries = [_entry(task_id, without_answers(task)) for task_id, task in tasks.items()]
    return _render(entries, name="ARC tasks", key="blind", chart=None, warnings=[], blind=True)


def task_key(task_id: str, task: Task) -> str:
    """Changes with the task, so that nothing saved for one task is shown for another of the same id."""
    return str(_entry(task_id, task)["key"])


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


def _render(
    entries: list[dict[str, Any]],
    *,
    name: str,
    key: str,
    chart: bytes | None,
    warnings: list[str],
    blind: bool,
) -> str:
    style = _template("page.css")
    script = "\n".join(_template(f"{part}.js") for part in _SCRIPTS)
    data = {
        "name": name,
        "key": key,
        "blind": blind,
        "colors": ARC_COLORS,
        "colorNames": COLOR_NAMES,
        "maxSide": MAX_SIDE,
        "tasks": entries,
    }
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(_template("page.html"))
    html = page.render(
        data=data,
        warnings=warnings,
        chart=base64.b64encode(chart).decode() if chart else None,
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
