"""The output folder: where it is, what may be written there, and how earlier results are kept."""

import itertools
import shutil
from pathlib import Path
from typing import Any

from arcgen.core.errors import InputError
from arcgen.core.storage import data_dir, make_private, write_file, write_json
from arcgen.core.terminal import notice
from arcgen.scoring.stored import SCORES, StoredScores, read_scores
from arcgen.sets.public import PUBLIC_SETS
from arcgen.sets.runfolder import SEPARATED, find_run
from arcgen.sets.taskfiles import file_stem
from arcgen.views.manifest import refuse_handouts

CHART = "scores.png"
# Not a run's own name, since --out may be a run. The reader of tasks passes over a name with this ending.
JOURNAL = "scores_journal.jsonl"
EARLIER = "earlier"
RUN_SCORES = "scores"
# In the metadata of our pictures, by which they are told from the user's.
MAKER = "arc-task-gen"

_PNG_HEAD_BYTES = 200


def output_folder(source: str, out: str | Path | None, name: str) -> Path:
    """The folder for a solver of this name. Raises if results would do harm there."""
    folder = Path(out) if out else scores_root(source) / file_stem(name)
    check_place(folder)
    tasks = Path(source)
    run = find_run(tasks)
    if folder.resolve().is_relative_to((run.path / SEPARATED if run else tasks).resolve()):
        raise InputError(f"every .json in {folder} is read as a task; choose an --out outside the set")
    _earlier_result(folder)
    return folder


def scores_root(source: str) -> Path:
    path = Path(source)
    if path.as_posix() in PUBLIC_SETS:
        return data_dir() / RUN_SCORES / "_".join(path.parts)
    if run := find_run(path):
        return run.path / RUN_SCORES
    path = path.resolve()
    if path.parent.name == SEPARATED:
        return path.parent.parent / f"{path.stem}_scores"
    return path.parent / f"{path.name if path.is_dir() else path.stem}_scores"


def check_place(folder: Path) -> None:
    """Keep results out of the folders that are made to be handed to a solver."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--out {folder} is a file; name a folder")
    inside = folder.resolve()
    if inside.name == SEPARATED:
        raise InputError(f"every .json in {folder} is read as a task; choose an --out outside the set")
    refuse_handouts(folder, "results", "an --out")


def prepare(folder: Path) -> None:
    """Make the folder private, unless it holds the user's files, whose permissions are not ours to change."""
    if not folder.exists() or not any(folder.iterdir()):
        make_private(folder)
    elif not (folder / SCORES).exists() and not (folder / JOURNAL).exists():
        notice(f"{folder} holds other files, so it gets no .gitignore. Keep the results out of git yourself.")


def save_result(folder: Path, report: dict[str, Any], chart: bytes) -> None:
    """Write a result. One that it would replace is first put by, unless it holds nothing else."""
    earlier = _earlier_result(folder)
    if earlier and not _is_superseded(earlier, StoredScores.model_validate(report)):
        places = (folder / EARLIER / str(number) for number in itertools.count(1))
        kept = next(place for place in places if not place.exists())
        kept.mkdir(mode=0o700, parents=True)
        for name in (SCORES, CHART):
            if (folder / name).exists():
                shutil.copy2(folder / name, kept)
        notice(f"The earlier result in this folder was another measurement. It is kept in {kept}.")
    write_file(folder / CHART, chart)
    write_json(folder / SCORES, report)


def _earlier_result(folder: Path) -> StoredScores | None:
    """Raises if the folder has a file under a result's name that no scoring wrote."""
    advice = "It would be replaced, so move it or choose another --out"
    try:
        earlier = read_scores(folder / SCORES) if (folder / SCORES).exists() else None
    except InputError as error:
        raise InputError(f"{error}. {advice}") from error
    # Release 0.1.0 recorded no fingerprint and did not sign its chart. Such a result is always put by.
    is_old = earlier and not earlier.fingerprint
    if (folder / CHART).exists() and not (is_old or _is_our_chart(folder / CHART)):
        raise InputError(f"{folder / CHART}: not a chart from score_tasks.py. {advice}")
    return earlier


def _is_our_chart(path: Path) -> bool:
    with path.open("rb") as stream:
        head = stream.read(_PNG_HEAD_BYTES)
    return not head or MAKER.encode() in head


def _is_superseded(earlier: StoredScores, later: StoredScores) -> bool:
    """Whether the later result is the earlier one again, or the same measurement carried further."""

    def measurement(result: StoredScores) -> list[object]:
        tasks = [one.content for one in result.sets]
        return [result.who, result.settings, result.attempts, result.fingerprint, tasks]

    if measurement(earlier) != measurement(later):
        return False
    return not earlier.finished or (earlier.sets, earlier.control) == (later.sets, later.control)
