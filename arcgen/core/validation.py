"""Checking what a file holds against a type, with an error that names the place."""

import reprlib
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from arcgen.core.errors import InputError

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from pydantic_core import ErrorDetails

Valid = TypeVar("Valid")


def validated(expected: type[Valid], value: object, place: str, advice: str = "") -> Valid:
    """The value as a pydantic model, a dataclass or any other type that pydantic knows.

    The first fault is an InputError such as `plan.json: slots[3].level: expected a valid integer, not 'x'`.
    The text of a ValueError that a validator raises is shown as it is.
    """
    from pydantic import ValidationError

    try:
        valid: Valid = _adapter(expected).validate_python(value)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        message = ": ".join(filter(None, [place, _path(first["loc"]), _complaint(first)]))
        raise InputError(f"{message}. {advice}" if advice else message) from error
    return valid


@cache
def _adapter(expected: type) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(expected)


def _path(steps: Sequence[int | str]) -> str:
    parts = (f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in steps)
    return "".join(parts).removeprefix(".")


def _complaint(fault: "ErrorDetails") -> str:
    kind, found = fault["type"], reprlib.repr(fault["input"])
    if kind == "value_error":
        return str(fault["ctx"]["error"])
    if kind.startswith("missing"):
        return "missing"
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        return "not a known key"
    if kind in ("model_type", "dataclass_type", "dict_type"):
        return f"expected an object, not {found}"
    if fault["msg"].startswith("Input should be "):
        return f"expected {fault['msg'].removeprefix('Input should be ')}, not {found}"
    return fault["msg"][0].lower() + fault["msg"][1:]
