import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from arcgen.scoring.intervals import Sample, detectable_gap, difference, estimate, lead, mean_score
from arcgen.scoring.weights import difficulty_weights, mix_weights
from benchmarks import intervals as simulation

SCORES = st.sampled_from([0, 1 / 3, 0.5, 1])
TRIALS = {
    "score near 0": simulation.score_trial(0.01, 20),
    "score near 1": simulation.score_trial(0.97, 5),
    "score": simulation.score_trial(0.5, 100),
    "small gap": simulation.gap_trial(0.1, 0.02, 20, 20),
    "uneven gap": simulation.gap_trial(0.9, 0.5, 100, 5),
    "reweighted": simulation.reweighted_trial([0.05, 0.9] * 8, 3),
    "families, alike": simulation.family_trial(0.5, 30, 0.9),
    "families, rare": simulation.family_trial(0.05, 30, 1),
    "disguised, honest": simulation.paired_trial(0.5, 0, 100, 0.8),
    "disguised, memorised": simulation.paired_trial(0.3, 0.3, 100, 0.8),
    "at the public difficulty": simulation.difficulty_trial(0, 48, 3),
    "net, alike": simulation.net_trial(0.5, 0.5, 20, 1),
    "net, opposed": simulation.net_trial(0.5, 0.4, 100, -1),
}


@pytest.mark.parametrize(("solved", "count"), [(0, 1), (0, 20), (20, 20), (3, 7), (200, 400)])
def test_whole_scores_get_the_exact_binomial_interval(solved, count):
    found = mean_score([1] * solved + [0] * (count - solved))
    assert found.interval == pytest.approx(list(binomtest(solved, count).proportion_ci()))


@pytest.mark.parametrize("name", TRIALS)
def test_coverage(name):
    assert simulation.coverage(TRIALS[name], 300) >= 0.93


def test_intervals_are_not_needlessly_wide():
    assert simulation.coverage(simulation.gap_trial(0.6, 0.4, 200, 200), 1000) < 0.98


@given(st.lists(st.tuples(SCORES, SCORES, st.sampled_from("abc")), min_size=1, max_size=30))
def test_every_interval_has_width_and_holds_its_estimate(rows):
    first, second, groups = zip(*rows, strict=True)
    for found in (
        difference(mean_score(first), mean_score(second)),
        lead(first, second),
        lead(first, second, groups),
        estimate(Sample(second, groups, mix_weights(sorted(set(groups)), groups))),
    ):
        assert -1 - 1e-9 <= found.low <= found.value <= found.high <= 1 + 1e-9
        assert found.high - found.low > 0.1


def test_reweighting_removes_a_gap_that_is_only_the_mix():
    weights = mix_weights(["easy"] * 90 + ["hard"] * 10, ["easy", "hard"] * 25)
    assert estimate(Sample([1, 0] * 25, weights=weights)).value == pytest.approx(0.9)


def test_difficulty_weights_match_the_levels_and_the_mean_solve_chance():
    weights = difficulty_weights([(2, 70)] * 3 + [(4, 10)], [(2, 50), (2, 60), (2, 80), (4, 10), (4, 10)])
    assert sum(weights[:3]) == pytest.approx(0.75)
    assert 50 * weights[0] + 60 * weights[1] + 80 * weights[2] == pytest.approx(0.75 * 70)
    assert difficulty_weights([(2, 90)], [(2, 50), (2, 50)]) == pytest.approx([0.5, 0.5])


def test_a_family_that_stands_or_falls_together_counts_once():
    families = [name for name in "abcdefghij" for _ in range(6)]
    assert mean_score([1] * 18 + [0] * 42, families) == pytest.approx(mean_score([1] * 3 + [0] * 7))
    assert mean_score([0] * 60, families) == pytest.approx(mean_score([0] * 10))
    assert mean_score([1, 0, 0] * 20, [None] * 59 + ["a"]) == pytest.approx(mean_score([1, 0, 0] * 20))
    assert simulation.coverage(simulation.family_trial(0.5, 30, 0.9, clustered=False), 300) < 0.85


def test_pairing_is_far_sharper():
    public, disguised = [1] * 200 + [0] * 200, [1] * 185 + [0] * 212 + [1] * 3
    assert lead(public, disguised).low > 0 > difference(mean_score(public), mean_score(disguised)).low


def test_a_solver_that_memorised_stands_out_and_honest_ones_rarely_do():
    assert simulation.standing_out(8, 0, 100) <= 0.05
    assert simulation.standing_out(8, 0.4, 50) >= 0.85


@pytest.mark.parametrize("level", [0, 0.5, 1])
def test_the_detectable_gap_is_detected_four_times_in_five(level):
    assert simulation.power(level, 50, 500) == pytest.approx(0.8, abs=0.06)


def test_the_detectable_gap_shrinks_with_n():
    assert detectable_gap(0.5, 2, 2) is None
    assert detectable_gap(0.5, 400, 400) == pytest.approx(0.1, abs=0.005)
    assert detectable_gap(0.5, 400, 4000) < 0.08
