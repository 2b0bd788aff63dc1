"""A plan and its saved form."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.slots import Slot
from arcgen.core.storage import write_file
from arcgen.sets.reference import ReferenceId

# Each anchor then serves 25 slots; more would add tasks but no variety of shapes.
MAX_SLOTS = 10_000


@dataclass(frozen=True)
class Plan:
    slots: tuple[Slot, ...]
    kind: str  # "base", "category", "mechanic" or "file"
    # None for a file that does not say.
    reference: ReferenceId | None = None

    @property
    def category_counts(self) -> dict[str, int]:
        return _counts(slot.category for slot in self.slots)

    @property
    def mechanic_counts(self) -> dict[str, int]:
        return _counts(slot.mechanic for slot in self.slots)

    @property
    def level_counts(self) -> dict[int, int]:
        return dict(Counter(sorted(slot.level for slot in self.slots if slot.level)))

    @property
    def borrowing_mechanics(self) -> list[str]:
        return sorted({slot.mechanic for slot in self.slots if slot.mechanic and slot.anchor_pool_borrowed})

    def to_json(self) -> dict[str, Any]:
        return {
            **({"reference": self.reference.to_json(with_path=True)} if self.reference else {}),
            "num_slots": len(self.slots),
            "category_counts": self.category_counts,
            "mechanic_counts": self.mechanic_counts,
            "level_counts": self.level_counts,
            "shape_relations": _counts(slot.shape_relation for slot in self.slots),
            "anchor_pool_borrowed_for": self.borrowing_mechanics,
            "slots": [slot.to_json() for slot in self.slots],
        }

    def save(self, path: str | Path) -> None:
        """Write the plan with one slot a line, so that it is easy to edit."""
        path = Path(path)
        if path.exists() and path.stat().st_size:
            _require_plan(path)
        content = self.to_json()
        slots = ",\n".join(f"  {json.dumps(slot)}" for slot in content.pop("slots"))
        head = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in content.items())
        write_file(path, f'{{\n{head} "slots": [\n{slots}\n ]\n}}\n')


def _require_plan(path: Path) -> None:
    from arcgen.plan.files import load_plan

    try:
        load_plan(path)
    except InputError as error:
        raise InputError(
            f"{path} exists and is not a plan; name another file, or remove it ({error})"
        ) from error


def _counts(values: Iterable[str | None]) -> dict[str, int]:
    return dict(Counter(sorted(filter(None, values))).most_common())
