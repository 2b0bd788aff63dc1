"""The folder that pictures go to: where it is by default, and what may be written or deleted there."""

import itertools
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.folders import HOUSEKEEPING, file_hash, is_export
from arcgen.core.storage import data_dir, make_private
from arcgen.sets.runfolder import IMAGES, REPORT, SEPARATED, find_run
from arcgen.sets.taskfiles import TaskSet
from arcgen.views.keys import SetKeys
from arcgen.views.manifest import MANIFEST, SHEETS, Manifest, is_sheet, read_manifest

_DRAFTS = ".draft-*.tmp"


def default_folder(task_set: TaskSet, keys: SetKeys | None) -> Path:
    """Blind output has no `keys`."""
    if task_set.path is None:
        name = task_set.name.replace("/", "_")
        return data_dir() / IMAGES / (name if keys else f"blind_{name}")
    place = (task_set.run.path if task_set.run else task_set.path).resolve()
    if SEPARATED in (place.name, place.parent.name):
        place = place.parent if place.name == SEPARATED else place.parent.parent
    if place.is_file() and (place.with_name(REPORT).exists() or is_export(place.parent)):
        place = place.parent  # an export, or a run of the original tool, which has no run.json
    if keys is None:
        return place.parent / f"blind_{place.name if place.is_dir() else place.stem}"
    images = (place if place.is_dir() else place.parent) / IMAGES
    if task_set.run:
        return images
    if is_export(images.parent):
        images = place.with_name(f"{IMAGES}_{place.name}")
    # Several sets may share a folder, and its images/ may be the user's own.
    others = (images.with_name(f"{images.name}_{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([images], others) if _is_free_for(path, keys))


@contextmanager
def replacing(folder: Path, manifest: Manifest) -> Iterator[None]:
    """Make room for the manifest's files, which the caller then writes. Only our own files ever go."""
    _check_place(folder, blind=manifest.blind)
    earlier = read_manifest(folder)
    ours = earlier.untouched(folder) if earlier else {}
    if manifest.blind:
        _check_nothing_else(folder, earlier, ours)
    _check_names_are_free(folder, manifest.files, ours)
    # A folder that already holds the user's files keeps its own permissions and .gitignore.
    if _is_empty(folder):
        make_private(folder)
    staying = _still_current(earlier, manifest, ours)
    files = sorted({*manifest.files, *staying})
    _delete(folder, ours.keys() - files)
    if earlier and manifest.blind:
        for draft in folder.rglob(_DRAFTS):
            draft.unlink()
    # Listed before they are written, so that the files of an interrupted call are still known as ours.
    replace(manifest, files=files, content_key="", hashes=staying).save(folder)
    yield
    written = {name: file_hash(folder / name) for name in manifest.files}
    replace(manifest, files=files, hashes=staying | written).save(folder)


def _check_place(folder: Path, *, blind: bool) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, not a folder; choose another --out")
    resolved = folder.resolve()
    for place in (resolved, *resolved.parents):
        if run := find_run(place):
            if blind:
                raise InputError(
                    f"{folder} is in a run, beside rules and answers; choose an --out outside it"
                )
            if resolved.is_relative_to(run.path / SEPARATED):
                raise InputError(f"{run.path / SEPARATED} must hold tasks only; choose another --out")
        if is_export(place):
            raise InputError(f"{place} holds an export, which may be handed on; choose an --out outside it")
        if not blind and (found := read_manifest(place)) and found.blind:
            raise InputError(f"{place} holds blind output, which answers must not join; choose another --out")


def _check_nothing_else(folder: Path, earlier: Manifest | None, ours: Collection[str]) -> None:
    """A blind folder is handed on as it is, and any file that we did not write might hold answers."""
    if not (earlier and earlier.blind):
        if not _is_empty(folder):
            raise InputError(f"{folder} is not empty, and blind output needs a folder of its own; see --out")
        return
    for path in itertools.chain(sorted(folder.iterdir()), sorted(folder.glob(f"{SHEETS}/*"))):
        name = path.relative_to(folder).as_posix()
        is_harmless = path.name in HOUSEKEEPING or path.match(_DRAFTS)
        is_known = path.is_dir() if name == SHEETS else name == MANIFEST or (is_harmless and path.is_file())
        if path.is_symlink() or not (name in ours or is_known):
            raise InputError(
                f"{path} is not as this tool drew it and might give answers away, so do not hand "
                f"{folder} to a solver; move that out of it or choose another --out"
            )


def _check_names_are_free(folder: Path, names: Collection[str], ours: Collection[str]) -> None:
    taken = [name for name in names if name not in ours and os.path.lexists(folder / name)]
    if any(map(is_sheet, names)) and os.path.lexists(folder / SHEETS) and not (folder / SHEETS).is_dir():
        taken.append(SHEETS)
    if taken:
        raise InputError(
            f"{folder / taken[0]} was not written by this tool, or has been changed since; "
            "move it or choose another --out"
        )


def _still_current(earlier: Manifest | None, manifest: Manifest, ours: dict[str, str]) -> dict[str, str]:
    """Earlier pictures of the very same set stay. A blind folder holds just what is to be handed over."""
    if earlier is None or manifest.blind or earlier.content_key != manifest.content_key:
        return {}
    redrawn = {*manifest.files, *filter(is_sheet, ours if manifest.has_sheets else ())}
    return {name: digest for name, digest in ours.items() if name not in redrawn}


def _delete(folder: Path, names: Collection[str]) -> None:
    for name in names:
        (folder / name).unlink()
    if any(map(is_sheet, names)) and _is_empty(folder / SHEETS):
        (folder / SHEETS).rmdir()


def _is_free_for(folder: Path, keys: SetKeys) -> bool:
    earlier = read_manifest(folder)
    return keys.describe(earlier) if earlier else _is_empty(folder)


def _is_empty(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
