"""`run.json`: what a run was asked to make."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from arcgen import __version__
from arcgen.core.errors import InputError
from arcgen.core.storage import write_json
from arcgen.core.validation import validated
from arcgen.plan import Plan, extend_plan, plan_from_json
from arcgen.run.settings import Settings
from arcgen.sets import runfolder
from arcgen.sets.reference import DEFAULT_REFERENCE, SAVED_FILE, Reference, ReferenceId, reference_for
from arcgen.sets.runfolder import RunFolder, find_run


@dataclass(frozen=True)
class SetName:
    name: str
    fingerprint: str
    num_tasks: int


@dataclass(frozen=True)
class Saved:
    plan: Plan
    settings: Settings
    reference: ReferenceId = DEFAULT_REFERENCE
    excluded: tuple[SetName, ...] = ()
    run_id: str = field(default_factory=lambda: secrets.token_hex(runfolder.ID_BYTES))
    # The release that began the run.
    version: str = __version__

    def open_reference(self, folder: RunFolder, named: str | Path | None) -> Reference:
        """The run's own reference. One that is `named` must be the same."""
        reference = reference_for(folder)
        if reference.identity != self.reference:
            raise InputError(
                f"{folder.path} belongs to the reference {self.reference}, but its {SAVED_FILE} is "
                "missing or is another run's; put it back"
            )
        return reference if named is None else reference_for(folder, named)

    def amended(
        self,
        reference: Reference,
        n: int | None,
        per_mechanic: int | None,
        settings: Mapping[str, Any],
        excluded: Iterable[SetName],
    ) -> Self:
        """With the size, the settings and the exclusions that a resume asks for."""
        plan = self.plan
        if n is not None or per_mechanic is not None:
            plan = extend_plan(plan, reference, self.settings.seed, n=n, per_mechanic=per_mechanic)
        return replace(self, plan=plan, settings=self.settings.changed(settings), excluded=tuple(excluded))

    def write(self, folder: RunFolder) -> None:
        content = {
            "format_version": runfolder.FORMAT_VERSION,
            "version": self.version,
            "run_id": self.run_id,
            "reference": self.reference.to_json(),
            "excluded": list(map(asdict, self.excluded)),
            "settings": self.settings.to_json(),
            "plan_kind": self.plan.kind,
            "plan": self.plan.to_json(),
        }
        write_json(folder.path / runfolder.SETTINGS, content, indent=None)


@dataclass(frozen=True)
class _File:
    settings: Settings
    plan_kind: str
    plan: dict[str, Any]
    reference: dict[str, str] | str = DEFAULT_REFERENCE.name
    excluded: tuple[SetName, ...] = ()
    version: str = runfolder.FIRST_RELEASE


def read_saved(folder: RunFolder) -> Saved:
    place = str(folder.path / runfolder.SETTINGS)
    file = validated(_File, folder.saved, place)
    for name in ("author", "secret"):
        if name not in folder.saved["settings"]:
            raise InputError(f"{place}: settings.{name}: missing")
    plan = replace(plan_from_json(file.plan, place), kind=file.plan_kind)
    reference = ReferenceId.from_json(file.reference, place)
    return Saved(plan, file.settings, reference, file.excluded, folder.run_id, file.version)


def resumable_folder(path: Path) -> RunFolder:
    folder = find_run(path)
    if folder is None:
        raise InputError(f"{path} is not a run folder: it has no {runfolder.SETTINGS}")
    if not (folder.path / runfolder.JOURNAL).exists():
        raise InputError(
            f"{folder.path} has lost its {runfolder.JOURNAL}. Put it back; or create an empty file of that "
            "name, and the tasks are recovered from the run's other files"
        )
    return folder
