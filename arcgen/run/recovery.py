"""Putting back into a journal the tasks that it has lost and the run's other files still hold."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from itertools import islice
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.journal import Entry
from arcgen.core.slots import Slot
from arcgen.core.storage import MIB, read_json
from arcgen.core.tasks import MalformedError, Task
from arcgen.core.terminal import notice
from arcgen.endpoint.ledger import RECALLED_USAGE, count_usage
from arcgen.endpoint.usage import Usage
from arcgen.plan import slot_from_json
from arcgen.run.edits import set_aside
from arcgen.run.ledger import RECALLED, REPLACED, Kept
from arcgen.run.report import PROVENANCE_KEYS
from arcgen.run.state import Run
from arcgen.sets import runfolder

# Enough for the largest plan of the largest tasks.
_TASKS_LIMIT = 512 * MIB
_IDS_TRIED = 3
_IDS_SHOWN = 5


def recover(run: Run) -> None:
    """Raises InputError, and changes nothing, if going on would pay again for a task that the run has."""
    report = _report(run)
    listed = _listed_tasks(run)
    lost = dict(_lost_tasks(run, listed))
    found = {key: _rebuild(run, report, key, task) for key, task in lost.items()}
    if unplaced := [key for key, kept in found.items() if kept is None]:
        raise InputError(
            f"{run.folder.path}: {runfolder.JOURNAL} has lost {len(unplaced)} of the run's tasks "
            f"({_some(unplaced)}), and {runfolder.REPORT} does not say which slots they fill. Put back "
            f"a whole copy of either file; or move {runfolder.TASKS} and {runfolder.SEPARATED}/ out of "
            "the folder, and those slots are filled anew. Nothing was changed"
        )
    _recall_replacements(run, report, always=bool(found))
    _recall_usage(run, report)
    newer = [kept for kept in found.values() if kept and _is_newest(run, kept)]
    for kept in newer:
        run.record(kept.to_entry())
    _take_out_replaced(run)
    if newer:
        folder = set_aside(run.folder, [runfolder.REPORT], keep_in_place=True)
        notice(
            f"The journal had lost {len(newer)} of the tasks; they were recovered from the run's files. "
            f"Its count of rejections may be short, so the earlier report is kept in {folder}."
        )
    _mention_deleted(run, listed)


def _report(run: Run) -> dict[str, Any]:
    """Empty if it is damaged, since a whole journal needs none."""
    with suppress(InputError):
        return run.folder.report
    return {}


def _listed_tasks(run: Run) -> dict[str, object]:
    with suppress(InputError):
        if isinstance(content := read_json(run.folder.path / runfolder.TASKS, _TASKS_LIMIT), dict):
            return content
    return {}


def _lost_tasks(run: Run, listed: dict[str, object]) -> Iterator[tuple[str, Task]]:
    """The tasks in the files that this run made, as their ids prove, and that its journal does not know."""
    values = [(key, value) for key, value in listed.items() if key not in run.ledger.known_ids]
    for path in (run.folder.path / runfolder.SEPARATED).glob("*.json"):
        if path.stem not in run.ledger.known_ids:
            with suppress(InputError):
                values.append((path.stem, read_json(path)))
    for key, value in values:
        with suppress(MalformedError):
            task = Task.from_json(value)
            if key in islice(run.possible_ids(task), _IDS_TRIED):
                yield key, task


def _rebuild(run: Run, report: dict[str, Any], task_id: str, task: Task) -> Kept | None:
    with suppress(LookupError, TypeError, ValueError, InputError):
        known = report["slot_provenance"][task_id]
        slot = slot_from_json({field.name: known.get(field.name) for field in fields(Slot)}, "slot")
        not_details = {*slot.to_json(), *PROVENANCE_KEYS}
        return Kept(
            task_id=task_id,
            slot_index=range(len(run.plan.slots)).index(known["slot_index"]),
            attempt=int(known["attempts"]),
            slot=slot,
            task=task,
            sentence=report["transformation_descriptions"][task_id],
            source=run.folder.rule_source(task_id),
            details={key: value for key, value in known.items() if key not in not_details},
            version=known.get("version", runfolder.FIRST_RELEASE),
        )
    return None


def _is_newest(run: Run, kept: Kept) -> bool:
    holder = run.ledger.kept.get(kept.slot_index)
    return holder is None or holder.attempt < kept.attempt


def _recall_replacements(run: Run, report: dict[str, Any], *, always: bool) -> None:
    """Losing a journal must not wipe a set's replacements, or its authors, off its card."""
    with suppress(LookupError, TypeError, AttributeError):
        summary, slots = report["dedup_summary"], report["slot_provenance"]
        entry: Entry = {
            "kind": RECALLED,
            "replaced": list(map(str, summary["replaced"])),
            "replaced_for_difficulty": list(map(str, summary.get("replaced_for_difficulty", ()))),
            "last_replaced": [
                (slots[new]["slot_index"], old) for new, old in run.folder.replacements.items()
            ],
            "models": list(report["models"]["authors"]),
        }
        lost_by_user = set(entry["replaced"]) - run.ledger.replaced
        if (
            always
            or lost_by_user
            or set(entry["replaced_for_difficulty"]) - run.ledger.replaced_for_difficulty
        ):
            run.record(entry)


def _recall_usage(run: Run, report: dict[str, Any]) -> None:
    """Budgets cover the whole run, so calls that the journal has lost still count."""
    usage = Usage(None)
    count_usage(run.journal.entries, usage)
    counted = usage.to_json()["by_job"]
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        for job, row in report["usage"]["by_job"].items():
            reported = Counter({name: int(count) for name, count in row.items() if name != "cost"})
            if (lost := reported - Counter(counted.get(job, {})))["calls"]:
                run.journal.put_back({"kind": RECALLED_USAGE, "job": job, "usage": lost})


def _take_out_replaced(run: Run) -> None:
    if slots := [index for index, kept in run.ledger.kept.items() if kept.task_id in run.ledger.replaced]:
        run.record({"kind": REPLACED, "slot_indexes": slots})


def _mention_deleted(run: Run, listed: dict[str, object]) -> None:
    deleted = [key for key in run.ledger.tasks if key not in listed]
    if listed and deleted and not run.folder.unfinished:
        notice(f"{runfolder.TASKS} lacks {_some(deleted)}, now put back. To be rid of a task, use --replace.")


def _some(task_ids: list[str]) -> str:
    return ", ".join(task_ids[:_IDS_SHOWN]) + (" and others" if len(task_ids) > _IDS_SHOWN else "")
