"""`review.json`: the verdicts that the review page exports."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator

from arcgen.core.storage import MIB, read_json
from arcgen.core.validation import validated

MAX_REVIEW_BYTES = 16 * MIB


def _bare_word(entry: object) -> object:
    """An entry is `{"verdict": "keep", "note": ...}` or the word alone. A mere note has a null verdict."""
    word = entry.get("verdict", entry) if isinstance(entry, dict) else entry
    verdict = word.strip().lower() or None if isinstance(word, str) else word
    if verdict not in ("keep", "reject", None):
        raise ValueError(f'the verdict must be "keep", "reject" or null, not {word!r:.60}')
    return verdict


_Verdict: Any = Annotated[Literal["keep", "reject"] | None, BeforeValidator(_bare_word)]


class _Review(BaseModel):
    verdicts: dict[str, object]


def rejected_ids(path: Path) -> list[str]:
    """The tasks that a review rejects, in the file's order. An id that is listed twice is an error."""
    advice = 'Use the file that "Export review.json" on the review page saves'
    review = validated(_Review, read_json(path, MAX_REVIEW_BYTES), f"{path}: not a review", advice)
    entries = review.verdicts.items()
    return [key for key, entry in entries if validated(_Verdict, entry, f"{path}: task {key}") == "reject"]
