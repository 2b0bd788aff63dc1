"""What a model author is likely to use, worked out without a request."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from arcgen.core.slots import Slot
from arcgen.sets.reference import Reference

# Per kept task, as `python -m benchmarks tokens` measures them on model-written replies, rounded up.
_PROGRAM_CALLS = 1.2
_PROGRAM_INPUT_TOKENS = 1300
_PROGRAM_OUTPUT_TOKENS = 800

# The original arc-task-gen's published run took 758 calls for 400 tasks.
_GRIDS_CALLS = 758 / 400
_GRIDS_INPUT_TOKENS_PER_CALL = 900
# Compact JSON spends a token on each digit and one on each comma.
_TOKENS_PER_CELL = 2


@dataclass(frozen=True)
class Estimate:
    calls: int
    input_tokens: int
    output_tokens: int


def estimate(slots: Sequence[Slot], author: str, reference: Reference) -> Estimate:
    count = len(slots)
    if author == "program":
        calls = math.ceil(count * _PROGRAM_CALLS)
        return Estimate(calls, count * _PROGRAM_INPUT_TOKENS, count * _PROGRAM_OUTPUT_TOKENS)
    cells = sum(math.prod(shape) for slot in slots for pair in slot.pair_shapes for shape in pair)
    calls = math.ceil(count * _GRIDS_CALLS)
    return Estimate(
        calls, calls * _GRIDS_INPUT_TOKENS_PER_CALL, round(cells * _TOKENS_PER_CELL * _GRIDS_CALLS)
    )
