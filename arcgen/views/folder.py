"""The folder that pictures go to: where it is by default, and which files in it are ours to replace."""

import hashlib
import itertools
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.storage import data_dir, make_private, read_json, write_json
from arcgen.sets.runfolder import IMAGES, REPORT, SEPARATED, TASKS, find_run
from arcgen.sets.taskfiles import TaskSet

PAGE = "index.html"
SHEETS = "sheets"
# Not named *.json, which readers of task folders would take for a task.
MANIFEST = ".arcgen-pictures"


@dataclass(frozen=True)
class Manifest:
    """What was written to a folder. A blind folder's says nothing of the set."""

    blind: bool
    files: list[str]
    set_key: str = ""
    content_key: str = ""

    @property
    def has_sheets(self) -> bool:
        return any(map(is_sheet, self.files))


def is_sheet(name: str) -> bool:
    return name.startswith(f"{SHEETS}/")


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def set_key(task_set: TaskSet) -> str:
    """Tells sets apart. A run keeps its key when it is moved, and when tasks are replaced."""
    if task_set.run:
        return short_hash(task_set.run.path.resolve().name)
    if task_set.path is None:
        return short_hash(task_set.name)
    path = task_set.path.resolve()
    return short_hash(str(path.parent if path.name == TASKS else path))


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    if not path.is_file():
        return None
    try:
        return Manifest(**read_json(path))
    except TypeError as error:
        raise InputError(f"{path} is damaged; delete its folder and draw the pictures again") from error


def default_folder(task_set: TaskSet, *, blind: bool) -> Path:
    if task_set.path is None:
        name = task_set.name.replace("/", "_")
        return data_dir() / IMAGES / (f"blind_{name}" if blind else name)
    place = (task_set.run.path if task_set.run else task_set.path).resolve()
    if SEPARATED in (place.name, place.parent.name):
        place = place.parent if place.name == SEPARATED else place.parent.parent
    if place.is_file() and place.with_name(REPORT).exists():
        place = place.parent  # a run of the original tool, which has no run.json
    if blind:
        return place.parent / f"blind_{place.name if place.is_dir() else place.stem}"
    images = (place if place.is_dir() else place.parent) / IMAGES
    if task_set.run:
        return images
    # Several sets may share a folder, and its images/ may be the user's own.
    others = (images.with_name(f"{IMAGES}_{number}") for number in itertools.count(2))
    return next(path for path in itertools.chain([images], others) if _is_free_for(path, task_set))


@contextmanager
def replacing(folder: Path, manifest: Manifest) -> Iterator[None]:
    """Make room for the manifest's files, which the caller then writes. Only our own files ever go."""
    earlier = read_manifest(folder)
    _check_place(folder, earlier, blind=manifest.blind)
    ours = set(earlier.files if earlier else ())
    if taken := [name for name in manifest.files if name not in ours and (folder / name).exists()]:
        raise InputError(f"{folder / taken[0]} was not written by this tool; move it or choose another --out")
    # A folder that already holds the user's files keeps its own permissions and .gitignore.
    if _is_empty(folder):
        make_private(folder)
    files = sorted({*manifest.files, *_still_current(earlier, manifest)})
    _delete(folder, ours.difference(files))
    # Listed before they are written, so that the files of an interrupted call are still known as ours.
    write_json(folder / MANIFEST, asdict(replace(manifest, files=files, content_key="")))
    yield
    write_json(folder / MANIFEST, asdict(replace(manifest, files=files)))


def _check_place(folder: Path, earlier: Manifest | None, *, blind: bool) -> None:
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
        if not blind and (found := read_manifest(place)) and found.blind:
            raise InputError(f"{place} holds blind output, which answers must not join; choose another --out")
    if blind and not _is_empty(folder) and not (earlier and earlier.blind):
        raise InputError(f"{folder} is not empty, and blind output needs a folder of its own; see --out")


def _still_current(earlier: Manifest | None, manifest: Manifest) -> list[str]:
    """Earlier pictures of the very same set stay. A blind folder holds just what is to be handed over."""
    if earlier is None or manifest.blind or earlier.content_key != manifest.content_key:
        return []
    return [name for name in earlier.files if not (manifest.has_sheets and is_sheet(name))]


def _delete(folder: Path, names: Collection[str]) -> None:
    # Going by the folder's listing keeps an edited manifest from naming files elsewhere.
    for path in [*folder.glob("*.png"), *folder.glob(f"{SHEETS}/*.png")]:
        if path.relative_to(folder).as_posix() in names:
            path.unlink()
    if any(map(is_sheet, names)) and (folder / SHEETS).is_dir() and _is_empty(folder / SHEETS):
        (folder / SHEETS).rmdir()


def _is_free_for(folder: Path, task_set: TaskSet) -> bool:
    earlier = read_manifest(folder)
    return earlier.set_key == set_key(task_set) if earlier else _is_empty(folder)


def _is_empty(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
