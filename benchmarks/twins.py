"""Ask a model which evaluation tasks have the idea of each built-in family that has not been judged yet.

The author keeps a family from the slots of those tasks.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from string import Template

from arcgen.authors.builtin.rulebook import table
from arcgen.core.terminal import result
from arcgen.rules.builtin.catalog import all_families, named_colors, variants
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.recipe import Recipe
from arcgen.rules.builtin.view import View
from arcgen.sets.reference import load_reference
from benchmarks.tables import write_table

PROMPT = Path(__file__).parent / "prompts" / "twins.md"


def instructions() -> str:
    puzzles = "\n".join(f"{key}: {text}" for key, text in load_reference().descriptions.items())
    return Template(PROMPT.read_text(encoding="utf-8")).substitute(puzzles=puzzles)


def request(family: type[Family]) -> str:
    """The family's shortest rule and two longer ones."""
    rules = sorted(variants(family).values(), key=lambda variant: len(variant.sentence()))
    shown = dict.fromkeys(rules[third * len(rules) // 3] for third in range(3))
    colored = (replace(rule, **dict(zip(named_colors(rule), range(2, 10), strict=False))) for rule in shown)
    return "\n".join(f"- {Recipe(rule, View()).sentence()}" for rule in colored)


def add_verdicts(verdicts: dict[str, dict[str, list[str]]]) -> None:
    known = load_reference().tasks
    fresh = {
        name: {kind: [key for key in verdict[kind] if key in known] for kind in ("same_idea", "close")}
        for name, verdict in verdicts.items()
    }
    entries = table("twins") | fresh
    write_table("twins", {name: entries[name] for name in all_families() if name in entries})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", type=Path, metavar="FILE", help="the model's replies, as {family: reply}")
    replies = parser.parse_args().add
    if replies:
        add_verdicts(json.loads(replies.read_bytes()))
    elif unjudged := [family for name, family in all_families().items() if name not in table("twins")]:
        result(instructions())
        for family in unjudged:
            result(f"\n### {family.__name__}\n{request(family)}")


if __name__ == "__main__":
    main()
