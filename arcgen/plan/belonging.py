"""Which reference a plan belongs to."""

from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.plan.plan import Plan
from arcgen.sets.public import PUBLIC_SETS, load_public
from arcgen.sets.reference import Reference, load_reference


def reference_of_plan(plan: Plan, flag: Reference | str | Path | None = None) -> Reference:
    """The reference that `--reference` names, or else the plan's own, or else the default.

    Another reference than the plan's own is an error.
    """
    own = plan.reference
    if flag is None and own:
        flag = _source(own.name, own.path)
    reference = flag if isinstance(flag, Reference) else load_reference(flag)
    if own:
        own.require(reference.identity, "the plan")
    else:
        _refuse_foreign_anchors(plan, reference)
    return reference


def _source(name: str, path: str | None) -> str:
    if name in PUBLIC_SETS:
        return name
    if path and Path(path).exists():
        return path
    raise InputError(
        f"the plan's reference {path or name} is not there; say where it is with --reference PATH"
    )


def _refuse_foreign_anchors(plan: Plan, reference: Reference) -> None:
    """A plan that names no reference may still show by its anchors that it was read from another."""
    if foreign := {slot.anchor for slot in plan.slots if slot.anchor} - reference.tasks.keys():
        for name in PUBLIC_SETS:
            if shared := foreign & load_public(name).keys():
                raise InputError(
                    f"the plan's anchor {min(shared)} is a task of {name}, not of {reference.identity}. "
                    f"Two references cannot be mixed; use --reference {name}"
                )
