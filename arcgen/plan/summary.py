"""A plan as the terminal shows it."""

from collections import Counter

from arcgen.core.taxonomy import CATEGORIES, MECHANICS
from arcgen.core.terminal import result, show_table
from arcgen.plan.plan import Plan
from arcgen.plan.pools import MIN_ANCHORS, anchor_slots
from arcgen.sets.reference import Reference
from arcgen.stats.measures import FIGURE_NAMES, Figures, Measures, figure_row, format_gap, set_figures

_BALANCED_MEANS = ("mean_area", "mean_rows", "mean_cols", "mean_colors")
_BALANCED_SHARES = ("share_4plus_train", "share_2plus_test")


def show_plan(plan: Plan, reference: Reference) -> None:
    """Print the plan's counts and how well it matches the public set."""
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
    show_table("Match to the public evaluation set", ["Figure", "Public", "Plan", "Gap"], rows)
    result(f"\n{_verdict(plan, public, planned)}")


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
    show_table("Planned mechanics", ["Mechanic", "Slots", "Anchors used", "Public tasks"], rows)
    if borrowing:
        result(f"Borrowed anchors, having under {MIN_ANCHORS} of their own: {', '.join(borrowing)}")


def _show_categories(plan: Plan, reference: Reference) -> None:
    labelled, counts = Counter(reference.categories.values()), plan.category_counts
    rows = []
    for name in CATEGORIES:
        count = counts.get(name, 0)
        rows.append(
            [name, count, f"{labelled[name] / labelled.total():.2%}", f"{count / len(plan.slots):.2%}"]
        )
    show_table("Planned categories", ["Category", "Slots", "Public", "Plan"], rows)


def _verdict(plan: Plan, public: Figures, planned: Figures) -> str:
    n = len(plan.slots)
    limits = {key: (public[key] or 0) * min(max(0.002, 0.8 / n), 0.03) for key in _BALANCED_MEANS}
    limits |= dict.fromkeys(_BALANCED_SHARES, max(0.003, min(1 / n, 0.05)))
    missed = [
        f"{FIGURE_NAMES[key]} {format_gap(key, public[key], planned[key])}"
        for key, limit in limits.items()
        if abs((planned[key] or 0) - (public[key] or 0)) > limit + 1e-9
    ]
    if not missed:
        return "The plan matches the public set in mean input size, colours and pair counts."
    covered = len(plan.mechanic_counts)
    cause = f", as it covers {covered} of {len(MECHANICS)} mechanics" if 0 < covered < len(MECHANICS) else ""
    return f"The plan does not match the public set{cause}: {', '.join(missed)}."
