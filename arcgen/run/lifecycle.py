"""Taking a run from its plan to its files, however it ends."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arcgen.authors.author import Author
from arcgen.core.errors import ArcgenError, InputError, Stopped
from arcgen.core.fingerprint import fingerprint
from arcgen.core.journal import peek
from arcgen.core.storage import data_dir
from arcgen.core.terminal import notice
from arcgen.endpoint.options import endpoint_configured
from arcgen.endpoint.usage import Usage
from arcgen.plan import Plan, reference_of_plan
from arcgen.run.assessor import Assessor
from arcgen.run.exclusions import ExcludedSet, read_exclusions, stored_exclusions
from arcgen.run.history import History
from arcgen.run.loop import Pipeline
from arcgen.run.outputs import write_outputs
from arcgen.run.recovery import recover
from arcgen.run.saved import Saved, resumable_folder
from arcgen.run.settings import Settings
from arcgen.run.state import Run
from arcgen.sets.reference import Reference
from arcgen.sets.review import rejected_ids
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.scored import scorings
from arcgen.stats.sanity import Comparison

Paths = str | Path | Iterable[str | Path]


@dataclass(frozen=True)
class Outcome:
    """How a run ended. Whatever `stopped` says, all that was accepted is in the folder."""

    folder: RunFolder
    settings: Settings
    task_count: int
    unfilled: dict[int, Counter[str]]
    max_rounds: int
    comparison: Comparison | None
    usage: Usage | None
    stopped: Stopped | KeyboardInterrupt | None
    # None until the set is finished.
    fingerprint: str | None
    # The replacements that this call made for the user: old id to new id.
    replaced: dict[str, str]
    # How many attempts at the unfilled slots were lost to the limit on a reply's length.
    cut_attempts: int


def generate(
    plan: Plan,
    settings: Settings | None = None,
    generations_dir: str | Path | None = None,
    *,
    reference: Reference | str | Path | None = None,
    exclude: Paths = (),
) -> Outcome:
    """Fill a plan in a new run folder. No rule, idea or grid of the sets in `exclude` comes back."""
    settings = settings or Settings()
    _require_endpoint(settings)
    reference = reference_of_plan(plan, reference)
    excluded = read_exclusions(_listed(exclude))
    saved = Saved(plan, settings, reference.identity, tuple(one.about for one in excluded))
    with Run.create(Path(generations_dir or data_dir() / "generations"), saved, reference, excluded) as run:
        with _removed_if_refused(run):
            author = _open_author(run, reference)
        notice(f"Run folder: {run.folder.path}")
        return _complete(run, author, _history(run, author, excluded), reference)


def resume(
    path: str | Path,
    *,
    replace: Paths = (),
    n: int | None = None,
    per_mechanic: int | None = None,
    exclude: Paths = (),
    reference: str | Path | None = None,
    **settings: Any,
) -> Outcome:
    """Fill what is open in a run. A call that is refused leaves the run's tasks and settings as they were.

    `replace` takes ids and review files. `n` or `per_mechanic` extends the plan. `settings` are those of
    `Settings` and `EndpointOptions` that are to change, such as `max_calls=500`.
    """
    task_ids = _ids_to_replace(_listed(replace))
    with Run(resumable_folder(Path(path)).path) as run:
        own = run.saved.open_reference(run.folder, reference)
        stored = stored_exclusions(run.folder, run.saved.excluded)
        excluded = read_exclusions(_listed(exclude), stored, run.folder)
        added = [one for one in excluded if one not in stored]
        run.saved = run.saved.amended(own, n, per_mechanic, settings, [one.about for one in excluded])
        _require_endpoint(run.settings)
        notice(f"Author: {run.settings.author_text}. A run keeps the kind of author that it began with.")
        recover(run)
        run.forgive_failures()
        slots = run.slots_of(task_ids)
        scored = {key for scoring in scorings(run.folder.path) for key in scoring.task_ids}
        author = _open_author(run, own)
        history = _history(run, author, excluded, slots)
        if added:
            _refuse_repeats(run, history, slots)
        for one in added:
            one.save(run.folder)
        if replace:
            after = " The set has been scored, and its card will say so." if slots and scored else ""
            notice(f"Replacing {len(slots)} of the tasks.{after}")
        run.begin(slots)
        return _complete(run, author, history, own, scored)


def _listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)


def _ids_to_replace(words: Iterable[str | Path]) -> list[str]:
    """Each word is an id, several joined by commas, or a review file."""
    task_ids = []
    for word in words:
        parts = str(word).replace(",", " ").split()
        are_ids = isinstance(word, str) and all(map(str.isalnum, parts))
        if not parts:
            raise InputError("--replace was given an empty id")
        is_file = os.path.isfile(word)  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        task_ids += parts if are_ids and not is_file else rejected_ids(Path(word))
    return task_ids


def _require_endpoint(settings: Settings) -> None:
    if settings.author != "builtin" and not endpoint_configured():
        raise InputError(
            f"the {settings.author} author needs an endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL"
        )


@contextmanager
def _removed_if_refused(run: Run) -> Iterator[None]:
    try:
        yield
    except ArcgenError:
        if not peek(run.journal.path, "reply"):
            run.journal.close()
            shutil.rmtree(run.folder.path)
        raise


def _open_author(run: Run, reference: Reference) -> Author:
    settings = run.settings
    if settings.author == "builtin":
        from arcgen.authors.builtin.author import BuiltinAuthor

        return BuiltinAuthor(run.plan.slots, reference, settings.endpoint.max_workers)

    from arcgen.authors.opening import open_model_author

    return open_model_author(
        settings.author,
        settings.endpoint,
        run.journal,
        reference,
        run.plan.slots,
        settings.secret,
        settings.dedup_threshold,
        settings.eval_threshold,
    )


def _history(run: Run, author: Author, excluded: list[ExcludedSet], leaving: Sequence[int] = ()) -> History:
    history = History(author)
    history.exclude(excluded)
    history.remember(run.ledger, {*leaving, *run.ledger.reopened})
    history.mention_unrunnable()
    return history


def _refuse_repeats(run: Run, history: History, leaving: Sequence[int]) -> None:
    staying = (kept for index, kept in run.ledger.kept.items() if index not in leaving)
    if repeats := sorted(kept.task_id for kept in staying if history.repeats_excluded(kept)):
        raise InputError(
            f"{len(repeats)} of this run's tasks repeat the excluded sets already, so nothing was changed. "
            f"To be rid of them, add --replace {','.join(repeats)}"
        )


def _complete(
    run: Run, author: Author, history: History, reference: Reference, scored: Iterable[str] = ()
) -> Outcome:
    stopped: Stopped | KeyboardInterrupt | None = None
    comparison = None
    before = run.ledger.tasks
    with Assessor(
        reference, local_slots=len(run.open_slots) * (run.settings.author == "builtin")
    ) as assessor:
        try:
            Pipeline(run, author, history, reference, scored).fill()
        except (Stopped, KeyboardInterrupt) as stop:
            stopped = stop
        try:
            comparison = write_outputs(run, reference, author, assessor)
        except OSError as error:
            stopped = stopped or Stopped(f"cannot write to {run.folder.path}: {error.strerror or error}")
        except Stopped as stop:
            stopped = stopped or stop
    ledger = run.ledger
    return Outcome(
        folder=RunFolder(run.folder.path),
        settings=run.settings,
        task_count=len(ledger.kept),
        unfilled={i: Counter(one.reason for one in ledger.failures[i].values()) for i in run.open_slots},
        max_rounds=run.max_rounds,
        comparison=comparison,
        usage=author.usage,
        stopped=stopped,
        fingerprint=fingerprint(ledger.tasks.values()) if run.finished and comparison else None,
        replaced={old: new for new, old in ledger.replacements.items() if new not in before},
        cut_attempts=sum(one.was_cut for i in run.open_slots for one in ledger.failures[i].values()),
    )
