"""The output folder: where it is, keeping it private, and the flags that a resume finds in it."""

import argparse
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.journal import Journal, peek
from arcgen.core.seeds import derive_seed
from arcgen.core.storage import data_dir, make_private
from arcgen.core.terminal import notice
from arcgen.endpoint.options import EndpointOptions
from arcgen.sets.public import PUBLIC_SETS
from arcgen.sets.runfolder import SEPARATED, find_run
from arcgen.sets.taskfiles import file_stem

SCORES = "scores.json"
CHART = "scores.png"
# Not a run's own name, since --out may be a run. The reader of tasks passes over a name with this ending.
JOURNAL = "scores_journal.jsonl"

_SETTINGS = "settings"
_SELECTION = ("limit", "first", "ids")
_SAVED = ("path", "attempts", "seed", "no_public", "allow_bad_tasks", "control", *_SELECTION)


def output_folder(args: argparse.Namespace, options: EndpointOptions) -> Path:
    name = _predictions_name(args.predictions) if args.predictions else options.model
    folder: Path = args.out or _scores_root(args.path) / file_stem(name)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out {folder} is a file; name a folder")
    inside, tasks = folder.resolve(), Path(args.path)
    run = find_run(tasks)
    if inside.name == SEPARATED or inside.is_relative_to((run.path / SEPARATED if run else tasks).resolve()):
        raise InputError(f"every .json in {folder} is read as a task; choose an --out outside the set")
    return folder


def _predictions_name(path: Path) -> str:
    """Every solver calls its file submission.json, so the name alone would let one replace another."""
    return f"predictions-{path.stem}-{derive_seed(str(path.resolve())) % 16**8:08x}"


def _scores_root(source: str) -> Path:
    path = Path(source)
    if path.as_posix() in PUBLIC_SETS:
        return data_dir() / "scores" / "_".join(path.parts)
    if run := find_run(path):
        return run.path / "scores"
    path = path.resolve()
    if path.parent.name == SEPARATED:
        return path.parent.parent / f"{path.stem}_scores"
    return path.parent / f"{path.name if path.is_dir() else path.stem}_scores"


def prepare(folder: Path) -> None:
    """Make the folder private, unless it holds the user's files, whose permissions are not ours to change."""
    if not folder.exists() or not any(folder.iterdir()):
        make_private(folder)
    elif not (folder / SCORES).exists() and not (folder / JOURNAL).exists():
        notice(f"{folder} holds other files, so it gets no .gitignore. Keep the results out of git yourself.")


def save_settings(journal: Journal, args: argparse.Namespace, options: EndpointOptions) -> None:
    flags = {name: getattr(args, name) for name in _SAVED}
    if Path(args.path).as_posix() not in PUBLIC_SETS:
        flags["path"] = str(Path(args.path).resolve())
    if args.control:
        flags["control"] = str(Path(args.control).resolve())
    journal.append(_SETTINGS, flags=flags, endpoint=options.to_json())


def restore_settings(args: argparse.Namespace) -> dict[str, Any]:
    """For --resume: fill in the flags that were not given, and return the saved endpoint options."""
    args.out = _folder_to_resume(args)
    settings = peek(args.out / JOURNAL, _SETTINGS)
    if not settings:
        raise InputError(f"{args.out}: nothing to resume; run the first command again, without --resume")
    chosen_anew = _SELECTION if any(getattr(args, name) for name in _SELECTION) else ()
    for name in _SAVED:
        if getattr(args, name) is None and name not in chosen_anew:
            setattr(args, name, settings[-1]["flags"][name])
    return dict(settings[-1]["endpoint"])


def _folder_to_resume(args: argparse.Namespace) -> Path:
    """--resume names the output folder, or the set, or nothing if the rest of the command does."""
    named = Path(args.resume or args.out or args.path)
    if (named / JOURNAL).exists():
        if args.out and args.out.resolve() != named.resolve():
            raise InputError("--resume continues in the folder that it names; leave out --out")
        return named
    if args.out:
        return Path(args.out)
    root = _scores_root(str(named))
    if args.model:
        return root / file_stem(args.model)
    folders = sorted(journal.parent for journal in root.glob(f"*/{JOURNAL}"))
    if len(folders) > 1:
        raise InputError(f"--resume needs one of these folders: {', '.join(map(str, folders))}")
    return folders[0] if folders else named
