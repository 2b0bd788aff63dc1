import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from arcgen.scoring.intervals import detectable_gap, difference, lead, mean_score, reweighted_gap
from benchmarks import intervals as simulation

SCORES = st.sampled_from([0, 1 / 3, 0.5, 1])
TRIALS = {
    "score near 0": simulation.score_trial(0.01, 20),
    "score near 1": simulation.score_trial(0.97, 5),
    "score": simulation.score_trial(0.5, 100),
    "small gap": simulation.gap_trial(0.1, 0.02, 20, 20),
    "uneven gap": simulation.gap_trial(0.9, 0.5, 100, 5),
    "reweighted": simulation.reweighted_trial([0.05, 0.9] * 8, 3),
    "net, alike": simulation.net_trial(0.5, 0.5, 20, 1),
    "net, opposed": simulation.net_trial(0.5, 0.4, 100, -1),
}


@pytest.mark.parametrize(("solved", "count"), [(0, 1), (0, 20), (20, 20), (3, 7), (200, 400)])
def test_whole_scores_get_the_exact_binomial_interval(solved, count):
    estimate = mean_score([1] * solved + [0] * (count - solved))
    assert estimate.interval == pytest.approx(list(binomtest(solved, count).proportion_ci()))


@pytest.mark.parametrize("name", TRIALS)
def test_coverage(name):
    assert simulation.coverage(TRIALS[name], 500) >= 0.93


def test_intervals_are_not_needlessly_wide():
    assert simulation.coverage(simulation.gap_trial(0.6, 0.4, 200, 200), 1000) < 0.98


@given(st.lists(st.tuples(SCORES, SCORES, st.sampled_from("abc")), min_size=1, max_size=30))
def test_every_interval_has_width_and_holds_its_estimate(rows):
    first, second, groups = zip(*rows, strict=True)
    public = [(group, 1) for group in sorted(set(groups))]
    for estimate in (
        difference(mean_score(first), mean_score(second)),
        lead(first, second),
        reweighted_gap(public, list(zip(groups, second, strict=True)))[0],
    ):
        assert -1 - 1e-9 <= estimate.low <= estimate.value <= estimate.high <= 1 + 1e-9
        assert estimate.high - estimate.low > 0.1


def test_reweighting_removes_a_gap_that_is_only_the_mix():
    public = [("easy", 1)] * 90 + [("hard", 0)] * 10
    gap, private = reweighted_gap(public, [("easy", 1), ("hard", 0)] * 25)
    assert (gap.value, private.value) == pytest.approx((0, 0.9))


@pytest.mark.parametrize("level", [0, 0.5, 1])
def test_the_detectable_gap_is_detected_four_times_in_five(level):
    assert simulation.power(level, 50, 500) == pytest.approx(0.8, abs=0.06)


def test_the_detectable_gap_shrinks_with_n():
    assert detectable_gap(0.5, 2, 2) is None
    assert detectable_gap(0.5, 400, 400) == pytest.approx(0.1, abs=0.005)
    assert detectable_gap(0.5, 400, 4000) < 0.08
