"""`review.json`: the verdicts that the review page exports."""

from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.storage import read_json

_VERDICTS = ("keep", "reject", "")


def rejected_ids(path: Path) -> list[str]:
    """The tasks that a review rejects, in the file's order."""
    content = read_json(path)
    verdicts = content.get("verdicts") if isinstance(content, dict) else None
    if not isinstance(verdicts, dict):
        raise InputError(
            f'{path}: not a review: expected an object whose "verdicts" maps task ids to verdicts. '
            'Use the file that "Export review.json" on the review page saves'
        )
    return [key for key, entry in verdicts.items() if _verdict(entry, f"{path}: task {key}") == "reject"]


def _verdict(entry: object, place: str) -> str:
    """Read `{"verdict": "keep", "note": ...}`, or the bare word. A task with only a note has a null one."""
    word = entry.get("verdict", entry) if isinstance(entry, dict) else entry
    if word is None:
        return ""
    if isinstance(word, str) and (verdict := word.strip().lower()) in _VERDICTS:
        return verdict
    raise InputError(f'{place}: the verdict must be "keep", "reject" or null, not {word!r:.60}')
