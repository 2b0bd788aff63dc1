"""Label each task of the public evaluation set, or of your own, with a category and a mechanic."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from arcgen.cli.arguments import new_parser
from arcgen.core.taxonomy import CATEGORIES, MECHANICS, OTHER
from arcgen.core.terminal import command, notice, result, show_table
from arcgen.labelling.jobs import LABEL, add_labelling_arguments
from arcgen.sets.runfolder import RunFolder

# The shipped labels have 4%.
MOST_OTHER = 0.15


@command
def main(argv: Sequence[str] | None = None) -> int:
    parser = new_parser(__doc__)
    add_labelling_arguments(parser, LABEL)
    args = parser.parse_args(argv)

    from arcgen.labelling.batch import label_tasks

    labelled = label_tasks(LABEL, args)
    categories, mechanics = labelled.section("categories"), labelled.section("mechanics")
    if args.test and categories:
        rows = [(task_id, category, mechanics[task_id]) for task_id, category in categories.items()]
        show_table("Labels", ["task", "category", "mechanic"], rows)
    show_distribution("category", CATEGORIES, categories)
    show_distribution("mechanic", [*MECHANICS, OTHER], mechanics)
    warn_of_many_other(mechanics)
    if run := labelled.task_set.run:
        show_agreement(run, "mechanic", mechanics)
        show_agreement(run, "category", categories)
    return labelled.finish()


def show_distribution(kind: str, names: Iterable[str], labels: Mapping[str, str]) -> None:
    counts = Counter(dict.fromkeys(names, 0))
    counts.update(labels.values())
    if labels:
        rows = [(name, count, f"{count / len(labels):.1%}") for name, count in counts.most_common()]
        show_table(f"Tasks by {kind}", [kind, "tasks", "share"], rows)
        result()


def warn_of_many_other(mechanics: Mapping[str, str]) -> None:
    others = list(mechanics.values()).count(OTHER)
    if others > MOST_OTHER * len(mechanics):
        notice(
            f'warning: {others / len(mechanics):.1%} of the tasks are labelled "{OTHER}", more than '
            f"{MOST_OTHER:.0%}; the model may not be finding their rules. Try another --model with --force."
        )


def show_agreement(run: RunFolder, kind: str, labels: Mapping[str, str]) -> None:
    planned = {task_id: run.provenance(task_id).get(kind) for task_id in labels}
    agrees = [labels[task_id] == name for task_id, name in planned.items() if name]
    if agrees:
        share = f"{sum(agrees)} of {len(agrees)} tasks ({sum(agrees) / len(agrees):.0%})"
        result(f"The label agrees with the planned {kind} on {share}.")


if __name__ == "__main__":
    sys.exit(main())
