"""Give each task of the reference, or of your own set, a category, a mechanic and a rating of difficulty."""

import sys
from collections.abc import Sequence

from arcgen.cli.arguments import new_parser
from arcgen.cli.labelling import add_labelling_arguments, conclude, labelling_options, show_labels
from arcgen.core.terminal import command


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser(__doc__)
    add_labelling_arguments(parser)
    args = parser.parse_args(argv)

    from arcgen.labelling.batch import label_tasks

    labelled = label_tasks(**labelling_options(args))
    show_labels(labelled)
    return conclude(labelled)


if __name__ == "__main__":
    sys.exit(main())
