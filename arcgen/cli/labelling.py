"""The flags and closing messages of the labelling and describing scripts."""

import argparse
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arcgen.cli.arguments import add_reference_argument, positive_int
from arcgen.cli.endpoint import add_endpoint_arguments, endpoint_options
from arcgen.core.taxonomy import CATEGORIES, LEVELS, MECHANICS, OTHER, nearest_level
from arcgen.core.terminal import notice, result, show_table

if TYPE_CHECKING:
    from arcgen.labelling.batch import Labelled
    from arcgen.sets.runfolder import RunFolder

# The shipped labels of ARC-AGI-1 have 4%.
MOST_OTHER = 0.15


def add_labelling_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--tasks", metavar="PATH", help="this set in place of the reference; the result goes beside it")
    add_reference_argument(parser)
    add("--out", type=Path, metavar="FILE", help="the file to add to, in place of the one that scripts read")
    add("--limit", type=positive_int, metavar="N", help="only the first N tasks of the set")
    add("--test", action="store_true", help="try ten tasks and write nothing")
    add("--force", action="store_true", help="pay again for tasks that are done")
    add_endpoint_arguments(parser)


def labelling_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for `label_tasks` and `describe_tasks`."""
    names = ("tasks", "reference", "out", "limit", "force", "test")
    return {name: getattr(args, name) for name in names} | {"endpoint": endpoint_options(args)}


def show_labels(labelled: "Labelled") -> None:
    categories, mechanics = labelled.categories, labelled.mechanics
    if labelled.path is None and categories:
        rows = [
            (key, category, mechanics[key], *(f"{n:g}" for n in labelled.ratings.get(key, ())))
            for key, category in categories.items()
        ]
        show_table("Labels", ["task", "category", "mechanic", "level", "solve chance"], rows)
    _show_distribution("category", _commonest_first(CATEGORIES, categories))
    _show_distribution("mechanic", _commonest_first([*MECHANICS, OTHER], mechanics))
    levels = Counter(nearest_level(rating.level) for rating in labelled.ratings.values())
    _show_distribution("level", {str(level): levels[level] for level in LEVELS})
    _warn_of_many_other(mechanics)
    if unrated := len(categories.keys() - labelled.ratings.keys()):
        by = f" by {labelled.rater}" if labelled.rater else ""
        notice(f"{unrated} of the labelled tasks have no rating{by}; --force asks for all again.")
    if run := labelled.task_set.run:
        _show_agreement(run, "mechanic", mechanics)
        _show_agreement(run, "category", categories)
    if labelled.difficulty:
        labelled.difficulty.show()
        if run and labelled.difficulty.figures:
            notice(f"To put this into the run's report and chart, run its generator with {run.resume_flag}")


def conclude(labelled: "Labelled") -> int:
    """Say what failed and where the entries are, and return the exit status."""
    for reason, count in Counter(labelled.errors.values()).most_common(5):
        notice(f"No usable reply for {count} of the tasks: {reason}.")
    done = len({*labelled.categories, *labelled.mechanics, *labelled.descriptions})
    if labelled.path is None:
        result(f"{done} tasks done as a test; nothing was written.")
    else:
        if labelled.errors:
            notice('They are listed under "errors"; run the command again to retry them.')
        counts = f"{done - labelled.shipped} your own, {labelled.shipped} shipped"
        result(f"{done} of {len(labelled.task_set.tasks)} tasks ({counts}) are in {labelled.path}")
    return int(bool(labelled.errors))


def _commonest_first(names: Iterable[str], labels: Mapping[str, str]) -> dict[str, int]:
    counts = Counter(dict.fromkeys(names, 0))
    counts.update(labels.values())
    return dict(counts.most_common())


def _show_distribution(kind: str, counts: Mapping[str, int]) -> None:
    if total := sum(counts.values()):
        rows = [(name, count, f"{count / total:.1%}") for name, count in counts.items()]
        show_table(f"Tasks by {kind}", [kind, "tasks", "share"], rows)
        result()


def _warn_of_many_other(mechanics: Mapping[str, str]) -> None:
    others = list(mechanics.values()).count(OTHER)
    if others > MOST_OTHER * len(mechanics):
        notice(
            f'warning: {others / len(mechanics):.1%} of the tasks are labelled "{OTHER}", more than '
            f"{MOST_OTHER:.0%}; the model may not be finding their rules. Try another --model with --force."
        )


def _show_agreement(run: "RunFolder", kind: str, labels: Mapping[str, str]) -> None:
    planned = {task_id: run.provenance(task_id).get(kind) for task_id in labels}
    agrees = [labels[task_id] == name for task_id, name in planned.items() if name]
    if agrees:
        share = f"{sum(agrees)} of {len(agrees)} tasks ({sum(agrees) / len(agrees):.0%})"
        result(f"The label agrees with the planned {kind} on {share}.")
