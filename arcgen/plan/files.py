"""Reading saved and edited plans."""

import json
from collections.abc import Collection
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.slots import Slot
from arcgen.core.storage import read_json
from arcgen.core.tasks import MAX_SIDE, Shape
from arcgen.core.taxonomy import CATEGORIES, MECHANICS, plain_label
from arcgen.plan.draw import unknown_label
from arcgen.plan.plan import MAX_SLOTS, Plan
from arcgen.sets.reference import ReferenceId

# The public sets have at most ten training pairs.
MAX_PAIRS = 10

# Fields that only repeat what others say, and what they follow from.
_DERIVED = {
    "n_train": "train_input_shapes",
    "n_test": "test_input_shapes",
    "colors": "palette",
    "shape_relation": "the shapes",
}
_FIELDS = [*(field.name for field in fields(Slot)), *_DERIVED]


def load_plan(path: Path) -> Plan:
    return plan_from_json(read_json(path), str(path))


def plan_from_json(value: object, place: str) -> Plan:
    """Only `slots` is read; the counts beside it are a summary, which editing may leave stale."""
    entries = value.get("slots") if isinstance(value, dict) else value
    if not isinstance(entries, list) or not entries:
        raise InputError(f'{place}: a plan is an object whose "slots" lists at least one slot')
    if len(entries) > MAX_SLOTS:
        raise InputError(f"{place}: {len(entries):,} slots, but a plan holds {MAX_SLOTS:,} at most")
    slots = (slot_from_json(entry, f"{place}: slot {index}") for index, entry in enumerate(entries))
    named = value.get("reference") if isinstance(value, dict) else None
    return Plan(tuple(slots), "file", None if named is None else ReferenceId.from_json(named, place))


def slot_from_json(value: object, place: str) -> Slot:
    """Make a slot from an untrusted value, or name the field that is wrong."""
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected an object with shapes and a palette, not {_quote(value)}")
    entry = _Entry(value, place)
    entry.refuse_misspelt_fields()
    train_inputs, train_outputs = entry.pair_shapes("train")
    test_inputs, test_outputs = entry.pair_shapes("test")
    palette = entry.palette()
    slot = Slot(
        train_input_shapes=train_inputs,
        test_input_shapes=test_inputs,
        train_output_shapes=train_outputs,
        test_output_shapes=test_outputs,
        palette=palette,
        density=entry.density(),
        test_new_colors=entry.test_new_colors(len(palette)),
        category=entry.label("category", CATEGORIES),
        mechanic=entry.label("mechanic", MECHANICS),
        level=entry.optional("level", int, "a level"),
        anchor=entry.optional("anchor", str, "a task id"),
        anchor_pool_borrowed=bool(entry.optional("anchor_pool_borrowed", bool, "true or false")),
    )
    entry.refuse_contradictions(slot)
    return slot


class _Entry:
    """One slot as the file has it. A field that is null counts as left out."""

    def __init__(self, values: dict[str, Any], place: str) -> None:
        self._values = values
        self._place = place

    def refuse_misspelt_fields(self) -> None:
        """Notes in extra fields are welcome, but a misspelt field would be ignored without a word."""
        for name in self._values:
            if name not in _FIELDS:
                absent = [field for field in _FIELDS if field not in self._values]
                if near := get_close_matches(name.lower(), absent, n=1, cutoff=0.85):
                    raise self._error(name, f"not a field of a slot. Did you mean {near[0]}?")

    def refuse_contradictions(self, slot: Slot) -> None:
        for name, source in _DERIVED.items():
            stated = self._values.get(name)
            actual = len(slot.palette) if name == "colors" else getattr(slot, name)
            if stated not in (None, actual):
                advice = f"change it or remove {name}"
                raise self._error(name, f"says {_quote(stated)}, but by {source} it is {actual}; {advice}")

    def pair_shapes(self, part: str) -> tuple[tuple[Shape, ...], tuple[Shape, ...]]:
        inputs, outputs = self._shapes(f"{part}_input_shapes"), self._shapes(f"{part}_output_shapes")
        if len(inputs) != len(outputs):
            problem = f"lists {len(outputs)}, but {part}_input_shapes lists {len(inputs)}; give one a pair"
            raise self._error(f"{part}_output_shapes", problem)
        return inputs, outputs

    def palette(self) -> tuple[int, ...]:
        colors = self._values.get("palette")
        if not isinstance(colors, list | tuple) or not colors or not all(_within(c, 1, 9) for c in colors):
            raise self._expected("palette", "a list of colours 1 to 9 (black, 0, is always allowed)", colors)
        if len(set(colors)) < len(colors):
            raise self._expected("palette", "each colour once", colors)
        return tuple(sorted(map(int, colors)))

    def density(self) -> float | None:
        share = self._values.get("density")
        if share is not None and (type(share) not in (int, float) or not 0 <= share <= 1):
            raise self._expected("density", "a share from 0 to 1", share)
        return share

    def test_new_colors(self, palette_size: int) -> int:
        count = self._values.get("test_new_colors")
        if count is not None and not _within(count, 0, palette_size - 1):
            wanted = f"a count from 0 to {palette_size - 1}, to leave the training pairs a colour"
            raise self._expected("test_new_colors", wanted, count)
        return int(count or 0)

    def label(self, name: str, allowed: Collection[str]) -> str | None:
        label = plain_label(self.optional(name, str, f"the name of a {name}") or "")
        if label and label not in allowed:
            raise self._error(name, unknown_label(label, name, list(allowed)))
        return label or None

    def optional(self, name: str, kind: type, wanted: str) -> Any:
        value = self._values.get(name)
        if value is not None and not isinstance(value, kind):
            raise self._expected(name, wanted, value)
        return value

    def _shapes(self, name: str) -> tuple[Shape, ...]:
        shapes = self._values.get(name)
        if not isinstance(shapes, list | tuple) or not 1 <= len(shapes) <= MAX_PAIRS:
            raise self._expected(name, f"a list of 1 to {MAX_PAIRS} shapes, each [rows, cols]", shapes)
        for index, sides in enumerate(shapes):
            is_pair = isinstance(sides, list | tuple) and len(sides) == 2
            if not is_pair or not all(_within(side, 1, MAX_SIDE) for side in sides):
                raise self._expected(f"{name}[{index}]", f"[rows, cols], each 1 to {MAX_SIDE}", sides)
        return tuple((int(rows), int(cols)) for rows, cols in shapes)

    def _expected(self, name: str, wanted: str, value: object) -> InputError:
        found = "but it is missing" if value is None else f"not {_quote(value)}"
        return self._error(name, f"expected {wanted}, {found}")

    def _error(self, name: str, problem: str) -> InputError:
        return InputError(f"{self._place}, {name}: {problem}")


def _within(value: object, low: int, high: int) -> bool:
    """Whether this is a whole number in the range; 3.0 is one, as data tools write it."""
    return type(value) in (int, float) and value in range(low, high + 1)


def _quote(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
