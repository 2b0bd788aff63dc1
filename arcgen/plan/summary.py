"""A plan as the terminal shows it."""

from collections import Counter
from collections.abc import Collection

from arcgen.core.slots import Slot
from arcgen.core.taxonomy import CATEGORIES, LEVELS, MECHANICS
from arcgen.core.terminal import result, show_table
from arcgen.plan.plan import Plan
from arcgen.plan.pools import MIN_ANCHORS, anchor_slots
from arcgen.sets.labels import SHIPPED
from arcgen.sets.reference import Reference
from arcgen.stats.measures import FIGURE_NAMES, Figures, Measures, figure_row, format_gap, mean, set_figures

_BALANCED_MEANS = ("mean_area", "mean_rows", "mean_cols", "mean_colors", "mean_level")
_BALANCED_SHARES = ("share_4plus_train", "share_2plus_test")
_DIFFICULTY_NAMES = {
    "mean_level": "mean level",
    "mean_solve_chance": "mean solve chance of the anchors",
    **{f"share_level_{level}": f"level {level}" for level in LEVELS},
}


def show_plan(plan: Plan, reference: Reference) -> None:
    """Print the plan's counts and how well it matches the reference."""
    uses = Counter(slot.anchor for slot in plan.slots if slot.anchor)
    anchors = f"; distinct anchors: {len(uses)}; most uses of one: {max(uses.values())}" if uses else ""
    result(f"Slots: {len(plan.slots)} ({plan.kind} plan){anchors}")
    if plan.mechanic_counts:
        _show_mechanics(plan, reference)
    if plan.category_counts:
        _show_categories(plan, reference)
    public = set_figures([Measures.of_slot(slot) for slot in anchor_slots(reference).values()])
    planned = set_figures([Measures.of_slot(slot) for slot in plan.slots])
    rows = [figure_row(key, name, public, planned) for key, name in FIGURE_NAMES.items()]
    show_table(f"Match to {reference.title}", ["Figure", "Reference", "Plan", "Gap"], rows)
    if plan.level_counts and reference.ratings:
        theirs, ours = (
            _difficulty(anchor_slots(reference).values(), reference),
            _difficulty(plan.slots, reference),
        )
        rows = [figure_row(key, name, theirs, ours) for key, name in _DIFFICULTY_NAMES.items()]
        show_table(f"Planned difficulty ({_whose(reference)})", ["Figure", "Reference", "Plan", "Gap"], rows)
        public, planned = public | theirs, planned | ours
    result(f"\n{_verdict(plan, public, planned)}")
    if not reference.ratings:
        result(f"Difficulty is not matched until the reference is rated: {reference.labelling_command}")
    elif lacking := sum(slot.level is None for slot in plan.slots):
        result(f"{lacking} of the slots have no level, so their difficulty is neither steered nor rated.")


def _whose(reference: Reference) -> str:
    return "the shipped ratings" if reference.rater == SHIPPED else f"ratings by {reference.rater}"


def _difficulty(slots: Collection[Slot], reference: Reference) -> Figures:
    levels = [slot.level for slot in slots if slot.level]
    ratings = (reference.ratings.get(slot.anchor or "") for slot in slots)
    return {
        "mean_level": mean(levels),
        "mean_solve_chance": mean(rating.solve_chance for rating in ratings if rating),
        **{f"share_level_{level}": mean(each == level for each in levels) for level in LEVELS},
    }


def _show_mechanics(plan: Plan, reference: Reference) -> None:
    labelled = Counter(reference.mechanics.values())
    counts, borrowing = plan.mechanic_counts, plan.borrowing_mechanics
    rows = [
        [
            name,
            counts[name],
            len({s.anchor for s in plan.slots if s.mechanic == name} - {None}),
            labelled[name],
        ]
        for name in MECHANICS
        if name in counts
    ]
    show_table("Planned mechanics", ["Mechanic", "Slots", "Anchors used", "In the reference"], rows)
    if borrowing:
        result(f"Borrowed anchors, having under {MIN_ANCHORS} of their own: {', '.join(borrowing)}")


def _show_categories(plan: Plan, reference: Reference) -> None:
    labelled, counts = Counter(reference.categories.values()), plan.category_counts
    rows = []
    for name in CATEGORIES:
        count = counts.get(name, 0)
        rows.append(
            [name, count, f"{labelled[name] / len(reference.tasks):.2%}", f"{count / len(plan.slots):.2%}"]
        )
    show_table("Planned categories", ["Category", "Slots", "Reference", "Plan"], rows)


def _verdict(plan: Plan, public: Figures, planned: Figures) -> str:
    n = len(plan.slots)
    relative = min(max(0.002, 0.8 / n), 0.03)
    limits = {key: (public[key] or 0) * relative for key in _BALANCED_MEANS if key in public}
    limits |= dict.fromkeys(_BALANCED_SHARES, max(0.003, min(1 / n, 0.05)))
    missed = [
        f"{(FIGURE_NAMES | _DIFFICULTY_NAMES)[key]} {format_gap(key, public[key], planned[key])}"
        for key, limit in limits.items()
        if abs((planned[key] or 0) - (public[key] or 0)) > limit + 1e-9
    ]
    if not missed:
        level = "mean level, " if "mean_level" in limits else ""
        return f"The plan matches the reference in {level}mean input size, colours and pair counts."
    covered = len(plan.mechanic_counts)
    cause = f", as it covers {covered} of {len(MECHANICS)} mechanics" if 0 < covered < len(MECHANICS) else ""
    return f"The plan does not match the reference{cause}: {', '.join(missed)}."
