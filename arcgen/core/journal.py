"""An append-only record of paid replies and verdicts, from which any job resumes."""

import json
import os
import threading
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from arcgen.core.errors import InputError, Stopped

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
            self._entries, self._size = _read(path)
        except BaseException:
            self._owner.release()
            raise
        path.touch(mode=0o600)
        self._stream = path.open("r+b", buffering=0)

    def entries(self, *kinds: str) -> list[Entry]:
        """The entries of these kinds that were there when the journal was opened, oldest first."""
        return [entry for entry in self._entries if entry["kind"] in kinds]

    def append(self, kind: str, **fields: Any) -> None:
        """Put an entry on disk before returning. Safe to call from any thread."""
        line = (json.dumps({"kind": kind, **fields}, separators=(",", ":")) + "\n").encode()
        with self._writing:
            if self._stream.closed:
                raise Stopped(f"{self.path} is closed")
            try:
                # Cut off what a crash or a failed write left of an earlier line.
                self._stream.truncate(self._stream.seek(self._size))
                written = 0
                while written < len(line):
                    written += self._stream.write(line[written:])
                os.fsync(self._stream.fileno())
            except OSError as error:
                raise Stopped(f"cannot write {self.path}: {error.strerror}. Free some space.") from error
            self._size += len(line)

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
    return [entry for entry in _read(path)[0] if entry["kind"] in kinds]


def _read(path: Path) -> tuple[list[Entry], int]:
    """Return the whole entries and the bytes they fill. A last line without its end was never used."""
    entries: list[Entry] = []
    size = 0
    if not path.exists():
        return entries, size
    with path.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            if not line.endswith(b"\n"):
                break
            size += len(line)
            if line.isspace():
                continue
            try:
                entry = json.loads(line)
            except ValueError:
                entry = None
            if not isinstance(entry, dict) or "kind" not in entry:
                raise InputError(f"{path}: line {number} is damaged; delete that line to keep the rest")
            entries.append(entry)
    return entries, size
