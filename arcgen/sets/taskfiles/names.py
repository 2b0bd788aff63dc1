"""File names for task ids."""

import re
from hashlib import sha256

# Lower case only: on a case-blind disk `A` would overwrite `a`. Windows reserves the names of devices.
_PLAIN = re.compile(r"(?!(?:con|prn|aux|nul|com[0-9]|lpt[0-9])\Z)[a-z0-9][a-z0-9_-]{0,99}")


def file_stem(task_id: str) -> str:
    """A file name, without suffix, that is safe on every system and belongs to this id alone."""
    if _PLAIN.fullmatch(task_id):
        return task_id
    readable = re.sub(r"[^A-Za-z0-9-]+", "_", task_id[:60]).strip("_-") or "task"
    digest = sha256(task_id.encode(errors="surrogatepass")).hexdigest()[:16]
    return f"{readable}+{digest}"
