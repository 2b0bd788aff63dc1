"""An append-only record of paid replies and verdicts, from which any job resumes."""

import codecs
import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from arcgen.core.errors import InputError, Stopped
from arcgen.core.storage import MAX_INPUT_BYTES

Entry = dict[str, Any]


class Journal:
    """One JSON object a line, each with a `kind`. One process at a time may hold it open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self._owner = FileLock(f"{path}.lock", thread_local=False)
        try:
            self._owner.acquire(blocking=False)
        except Timeout as error:
            raise InputError(f"{path.parent} is in use by another process; wait for it to end") from error
        self._writing = threading.Lock()
        try:
            self._lines, self._size = _read(path)
        except BaseException:
            self._owner.release()
            raise
        path.touch(mode=0o600)
        self._stream = path.open("r+b", buffering=0)

    def entries(self, *kinds: str) -> list[Entry]:
        """The entries of these kinds that were there when the journal was opened, oldest first."""
        return [entry for entry in self._lines.values() if entry["kind"] in kinds]

    @property
    def lines(self) -> dict[int, Entry]:
        """All that was there when the journal was opened, by line number."""
        return self._lines

    def append(self, kind: str, **fields: Any) -> None:
        """Put an entry on disk before returning. Safe to call from any thread."""
        self.write({"kind": kind, **fields}, durable=True)

    def put_back(self, entry: Entry) -> None:
        """Append an entry that the journal had lost. It counts as having been there from the start."""
        self.write(entry, durable=True)
        self._lines[max(self._lines, default=0) + 1] = entry

    def write(self, entry: Entry, *, durable: bool) -> None:
        """An entry that is not `durable` survives a kill, but not a power cut before `sync`."""
        line = (json.dumps(entry, separators=(",", ":")) + "\n").encode()
        with self._open_for_writing():
            # Cut off what a crash or a failed write left of an earlier line.
            self._stream.truncate(self._size)
            self._stream.seek(max(0, self._size - 1))
            if self._stream.read(1) not in (b"", b"\n"):
                line = b"\n" + line
            written = 0
            while written < len(line):
                written += self._stream.write(line[written:])
            if durable:
                os.fsync(self._stream.fileno())
            self._size += len(line)

    def sync(self) -> None:
        with self._open_for_writing():
            os.fsync(self._stream.fileno())

    @contextmanager
    def _open_for_writing(self) -> Iterator[None]:
        with self._writing:
            if self._stream.closed:
                raise Stopped(f"{self.path} is closed")
            try:
                yield
            except OSError as error:
                raise Stopped(f"cannot write {self.path}: {error.strerror}. Free some space.") from error

    def close(self) -> None:
        with self._writing:
            self._stream.close()
        self._owner.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def peek(path: Path, *kinds: str) -> list[Entry]:
    """The entries of these kinds, oldest first, without locking or changing the journal."""
    return [entry for entry in peek_lines(path).values() if entry["kind"] in kinds]


def peek_lines(path: Path) -> dict[int, Entry]:
    return _read(path)[0]


def damaged_line(path: Path, number: int) -> InputError:
    return InputError(f"{path}: line {number} is damaged; delete that line to keep the rest")


def _read(path: Path) -> tuple[dict[int, Entry], int]:
    """Return the whole entries by line, and the bytes they fill. A last line cut short was never used."""
    entries: dict[int, Entry] = {}
    size = 0
    if not path.exists():
        return entries, size
    with path.open("rb") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_INPUT_BYTES), b""), 1):
            if entry := _entry(line):
                entries[number] = entry
            elif not line.endswith(b"\n") and len(line) < MAX_INPUT_BYTES:
                break
            elif line.removeprefix(codecs.BOM_UTF8).strip():
                raise damaged_line(path, number)
            size += len(line)
    return entries, size


def _entry(line: bytes) -> Entry | None:
    try:
        entry = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) and isinstance(entry.get("kind"), str) else None
