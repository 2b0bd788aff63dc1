"""What a check can say."""

PASS, WARN, FAIL, NOT_COMPARABLE = "PASS", "WARN", "FAIL", "NOT_COMPARABLE"

# A side with fewer values than this is not compared.
MIN_VALUES = 5
