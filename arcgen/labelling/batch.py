"""Labelling or describing a set: one call a task, added to what is there, resumable through a journal."""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from arcgen.cli.endpoint import endpoint_options
from arcgen.core.errors import InputError
from arcgen.core.journal import Journal
from arcgen.core.storage import data_dir
from arcgen.core.terminal import notice, result
from arcgen.endpoint.batch import Answers, ask_all, journaled_answers
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.options import EndpointOptions, endpoint_configured
from arcgen.labelling.files import LabelFile, path_beside
from arcgen.labelling.jobs import DESCRIBE, LABEL, TEST_TASKS, Job
from arcgen.sets.public import EVALUATION_SET
from arcgen.sets.reference import SHIPPED, load_reference, shipped_labels
from arcgen.sets.runfolder import SEPARATED
from arcgen.sets.taskfiles import TaskSet, read_tasks

_RETRIES = 2

Entry = dict[str, str]


@dataclass(frozen=True)
class Labelled:
    task_set: TaskSet
    # Every task of the set that has an entry now, from this run or an earlier one.
    entries: dict[str, Entry]
    # The tasks that this run could not do, each with the reason.
    errors: dict[str, str]
    # None after --test.
    file: LabelFile | None

    def section(self, name: str) -> dict[str, str]:
        return {task_id: entry[name] for task_id, entry in self.entries.items() if name in entry}

    def finish(self) -> int:
        """Say what failed and where the entries are, and return the exit status."""
        for reason, count in Counter(self.errors.values()).most_common(5):
            notice(f"No usable reply for {count} of the tasks: {reason}.")
        if self.file is None:
            result(f"{len(self.entries)} tasks done as a test; nothing was written.")
        else:
            if self.errors:
                notice('They are listed under "errors"; run the command again to retry them.')
            shipped = sum(map(self.file.is_shipped, self.entries))
            counts = f"{len(self.entries) - shipped} your own, {shipped} shipped"
            result(
                f"{len(self.entries)} of {len(self.task_set.tasks)} tasks ({counts}) are in {self.file.path}"
            )
        return int(bool(self.errors))


def label_tasks(job: Job, args: argparse.Namespace) -> Labelled:
    """Do what the flags of `add_labelling_arguments` ask. If stopped, it saves what it has before raising."""
    options = endpoint_options(args)
    if args.tasks is not None and not endpoint_configured():
        raise InputError("--tasks needs an endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL")
    task_set = read_tasks(EVALUATION_SET if args.tasks is None else args.tasks)
    chosen = list(islice(task_set.tasks, args.limit))
    if not endpoint_configured():
        notice(
            "No endpoint is configured, so these are the shipped, model-labelled entries; no call is made."
        )
    if args.test:
        return _try_out(job, task_set, chosen[:TEST_TASKS], options)
    path = _destination(job, task_set, args)
    if args.tasks is None:
        load_reference()
    journal_path = path.with_name(f".{path.name}.journal")
    with Journal(journal_path) as journal:
        file = LabelFile(path, job.sections)
        if endpoint_configured():
            # Flags are not saved here as a run's are, so a budget is this command's own.
            endpoint = Endpoint(options, journal, budget_from_now=True)
            errors = _add_paid(job, task_set, chosen, file, endpoint, force=args.force)
        else:
            errors = {}
            _add_shipped(job, chosen, file)
    if endpoint_configured() or not journal.entries("reply"):
        journal_path.unlink(missing_ok=True)
    entries = {task_id: entry for task_id in task_set.tasks if (entry := file.entry(task_id))}
    return Labelled(task_set, entries, errors, file)


def _destination(job: Job, task_set: TaskSet, args: argparse.Namespace) -> Path:
    path: Path = args.out or (
        data_dir() / job.public_file if args.tasks is None else path_beside(task_set, job)
    )
    if path.is_dir():
        raise InputError(f"--out {path} is a folder; name a file")
    forbidden = [other for other in (LABEL, DESCRIBE) if args.tasks is not None or other is not job]
    if any(path.resolve() == (data_dir() / other.public_file).resolve() for other in forbidden):
        raise InputError(f"{path} is kept for the public set's own entries; choose another --out")
    folder = path.resolve().parent
    is_set = task_set.path and not task_set.run and folder == task_set.path.resolve()
    if folder.name == SEPARATED or (args.out and is_set):
        raise InputError(f"every .json in {path.parent} is read as a task; choose an --out outside it")
    return path


def _shipped_entry(job: Job, task_id: str) -> Entry:
    return {section: shipped_labels()[section][task_id] for section in job.sections}


def _add_shipped(job: Job, chosen: list[str], file: LabelFile) -> None:
    for task_id in chosen:
        if not file.is_done(task_id):
            file.put(task_id, _shipped_entry(job, task_id) | file.entry(task_id), SHIPPED)
    file.save()


def _try_out(job: Job, task_set: TaskSet, chosen: list[str], options: EndpointOptions) -> Labelled:
    if not endpoint_configured():
        return Labelled(task_set, {task_id: _shipped_entry(job, task_id) for task_id in chosen}, {}, None)
    answers = _ask(job, task_set, {task_id: task_id for task_id in chosen}, Endpoint(options, None))
    answers.raise_if_stopped()
    return Labelled(task_set, dict(sorted(answers.values.items())), answers.unusable, None)


def _add_paid(
    job: Job, task_set: TaskSet, chosen: list[str], file: LabelFile, endpoint: Endpoint, *, force: bool
) -> dict[str, str]:
    """Ask for what is not done, save the file, and return the errors."""
    model = endpoint.options.model
    # A killed run's replies go into the file even if this run is shorter or uses another model.
    for key, entry in journaled_answers(endpoint, job.name, job.read).items():
        task_id, its_model, was_forced = json.loads(key)
        if was_forced or not file.is_done(task_id):
            file.put(task_id, entry, its_model)
    wanted = [task_id for task_id in chosen if force or not file.is_done(task_id)]
    notice(f"{job.activity} {len(wanted)} tasks with {model}; {len(chosen) - len(wanted)} are done already.")
    task_ids = {json.dumps([task_id, model, force]): task_id for task_id in wanted}
    answers = _ask(job, task_set, task_ids, endpoint)
    for key, entry in answers.values.items():
        file.put(task_ids[key], entry, model)
    errors = {task_ids[key]: reason for key, reason in answers.unusable.items()}
    file.errors |= errors
    if file.sources or file.errors:
        file.save()
    if answers.stop and answers.values:
        notice(f"What is done is in {file.path}; run the command again to continue.")
    answers.raise_if_stopped()
    return errors


def _ask(job: Job, task_set: TaskSet, task_ids: dict[str, str], endpoint: Endpoint) -> Answers[Entry]:
    questions = {key: job.messages(task_set.tasks[task_id]) for key, task_id in task_ids.items()}
    answers = ask_all(endpoint, job.name, questions, job.read, label=job.activity, retries=_RETRIES)
    endpoint.usage.show()
    return answers
