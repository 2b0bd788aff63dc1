"""The settings that a scoring of a model saves in its journal, and finding them again."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from arcgen.core.errors import InputError
from arcgen.core.journal import peek
from arcgen.core.validation import validated
from arcgen.endpoint.options import EndpointOptions
from arcgen.scoring.folder import JOURNAL, scores_root
from arcgen.scoring.settings import ScoreSettings
from arcgen.sets.public import PUBLIC_SETS
from arcgen.sets.runfolder import find_run
from arcgen.sets.taskfiles import file_stem

SETTINGS = "settings"


class Saved(NamedTuple):
    tasks: str
    settings: ScoreSettings
    endpoint: dict[str, Any]


class _Entry(BaseModel):
    flags: dict[str, Any]
    endpoint: dict[str, Any]


def settings_entry(tasks: str, settings: ScoreSettings, options: EndpointOptions) -> dict[str, Any]:
    flags = asdict(settings) | {"path": tasks}
    del flags["out"]
    if find_run(Path(tasks)):
        # A run has its own copy, and must resume after the named file has gone.
        flags["reference"] = None
    for name in ("path", "control", "reference"):
        if flags[name]:
            path = Path(flags[name])
            flags[name] = path.as_posix() if path.as_posix() in PUBLIC_SETS else str(path.resolve())
    return {"flags": flags, "endpoint": options.to_json()}


def saved_settings(folder: Path) -> Saved:
    """Those of the last command in this output folder."""
    entries = peek(folder / JOURNAL, SETTINGS)
    if not entries:
        raise InputError(f"{folder}: nothing to resume; run the first command again, without --resume")
    place = f"{folder / JOURNAL}: the last settings"
    entry = validated(_Entry, entries[-1], place)
    flags = {name: value for name, value in entry.flags.items() if value is not None}
    tasks = validated(str, flags.pop("path", None), f"{place}: path")
    return Saved(tasks, validated(ScoreSettings, flags | {"out": folder}, place), entry.endpoint)


def folder_to_resume(named: Path, out: Path | None, solver: str | None) -> Path:
    """`named` is an output folder, or the set whose scoring is meant."""
    if (named / JOURNAL).exists():
        if out and out.resolve() != named.resolve():
            raise InputError("--resume continues in the folder that it names; leave out --out")
        return named
    if out:
        return out
    root = scores_root(str(named))
    if solver:
        return root / file_stem(solver)
    folders = sorted(journal.parent for journal in root.glob(f"*/{JOURNAL}"))
    if len(folders) > 1:
        raise InputError(f"--resume needs one of these folders: {', '.join(map(str, folders))}")
    return folders[0] if folders else named
