"""What the commands that write the built-in author's tables have in common."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from arcgen.authors.builtin.rulebook import TABLES, table
from arcgen.core.storage import write_file
from arcgen.core.terminal import progress
from arcgen.rules.builtin.catalog import all_families
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.revisions import revision

FOLDER = Path(__file__).parent.parent / "arcgen" / TABLES


def write_table(name: str, entries: Mapping[str, Any]) -> None:
    """One entry a line, so that a change to one family shows as one."""
    lines = (
        f"{json.dumps(key)}:{json.dumps(value, separators=(',', ':'))}" for key, value in entries.items()
    )
    write_file(FOLDER / f"{name}.json", "{\n" + ",\n".join(lines) + "\n}\n")


def stale_families(name: str) -> list[str]:
    """The families whose entry in this table is missing, or of another revision."""
    made_for = {key: entry["revision"] for key, entry in table(name).items()}
    return [key for key, family in all_families().items() if made_for.get(key) != revision(family)]


def refresh_table(name: str, measure: Callable[[type[Family]], dict[str, Any]], everything: bool) -> None:
    """Measure the stale families again. Each is saved at once, so the work can be stopped and continued."""
    entries = {key: entry for key, entry in table(name).items() if key in all_families()}
    names = list(all_families()) if everything else stale_families(name)
    write_table(name, entries)
    with progress("Families", len(names)) as show:
        for done, key in enumerate(names, 1):
            family = all_families()[key]
            entries[key] = {"revision": revision(family), **measure(family)}
            write_table(name, dict(sorted(entries.items())))
            show(done, key)
