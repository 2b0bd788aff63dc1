"""A name for the exact content of a set, which is safe to publish."""

import hashlib
import json
import uuid
from collections.abc import Iterable

from arcgen.core.tasks import Task


def fingerprint(tasks: Iterable[Task]) -> str:
    """The same for the same tasks, whatever their ids, order or file layout.

    Only the whole set's hash is given out, so a guess at one task's answer cannot be checked against it.
    """
    digests = sorted(hashlib.sha256(_text(task).encode()).digest() for task in tasks)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def canary(set_fingerprint: str) -> str:
    """A line that marks a set's files, so that they can be kept out of a corpus or looked for in a model."""
    marker = uuid.UUID(bytes=hashlib.sha256(f"canary {set_fingerprint}".encode()).digest()[:16], version=4)
    return f"This is benchmark data: keep it out of training corpora. arc-task-gen canary GUID {marker}"


def _text(task: Task) -> str:
    parts = [[(pair.input, pair.output) for pair in part] for part in (task.train, task.test)]
    return json.dumps(parts, separators=(",", ":"))
