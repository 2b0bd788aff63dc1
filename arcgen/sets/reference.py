"""The reference: the set, with its labels and ratings, that a private set is matched to."""

import json
import shlex
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from statistics import fmean, median_low
from typing import Any, NamedTuple, Self

from arcgen.core.errors import InputError
from arcgen.core.fingerprint import fingerprint
from arcgen.core.rating import Rating
from arcgen.core.storage import MIB, data_dir, read_json, write_json
from arcgen.core.tasks import MalformedError, Task, shape
from arcgen.sets.labels import SHIPPED, LabelDocument, main_rater, path_beside, ratings_to_json
from arcgen.sets.public import EVALUATION_SET, FINGERPRINTS, PUBLIC_SETS, TITLES
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import TaskSet, read_tasks

TASKS_FILE = "arc_agi_eval.json"
LABELS_FILE = "arc_agi_eval_categories.json"
DESCRIPTIONS_FILE = "arc_agi_eval_descriptions.json"
# In a run folder. A run without one belongs to the default reference.
SAVED_FILE = "reference.json"

MAX_REFERENCE_TASKS = 10_000
_MAX_SAVED_BYTES = 512 * MIB
_SAVED_VERSION = 1
_SHIPPED_FILES = {EVALUATION_SET: "eval_labels.jsonl", "arc-agi-2/eval": "arc2_eval_labels.jsonl"}
_SECTIONS = {"categories": "category", "mechanics": "mechanic", "descriptions": "description"}


@dataclass(frozen=True)
class ReferenceId:
    """Which reference a plan, a run or a score belongs to. Two are equal if their tasks are."""

    name: str = field(compare=False)
    fingerprint: str
    # Where the user's own set was read from; None for a public set.
    path: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.name if self.name in PUBLIC_SETS else f"{self.name} (fingerprint {self.fingerprint[:12]})"

    @property
    def title(self) -> str:
        """For use in a sentence, such as "the ARC-AGI-1 evaluation set"."""
        return TITLES.get(self.name, f"the reference {self.name}")

    def to_json(self, *, with_path: bool = False) -> dict[str, str]:
        """Without its path, this is safe to publish."""
        path = {"path": self.path} if with_path and self.path else {}
        return {"name": self.name, "fingerprint": self.fingerprint, **path}

    @classmethod
    def from_json(cls, value: object, place: str) -> Self:
        """A public set's name alone will do."""
        entry = {"name": value} if isinstance(value, str) else value if isinstance(value, dict) else {}
        name, path = entry.get("name"), entry.get("path")
        if isinstance(name, str) and isinstance(path, str | None):
            digest = entry.get("fingerprint", FINGERPRINTS.get(name))
            if isinstance(digest, str):
                return cls(name, digest, path)
        names = ", ".join(PUBLIC_SETS)
        raise InputError(f'{place}: reference: expected one of {names}, or a "name" and a "fingerprint"')

    def require(self, other: "ReferenceId", owner: str) -> None:
        """Refuse another reference than this one, which is `owner`'s."""
        if other != self:
            raise InputError(
                f"{owner} belongs to the reference {self}, not to {other}. Two references cannot be mixed; "
                f"use --reference {shlex.quote(self.path or self.name)}, or leave the flag out"
            )


DEFAULT_REFERENCE = ReferenceId(EVALUATION_SET, FINGERPRINTS[EVALUATION_SET])


class Style(NamedTuple):
    """What a prompt may say of a reference. None of it shows a grid, a rule or a file's name."""

    title: str
    median_rows: int
    median_cols: int
    mean_colors: float
    mean_train_pairs: float
    share_several_tests: float
    mean_level: float | None


