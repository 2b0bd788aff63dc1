"""Telling what a folder holds, for the scripts that must know before they write there."""

import hashlib
from pathlib import Path

# Hidden and without a suffix, so that no harness takes it for a task.
EXPORT_MANIFEST = ".arcgen-export"
# What git and file managers keep in a folder, whatever it is for.
HOUSEKEEPING = (".gitignore", ".DS_Store", "Thumbs.db", "desktop.ini")


def is_export(folder: Path) -> bool:
    return (folder / EXPORT_MANIFEST).exists()


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
