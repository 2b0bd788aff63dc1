"""Labelling or describing a set: one call a task, added to what is there, resumable through a journal."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.journal import Journal
from arcgen.core.rating import Rating
from arcgen.core.seeds import derive_rng
from arcgen.core.storage import data_dir, write_json
from arcgen.core.tasks import Pair, Task
from arcgen.core.terminal import notice
from arcgen.endpoint.batch import Answers, ask_all, journaled_answers
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.options import EndpointOptions, endpoint_configured
from arcgen.labelling.files import LabelFile, anchors_of
from arcgen.labelling.jobs import DESCRIBE, LABEL, TEST_TASKS, Entry, Job, disguised, rater_name
from arcgen.sets.labels import SHIPPED, main_rater, path_beside
from arcgen.sets.public import EVALUATION_SET, PUBLIC_SETS, load_public
from arcgen.sets.reference import (
    DESCRIPTIONS_FILE,
    LABELS_FILE,
    TASKS_FILE,
    Reference,
    labels_path,
    reference_for,
    shipped_labels,
    shipped_ratings,
)
from arcgen.sets.runfolder import SEPARATED
from arcgen.sets.taskfiles import TaskSet, read_tasks
from arcgen.stats.difficulty import Difficulty, judge_difficulty
from arcgen.stats.verdicts import MIN_VALUES

_RETRIES = 2

Source = str | Path | None


@dataclass(frozen=True)
class Labelled:
    """All that is known of the set's tasks now, from this call or an earlier one, by task id."""

    task_set: TaskSet
    categories: dict[str, str] = field(default_factory=dict)
    mechanics: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    ratings: dict[str, Rating] = field(default_factory=dict)
    rater: str | None = None
    # The tasks that this call could not do, each with the reason.
    errors: dict[str, str] = field(default_factory=dict)
    # How many of the entries are copies of the package's own.
    shipped: int = 0
    # None after a test.
    path: Path | None = None
    # The set against its reference. None if the reference itself was labelled.
    difficulty: Difficulty | None = None


def label_tasks(
    tasks: Source = None,
    *,
    reference: Source = None,
    endpoint: EndpointOptions | None = None,
    out: Source = None,
    limit: int | None = None,
    force: bool = False,
    test: bool = False,
) -> Labelled:
    """Label and rate `tasks` and compare them with their reference; without `tasks`, label the reference.

    If it is stopped, it saves what it has before it raises, and the same call continues.
    """
    return _Batch(LABEL, tasks, reference, endpoint, limit, force).run(out, test)


def describe_tasks(
    tasks: Source = None,
    *,
    reference: Source = None,
    endpoint: EndpointOptions | None = None,
    out: Source = None,
    limit: int | None = None,
    force: bool = False,
    test: bool = False,
) -> Labelled:
    """Put the rule of each of `tasks`, or else of the reference's, into words. Otherwise as `label_tasks`."""
    return _Batch(DESCRIBE, tasks, reference, endpoint, limit, force).run(out, test)


