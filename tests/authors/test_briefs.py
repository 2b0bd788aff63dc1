from collections import Counter
from dataclasses import replace
from statistics import fmean

import pytest

from arcgen.authors.author import Attempt, Failure
from arcgen.authors.model.briefs import Briefs, instructions
from arcgen.core.taxonomy import MECHANICS
from arcgen.plan import category_plan, mechanic_plan
from arcgen.sets.reference import load_reference


@pytest.fixture(scope="module")
def slots(reference):
    return category_plan(reference, 400, 0).slots


def briefs_of(slots, reference, secret="one", shift=0, earlier=()):
    briefs = Briefs(slots, reference, secret)
    attempts = (Attempt(index, 1 + len(earlier), slot, 0, earlier) for index, slot in enumerate(slots))
    return [briefs.for_idea(attempt, shift) for attempt in attempts]


def test_no_two_slots_start_alike_and_another_secret_starts_elsewhere(slots, reference):
    one, two = (
        {(brief["start"]["action"], brief["start"]["scene"]) for brief in briefs_of(slots, reference, secret)}
        for secret in ("one", "two")
    )
    assert len(one) > 390 and len(one & two) < 40


def test_a_category_plan_gets_the_public_mix_of_mechanics(slots, reference):
    asked = Counter(brief["mechanic"] for brief in briefs_of(slots, reference))
    public = Counter(reference.mechanics.values())
    assert asked.keys() <= MECHANICS.keys()
    assert all(abs(asked[name] - public[name]) <= 12 for name in MECHANICS)


def test_failures_change_an_open_mechanic_but_never_a_planned_one(slots, reference):
    failed = (Failure("no_draw"),) * 2
    first, later = briefs_of(slots, reference), briefs_of(slots, reference, earlier=failed)
    assert fmean(a["mechanic"] != b["mechanic"] for a, b in zip(first, later, strict=True)) > 0.4
    planned = mechanic_plan(reference, list(MECHANICS), 2, 0).slots
    assert [b["mechanic"] for b in briefs_of(planned, reference, earlier=failed)] == [
        s.mechanic for s in planned
    ]


def test_a_plain_rule_is_given_nothing_to_read(slots, reference):
    assert all(("cue" in brief["start"]) == (brief["level"] >= 3) for brief in briefs_of(slots, reference))


def test_a_shift_moves_the_mean_of_what_is_asked_by_a_fraction_of_a_level(slots, reference):
    usual, easier = briefs_of(slots, reference), briefs_of(slots, reference, shift=-0.4)
    assert [brief["level"] for brief in usual] == [slot.level for slot in slots]
    assert fmean(b["level"] for b in usual) - fmean(b["level"] for b in easier) == pytest.approx(
        0.4, abs=0.08
    )
    assert fmean(b["solve_chance"] for b in easier) > fmean(b["solve_chance"] for b in usual) + 6


def test_a_slot_without_a_level_is_not_steered(slots, reference):
    [brief] = briefs_of([replace(slots[0], level=None)], reference, shift=1)
    assert not brief.keys() & {"level", "solve_chance"}


@pytest.mark.parametrize("job", ["ideas", "program", "grids"])
def test_prompts_describe_the_references_own_style(job, reference):
    assert "ARC-AGI-1" in instructions(job, reference)
    other = instructions(job, load_reference("arc-agi-2/eval"))
    assert "ARC-AGI-2" in other and "ARC-AGI-1" not in other


def test_a_brief_asks_for_as_many_objects_as_the_public_inputs_have(slots, reference):
    asked = {
        slot.anchor: brief["objects"] for slot, brief in zip(slots, briefs_of(slots, reference), strict=True)
    }
    assert fmean(asked.values()) == pytest.approx(17.8, abs=0.1)
    assert min(asked.values()) == 1 and max(asked.values()) > 100
