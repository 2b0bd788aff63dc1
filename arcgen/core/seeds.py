"""Random streams that are the same on every machine."""

import hashlib
import json
import random


def derive_seed(*parts: str | int) -> int:
    """A 63-bit number that depends on every part and reveals none."""
    return int.from_bytes(hashlib.sha256(json.dumps(parts).encode()).digest()[:8]) >> 1


def derive_rng(*parts: str | int) -> random.Random:
    return random.Random(derive_seed(*parts))