class _Batch:
    def __init__(
        self,
        job: Job,
        tasks: Source,
        reference: Source,
        options: EndpointOptions | None,
        limit: int | None,
        force: bool,
    ) -> None:
        if limit is not None and limit < 1:
            raise InputError(f"the limit must be 1 or more, not {limit}")
        self._job, self._force = job, force
        self._options = options or EndpointOptions()
        self._rater = rater_name(self._options)
        if tasks is not None and not endpoint_configured():
            raise InputError("--tasks needs an endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL")
        self._set = read_tasks(next(each for each in (tasks, reference, EVALUATION_SET) if each is not None))
        self._set.require_examples()
        # What the set is compared with; None if it is the reference itself.
        self._reference = None if tasks is None else reference_for(self._set, reference)
        self._chosen = list(islice(self._set.tasks, limit))
        self._shipped_name = "" if self._set.path else self._set.name
        if not endpoint_configured():
            self._announce_shipped()

    def run(self, out: Source, test: bool) -> Labelled:
        if test:
            return self._try_out()
        path = self._destination(None if out is None else Path(out))
        journal_path = path.with_name(f".{path.name}.journal")
        errors: dict[str, str] = {}
        with Journal(journal_path) as journal:
            file = LabelFile(path, self._job, self._set)
            file.refuse_other_content()
            self._copy_default_reference()
            if endpoint_configured():
                # Flags are not saved here as a run's are, so a budget is this command's own.
                errors = self._add_paid(file, Endpoint(self._options, journal, budget_from_now=True))
            else:
                self._add_shipped(file)
        if endpoint_configured() or not journal.entries("reply"):
            journal_path.unlink(missing_ok=True)
        return self._outcome(file, errors)

    def _announce_shipped(self) -> None:
        if not shipped_ratings(self._shipped_name):
            raise InputError(
                f"no labels are shipped for {self._set.name}, so this needs an endpoint: "
                "set OPENAI_API_KEY or OPENAI_BASE_URL"
            )
        notice(
            "No endpoint is configured, so these are the shipped, model-labelled entries; no call is made."
        )

    def _destination(self, out: Path | None) -> Path:
        own = (path_beside if self._reference else labels_path)(self._set, self._job.sections[0])
        path = out or own
        if path.is_dir():
            raise InputError(f"--out {path} is a folder; name a file")
        reserved = {(data_dir() / name).resolve() for name in (LABELS_FILE, DESCRIPTIONS_FILE, TASKS_FILE)}
        if path.resolve() in reserved - {own.resolve()}:
            raise InputError(f"{path} is kept for the public set's own entries; choose another --out")
        folder = path.resolve().parent
        is_set = self._set.path and not self._set.run and folder == self._set.path.resolve()
        if folder.name == SEPARATED or (out and is_set):
            raise InputError(f"every .json in {path.parent} is read as a task; choose an --out outside it")
        return path

    def _copy_default_reference(self) -> None:
        """Other tools read the public tasks from beside their labels."""
        path = data_dir() / TASKS_FILE
        if self._reference is None and self._shipped_name == EVALUATION_SET and not path.exists():
            write_json(path, {key: task.to_json() for key, task in self._set.tasks.items()}, indent=None)

    def _shipped_entry(self, task_id: str) -> Entry:
        texts = {name: shipped_labels(self._shipped_name)[name][task_id] for name in self._job.sections}
        return Entry(texts, shipped_ratings(self._shipped_name)[task_id] if self._job.rates else None)

    def _add_shipped(self, file: LabelFile) -> None:
        for task_id in self._chosen:
            texts, rating = self._shipped_entry(task_id)
            entry = Entry(texts | file.texts(task_id), file.ratings.get(SHIPPED, {}).get(task_id, rating))
            file.put(task_id, entry, SHIPPED, SHIPPED, keep_texts=file.has_texts(task_id))
        file.save()

    def _try_out(self) -> Labelled:
        chosen = self._chosen[:TEST_TASKS]
        if not endpoint_configured():
            return self._labelled({task_id: self._shipped_entry(task_id) for task_id in chosen}, SHIPPED)
        endpoint = Endpoint(self._options, None)
        answers = self._ask(endpoint, {task_id: self._shown(task_id) for task_id in chosen})
        endpoint.usage.show()
        answers.raise_if_stopped()
        labelled = self._labelled(dict(sorted(answers.values.items())), self._rater)
        return replace(labelled, errors=answers.unusable)

    def _add_paid(self, file: LabelFile, endpoint: Endpoint) -> dict[str, str]:
        """Ask for what is not done, save the file, and return the errors."""
        model, rater = self._options.model, self._rater
        if self._reference:
            file.check_reference(self._reference)
        self._recover(file, endpoint)
        wanted = [task_id for task_id in self._chosen if self._force or not file.is_done(task_id, rater)]
        done = len(self._chosen) - len(wanted)
        notice(f"{self._job.activity} {len(wanted)} tasks with {model}; {done} are done already.")
        ids = {json.dumps([task_id, model, self._force, rater]): task_id for task_id in wanted}
        answers = self._ask(endpoint, {key: self._shown(task_id) for key, task_id in ids.items()})
        for key, entry in answers.values.items():
            file.put(ids[key], entry, model, rater, keep_texts=not self._force and file.has_texts(ids[key]))
        errors = {ids[key]: reason for key, reason in answers.unusable.items()}
        file.errors |= errors
        if self._reference and not answers.stop:
            answers.stop = self._rate_baseline(file, endpoint, self._reference).stop
        if file.sources or file.errors:
            file.save()
        endpoint.usage.show()
        if answers.stop and file.sources:
            notice(f"What is done is in {file.path}; run the command again to continue.")
        answers.raise_if_stopped()
        return errors

    def _recover(self, file: LabelFile, endpoint: Endpoint) -> None:
        """A killed run's replies go into the file even if this run is shorter or uses another model."""
        for key, entry in journaled_answers(endpoint, self._job.name, self._job.read).items():
            match json.loads(key):
                case [task_id, model, bool(was_forced), *named]:
                    # Journals from before there were ratings name no rater.
                    rater = named[0] if named else model
                    if was_forced or not file.is_done(task_id, rater):
                        keep_texts = not was_forced and file.has_texts(task_id)
                        file.put(task_id, entry, model, rater, keep_texts=keep_texts)
                case [task_id, rater, digest] if self._reference and digest == self._reference.fingerprint:
                    if entry.rating:
                        file.put_baseline(task_id, entry.rating, rater, self._reference)

    def _rate_baseline(self, file: LabelFile, endpoint: Endpoint, reference: Reference) -> Answers[Entry]:
        """Have the model that rated the set rate what it is compared with, since raters differ."""
        rater = self._rater
        known = {} if self._force else file.baseline(rater, reference)
        rated = [key for key in self._set.tasks if key in file.ratings.get(rater, {})]
        wanted = [key for key in _baseline_tasks(self._set, rated, reference) if key not in known]
        if wanted:
            notice(
                f"Rating {len(wanted)} disguised tasks of {reference.title} with {rater}, to compare with."
            )
        ids = {json.dumps([task_id, rater, reference.fingerprint]): task_id for task_id in wanted}
        answers = self._ask(
            endpoint, {key: disguised(each, reference.tasks[each]) for key, each in ids.items()}
        )
        for key, entry in answers.values.items():
            if entry.rating:
                file.put_baseline(ids[key], entry.rating, rater, reference)
        return answers

    def _shown(self, task_id: str) -> Task:
        """A reference's task is always rated in disguise, and so is a public one in the user's own file."""
        task = self._set.tasks[task_id]
        if self._job.rates and (self._reference is None or self._set.path is None or _is_public(task)):
            return disguised(task_id, task)
        return task

    def _ask(self, endpoint: Endpoint, tasks: Mapping[str, Task]) -> Answers[Entry]:
        job = self._job
        questions = {key: job.messages(task) for key, task in tasks.items()}
        return ask_all(endpoint, job.name, questions, job.read, label=job.activity, retries=_RETRIES)

    def _labelled(self, entries: Mapping[str, Entry], rater: str | None) -> Labelled:
        def section(name: str) -> dict[str, str]:
            return {key: entry.texts[name] for key, entry in entries.items() if name in entry.texts}

        ratings = {key: entry.rating for key, entry in entries.items() if entry.rating}
        texts = section("categories"), section("mechanics"), section("descriptions")
        return Labelled(self._set, *texts, ratings, rater if ratings else None)

    def _outcome(self, file: LabelFile, errors: dict[str, str]) -> Labelled:
        rater, ratings = main_rater(file.ratings, self._set.tasks)
        entries = {
            key: Entry(texts, ratings.get(key)) for key in self._set.tasks if (texts := file.texts(key))
        }
        difficulty = None
        if self._job.rates and (reference := self._reference):
            anchors = list(anchors_of(self._set).values())
            difficulty = judge_difficulty(file.evidence(self._set, reference), reference, anchors)
        return replace(
            self._labelled(entries, rater),
            errors=errors,
            shipped=sum(map(file.is_shipped, entries)),
            path=file.path,
            difficulty=difficulty,
        )


def _baseline_tasks(task_set: TaskSet, rated: list[str], reference: Reference) -> list[str]:
    """The anchors of the rated tasks, or else a sample of the reference that is as large."""
    if len(rated) < MIN_VALUES:
        return []
    anchors = anchors_of(task_set)
    paired = [anchors[key] for key in rated if anchors.get(key) in reference.tasks]
    if len(paired) >= MIN_VALUES:
        return list(dict.fromkeys(paired))
    # One fixed order, so that a larger sample holds every smaller one.
    return derive_rng("sample").sample(sorted(reference.tasks), len(reference.tasks))[: len(rated)]


def _is_public(task: Task) -> bool:
    return frozenset(task.train) in _public_examples()


@cache
def _public_examples() -> set[frozenset[Pair]]:
    return {frozenset(task.train) for name in PUBLIC_SETS for task in load_public(name).values()}
