"""Make a private task set that matches a reference set in sizes, colours, pair counts and difficulty."""

import argparse
import sys
from collections.abc import Sequence

from arcgen.cli.arguments import new_parser, positive_int
from arcgen.cli.generate import Generator
from arcgen.core.terminal import command

DEFAULT_COUNT = 32
GENERATOR = Generator(plan_file="slot_plan.json", generations_dir="generations", plan_flags=("n",))


def parse_args(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = new_parser(__doc__)
    parser.add_argument("--n", type=positive_int, help=f"how many tasks (default {DEFAULT_COUNT})")
    return GENERATOR.parse_args(parser, argv)


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(argv)
    from arcgen.plan import base_plan

    return GENERATOR.run(args, lambda reference, seed: base_plan(reference, args.n or DEFAULT_COUNT, seed))


if __name__ == "__main__":
    sys.exit(main())
