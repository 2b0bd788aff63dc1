"""Measure the figures of docs/performance.md and print them as one table."""

import argparse
import os
import tempfile

from arcgen.core.terminal import notice, show_table
from benchmarks import local, paid

SECTIONS = {
    section.__name__: section
    for section in (
        paid.tokens,
        local.commands,
        local.pictures,
        local.gates,
        local.builtin,
        paid.waiting,
        local.scale,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"default: all of {', '.join(SECTIONS)}"
    )
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - SECTIONS.keys():
        parser.error(f"no section is called {unknown.pop()}")
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ARCGEN_DATA_DIR"] = scratch
        for name in names:
            for row in SECTIONS[name]():
                notice(f"{row.measure}: {row.result}")
                rows.append(row)
    show_table("Benchmarks", ["Measure", "Result", "Target"], rows)


if __name__ == "__main__":
    main()
