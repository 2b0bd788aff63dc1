"""The record of what was drawn in a folder, by which our files are told from the user's."""

import hashlib
from dataclasses import asdict, dataclass, field
from pathlib import Path

from PIL import ImageColor

from arcgen.core.errors import InputError
from arcgen.core.folders import file_hash, is_export
from arcgen.core.storage import read_json, write_json
from arcgen.core.validation import validated
from arcgen.views.canvas import ARC_COLORS

PAGE = "index.html"
SHEETS = "sheets"
# Not named *.json, which readers of task folders would take for a task.
MANIFEST = ".arcgen-pictures"

_HEAD_BYTES = 1024
_PAGE_MARK = b"default-src 'none'; script-src 'sha256-"
_PICTURE_MARK = b"PLTE" + bytes(part for color in ARC_COLORS for part in ImageColor.getrgb(color))


@dataclass(frozen=True)
class Manifest:
    """What was written to a folder. A blind folder's says nothing of the set."""

    blind: bool
    files: list[str]
    set_key: str = ""
    content_key: str = ""
    # The keys under which earlier pages of these tasks had the browser save work.
    earlier_keys: list[str] = field(default_factory=list)
    hashes: dict[str, str] = field(default_factory=dict)

    @property
    def has_sheets(self) -> bool:
        return any(map(is_sheet, self.files))

    def untouched(self, folder: Path) -> dict[str, str]:
        """The hash of each listed file that is still as this tool wrote it."""
        listed = set(self.files)
        # Going by the folder's listing keeps an edited manifest from naming files elsewhere.
        found = (folder / PAGE, *folder.glob("*.png"), *folder.glob(f"{SHEETS}/*.png"))
        paths = {path.relative_to(folder).as_posix(): path for path in found}
        hashes = {name: file_hash(path) for name, path in paths.items() if name in listed and _is_plain(path)}
        return {
            name: digest
            for name, digest in sorted(hashes.items())
            if (digest == self.hashes[name] if name in self.hashes else _bears_our_mark(paths[name]))
        }

    def save(self, folder: Path) -> None:
        write_json(folder / MANIFEST, asdict(self))


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    if not path.is_file():
        return None
    advice = "Move its folder away and draw the pictures again"
    return validated(Manifest, read_json(path), f"{path} is damaged", advice)


def refuse_handouts(folder: Path, what: str, flag: str) -> None:
    """Keep `what` out of the folders that are made to be handed to a solver."""
    inside = folder.resolve()
    for place in (inside, *inside.parents):
        if is_export(place) or ((pictures := read_manifest(place)) and pictures.blind):
            kind = "an export" if is_export(place) else "blind output"
            raise InputError(f"{place} holds {kind}, which {what} must not join; give {flag} outside it")


def is_sheet(name: str) -> bool:
    return name.startswith(f"{SHEETS}/")


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _bears_our_mark(path: Path) -> bool:
    """For a file without a recorded hash: release 0.1.0 wrote it, or a call that was interrupted."""
    with path.open("rb") as stream:
        return (_PAGE_MARK if path.name == PAGE else _PICTURE_MARK) in stream.read(_HEAD_BYTES)
