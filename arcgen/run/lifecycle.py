"""Taking a run from its plan to its files, however it ends."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arcgen.authors.author import Author
from arcgen.core.errors import ArcgenError, InputError, Stopped
from arcgen.core.storage import data_dir
from arcgen.core.terminal import notice
from arcgen.endpoint.options import endpoint_configured
from arcgen.endpoint.usage import Usage
from arcgen.plan import Plan
from arcgen.run.loop import Pipeline
from arcgen.run.outputs import write_outputs
from arcgen.run.settings import Settings
from arcgen.run.state import Run
from arcgen.sets.reference import Reference, load_reference
from arcgen.sets.runfolder import RunFolder
from arcgen.stats.sanity import Comparison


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


def generate(plan: Plan, settings: Settings | None = None, generations_dir: Path | None = None) -> Outcome:
    """Fill a plan in a new run folder."""
    settings = settings or Settings()
    reference = load_reference()
    _require_endpoint(settings)
    with Run.create(Path(generations_dir or data_dir() / "generations"), plan, settings) as run:
        try:
            author = _open_author(run, reference)
        except ArcgenError:
            if run.journal.path.stat().st_size == 0:
                run.journal.close()
                shutil.rmtree(run.folder.path)
            raise
        notice(f"Run folder: {run.folder.path}")
        return _complete(run, author, reference)


def resume(
    folder: RunFolder, plan: Plan, settings: Settings, replace: Sequence[str] | None = None
) -> Outcome:
    """Fill what is still open in a run, after taking out the tasks to `replace`."""
    reference = load_reference()
    _require_endpoint(settings)
    with Run(folder, plan, settings) as run:
        slots = run.slots_of(replace or ())
        author = _open_author(run, reference)
        if replace is not None:
            notice(f"Replacing {len(slots)} of the tasks.")
            run.reopen(slots)
        return _complete(run, author, reference)


def _require_endpoint(settings: Settings) -> None:
    if settings.author != "builtin" and not endpoint_configured():
        raise InputError(
            f"the {settings.author} author needs an endpoint: set OPENAI_API_KEY or OPENAI_BASE_URL"
        )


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


def _complete(run: Run, author: Author, reference: Reference) -> Outcome:
    stopped: Stopped | KeyboardInterrupt | None = None
    comparison = None
    try:
        Pipeline(run, author, reference).fill()
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = stop
    try:
        comparison = write_outputs(run, reference, author.report())
    except OSError as error:
        stopped = stopped or Stopped(f"cannot write to {run.folder.path}: {error.strerror or error}")
    unfilled = {index: Counter(failure.reason for failure in run.failures[index]) for index in run.open_slots}
    return Outcome(
        run.folder, run.settings, len(run.kept), unfilled, run.max_rounds, comparison, author.usage, stopped
    )
