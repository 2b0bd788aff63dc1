"""The three kinds of plan, and extending one."""

import difflib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arcgen.core.errors import InputError
from arcgen.core.seeds import derive_rng
from arcgen.core.slots import Slot
from arcgen.core.taxonomy import MECHANICS, OTHER, plain_label
from arcgen.plan.anchors import draw_palette
from arcgen.plan.balance import Quota, balanced_draw
from arcgen.plan.plan import MAX_SLOTS, Plan
from arcgen.plan.pools import Pool, anchor_slots, category_pool, mechanic_pool, whole_pool
from arcgen.plan.targets import balance_targets
from arcgen.sets.reference import Reference

ANCHOR_MODES = ("all-anchors", "stratified")

# For each category or mechanic, or for None, its anchors and its number of slots.
Groups = Mapping[str | None, tuple[Pool, int]]


def base_plan(reference: Reference, n: int, seed: int) -> Plan:
    """Slots without labels."""
    _check_size(n)
    return _draw(reference, "base", {None: (whole_pool(reference), n)}, seed)


def category_plan(reference: Reference, n: int, seed: int, anchor_mode: str | None = None) -> Plan:
    """Slots with the reference's category proportions.

    "stratified" fixes each category's count first; "all-anchors" goes through all anchors before it uses
    one again. When n is the number of anchors, both use each once.
    """
    _check_size(n)
    if anchor_mode not in (None, *ANCHOR_MODES):
        raise InputError(f"{anchor_mode!r} is not an anchor mode; choose {' or '.join(ANCHOR_MODES)}")
    _require_labels(reference, "category", reference.categories)
    if anchor_mode == "all-anchors":
        return _draw(reference, "category", {None: (whole_pool(reference), n)}, seed)
    return _draw(reference, "category", _by_category(reference, n, {}), seed)


def mechanic_plan(reference: Reference, mechanics: Sequence[str], per_mechanic: int, seed: int) -> Plan:
    """Exactly `per_mechanic` slots for each named mechanic, or for "all"."""
    return _draw(
        reference, "mechanic", _by_mechanic(reference, mechanic_names(mechanics), per_mechanic), seed
    )


def extend_plan(
    plan: Plan, reference: Reference, seed: int, *, n: int | None = None, per_mechanic: int | None = None
) -> Plan:
    """The plan's slots in their places, then new ones, chosen so that the whole is balanced.

    A plan of mechanics grows to `per_mechanic` slots for each of its mechanics, any other to `n` slots.
    """
    kind, old = _kind_of(plan, reference), plan.slots
    size, other = (per_mechanic, n) if kind == "mechanic" else (n, per_mechanic)
    flag = "--per-mechanic" if kind == "mechanic" else "--n"
    if size is None or other is not None:
        raise InputError(f"this is a {kind} plan, so its size is set with {flag}")
    if size < (least := max(plan.mechanic_counts.values()) if kind == "mechanic" else len(old)):
        raise InputError(f"{flag} {size} is less than the plan's {least}; a plan can grow, but not shrink")
    if kind == "mechanic":
        groups = _by_mechanic(reference, mechanic_names(list(plan.mechanic_counts)), size)
    else:
        _check_size(size)
        whole: Groups = {None: (whole_pool(reference), size)}
        groups = _by_category(reference, size, plan.category_counts) if kind == "category" else whole
    if sum(count for _, count in groups.values()) == len(old):
        return plan
    return replace(_draw(reference, kind, groups, seed, old), kind=plan.kind)


def _kind_of(plan: Plan, reference: Reference) -> str:
    """The kind of draw that gives slots like these, also if they come from a file."""
    if plan.reference:
        plan.reference.require(reference.identity, "the plan")
    bare = anchor_slots(reference)
    kinds = {"mechanic" if s.mechanic else "category" if s.category else "base" for s in plan.slots}
    if len(kinds) > 1 or any(
        s.anchor not in bare or bare[s.anchor].pair_shapes != s.pair_shapes for s in plan.slots
    ):
        raise InputError(
            "this plan has slots that were written or edited by hand, so there is no telling what more of "
            "them should be like; make a second run, with --exclude naming this one"
        )
    return kinds.pop()


