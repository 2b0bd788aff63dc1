"""Describe the rule of each task of the public evaluation set, or of your own, in a sentence or two."""

import sys
from collections.abc import Sequence

from arcgen.cli.arguments import new_parser
from arcgen.core.terminal import command, result
from arcgen.labelling.jobs import DESCRIBE, add_labelling_arguments


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser(__doc__)
    add_labelling_arguments(parser, DESCRIBE)
    args = parser.parse_args(argv)

    from arcgen.labelling.batch import label_tasks

    described = label_tasks(DESCRIBE, args)
    # A private task's description is its rule, which stays off the terminal.
    if args.test and described.task_set.path is None:
        for task_id, description in described.section("descriptions").items():
            result(f"{task_id}  {description}")
    return described.finish()


if __name__ == "__main__":
    sys.exit(main())
