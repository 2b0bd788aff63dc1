"""Refresh the pins of the built-in families. A family that has changed must have its revision raised."""

import argparse
import json
import sys

from arcgen.core.storage import write_file
from arcgen.core.terminal import result
from arcgen.rules.builtin.catalog import all_families
from arcgen.rules.builtin.revisions import PINS_FILE, Pin, golden_hash, golden_scenes, pins


def refreshed(old: dict[str, Pin], hashes: dict[str, str], raised: list[str]) -> dict[str, Pin]:
    """Raises ValueError if a family has changed and is not among the `raised`."""
    changed = [name for name in hashes if name in old and old[name].hash != hashes[name]]
    if raised == ["changed"]:
        raised = changed
    if unknown := [name for name in raised if name not in hashes]:
        raise ValueError(f"no family is called {' '.join(unknown)}")
    if unraised := [name for name in changed if name not in raised]:
        raise ValueError(f"these families have changed; if you meant it, add --raise {' '.join(unraised)}")
    # A removed family keeps its pin, so that a later one of that name cannot take over its recipes.
    return old | {
        name: Pin(old[name].revision + (name in raised) if name in old else 1, found)
        for name, found in hashes.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--raise", dest="raised", nargs="+", default=[], metavar="FAMILY", help="or `changed` for all such"
    )
    args = parser.parse_args()
    hashes = {name: golden_hash(family, golden_scenes(family)) for name, family in all_families().items()}
    try:
        fresh = refreshed(pins(), hashes, args.raised)
    except ValueError as error:
        sys.exit(f"{error}\nNothing was written.")
    lines = (f" {json.dumps(name)}: {json.dumps(pin)}" for name, pin in sorted(fresh.items()))
    write_file(PINS_FILE, "{\n" + ",\n".join(lines) + "\n}\n")
    result(f"{sum(pins().get(name) != pin for name, pin in fresh.items())} of {len(fresh)} pins changed")


if __name__ == "__main__":
    main()
