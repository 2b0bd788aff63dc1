"""Reading saved and edited plans."""

import json
from collections.abc import Collection
from dataclasses import dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.slots import Slot
from arcgen.core.storage import MIB, read_json
from arcgen.core.tasks import MAX_SIDE
from arcgen.core.taxonomy import CATEGORIES, MECHANICS, plain_label
from arcgen.plan.draw import unknown_label
from arcgen.plan.plan import MAX_SLOTS, Plan
from arcgen.sets.reference import ReferenceId

# Room for the largest plan after an editor has given each number a line of its own.
MAX_PLAN_BYTES = 32 * MIB

# Fields that only repeat what others say, and what they follow from.
_DERIVED = {
    "n_train": "train_input_shapes",
    "n_test": "test_input_shapes",
    "colors": "palette",
    "shape_relation": "the shapes",
}
_FIELDS = [*(field.name for field in fields(Slot)), *_DERIVED]


def load_plan(path: str | Path) -> Plan:
    return plan_from_json(read_json(Path(path), MAX_PLAN_BYTES), str(path))


def plan_from_json(value: object, place: str) -> Plan:
    """Only `slots` and `reference` are read; the counts are a summary, which editing may leave stale."""
    content = value if isinstance(value, dict) else {"slots": value}
    entries, named = content.get("slots"), content.get("reference")
    if not isinstance(entries, list) or not entries:
        raise InputError(f'{place}: a plan is an object whose "slots" lists at least one slot')
    if len(entries) > MAX_SLOTS:
        raise InputError(f"{place}: {len(entries):,} slots, but a plan holds {MAX_SLOTS:,} at most")
    slots = (slot_from_json(entry, f"{place}: slot {index}") for index, entry in enumerate(entries))
    return Plan(tuple(slots), "file", None if named is None else ReferenceId.from_json(named, place))


def slot_from_json(value: object, place: str) -> Slot:
    """Make a slot from an untrusted value, or name the field that is wrong."""
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected an object with shapes and a palette, not {_quote(value)}")
    entry = _Entry(value, place)
    entry.refuse_misspelt_fields()
    slot = entry.slot()
    entry.refuse_misfits(slot)
    entry.refuse_contradictions(slot)
    return slot


@dataclass(frozen=True)
class _Entry:
    """One slot as the file has it. A field that is null counts as left out."""

    values: dict[str, Any]
    place: str

    def slot(self) -> Slot:
        from pydantic import ValidationError

        from arcgen.plan.schema import SlotEntry

        try:
            valid = SlotEntry.model_validate({k: v for k, v in self.values.items() if v is not None})
        except ValidationError as error:
            raise self._invalid(*error.errors()[0]["loc"][:2]) from error
        tidied: dict[str, Any] = {
            "palette": tuple(sorted(valid.palette)),
            "category": self._label("category", valid.category, CATEGORIES),
            "mechanic": self._label("mechanic", valid.mechanic, MECHANICS),
        }
        return Slot(**vars(valid) | tidied)

    def refuse_misspelt_fields(self) -> None:
        """Notes in extra fields are welcome, but a misspelt field would be ignored without a word."""
        for name in self.values:
            if name not in _FIELDS:
                absent = [field for field in _FIELDS if field not in self.values]
                if near := get_close_matches(name.lower(), absent, n=1, cutoff=0.85):
                    raise self._error(name, f"not a field of a slot. Did you mean {near[0]}?")

    def refuse_misfits(self, slot: Slot) -> None:
        for part in ("train", "test"):
            inputs, outputs = (len(getattr(slot, f"{part}_{side}_shapes")) for side in ("input", "output"))
            if inputs != outputs:
                problem = f"lists {outputs}, but {part}_input_shapes lists {inputs}; give one a pair"
                raise self._error(f"{part}_output_shapes", problem)
        if len(set(slot.palette)) < len(slot.palette):
            raise self._expected("palette", "each colour once", self.values["palette"])
        if slot.test_new_colors >= len(slot.palette):
            raise self._invalid("test_new_colors")

    def refuse_contradictions(self, slot: Slot) -> None:
        for name, source in _DERIVED.items():
            stated = self.values.get(name)
            actual = len(slot.palette) if name == "colors" else getattr(slot, name)
            if stated not in (None, actual):
                advice = f"change it or remove {name}"
                raise self._error(name, f"says {_quote(stated)}, but by {source} it is {actual}; {advice}")

    def _label(self, name: str, typed: str, allowed: Collection[str]) -> str | None:
        label = plain_label(typed)
        if label and label not in allowed:
            raise self._error(name, unknown_label(label, name, list(allowed)))
        return label or None

    def _invalid(self, field: str | int, index: str | int | None = None) -> InputError:
        from arcgen.plan.schema import SlotEntry

        name = str(field)
        value: Any = self.values.get(name)
        if name.endswith("_shapes") and index is not None:
            return self._expected(f"{name}[{index}]", f"[rows, cols], each 1 to {MAX_SIDE}", value[index])
        wanted = SlotEntry.model_fields[name].description or ""
        if name == "test_new_colors":
            wanted = wanted.format(most_new_colors=len(self.values["palette"]) - 1)
        return self._expected(name, wanted, value)

    def _expected(self, name: str, wanted: str, value: object) -> InputError:
        found = "but it is missing" if value is None else f"not {_quote(value)}"
        return self._error(name, f"expected {wanted}, {found}")

    def _error(self, name: str, problem: str) -> InputError:
        return InputError(f"{self.place}, {name}: {problem}")


def _quote(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
