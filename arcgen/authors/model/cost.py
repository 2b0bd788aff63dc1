"""What a model author is likely to use, worked out without a request."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from arcgen.core.slots import Slot
from arcgen.core.tasks import Shape
from arcgen.sets.reference import Reference

# Per kept task, as `python -m benchmarks tokens` measures them on model-written replies, rounded up.
_PROGRAM_CALLS = 1.55
_PROGRAM_INPUT_TOKENS = 2000
_PROGRAM_OUTPUT_TOKENS = 650

# The original arc-task-gen's published run took 758 calls for 400 tasks.
_GRIDS_CALLS = 758 / 400
_GRIDS_INPUT_TOKENS_PER_CALL = 1200
_JUDGE_INPUT_TOKENS = 400
# Compact JSON spends a token on each digit and one on each comma.
_TOKENS_PER_CELL = 2

_RATING_PROMPT_TOKENS = 750
_RATING_TOKENS_PER_CELL = 0.55
_RATING_OUTPUT_TOKENS = 65
# The input that rating may cost, per slot of the plan. It keeps a kept task under 3,000 in all.
_RATING_TOKENS_PER_SLOT = 900
_PILOT_SHARE = 0.45
# This many put the set's mean level within about 0.1; more would only cost more.
_MOST_RATED = 400


@dataclass(frozen=True)
class Estimate:
    calls: int
    input_tokens: int
    output_tokens: int


def sample_sizes(slots: Sequence[Slot]) -> tuple[int, int]:
    """How many of these slots are rated as the pilot, and how many as the check."""
    if not slots:
        return 0, 0
    affordable = len(slots) * _RATING_TOKENS_PER_SLOT / (2 * _rating_input_tokens(slots))
    size = min(int(affordable), _MOST_RATED)
    pilot = int(_PILOT_SHARE * size)
    return pilot, size - pilot


def estimate(slots: Sequence[Slot], author: str, reference: Reference) -> Estimate:
    """Writing, judging and rating together."""
    writing = _program_estimate(len(slots)) if author == "program" else _grids_estimate(slots)
    rateable = [slot for slot in slots if slot.level and slot.anchor in reference.tasks]
    if not (ratings := 2 * sum(sample_sizes(rateable))):
        return writing
    return Estimate(
        writing.calls + ratings,
        writing.input_tokens + round(ratings * _rating_input_tokens(rateable)),
        writing.output_tokens + ratings * _RATING_OUTPUT_TOKENS,
    )


def _program_estimate(count: int) -> Estimate:
    calls = math.ceil(count * _PROGRAM_CALLS)
    return Estimate(calls, count * _PROGRAM_INPUT_TOKENS, count * _PROGRAM_OUTPUT_TOKENS)


def _grids_estimate(slots: Sequence[Slot]) -> Estimate:
    cells = _cells(shapes for slot in slots for shapes in slot.pair_shapes)
    calls = math.ceil(len(slots) * _GRIDS_CALLS)
    return Estimate(
        calls + len(slots),
        calls * _GRIDS_INPUT_TOKENS_PER_CALL + len(slots) * _JUDGE_INPUT_TOKENS,
        round(cells * _TOKENS_PER_CELL * _GRIDS_CALLS),
    )


def _rating_input_tokens(slots: Sequence[Slot]) -> float:
    cells = fmean(_cells(slot.pair_shapes[: slot.n_train]) for slot in slots)
    return _RATING_PROMPT_TOKENS + _RATING_TOKENS_PER_CELL * cells


def _cells(pair_shapes: Iterable[tuple[Shape, Shape]]) -> int:
    return sum(math.prod(shape) for shapes in pair_shapes for shape in shapes)
