"""What has been written about a set's tasks, and adding to such a file without losing what is there."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.rating import Rating
from arcgen.core.storage import write_json
from arcgen.labelling.jobs import DESCRIBE, LABEL, Entry, Job
from arcgen.sets.labels import (
    SHIPPED,
    LabelDocument,
    main_rater,
    path_beside,
    rating_from_json,
    ratings_to_json,
)
from arcgen.sets.reference import Reference, as_reference, shipped_labels, shipped_ratings
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import TaskSet
from arcgen.stats.difficulty import UNKNOWN, Evidence, judge_difficulty

# The source of an entry in a file that does not say who made it.
_UNKNOWN_SOURCE = "user"


@dataclass(frozen=True)
class SetLabels:
    """Each by task id. A task that has not been labelled is left out."""

    categories: dict[str, str]
    mechanics: dict[str, str]
    descriptions: dict[str, str]


def labels_beside(task_set: TaskSet) -> SetLabels:
    """What labelling and describing have written for this set, over the shipped labels of a public one."""
    if task_set.path is None:
        public = as_reference(task_set)
        return SetLabels(public.categories, public.mechanics, public.descriptions)
    sections = {}
    for job in (LABEL, DESCRIBE):
        document = LabelDocument.read(path_beside(task_set, job.sections[0]))
        for name in job.sections:
            sections[name] = {
                key: text for key, text in document.texts(name).items() if key in task_set.tasks
            }
    return SetLabels(**sections)


def ratings_of(task_set: TaskSet) -> Evidence | None:
    """The best ratings known of a set's tasks, all on one scale: its label file's, else its run's."""
    if task_set.path is None:
        public = as_reference(task_set)
        return Evidence("rated", public.rater, public.ratings) if public.ratings else None
    rater, ratings = main_rater(_labels_file(task_set).ratings, task_set.tasks)
    return Evidence("rated", rater, ratings) if ratings else recorded_ratings(task_set)


def evidence_for(task_set: TaskSet, reference: Reference) -> Evidence | None:
    """The best evidence for `compare`: the label file's if it allows a comparison, else the run's."""
    if task_set.path is None:
        best = ratings_of(task_set)
        return best and with_baseline(best, task_set, ratings_by(best.rater, reference))
    filed = _labels_file(task_set).evidence(task_set, reference)
    if judge_difficulty(filed, reference).method != UNKNOWN or not (recorded := recorded_ratings(task_set)):
        return filed
    if recorded.method == "forecast":
        return with_baseline(recorded, task_set, reference.shipped_ratings)
    return recorded


def ratings_by(rater: str | None, reference: Reference) -> dict[str, Rating]:
    """This rater's ratings among the reference's own."""
    if rater == reference.rater:
        return reference.ratings
    return reference.shipped_ratings if rater == SHIPPED else {}


def anchors_of(task_set: TaskSet) -> dict[str, str]:
    """The anchor of each task that has one."""
    run = task_set.run
    anchors = {key: run.provenance(key).get("anchor") for key in task_set.tasks} if run else {}
    return {key: anchor for key, anchor in anchors.items() if isinstance(anchor, str)}


def with_baseline(evidence: Evidence, task_set: TaskSet, rated: dict[str, Rating]) -> Evidence:
    """Add the ratings of the reference's tasks, which must be on the evidence's own scale."""
    anchors = {key: rated[anchor] for key, anchor in anchors_of(task_set).items() if anchor in rated}
    return replace(evidence, anchors=anchors, sample=rated)


def _labels_file(task_set: TaskSet) -> "LabelFile":
    return LabelFile(path_beside(task_set, LABEL.sections[0]), LABEL, task_set)


def recorded_ratings(task_set: TaskSet) -> Evidence | None:
    """What a run rated or forecast while it was made."""
    if (run := task_set.run) is None:
        return None

    def read(name: str) -> dict[str, Rating]:
        values = ((key, rating_from_json(run.provenance(key).get(name))) for key in task_set.tasks)
        return {key: rating for key, rating in values if rating}

    if ratings := read("rating"):
        return Evidence("rated", _rater_of(run), ratings, read("anchor_rating"))
    return Evidence("forecast", None, forecasts) if (forecasts := read("forecast")) else None


def _rater_of(run: RunFolder) -> str | None:
    # The report's difficulty may rest on later ratings by another model, so "rater" comes first.
    rater = run.report.get("rater") or run.report.get("difficulty", {}).get("rater")
    return rater if isinstance(rater, str) else None


