"""An export's folder. It holds one export and nothing else, so that it can be handed on as it is."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.folders import EXPORT_MANIFEST, HOUSEKEEPING, file_hash, is_export
from arcgen.core.storage import make_private, read_json, write_file, write_json
from arcgen.core.validation import validated

FORMAT_VERSION = 1

_DRAFT = ".arcgen-draft-"
_HARMLESS = (EXPORT_MANIFEST, *HOUSEKEEPING)
_MAX_MANIFEST_BYTES = 512 * 2**20

# For each file's name, the hashes of what an export may have left there.
Hashes = dict[str, list[str]]


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def earlier_export(folder: Path) -> Hashes:
    """The files in the folder, all of which an export wrote. Any other or changed file is an error."""
    if outer := next(filter(is_export, folder.resolve().parents), None):
        raise InputError(f"{folder} is inside the export {outer}, which may be handed on; give another --out")
    if not folder.exists():
        return {}
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder; give --out a new or empty one")
    written = _read_manifest(folder / EXPORT_MANIFEST)
    found = [p for p in sorted(folder.iterdir()) if p.name not in _HARMLESS and not p.name.startswith(_DRAFT)]
    for path in found:
        if path.name not in written or not path.is_file() or file_hash(path) not in written[path.name]:
            why = "was changed after the export" if path.name in written else "is not part of an export"
            raise InputError(f"{path} {why}, so nothing was written; give --out a new or empty folder")
    return {path.name: written[path.name] for path in found}


def replace_export(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Make these names and texts the folder's content. An earlier export stays until all are ready."""
    earlier_export(folder)
    make_private(folder)
    for abandoned in folder.glob(f"{_DRAFT}*"):
        shutil.rmtree(abandoned)
    with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=folder) as name:
        draft, new = Path(name), {}
        for file, text in files:
            write_file(draft / file, text, durable=False)
            new[file] = [hashlib.sha256(text.encode()).hexdigest()]
        old = earlier_export(folder)
        # Whenever this is interrupted, the manifest knows every file that is there.
        _write_manifest(folder, {file: old.get(file, []) + new.get(file, []) for file in old | new})
        for file in old:
            (folder / file).unlink()
        for file in new:
            (draft / file).replace(folder / file)
        _write_manifest(folder, new)


def _read_manifest(path: Path) -> Hashes:
    if not path.exists():
        return {}
    content = read_json(path, _MAX_MANIFEST_BYTES)
    if not isinstance(content, dict) or content.get("format_version") != FORMAT_VERSION:
        raise InputError(f"{path}: this release did not write it; give --out a new or empty folder")
    return validated(Hashes, content.get("files"), str(path), "Give --out a new or empty folder")


def _write_manifest(folder: Path, files: Hashes) -> None:
    write_json(folder / EXPORT_MANIFEST, {"format_version": FORMAT_VERSION, "files": files}, indent=None)