def _by_category(reference: Reference, n: int, kept: Mapping[str, int]) -> Groups:
    """Share n out by largest remainder, starting from the counts that are kept."""
    _require_labels(reference, "category", reference.categories)
    sizes = Counter(sorted(reference.categories.values()))
    counts, total = Counter(kept), sizes.total()
    for _ in range(n - counts.total()):
        counts[max(sizes, key=lambda name: n * sizes[name] - counts[name] * total)] += 1
    return {name: (category_pool(reference, name), counts[name]) for name in sorted(counts)}


def _by_mechanic(reference: Reference, names: Sequence[str], per_mechanic: int) -> Groups:
    _check_size(per_mechanic * len(names))
    _require_labels(reference, "mechanic", reference.mechanics)
    return {name: (mechanic_pool(reference, name), per_mechanic) for name in names}


def _require_labels(reference: Reference, kind: str, labels: Mapping[str, str]) -> None:
    if lacking := len(reference.tasks.keys() - labels.keys()):
        raise InputError(
            f"{lacking:,} of the {len(reference.tasks):,} tasks of {reference.title} have no {kind}, which "
            f"this plan needs. Use generate_tasks.py, or label them first: {reference.labelling_command}"
        )


def mechanic_names(typed: Sequence[str]) -> list[str]:
    """The mechanics that the user means, each once and in the taxonomy's order."""
    words = [plain_label(word) for text in typed for word in re.findall(r"[^,\s]+", text)]
    if not words:
        raise InputError('name at least one mechanic, or "all"')
    for word in words:
        if word != "all" and word not in MECHANICS:
            raise InputError(unknown_label(word, "mechanic", list(MECHANICS)))
    return [name for name in MECHANICS if name in words or "all" in words]


def unknown_label(word: str, kind: str, names: Sequence[str]) -> str:
    """The message for a name that is not in its closed list."""
    choices = f"Choose from: {', '.join(names)}"
    if word == OTHER and kind == "mechanic":
        return f"{OTHER!r} only labels tasks that fit no mechanic, and is never generated. {choices}"
    word = word[:60]
    near = [name for name in names if len(word) > 2 and word in name]
    near = near or difflib.get_close_matches(word, names, n=1, cutoff=0.5)
    suggestion = f"Did you mean {' or '.join(near)}? " if near else ""
    return f"{word!r} is not a {kind}. {suggestion}{choices}"


def _check_size(n: int) -> None:
    if not 1 <= n <= MAX_SLOTS:
        raise InputError(f"a plan holds 1 to {MAX_SLOTS:,} slots, and this one would have {n:,}")


def _draw(reference: Reference, kind: str, groups: Groups, seed: int, old: tuple[Slot, ...] = ()) -> Plan:
    rng = derive_rng("plan", kind, seed, *([len(old)] if old else []))
    # Forcing a few mechanics onto the whole set's figures would only pile slots on their odd anchors.
    subset = kind == "mechanic" and len(groups) < len(MECHANICS)
    quotas = _quotas(groups, old)
    drawn = balanced_draw([quota for _, quota in quotas], balance_targets(reference), rng, keep_even=subset)
    bare = anchor_slots(reference)
    slots = [
        replace(
            bare[anchor],
            palette=draw_palette(reference.color_frequency, len(bare[anchor].palette), rng),
            category=None if kind == "base" else reference.categories.get(anchor),
            mechanic=name if kind == "mechanic" else None,
            anchor_pool_borrowed=bool(quota.pool.borrowed),
        )
        for (name, quota), anchors in zip(quotas, drawn, strict=True)
        for anchor in anchors
    ]
    # A run that stops early then still holds a fair sample of its plan.
    rng.shuffle(slots)
    return Plan((*old, *slots), kind, reference.identity)


def _quotas(groups: Groups, old: Sequence[Slot]) -> list[tuple[str | None, Quota]]:
    quotas = []
    for name, (pool, count) in groups.items():
        kept = [slot.anchor or "" for slot in old if (slot.mechanic or slot.category) == name]
        members = set(pool.anchors)
        # Anchors that have been labelled otherwise since they were drawn get no more uses.
        if strays := tuple(key for key in kept if key not in members):
            quotas.append((name, Quota(Pool(tuple(dict.fromkeys(strays))), len(strays), strays)))
        if left := count - len(strays):
            quotas.append((name, Quota(pool, left, tuple(key for key in kept if key in members))))
    return quotas
