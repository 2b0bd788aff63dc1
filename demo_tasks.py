"""The demo: 32 tasks, two of each mechanic, with pictures. It needs no key and can spend nothing."""

import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout

import generate_tasks_stratified
import visualize_tasks
from arcgen.cli.arguments import add_reference_argument, new_parser
from arcgen.core.terminal import command, result

GENERATE = ["--author", "builtin", "--mechanics", "all", "--per-mechanic", "2"]


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser(__doc__)
    add_reference_argument(parser, "arc-agi-1/eval")
    reference = parser.parse_args(argv).reference
    flags = GENERATE if reference is None else [*GENERATE, f"--reference={reference}"]
    with redirect_stdout(io.StringIO()) as report:
        status = generate_tasks_stratified.main(flags)
    result(report.getvalue().rstrip())
    return status or visualize_tasks.main(report.getvalue().splitlines()[-1:])


if __name__ == "__main__":
    sys.exit(main())
