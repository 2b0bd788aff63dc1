"""What a check can say."""

PASS, WARN, FAIL, NOT_COMPARABLE = "PASS", "WARN", "FAIL", "NOT_COMPARABLE"

# A side with fewer values than this is not compared.
MIN_VALUES = 5


def in_words(status: str | None) -> str:
    """A single check's status as tables and charts show it."""
    return "too few" if status == NOT_COMPARABLE else status or ""
