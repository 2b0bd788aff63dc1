"""Describe the rule of each task of the reference, or of your own set, in a sentence or two."""

import sys
from collections.abc import Sequence

from arcgen.cli.arguments import new_parser
from arcgen.cli.labelling import add_labelling_arguments, conclude, labelling_options
from arcgen.core.terminal import command, result


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser(__doc__)
    add_labelling_arguments(parser)
    args = parser.parse_args(argv)

    from arcgen.labelling.batch import describe_tasks

    described = describe_tasks(**labelling_options(args))
    # A private task's description is its rule, which stays off the terminal.
    if args.test and described.task_set.path is None:
        for task_id, description in described.descriptions.items():
            result(f"{task_id}  {description}")
    return conclude(described)


if __name__ == "__main__":
    sys.exit(main())
