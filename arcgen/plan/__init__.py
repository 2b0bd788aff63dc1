"""Plans: which slots a run fills, drawn so that together they match the reference."""

from arcgen.plan.belonging import reference_of_plan
from arcgen.plan.draw import ANCHOR_MODES, base_plan, category_plan, extend_plan, mechanic_plan
from arcgen.plan.files import load_plan, plan_from_json, slot_from_json
from arcgen.plan.plan import MAX_SLOTS, Plan
from arcgen.plan.similar import similar_slots
from arcgen.plan.summary import show_plan

__all__ = [
    "ANCHOR_MODES",
    "MAX_SLOTS",
    "Plan",
    "base_plan",
    "category_plan",
    "extend_plan",
    "load_plan",
    "mechanic_plan",
    "plan_from_json",
    "reference_of_plan",
    "show_plan",
    "similar_slots",
    "slot_from_json",
]
