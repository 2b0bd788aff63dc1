import random
from dataclasses import replace
from statistics import fmean

import pytest

from arcgen.authors.model.rater import Rated
from arcgen.authors.model.steering import Samples, Steering, gap_of
from arcgen.core.rating import Rating
from arcgen.plan import base_plan


def steered_gaps(bias, response, count, seed):
    """A model that misses by `bias` writes a set in three waves, and a third of it is rated with noise."""
    rng, steering, gaps = random.Random(seed), Steering([3] * count), []
    for start in range(0, count, count // 3):
        wave = range(start, min(count, start + count // 3))
        shift = steering.next_shift(wave)
        for index in wave:
            gaps.append(bias + response * shift + rng.gauss(0, 0.6))
            is_rated = rng.random() < (0.55 if start == 0 else 0.18)
            steering.note(index, str(index), shift, gaps[-1] + rng.gauss(0, 0.4) if is_rated else None)
    return gaps


@pytest.mark.parametrize("bias", [-0.5, 0, 0.35, 0.7])
@pytest.mark.parametrize("response", [0.5, 0.65, 0.8])
def test_steering_takes_out_a_bias_either_way(bias, response):
    misses = [fmean(steered_gaps(bias, response, 400, seed)) for seed in range(10)]
    # The first wave is written on a guess of 0.25, and a quarter of what that is off by may remain.
    assert abs(fmean(misses)) < 0.05 + 0.25 * abs(bias - 0.25) and max(map(abs, misses)) < 0.3


def noted(gaps):
    steering = Steering([3] * len(gaps))
    for index, gap in enumerate(gaps):
        steering.note(index, str(index), 0, gap)
    return steering


@pytest.mark.parametrize("sign", [1, -1])
def test_only_what_is_furthest_off_in_the_sets_own_direction_is_replaced(sign):
    steering = noted([sign * gap for gap in [1, 3, -3, 2, 2.5, *[0.3] * 35]])
    assert steering.furthest_off(range(40)) == [1, 4]
    assert steering.furthest_off([0, 2, 5]) == [0]


def test_a_set_that_matches_keeps_its_outliers():
    assert noted([3, -3, *[0] * 38]).furthest_off(range(40)) == []


def test_a_gap_is_taken_against_the_level_that_the_slot_wants(reference):
    slot = next(slot for slot in base_plan(reference, 20, 0).slots if slot.level == 3)
    rated = Rated(task=Rating(4, 17), anchor=Rating(3, 40))
    assert gap_of(rated, slot, reference) == 1
    assert gap_of(rated, replace(slot, level=4), reference) == 0


def test_the_secret_draws_the_samples_and_a_slot_without_a_level_is_never_rated(reference):
    planned = base_plan(reference, 200, 0).slots
    slots = [slot if index % 2 else replace(slot, level=None) for index, slot in enumerate(planned)]
    samples = Samples.draw(slots, reference, "one")
    assert samples == Samples.draw(slots, reference, "one") != Samples.draw(slots, reference, "two")
    assert all(index % 2 for index in samples.rated) and 18 < len(samples.rated) < 40
