"""A slot as a file has it. Each field's description is what an error says was expected."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, Strict, StrictBool, StrictStr

from arcgen.core.tasks import MAX_SIDE
from arcgen.core.taxonomy import LEVELS
from arcgen.plan.anchors import MAX_PAIRS


def _without_decimal_point(value: object) -> object:
    """Data tools write 3 as 3.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


_Whole = Annotated[int, Strict(), BeforeValidator(_without_decimal_point)]
_Side = Annotated[_Whole, Field(ge=1, le=MAX_SIDE)]
_Shapes = Annotated[
    tuple[tuple[_Side, _Side], ...],
    Field(
        min_length=1,
        max_length=MAX_PAIRS,
        description=f"a list of 1 to {MAX_PAIRS} shapes, each [rows, cols]",
    ),
]


class SlotEntry(BaseModel):
    train_input_shapes: _Shapes
    train_output_shapes: _Shapes
    test_input_shapes: _Shapes
    test_output_shapes: _Shapes
    palette: tuple[Annotated[_Whole, Field(ge=1, le=9)], ...] = Field(
        min_length=1, description="a list of colours 1 to 9 (black, 0, is always allowed)"
    )
    density: float | None = Field(None, strict=True, ge=0, le=1, description="a share from 0 to 1")
    test_new_colors: _Whole = Field(
        0, ge=0, description="a count from 0 to {most_new_colors}, to leave the training pairs a colour"
    )
    category: StrictStr = Field("", description="the name of a category")
    mechanic: StrictStr = Field("", description="the name of a mechanic")
    level: Annotated[_Whole, Field(ge=min(LEVELS), le=max(LEVELS))] | None = Field(
        None, description=f"a whole number from {min(LEVELS)} to {max(LEVELS)}"
    )
    anchor: StrictStr | None = Field(None, description="a task id")
    anchor_pool_borrowed: StrictBool = Field(False, description="true or false")
