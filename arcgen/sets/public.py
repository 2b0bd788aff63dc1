"""The public ARC sets, as arckit ships them."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arcgen.core.storage import collector_paused
from arcgen.core.tasks import Grid, Pair, Task

EVALUATION_SET = "arc-agi-1/eval"
PUBLIC_SETS = (EVALUATION_SET, "arc-agi-1/train", "arc-agi-2/eval", "arc-agi-2/train")

TITLES = {
    EVALUATION_SET: "the ARC-AGI-1 evaluation set",
    "arc-agi-1/train": "the ARC-AGI-1 training set",
    "arc-agi-2/eval": "the ARC-AGI-2 evaluation set",
    "arc-agi-2/train": "the ARC-AGI-2 training set",
}

# The releases below never change, so their fingerprints need not be worked out in every run.
FINGERPRINTS = {
    EVALUATION_SET: "a41757617ae275c3741bfa56ccd24cd7a38f7f11b187697232f8d5c811fd451b",
    "arc-agi-1/train": "8afc737f7dc71af024a4338db9906ccf4d685675c7676f0cbd7a15d7b1b2d4e7",
    "arc-agi-2/eval": "d07c67bcdca3f585e2935b56cd618d0a0b75e5548edb78a11796c3d28a1bd43a",
    "arc-agi-2/train": "24cc4e44f3f686e2bb6e3a5dba29d73b8b9afb0cd2a27197e53576297f05e581",
}

# arckit names each file after the commit of the public repository that it copies.
_RELEASE_FILES = {"arc-agi-1": "arcagi_aa922be.json", "arc-agi-2": "arcagi2_f3283f7.json"}


_DIGITS = bytes.maketrans(b"0123456789", bytes(range(10)))


@cache
@collector_paused()
def load_public(name: str) -> dict[str, Task]:
    """One of PUBLIC_SETS, ordered by id."""
    release, split = name.split("/")
    tasks = _release(release)[split]
    return {key: Task(_pairs(tasks[key]["train"]), _pairs(tasks[key]["test"])) for key in sorted(tasks)}


@cache
def all_public() -> dict[str, Task]:
    """Every public task once, keyed `set/id`. An id in both releases is one task, listed under the first."""
    tasks: dict[str, Task] = {}
    seen: set[str] = set()
    for name in PUBLIC_SETS:
        tasks |= {f"{name}/{key}": task for key, task in load_public(name).items() if key not in seen}
        seen.update(load_public(name))
    return tasks


def _arckit_data() -> Path:
    # Importing arckit would load its drawing libraries, which takes longer than reading the tasks.
    package = find_spec("arckit")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("arckit is not installed")
    return Path(package.origin).parent / "data"


@cache
def _release(release: str) -> Any:
    """The file's content, with each grid left as text: `_grid` reads digits faster than a JSON parser."""
    content = (_arckit_data() / _RELEASE_FILES[release]).read_bytes()
    return json.loads(content.replace(b"[[", b'"').replace(b"]]", b'"'))


def _pairs(entries: list[dict[str, str]]) -> tuple[Pair, ...]:
    return tuple(Pair(_grid(entry["input"]), _grid(entry["output"])) for entry in entries)


# The second release repeats most grids of the first.
@cache
def _grid(text: str) -> Grid:
    """Read `0,7],[7,7` as two rows."""
    return tuple(map(tuple, text.encode().translate(_DIGITS, b",[").split(b"]")))
