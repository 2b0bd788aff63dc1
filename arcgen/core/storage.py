"""Where data lives, and how files are read and replaced."""

import gc
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import taskspec
from arcgen.core.errors import InputError

MIB = 2**20
# Parsed JSON takes up to 25 times the memory of its text.
MAX_INPUT_BYTES = 64 * MIB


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


def read_bytes(path: Path, limit: int = MAX_INPUT_BYTES) -> bytes:
    """A file's content, unless it is larger than `limit` bytes."""
    chunks: list[bytes] = []
    try:
        with path.open("rb") as stream:
            size, count = os.fstat(stream.fileno()).st_size, 0
            # A pipe or a device states no size, so what comes is counted too.
            while max(size, count) <= limit and (chunk := stream.read(max(size, MIB))):
                chunks.append(chunk)
                count += len(chunk)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if max(size, count) > limit:
        raise InputError(f"{path}: larger than {limit / MIB:,g} MiB, which is the limit for such a file")
    return b"".join(chunks)


def read_json(path: Path, limit: int = MAX_INPUT_BYTES) -> Any:
    """The value in a file of at most `limit` bytes. A key that comes twice in one object is an error."""
    try:
        with collector_paused():
            return json.loads(read_bytes(path, limit), object_pairs_hook=taskspec.unique_keys)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {why_not_json(error)}") from error


def why_not_json(error: ValueError | RecursionError) -> str:
    """Why a whole file cannot be parsed. taskspec says it of a single line."""
    if not isinstance(error, json.JSONDecodeError):
        return taskspec.why_not_json(error)
    if not error.doc.strip():
        return "not valid JSON: the file is empty"
    return f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}"


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsed JSON has no cycles, and looking for them takes a quarter of the time on a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def make_private(folder: Path) -> None:
    """Create the folder if needed, and keep it from other users and out of git."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    if not (folder / ".gitignore").exists():
        write_file(folder / ".gitignore", "*\n")
