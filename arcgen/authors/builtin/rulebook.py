"""Every built-in rule as a row of arrays, so that all of them can be weighed for a slot at once."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcgen.core.slots import Slot
from arcgen.rules.builtin.catalog import all_families, named_colors, variants
from arcgen.rules.builtin.family import Family

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]

TABLES = "data/builtin"


@cache
def table(name: str) -> Any:
    """A shipped table. The benchmark of the same name writes it."""
    return json.loads(files("arcgen").joinpath(f"{TABLES}/{name}.json").read_bytes())


def family_name(key: str) -> str:
    return key.partition("/")[0]


def options_of(variant: Family) -> list[str]:
    """The parts of a rule, as the tables name them."""
    return [f"{name}={getattr(variant, name)}" for name in variant.options("part")]


class Rulebook:
    """The rules that may be used: all but those known to solve a public task."""

    def __init__(self) -> None:
        barred = {key for entry in table("survey").values() for key in entry["solved"]}
        self.families = list(all_families())
        usable = [
            (number, key, variant)
            for number, family in enumerate(all_families().values())
            for key, variant in variants(family).items()
            if key not in barred
        ]
        self.family_numbers = np.array([number for number, _, _ in usable])
        self.keys = [key for _, key, _ in usable]
        self.variants = [variant for _, _, variant in usable]
        self.rows = {key: row for row, key in enumerate(self.keys)}
        self.best_categories = np.array([variant.categories[0] for variant in self.variants])
        self.fewest_colors = np.array([len(named_colors(one)) + one.inks[0] for one in self.variants])
        self._of_kind = cache(self._find_kind)

    def per_rule(self, by_family: Mapping[str, float], missing: float = 0) -> Numbers:
        return np.array([by_family.get(name, missing) for name in self.families], float)[self.family_numbers]

    def open_to(self, slot: Slot, used: Iterable[str], *, moved: bool = False) -> Flags:
        """The unused rules of the slot's labels. Until it has `moved`, only of its relation and palette."""
        category = None if slot.mechanic else slot.category
        kind = self._of_kind(None if moved else slot.shape_relation, slot.mechanic, category)
        allowed: Flags = kind & (moved | (self.fewest_colors <= len(slot.palette)))
        allowed[[self.rows[key] for key in used if key in self.rows]] = False
        return allowed

    def _find_kind(self, relation: str | None, mechanic: str | None, category: str | None) -> Flags:
        return np.array(
            [
                relation in (None, variant.relation)
                and mechanic in (None, variant.mechanic)
                and category in (None, *variant.categories)
                for variant in self.variants
            ]
        )


@cache
def rulebook() -> Rulebook:
    return Rulebook()
