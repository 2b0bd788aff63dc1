"""How the built-in author matches difficulty and look, and what it refuses. No test here starts a run."""

import json
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean

import numpy as np
import pytest

from arcgen.authors.author import Attempt
from arcgen.authors.builtin.anchors import Anchors
from arcgen.authors.builtin.author import BuiltinAuthor
from arcgen.authors.builtin.ranking import Order, prospects
from arcgen.authors.builtin.rulebook import rulebook, table
from arcgen.authors.builtin.steering import Steering, Traits
from arcgen.core.rating import Rating
from arcgen.plan import category_plan, mechanic_plan
from arcgen.plan.anchors import slot_from_anchor
from arcgen.rules.builtin.catalog import all_families, rule_key, variants
from arcgen.rules.builtin.likeness import LOOK_FIELDS
from arcgen.sets.reference import load_reference
from benchmarks import forecast, survey
from benchmarks.tables import stale_families

ROOMY_ANCHOR = "00dbd492"


def slot_of(reference, anchor=ROOMY_ANCHOR, **changes):
    return replace(slot_from_anchor(reference, anchor, Random(0)), **changes)


def written(author, slot, seed=1):
    attempt = Attempt(0, 1, slot, seed)
    return attempt, author.start([attempt])[0].result()


@pytest.mark.parametrize("name", ["sketches", "survey"])
def test_every_family_is_in_the_tables(name):
    assert not stale_families(name), f"run python -m benchmarks.{name}"


def test_the_slots_level_decides_how_hard_its_task_is(reference):
    def mean_forecast(level):
        slot = slot_of(reference, level=level)
        author = BuiltinAuthor([slot], reference, 1)
        forecasts = [written(author, slot, seed)[1].details["forecast"].values() for seed in range(3)]
        return Rating(*map(fmean, zip(*forecasts, strict=True)))

    plain, hard = mean_forecast(1), mean_forecast(4)
    assert plain.level < 2.3 and hard.level > 3.1
    assert plain.solve_chance > hard.solve_chance + 20


def test_a_slot_wants_its_anchors_solve_chance_only_at_its_anchors_level(reference):
    anchors, rating = Anchors(reference), reference.ratings[ROOMY_ANCHOR]
    assert anchors.difficulty(slot_of(reference))[:2] == rating
    assert anchors.difficulty(slot_of(reference, level=5))[1] < 10
    assert anchors.difficulty(slot_of(reference, level=None)) is None


def test_later_tasks_lean_against_what_the_set_has_too_much_of():
    steering, none, some = Steering(100), (0.0,) * len(LOOK_FIELDS), (1.0,) * len(LOOK_FIELDS)
    made = Traits(none, (4, 10, 0), "scaling", steady=False)
    wanted = Traits(some, (2, 60, 1), "rotation", steady=True)
    steering.note(made, wanted)
    course = steering.course()
    level, solve_chance, plain = course.difficulty_shift
    assert level < 0 < min(solve_chance, plain, course.look_prices.worth(np.array(some)), course.steady_price)
    crowded, thin = course.crowding.costs(np.array([none, some]))
    assert thin < 0 < crowded
    assert course.mechanic_costs["rotation"] < 0 < course.mechanic_costs["scaling"]
    steering.note(wanted, made)
    level_again = steering.course()
    assert not any(
        [*level_again.difficulty_shift, *level_again.mechanic_costs.values(), level_again.steady_price]
    )
    assert level_again.look_prices.worth(np.array(some)) == 0


def test_an_excluded_rule_is_not_written_again(reference):
    slot = slot_of(reference)
    author = BuiltinAuthor([slot], reference, 1)
    _, first = written(author, slot)
    assert written(author, slot)[1].task == first.task
    author.exclude(first.task, first.sentence, first.rule)
    assert rule_key(written(author, slot)[1].rule.recipe.family) != rule_key(first.rule.recipe.family)


def test_the_evidence_pairs_each_forecast_with_its_anchors_rating(reference):
    slot = slot_of(reference)
    author = BuiltinAuthor([slot], reference, 1)
    attempt, candidate = written(author, slot)
    # As on resuming a run whose recipe is retired.
    author.keep(attempt, replace(candidate, rule=None))
    evidence = author.difficulty({"id": 0})
    assert evidence.method == "forecast"
    assert evidence.tasks == {"id": Rating(**candidate.details["forecast"])}
    assert evidence.anchors == {"id": reference.ratings[ROOMY_ANCHOR]}


def test_a_slot_is_never_offered_its_own_anchors_idea(reference):
    def offered(anchor):
        slot = slot_of(reference, anchor)
        order = BuiltinAuthor([slot], reference, 1)._order(Attempt(0, 1, slot, 0), Steering(1).course())
        return {type(prospect.variant).__name__ for prospect in prospects(order, Random(0))}

    assert "MosaicRepair" in offered(ROOMY_ANCHOR) - offered("903d1b4a")


def test_families_with_a_public_idea_cannot_outnumber_the_public_sets_own_twins():
    twins = [name for name, verdict in table("twins").items() if verdict["same_idea"]]
    # Of three blind judges, the strictest found that 29% of evaluation tasks have the idea of another.
    assert 0 < 6 * len(twins) < 0.29 * 400


def test_no_rule_that_solves_a_public_task_is_offered(reference):
    barred = {key for entry in table("survey").values() for key in entry["solved"]}
    assert barred and not barred & set(rulebook().keys)
    slot = slot_of(reference, "67b4a34d")
    order = Order(slot, 0, frozenset(), dict.fromkeys(all_families(), 0), Steering(1).course())
    offered = {rule_key(prospect.variant) for prospect in islice(prospects(order, Random(0)), 2000)}
    assert offered and not offered & barred


@pytest.mark.slow
def test_the_survey_finds_what_its_table_says():
    name, entry = min(
        ((name, entry) for name, entry in table("survey").items() if any(entry["solved"].values())),
        key=lambda item: len(variants(all_families()[item[0]])),
    )
    assert survey.survey(all_families()[name])["solved"].keys() == entry["solved"].keys()


def notice(slots, reference):
    return BuiltinAuthor(slots, reference, 1).forecast_notice(slots)


def test_it_says_beforehand_what_it_cannot_do(reference):
    assert notice(category_plan(reference, 40, 0).slots, reference) is None
    crowded = mechanic_plan(reference, ["rotation"], 1, 0).slots * 300
    assert "cannot fill this plan" in notice(crowded, reference)
    harder = load_reference("arc-agi-2/eval")
    text = notice(category_plan(harder, 60, 0).slots, harder)
    assert "cannot reach this plan's difficulty" in text and "easier than its reference" in text


@pytest.mark.slow
def test_the_shipped_forecast_is_the_fit_to_the_shipped_ratings():
    rows = [json.loads(line) for line in forecast.RATINGS.read_text().splitlines()]
    names, levels, odds = forecast.fit_ratings(rows, forecast.PRIORS)
    for name, *weights in zip(names, levels.weights, odds.weights, strict=True):
        if name.startswith("family:"):
            assert table("forecast")[name] == pytest.approx(weights, abs=0.001)
