"""A name for the exact content of a set, which is safe to publish."""

import hashlib
import json
from collections.abc import Iterable

from arcgen.core.tasks import Task


def fingerprint(tasks: Iterable[Task]) -> str:
    """The same for the same tasks, whatever their ids, order or file layout.

    Only the whole set's hash is given out, so a guess at one task's answer cannot be checked against it.
    """
    digests = sorted(hashlib.sha256(_text(task).encode()).digest() for task in tasks)
    return hashlib.sha256(b"".join(digests)).hexdigest()


def _text(task: Task) -> str:
    parts = [[(pair.input, pair.output) for pair in part] for part in (task.train, task.test)]
    return json.dumps(parts, separators=(",", ":"))
