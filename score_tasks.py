"""Score a model or a solver's predictions on a private set and on the public one, or compare such scores."""

import sys
from collections.abc import Sequence

from arcgen.cli.score import compare_results, parse_args, score_solver
from arcgen.core.terminal import command


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(__doc__, argv)
    if args.compare:
        compare_results(args)
    else:
        score_solver(args)
    return 0


if __name__ == "__main__":
    sys.exit(main())
