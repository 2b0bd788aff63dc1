import io
import json
from dataclasses import replace

import pytest
from PIL import Image
from scipy import stats

from arcgen.core.rating import Rating
from arcgen.plan import base_plan
from arcgen.sets.reference import load_reference
from arcgen.stats.difficulty import Evidence, judge_difficulty
from arcgen.stats.sanity import compare
from arcgen.views.chart import distribution_chart


def shifted(ratings, levels=0, chance=0):
    return {
        key: Rating(level + levels, solve_chance + chance) for key, (level, solve_chance) in ratings.items()
    }


def numbered(levels):
    return {str(number): Rating(level, 100 - 20 * level) for number, level in enumerate(levels)}


@pytest.mark.parametrize(
    ("levels", "chance", "overall", "words"),
    [
        (0.1, -3, "PASS", "not clearly harder or easier"),
        (0.3, 0, "WARN", "is harder than"),
        (0, 8, "WARN", "is easier than"),
        (0.7, -16, "FAIL", "is harder than"),
        (-0.7, 16, "FAIL", "is easier than"),
    ],
)
def test_matching_statistics_do_not_pass_a_harder_or_easier_set(reference, levels, chance, overall, words):
    evidence = Evidence("forecast", None, shifted(reference.ratings, levels, chance), reference.ratings)
    comparison = compare(reference.tasks, reference, (), evidence)
    assert {check.status for check in comparison.checks.values()} == {"PASS"}
    assert comparison.overall == overall
    assert "By forecast only" in comparison.summary and words in comparison.summary
    saved = json.loads(json.dumps(comparison.to_json(), allow_nan=False))["difficulty"]
    assert (saved["method"], saved["figures"]["level"]["gap"]) == ("forecast", pytest.approx(levels))


def test_a_harsh_rater_is_compared_only_with_itself(reference, capsys):
    harsh = shifted(reference.ratings, 1, -20)
    comparison = compare(reference.tasks, reference, (), Evidence("rated", "harsh", harsh, harsh))
    comparison.show()
    assert comparison.overall == "PASS"
    assert "Difficulty of 400 tasks, rated by harsh" in capsys.readouterr().out
    assert judge_difficulty(Evidence("rated", "harsh", harsh), reference).method == "unknown"


def test_intervals_are_students(reference):
    ours, theirs = [3, 4, 2, 5, 3, 3, 4], [2, 4, 2, 3, 3, 1, 4]
    gap = judge_difficulty(Evidence("rated", "m", numbered(ours), numbered(theirs)), reference).figures[
        "level"
    ]
    assert (gap.low, gap.high) == pytest.approx(tuple(stats.ttest_rel(ours, theirs).confidence_interval()))
    unpaired = judge_difficulty(Evidence("rated", "m", numbered(ours), sample=numbered(theirs)), reference)
    welch = stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    assert unpaired.baseline == "sample"
    assert welch.low - 0.2 < unpaired.figures["level"].low < welch.low
    assert unpaired.status == "WARN", "a large gap is no match, even if chance could explain it"


def test_tasks_that_match_hard_anchors_do_not_match_the_reference(reference):
    slots = [slot for slot in base_plan(reference, 400, 0).slots if slot.level >= 4]
    ratings = {slot.anchor: reference.ratings[slot.anchor] for slot in slots}
    difficulty = judge_difficulty(Evidence("rated", "m", ratings, ratings), reference, list(ratings))
    assert difficulty.status == "FAIL"
    assert difficulty.figures["level"].plan_gap == pytest.approx((70 * 4 + 14 * 5) / 84 - 2.845)
    assert "Plan's own gap" in difficulty.figure_rows()[0]


@pytest.mark.parametrize("count", [0, 4])
def test_without_enough_ratings_the_difficulty_is_said_to_be_unknown(reference, count):
    ratings = numbered([3] * count)
    comparison = compare(reference.tasks, reference, (), Evidence("rated", "m", ratings, ratings))
    assert (comparison.overall, comparison.difficulty.method) == ("PASS", "unknown")
    assert "Difficulty is unknown" in comparison.summary


def test_a_forecast_does_not_pass_against_another_raters_reference(reference):
    forecast = Evidence("forecast", None, reference.ratings)
    comparison = compare(reference.tasks, replace(reference, rater="mine"), (), forecast)
    assert (comparison.overall, comparison.difficulty.figures) == ("WARN", {})
    assert "not on the scale of mine" in comparison.summary


def test_the_chart_shows_where_the_gap_lies(reference):
    def orange_columns(levels):
        evidence = Evidence("rated", "m", shifted(reference.ratings, levels), reference.ratings)
        picture = distribution_chart({}, reference, judge_difficulty(evidence, reference))
        with Image.open(io.BytesIO(picture)) as image:
            return [x for x in range(790, 1150) if image.getpixel((x, 255)) == (0xD9, 0x54, 0x1E)]

    assert max(orange_columns(-0.5)) < min(orange_columns(0.5))


@pytest.mark.parametrize("ours", [[1, 5, 3, 4, 2], [3] * 5])
def test_five_ratings_are_too_few_to_tell(reference, ours):
    difficulty = judge_difficulty(Evidence("rated", "m", numbered(ours), numbered([3] * 5)), reference)
    assert difficulty.status == "NOT_COMPARABLE" and "5 ratings are too few to tell" in difficulty.summary
    assert [row[-1] for row in difficulty.figure_rows()[1:]] == ["too few", "too few", ""]


def test_a_gap_that_chance_could_explain_is_not_stated_as_a_fact(reference):
    evidence = Evidence("rated", "m", numbered([1, 5, 5, 4, 3]), numbered([3] * 5))
    difficulty = judge_difficulty(evidence, reference)
    assert difficulty.status == "WARN" and "may be harder" in difficulty.summary


def test_a_share_that_no_task_has_is_still_uncertain(reference):
    hard = numbered([3, 4, 5] * 10)
    gap = judge_difficulty(Evidence("rated", "m", hard, hard), reference).figures["share_plain"]
    # By the rule of three, a share of up to 10% may go unseen among 30.
    assert (gap.low, gap.high) == pytest.approx((-10, 10), abs=1)


@pytest.mark.parametrize(("method", "overall"), [("forecast", "WARN"), ("rated", "PASS")])
def test_only_ratings_show_a_match_to_arc_agi_2(method, overall):
    harder = load_reference("arc-agi-2/eval")
    evidence = Evidence(method, None, harder.ratings, harder.ratings)
    comparison = compare(harder.tasks, harder, (), evidence)
    assert comparison.overall == overall
    assert any("PASS" in row for row in comparison.difficulty.figure_rows()) == (overall == "PASS")
    unrated = replace(harder, ratings={}, rater=None)
    assert compare(harder.tasks, unrated, (), Evidence(method, None, harder.ratings)).overall == overall
