"""Where data lives, and how files are read and replaced."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError


def data_dir() -> Path:
    return Path(os.environ.get("ARCGEN_DATA_DIR") or "data")


def write_file(path: Path, content: str | bytes, *, durable: bool = True) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one whole.

    The file is readable by its owner only. `durable=False` skips the flush to disk, for files that
    can be made again.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            if durable:
                stream.flush()
                os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_json(path: Path, value: object, *, indent: int | None = 1) -> None:
    separators = (",", ": ") if indent else (",", ":")
    write_file(path, json.dumps(value, indent=indent, separators=separators) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except RecursionError as error:
        raise InputError(f"{path}: the JSON is nested too deeply") from error
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from error


def make_private(folder: Path) -> None:
    """Create the folder if needed, and keep it from other users and out of git."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    write_file(folder / ".gitignore", "*\n")