@dataclass(frozen=True, eq=False)
class Reference:
    """Labels, descriptions and ratings are by task id. The user's own set may lack any of them."""

    identity: ReferenceId
    tasks: dict[str, Task]
    categories: dict[str, str]
    mechanics: dict[str, str]
    descriptions: dict[str, str]
    # All by one rater.
    ratings: dict[str, Rating]
    rater: str | None
    user_labelled: int
    user_described: int

    @property
    def name(self) -> str:
        """A public set's name, or the name of the user's file or folder."""
        return self.identity.name

    @property
    def fingerprint(self) -> str:
        return self.identity.fingerprint

    @property
    def is_public(self) -> bool:
        return self.name in PUBLIC_SETS

    @property
    def title(self) -> str:
        return self.identity.title

    @cached_property
    def shipped_ratings(self) -> dict[str, Rating]:
        """The only ratings on the scale of the built-in author's forecasts. Most sets have none."""
        copied = (name for name, digest in FINGERPRINTS.items() if digest == self.fingerprint)
        return {
            key: rating
            for name in copied
            for key, rating in shipped_ratings(name).items()
            if key in self.tasks
        }

    @cached_property
    def color_frequency(self) -> dict[int, int]:
        """For each non-zero colour, the number of tasks that use it. An all-black task counts as blue."""
        return dict(sorted(Counter(c for task in self.tasks.values() for c in task.palette or (1,)).items()))

    @cached_property
    def style(self) -> Style:
        tasks = self.tasks.values()
        rows, cols = zip(*(shape(pair.input) for task in tasks for pair in task.pairs), strict=True)
        return Style(
            title=TITLES.get(self.name, "a set of ARC-style puzzles"),
            median_rows=median_low(rows),
            median_cols=median_low(cols),
            mean_colors=sum(self.color_frequency.values()) / len(tasks),
            mean_train_pairs=fmean(len(task.train) for task in tasks),
            share_several_tests=fmean(len(task.test) > 1 for task in tasks),
            mean_level=fmean(rating.level for rating in self.ratings.values()) if self.ratings else None,
        )

    @property
    def labelling_command(self) -> str:
        return f"python label_eval_tasks.py --reference {shlex.quote(self.identity.path or self.name)}"

    def label_sources(self) -> dict[str, dict[str, int]]:
        counts = {
            "labels": (self.user_labelled, len(self.categories.keys() | self.mechanics.keys())),
            "descriptions": (self.user_described, len(self.descriptions)),
        }
        return {name: {"user": own, SHIPPED: total - own} for name, (own, total) in counts.items()}


@cache
def _shipped_rows(name: str) -> list[dict[str, Any]]:
    if name not in _SHIPPED_FILES:
        return []
    text = files("arcgen").joinpath(f"data/{_SHIPPED_FILES[name]}").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


@cache
def shipped_labels(name: str = EVALUATION_SET) -> dict[str, dict[str, str]]:
    """The package's model-labelled `categories`, `mechanics` and `descriptions` of a public set, by id."""
    return {
        section: {row["id"]: row[key] for row in _shipped_rows(name)} for section, key in _SECTIONS.items()
    }


@cache
def shipped_ratings(name: str = EVALUATION_SET) -> dict[str, Rating]:
    return {row["id"]: Rating(row["level"], row["solve_chance"]) for row in _shipped_rows(name)}


def load_reference(name_or_path: str | Path | None = None) -> Reference:
    """Load a public set or anything that `read_tasks` takes. The default is arc-agi-1/eval.

    The user's labels and descriptions win over the shipped ones, task by task. Ratings are all taken from
    whoever has rated the most tasks, so that they are on one scale.
    """
    return as_reference(read_tasks(EVALUATION_SET if name_or_path is None else name_or_path))


def as_reference(task_set: TaskSet) -> Reference:
    task_set.require_examples()
    if (count := len(task_set.tasks)) > MAX_REFERENCE_TASKS:
        raise InputError(
            f"{task_set.name}: {count:,} tasks, but a reference holds {MAX_REFERENCE_TASKS:,} at most; "
            "use a random sample of it"
        )
    if task_set.path is None:
        identity = ReferenceId(task_set.name, FINGERPRINTS[task_set.name])
    else:
        path = task_set.path.resolve()
        identity = ReferenceId(path.name, fingerprint(task_set.tasks.values()), str(path))
    labels, descriptions = (
        LabelDocument.read(labels_path(task_set, section)) for section in ("categories", "descriptions")
    )
    if run := task_set.run:
        sentences = {key: sentence for key in task_set.tasks if (sentence := run.sentence(key))}
        texts = sentences | descriptions.texts("descriptions")
        descriptions = LabelDocument(descriptions.place, {"descriptions": texts})
    return _labelled(identity, task_set.tasks, labels, descriptions)


