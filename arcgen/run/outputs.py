"""Writing a run's files from its journal. They can be written again at any time."""

from contextlib import suppress
from pathlib import Path

from arcgen.authors.author import Author
from arcgen.core.errors import InputError
from arcgen.core.storage import write_file, write_json
from arcgen.core.terminal import notice
from arcgen.labelling.files import LabelFile, recorded_ratings
from arcgen.labelling.jobs import LABEL
from arcgen.run.assessor import Assessor
from arcgen.run.card import dataset_card
from arcgen.run.edits import own_files, save_edits, task_text, with_digests
from arcgen.run.ledger import Ledger
from arcgen.run.report import build_report
from arcgen.run.state import Run
from arcgen.sets import runfolder
from arcgen.sets.labels import path_beside
from arcgen.sets.records import write_records
from arcgen.sets.reference import Reference
from arcgen.sets.taskfiles import TaskSet
from arcgen.stats.difficulty import Evidence, judge_difficulty
from arcgen.stats.sanity import Comparison


def write_outputs(run: Run, reference: Reference, author: Author, assessor: Assessor) -> Comparison:
    folder = run.folder.path
    run.journal.sync()
    # Ids are hashes, so their order tells nothing of slots or rules.
    tasks = dict(sorted(run.ledger.tasks.items()))
    task_set = TaskSet(folder.name, folder, tasks, [], run.folder)
    evidence = _own_ratings(run, author, task_set)
    later = _later_ratings(task_set, reference)
    assessment = assessor.start(tasks, run.plan.slots, later or evidence)

    save_edits(run.folder, run.ledger.ever_kept)
    _write_single_files(folder, run.ledger)
    write_records(folder / runfolder.RECORDS, tasks)
    lines = ",\n".join(f'"{key}":{task_text(task)}' for key, task in tasks.items())
    write_file(folder / runfolder.TASKS, f"{{\n{lines}\n}}\n")

    comparison, chart = assessment()
    report = build_report(run, reference, comparison, author.report(), evidence)
    card = dataset_card(run, report, comparison, steered=later is None).encode()
    write_json(folder / runfolder.REPORT, with_digests(report, card, chart))
    write_file(folder / runfolder.CARD, card)
    write_file(folder / runfolder.CHART, chart, durable=False)
    if run.finished:
        (folder / runfolder.UNFINISHED).unlink(missing_ok=True)
    if (folder / runfolder.IMAGES).exists():
        from arcgen.views.images import refresh_images

        refresh_images(runfolder.RunFolder(folder))
    return comparison


def _own_ratings(run: Run, author: Author, task_set: TaskSet) -> Evidence | None:
    """The author's, unless the report has ratings that a change of model or a damaged journal took away."""
    now = author.difficulty({kept.task_id: index for index, kept in run.ledger.kept.items()})
    with suppress(InputError):
        earlier = recorded_ratings(task_set)
        if earlier and earlier.method == "rated" and (now is None or _knows_less(now, earlier)):
            return earlier
    return now


def _knows_less(now: Evidence, earlier: Evidence) -> bool:
    if now.rater == earlier.rater:
        return now.tasks.keys() < earlier.tasks.keys()
    return len(now.tasks) < len(earlier.tasks)


def _later_ratings(task_set: TaskSet, reference: Reference) -> Evidence | None:
    """Ratings that the user had made of most of the set. They steered nothing, so they beat the author's."""
    try:
        filed = LabelFile(path_beside(task_set, LABEL.sections[0]), LABEL, task_set).evidence(
            task_set, reference
        )
    except InputError as error:
        notice(f"The report leaves out the set's label file: {error}")
        return None
    covers_most = filed is not None and 2 * len(filed.tasks) >= len(task_set.tasks)
    return filed if covers_most and judge_difficulty(filed, reference).figures else None


def _write_single_files(folder: Path, ledger: Ledger) -> None:
    for name in (runfolder.SEPARATED, runfolder.RULES):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
        for draft in (folder / name).glob(".draft-*"):
            draft.unlink()
    for kept in ledger.former.values():
        for name in own_files(kept):
            (folder / name).unlink(missing_ok=True)
    for kept in ledger.kept.values():
        for name, text in own_files(kept).items():
            if not (folder / name).exists():
                write_file(folder / name, text, durable=False)