class LabelFile:
    """A job's sections by task id, with `sources`, `errors` and `model`. Other keys in the file are kept."""

    def __init__(self, path: Path, job: Job, task_set: TaskSet) -> None:
        self.path = path
        self._job = job
        self._public_name = "" if task_set.path else task_set.name
        document = LabelDocument.read(path)
        self._content = document.content
        self.sections = {name: document.texts(name) for name in job.sections}
        self.sources = document.texts("sources")
        self.ratings = document.ratings()
        # Ratings of the tasks that the set was compared with, and the fingerprint of their reference.
        self._baseline = document.ratings("reference_ratings")
        self._baseline_of = self._content.get("reference_fingerprint")
        # The tasks whose reply had labels but no rating, each with the rater that gave it.
        self.unrated = document.texts("unrated")
        errors = self._content.get("errors")
        self.errors: dict[str, str] = errors if isinstance(errors, dict) else {}
        model = self._content.get("model")
        known = isinstance(model, str) and model.strip() and "sources" not in self._content
        for task_id in self.sections[job.sections[0]]:
            self.sources.setdefault(task_id, str(model) if known else _UNKNOWN_SOURCE)

    def refuse_other_content(self) -> None:
        if self._content and not self._content.keys() & self.sections.keys():
            wanted = self._job.sections[0]
            raise InputError(
                f'{self.path} has no "{wanted}", so it holds something else; choose another --out'
            )

    def texts(self, task_id: str) -> dict[str, str]:
        return {name: entries[task_id] for name, entries in self.sections.items() if task_id in entries}

    def is_shipped(self, task_id: str) -> bool:
        """A shipped entry that the user has edited is the user's."""
        shipped = shipped_labels(self._public_name)
        unchanged = (shipped[name].get(task_id) == text for name, text in self.texts(task_id).items())
        return self.sources.get(task_id) == SHIPPED and all(unchanged)

    def has_texts(self, task_id: str) -> bool:
        return len(self.texts(task_id)) == len(self.sections) and not self.is_shipped(task_id)

    def is_done(self, task_id: str, rater: str) -> bool:
        """Labels from before there were ratings lack one, unless a shipped rating stands in."""
        rated = (*self.ratings.values(), shipped_ratings(self._public_name))
        has_rating = any(task_id in ratings for ratings in rated) or self.unrated.get(task_id) == rater
        return self.has_texts(task_id) and (has_rating or not self._job.rates)

    def put(self, task_id: str, entry: Entry, source: str, rater: str, *, keep_texts: bool = False) -> None:
        if not keep_texts:
            for name, text in entry.texts.items():
                self.sections[name][task_id] = text
            self.sources[task_id] = source
        if entry.rating:
            # The latest rater goes last, where it wins a tie.
            self.ratings[rater] = self.ratings.pop(rater, {})
            self.ratings[rater][task_id] = entry.rating
        if source != SHIPPED:
            self.errors.pop(task_id, None)
            self.unrated.pop(task_id, None)
            if self._job.rates and not entry.rating:
                self.unrated[task_id] = rater
            self._content["model"] = source

    def baseline(self, rater: str, reference: Reference) -> dict[str, Rating]:
        """All that this rater has said of the reference's tasks, here or in the reference's own file."""
        filed = self._baseline.get(rater, {}) if self._baseline_of == reference.fingerprint else {}
        return ratings_by(rater, reference) | {key: filed[key] for key in filed if key in reference.tasks}

    def check_reference(self, reference: Reference) -> None:
        if self._baseline and self._baseline_of != reference.fingerprint:
            raise InputError(
                f"{self.path} compares these tasks with another reference than {reference.identity}; "
                "name that one with --reference, or choose another --out"
            )

    def put_baseline(self, task_id: str, rating: Rating, rater: str, reference: Reference) -> None:
        self._baseline_of = reference.fingerprint
        self._baseline.setdefault(rater, {})[task_id] = rating

    def evidence(self, task_set: TaskSet, reference: Reference) -> Evidence | None:
        rater, ratings = main_rater(self.ratings, task_set.tasks)
        if rater is None:
            return None
        return with_baseline(Evidence("rated", rater, ratings), task_set, self.baseline(rater, reference))

    def save(self) -> None:
        tables = self.sections | {"sources": self.sources, "errors": self.errors}
        if self._job.rates:
            tables["unrated"] = self.unrated
        ours: dict[str, Any] = {name: dict(sorted(table.items())) for name, table in tables.items()}
        if self._job.rates:
            ours["ratings"] = ratings_to_json(self.ratings)
        if self._baseline:
            ours["reference_fingerprint"] = self._baseline_of
            ours["reference_ratings"] = ratings_to_json(self._baseline)
        write_json(self.path, {"model": SHIPPED} | self._content | ours)
