"""Draw one PNG per task, and write index.html: a page for reviewing the tasks and solving them by hand."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from arcgen.cli.arguments import add_reference_argument, new_parser, positive_int
from arcgen.core.terminal import command, notice, result


def parse_args(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = new_parser(__doc__)
    parser.add_argument(
        "path",
        metavar="PATH",
        help="a run, a file or folder of tasks, or a public set such as arc-agi-1/eval",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write (default: images/ with the tasks; with --blind, blind_NAME/ beside them)",
    )
    parser.add_argument(
        "--blind", action="store_true", help="leave out answers, rules and labels, for handing to a solver"
    )
    parser.add_argument("--ids", nargs="+", action="extend", metavar="ID", help="only these tasks")
    parser.add_argument("--limit", type=positive_int, metavar="N", help="only the first N tasks")
    parser.add_argument(
        "--sheet", action="store_true", help="also write contact sheets, grouped by mechanic when it is known"
    )
    add_reference_argument(parser)
    return parser.parse_args(argv)


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(argv)
    from arcgen.sets.taskfiles import read_tasks
    from arcgen.views.images import visualize

    task_set = read_tasks(args.path, allow_bad_tasks=True)
    for problem in task_set.problems:
        notice(f"Not drawn: {problem.message}")
    drawn = visualize(
        task_set,
        args.out,
        blind=args.blind,
        ids=args.ids or (),
        limit=args.limit,
        sheets=args.sheet,
        reference=args.reference,
    )

    notice(f"Drew {len(drawn.ids)} of {len(task_set.tasks)} tasks in {drawn.page.parent}")
    if not args.blind:
        notice("It shows answers and any known rules; use --blind for a solver. To review the tasks, open:")
    elif worded := next((key for key in drawn.ids if not re.fullmatch(r"[\da-f_-]+", key)), None):
        notice(f"The folder holds no test answer. Check that no id, such as {worded!r}, is a hint.")
        notice("Then hand it to a solver, who opens:")
    else:
        notice("The folder holds no test answer, rule or label. Hand it to a solver, who opens:")
    result(drawn.page)
    return 1 if drawn.problems else 0


if __name__ == "__main__":
    sys.exit(main())
