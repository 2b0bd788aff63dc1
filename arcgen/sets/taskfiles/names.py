"""File names for task ids."""

import re
from collections import Counter
from collections.abc import Collection
from hashlib import sha256

# Lower case only: on a case-blind disk `A` would overwrite `a`. Windows reserves the names of devices.
_PLAIN = re.compile(r"(?!(?:con|prn|aux|nul|com[0-9]|lpt[0-9])\Z)[a-z0-9][a-z0-9_-]{0,99}")
# The reader takes JSON files of these names for a run's or for Kaggle's.
_MEANINGFUL = re.compile(r"tasks|run|.*(?:challenges|solutions|submission)")


def file_stem(task_id: str) -> str:
    """A file name, without suffix, that is safe on every system and belongs to this id alone."""
    return task_id if _PLAIN.fullmatch(task_id) else hashed_stem(task_id)


def task_file_stems(task_ids: Collection[str]) -> dict[str, str]:
    """Names for a folder of task files. Harnesses take a name for the id, so ids are kept if they can be."""
    spellings = Counter(task_id.lower() for task_id in task_ids)

    def is_usable(task_id: str) -> bool:
        lower = task_id.lower()
        is_plain = task_id.isascii() and _PLAIN.fullmatch(lower) and not _MEANINGFUL.fullmatch(lower)
        return bool(is_plain) and (spellings[lower] == 1 or lower == task_id)

    return {task_id: task_id if is_usable(task_id) else hashed_stem(task_id) for task_id in task_ids}


def hashed_stem(task_id: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9-]+", "_", task_id[:60]).strip("_-") or "task"
    digest = sha256(task_id.encode(errors="surrogatepass")).hexdigest()[:16]
    return f"{readable}+{digest}"