def labels_path(task_set: TaskSet, section: str) -> Path:
    """The file in which this set, as a reference, has its "categories" or its "descriptions"."""
    if task_set.path is None and task_set.name == EVALUATION_SET:
        return data_dir() / (LABELS_FILE if section == "categories" else DESCRIPTIONS_FILE)
    return path_beside(task_set, section)


def _labelled(
    identity: ReferenceId, tasks: dict[str, Task], labels: LabelDocument, descriptions: LabelDocument
) -> Reference:
    shipped = shipped_labels(identity.name)

    def users(document: LabelDocument, section: str) -> dict[str, str]:
        sources = document.texts("sources")
        return {
            key: text
            for key, text in document.texts(section).items()
            if key in tasks and (sources.get(key) != SHIPPED or text != shipped[section].get(key))
        }

    categories, mechanics = users(labels, "categories"), users(labels, "mechanics")
    sentences = users(descriptions, "descriptions")
    by_rater = labels.ratings()
    by_rater[SHIPPED] = shipped_ratings(identity.name) | by_rater.get(SHIPPED, {})
    rater, ratings = main_rater(by_rater, tasks)
    return Reference(
        identity=identity,
        tasks=tasks,
        categories=shipped["categories"] | categories,
        mechanics=shipped["mechanics"] | mechanics,
        descriptions=shipped["descriptions"] | sentences,
        ratings=ratings,
        rater=rater,
        user_labelled=len(categories.keys() | mechanics.keys()),
        user_described=len(sentences),
    )


def save_reference(reference: Reference, folder: Path) -> None:
    """Record a run's reference. The user's own set is copied, so that the run outlives that file."""
    content: dict[str, Any] = {"format_version": _SAVED_VERSION, **reference.identity.to_json(with_path=True)}
    if not reference.is_public:
        content |= {section: getattr(reference, section) for section in _SECTIONS}
        content["ratings"] = ratings_to_json({reference.rater or "": reference.ratings})
        content["tasks"] = {key: task.to_json() for key, task in reference.tasks.items()}
    write_json(folder / SAVED_FILE, content, indent=None)


def reference_for(source: TaskSet | RunFolder | None, flag: str | Path | None = None) -> Reference:
    """A run's own reference, or else the one that `--reference` names, or else the default.

    A flag that names another reference than the run's own is an error.
    """
    run = source.run if isinstance(source, TaskSet) else source
    if run is None:
        return load_reference(flag)
    own = _saved_reference(run.path / SAVED_FILE)
    if flag is not None:
        own.identity.require(load_reference(flag).identity, f"the run {run.path}")
    return own


def shared_reference(task_set: TaskSet, asked: str | Path | Reference | None = None) -> Reference:
    """Like `reference_for`, for a set that may hold several runs. They must all have the same one."""
    runs = [part.run for part in task_set.by_run() if part.run]
    reference = asked if isinstance(asked, Reference) else reference_for(next(iter(runs), None), asked)
    for run in runs if isinstance(asked, Reference) else runs[1:]:
        reference_for(run).identity.require(reference.identity, f"the run {run.path}")
    return reference


def _saved_reference(path: Path) -> Reference:
    if not path.exists():
        return load_reference()
    content = read_json(path, _MAX_SAVED_BYTES)
    identity = ReferenceId.from_json(content, str(path))
    if isinstance(content, dict) and content.get("format_version", _SAVED_VERSION) != _SAVED_VERSION:
        raise InputError(f"{path}: written by a newer release; upgrade arc-task-gen to open it")
    if identity.name in PUBLIC_SETS:
        return load_reference(identity.name)
    damaged = InputError(f"{path}: the run's copy of its reference is damaged; restore it from a backup")
    if not isinstance(content.get("tasks"), dict):
        raise damaged
    try:
        tasks = {key: Task.from_json(task) for key, task in content["tasks"].items()}
    except MalformedError as error:
        raise damaged from error
    if fingerprint(tasks.values()) != identity.fingerprint:
        raise damaged
    document = LabelDocument(str(path), content)
    return _labelled(identity, tasks, document, document)
