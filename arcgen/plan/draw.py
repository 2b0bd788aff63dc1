"""The three kinds of plan."""

import difflib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from arcgen.core.errors import InputError
from arcgen.core.seeds import derive_rng
from arcgen.core.taxonomy import MECHANICS, OTHER, plain_label
from arcgen.plan.anchors import draw_palette
from arcgen.plan.balance import Quota, balanced_draw
from arcgen.plan.plan import MAX_SLOTS, Plan
from arcgen.plan.pools import anchor_slots, category_pool, mechanic_pool, whole_pool
from arcgen.plan.targets import balance_targets
from arcgen.sets.reference import Reference

ANCHOR_MODES = ("all-anchors", "stratified")


def base_plan(reference: Reference, n: int, seed: int) -> Plan:
    """Slots without labels."""
    _check_size(n)
    return _draw(reference, "base", [Quota(whole_pool(reference), n)], seed)


def category_plan(reference: Reference, n: int, seed: int, anchor_mode: str | None = None) -> Plan:
    """Slots with the public category proportions.

    "stratified" fixes each category's count first; "all-anchors" goes through all anchors before it uses
    one again. When n is the number of anchors, both use each once.
    """
    _check_size(n)
    if anchor_mode not in (None, *ANCHOR_MODES):
        raise InputError(f"{anchor_mode!r} is not an anchor mode; choose {' or '.join(ANCHOR_MODES)}")
    if anchor_mode == "all-anchors":
        return _draw(reference, "category", [Quota(whole_pool(reference), n)], seed)
    counts = _apportion(n, Counter(reference.categories.values()))
    quotas = [Quota(category_pool(reference, name), count) for name, count in counts.items() if count]
    return _draw(reference, "category", quotas, seed)


def mechanic_plan(reference: Reference, mechanics: Sequence[str], per_mechanic: int, seed: int) -> Plan:
    """Exactly `per_mechanic` slots for each named mechanic, or for "all"."""
    names = mechanic_names(mechanics)
    _check_size(per_mechanic * len(names))
    quotas = [Quota(mechanic_pool(reference, name), per_mechanic) for name in names]
    return _draw(reference, "mechanic", quotas, seed, names)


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
        return f"{OTHER!r} only labels public tasks that fit no mechanic, and is never generated. {choices}"
    word = word[:60]
    near = [name for name in names if len(word) > 2 and word in name]
    near = near or difflib.get_close_matches(word, names, n=1, cutoff=0.5)
    suggestion = f"Did you mean {' or '.join(near)}? " if near else ""
    return f"{word!r} is not a {kind}. {suggestion}{choices}"


def _check_size(n: int) -> None:
    if not 1 <= n <= MAX_SLOTS:
        raise InputError(f"a plan holds 1 to {MAX_SLOTS:,} slots, and this one would have {n:,}")


def _apportion(n: int, sizes: Mapping[str, int]) -> dict[str, int]:
    """Share n out in proportion to the sizes, by largest remainder."""
    total = sum(sizes.values())
    counts = {name: n * sizes[name] // total for name in sorted(sizes)}
    for name in sorted(counts, key=lambda name: -(n * sizes[name] % total))[: n - sum(counts.values())]:
        counts[name] += 1
    return counts


def _draw(
    reference: Reference, kind: str, quotas: Sequence[Quota], seed: int, mechanics: Sequence[str] = ()
) -> Plan:
    rng = derive_rng("plan", kind, seed)
    # Forcing a few mechanics onto the whole set's figures would only pile slots on their odd anchors.
    subset = 0 < len(mechanics) < len(MECHANICS)
    drawn = balanced_draw(quotas, balance_targets(reference), rng, keep_even=subset)
    bare = anchor_slots(reference)
    slots = [
        replace(
            bare[anchor],
            palette=draw_palette(reference.color_frequency, len(bare[anchor].palette), rng),
            category=None if kind == "base" else reference.categories.get(anchor),
            mechanic=mechanics[index] if mechanics else None,
            anchor_pool_borrowed=bool(quotas[index].pool.borrowed),
        )
        for index, anchors in enumerate(drawn)
        for anchor in anchors
    ]
    # A run that stops early then still holds a fair sample of its plan.
    rng.shuffle(slots)
    return Plan(tuple(slots), kind, reference.identity)
