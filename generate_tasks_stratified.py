"""Make a private task set with the public category proportions, or with a set number of each mechanic."""

import argparse
import sys
from collections.abc import Sequence

from arcgen.cli.arguments import new_parser, positive_int
from arcgen.cli.generate import Generator
from arcgen.core.taxonomy import MECHANICS
from arcgen.core.terminal import command

DEFAULT_COUNT = 400
DEFAULT_PER_MECHANIC = 25
GENERATOR = Generator(
    plan_file="stratified_slot_plan.json",
    generations_dir="generations_stratified",
    plan_flags=("n", "anchor_mode", "mechanics", "per_mechanic"),
)


def parse_args(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = new_parser(__doc__)
    parser.epilog = f"Mechanics: {', '.join(MECHANICS)}."
    by_category = parser.add_argument_group("by category (the default)").add_argument
    by_category("--n", type=positive_int, help=f"how many tasks (default {DEFAULT_COUNT})")
    by_category(
        "--anchor-mode",
        choices=("all-anchors", "stratified"),
        help="default: each anchor once when n is the number of anchors, otherwise stratified",
    )
    by_mechanic = parser.add_argument_group("by mechanic").add_argument
    by_mechanic("--mechanics", nargs="+", metavar="NAME", help="'all', or some of those listed below")
    by_mechanic("--per-mechanic", type=positive_int, metavar="N", help=f"default {DEFAULT_PER_MECHANIC}")
    args = GENERATOR.parse_args(parser, argv)
    if args.mechanics and (args.n or args.anchor_mode):
        parser.error("--n and --anchor-mode are for category plans; with --mechanics use --per-mechanic")
    if args.per_mechanic and not (args.mechanics or args.resume):
        parser.error("--per-mechanic needs --mechanics, or --resume to extend a run")
    return args


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(argv)
    from arcgen.plan import Plan, category_plan, mechanic_plan
    from arcgen.sets.reference import Reference

    def make_plan(reference: Reference, seed: int) -> Plan:
        if args.mechanics:
            return mechanic_plan(reference, args.mechanics, args.per_mechanic or DEFAULT_PER_MECHANIC, seed)
        return category_plan(reference, args.n or DEFAULT_COUNT, seed, args.anchor_mode)

    return GENERATOR.run(args, make_plan)


if __name__ == "__main__":
    sys.exit(main())
