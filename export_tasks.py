"""Write a task set in a layout that other ARC projects read, or draw fresh pairs from the rules of a run.

Exits with 1 if a task got fewer fresh pairs than were asked for.
"""

import argparse
import sys
from collections.abc import Sequence

from arcgen.cli.arguments import new_parser, positive_int
from arcgen.core.terminal import command, counted, notice, result
from arcgen.export.layouts import PAIRS_WARNING, Export
from arcgen.export.sets import DEFAULT_PAIRS, FORMATS, export
from arcgen.sets.public import PUBLIC_SETS
from arcgen.sets.taskfiles import read_tasks

_SHOWN = 20


def parse_args(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = new_parser(__doc__)
    add = parser.add_argument
    add("path", metavar="PATH", help=f"a run, a file, a folder, or one of {', '.join(PUBLIC_SETS)}")
    add("--out", required=True, metavar="DIR", help="a folder that is new, empty or an earlier export")
    add(
        "--format",
        choices=FORMATS,
        default="arc",
        help="arc: one file a task (the default); kaggle: challenges and solutions; "
        "jsonl: taskspec records for other harnesses; "
        "pairs: fresh pairs, which teach the set's rules to a model that is trained on them",
    )
    add("--no-answers", action="store_true", help="leave the test outputs out")
    add("--disguised", action="store_true", help="mirror and recolour the tasks, as --disguised scoring does")
    add("--pairs", type=positive_int, metavar="N", help=f"fresh pairs a task (default: {DEFAULT_PAIRS})")
    add("--seed", type=int, default=0, help="another seed draws other pairs (default: 0)")
    add("--allow-bad-tasks", action="store_true", help="leave out the tasks that cannot be read")
    return parser.parse_args(argv)


def report(done: Export, format: str) -> None:
    for task_id, reason in list(done.short.items())[:_SHOWN]:
        notice(f"task {task_id}: {reason}")
    tasks = counted(done.task_count, "task")
    if format == "pairs":
        result(f"Wrote {counted(done.answer_count, 'fresh pair')} for {tasks}. {PAIRS_WARNING}")
    else:
        result(f"Wrote {tasks} {'with' if done.answer_count else 'without'} test answers.")
    if done.short:
        result(f"Too few pairs or none: {counted(len(done.short), 'task')}.")
    result(f"Fingerprint of the set: {done.fingerprint}")
    result(done.folder)


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(argv)
    task_set = read_tasks(args.path, allow_bad_tasks=args.allow_bad_tasks)
    for problem in task_set.problems:
        notice(f"Left out: {problem.message}")
    done = export(
        task_set,
        args.out,
        args.format,
        answers=not args.no_answers,
        disguised=args.disguised,
        pairs=args.pairs,
        seed=args.seed,
    )
    report(done, args.format)
    return 1 if done.short else 0


if __name__ == "__main__":
    sys.exit(main())
