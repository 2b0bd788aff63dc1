"""The Python API, difficulty and the disguised set."""

import numpy as np
import pytest

from arcgen.core.disguise import disguised_set
from arcgen.core.errors import InputError
from arcgen.core.storage import read_json, write_json
from arcgen.scoring.score import score as score_solver
from arcgen.scoring.settings import ScoreSettings
from arcgen.scoring.solvers import Predictions
from arcgen.scoring.summary import show_report
from tests.scoring.sets import answer_key, knowing, make_tasks, read_scores, write_predictions, write_run

pytestmark = pytest.mark.usefixtures("no_chart")
ALONE = ScoreSettings(no_public=True)


def rating(level):
    return {"level": level, "solve_chance": 100 - 20 * level}


def test_a_function_a_model_and_predictions_score_alike(run, tasks, theirs, server, tmp_path):
    known = {key: (tasks | theirs)[key] for key in ("t0", "t1", "p0", "p1", "p2")}
    server.key = answer_key(known)
    path = write_predictions(tmp_path / "p.json", tasks | theirs, known)
    for solver in (knowing(*known.values()), "m", Predictions(path, path)):
        scored = score_solver(run, solver)
        assert (scored.report["gap"], scored.stopped) == (pytest.approx(3 / 12 - 2 / 6), None)
        assert read_json(scored.folder / "scores.json") == scored.report
    assert len(list((run / "scores").iterdir())) == 3


@pytest.mark.parametrize(
    ("form", "outcomes"),
    [
        (np.array, ["right"]),
        (lambda grid: [list(np.array(row)) for row in grid], ["right"]),
        (lambda grid: [None, np.array(grid)], ["missing", "right"]),
        (lambda grid: [[[0]], [[0]], grid], ["wrong", "wrong"]),
        (lambda grid: None, ["missing"]),
        (str, ["unreadable"]),
    ],
)
def test_what_a_function_may_return(run, tasks, form, outcomes):
    report = score_solver(run, lambda train, grid: form(tasks["t1"].test[0].output), ALONE).report
    assert report["private"]["tasks"]["t1"]["attempts"] == [outcomes]


def test_a_bug_in_the_function_is_no_wrong_answer(run):
    with pytest.raises(IndexError):
        score_solver(run, lambda train, grid: train[5], ALONE)
    assert not (run / "scores").exists()


@pytest.mark.parametrize(
    "flags",
    [{"attempts": 0}, {"limit": 2, "first": 2}, {"name": " "}, {"no_public": True, "disguised": True}],
)
def test_bad_settings_are_refused(flags):
    with pytest.raises(InputError):
        ScoreSettings(**flags)


def test_a_gap_that_is_only_difficulty_is_reweighted_away(tmp_path, reference, capsys):
    tasks = make_tasks(40)
    levels = dict(zip(tasks, [1, 2, 3, 3, 4, 4, 4, 5] * 5, strict=True))
    provenance = {key: {"level": 2, "forecast": rating(min(5, level + 0.2))} for key, level in levels.items()}
    run = write_run(tmp_path / "run", tasks, slot_provenance=provenance)
    plain = [reference.tasks[key] for key, rated in reference.ratings.items() if rated.level <= 2]
    report = score_solver(run, knowing(*plain, *(tasks[key] for key in tasks if levels[key] <= 2))).report
    assert report["gap"] == pytest.approx(len(plain) / 400 - 1 / 4)
    mix = report["at_public_difficulty"]
    assert (mix["gap"], mix["levels"]) == (pytest.approx(0), [1, 2, 3, 4, 5])
    assert mix["gap_interval"][0] < -0.05 < 0.05 < mix["gap_interval"][1]
    assert [group["score"] for group in report["private"]["by_level"].values()] == [1, 1, 0, 0, 0]
    show_report(report)
    assert "By level (forecasts for the private tasks" in capsys.readouterr().out


def test_only_one_raters_ratings_are_compared(run, tasks, reference):
    anchors = dict(zip(tasks, reference.tasks, strict=False))
    provenance = {
        key: {"anchor": anchors[key], "rating": rating(5), "anchor_rating": rating(5)} for key in ("t1", "t2")
    }
    write_run(run, tasks, slot_provenance=provenance, difficulty={"rater": "stern"})
    report = score_solver(run, knowing(reference.tasks[anchors["t1"]])).report
    assert report["ratings"] == {"method": "rated", "rater": "stern"}
    assert {level: group["n"] for level, group in report["public"]["by_level"].items()} == {"5": 2}
    assert (report["at_public_difficulty"]["gap"], report["at_public_difficulty"]["public_n"]) == (0.5, 2)

    write_json(run / "tasks.categories.json", {"categories": {}, "ratings": {"other": {"t1": rating(3)}}})
    write_run(run, tasks)
    assert score_solver(run, knowing()).report["at_public_difficulty"] is None


def test_a_planned_level_is_no_rating(run, tasks):
    write_run(run, tasks, slot_provenance={key: {"level": 3} for key in tasks})
    report = score_solver(run, knowing(), ScoreSettings(limit=6)).report
    assert (report["ratings"], report["at_public_difficulty"], report["private"]["by_level"]) == (
        None,
        None,
        {},
    )


def test_a_built_in_set_has_wider_intervals_and_a_warning(run, tasks, theirs):
    solver = knowing(*list(tasks.values())[:3])
    apart = score_solver(run, solver).report
    write_run(run, tasks, slot_provenance={key: {"family": f"F{key < 't3'}"} for key in tasks})
    together = score_solver(run, solver).report
    assert together["private"]["interval"] == pytest.approx([0.0126, 0.9874], abs=1e-4)
    assert together["gap_interval"][1] > apart["gap_interval"][1] + 0.05
    assert (apart["warnings"], "are public code" in together["warnings"][0]) == ([], True)


def test_a_model_that_knows_the_text_falls_at_the_first_step(run, theirs, server, score):
    server.key = answer_key(theirs)
    done = score(run, "--disguised", "--limit", 6)
    scores = read_scores(run)
    assert [(scores[name]["score"], scores[name]["n"]) for name in ("public", "disguised")] == [
        (1, 6),
        (0, 6),
    ]
    assert (scores["ladder"]["public_minus_disguised"], scores["ladder"]["disguised_minus_private"]) == (1, 0)
    assert "100.0% on the public set, 0.0% on the disguised set and 0.0% on the private set" in done.out


def test_disguised_predictions_are_paired_with_the_public_ones(run, tasks, theirs, score, tmp_path):
    hidden = disguised_set(theirs)
    plain = write_predictions(tmp_path / "p.json", tasks | theirs, list(theirs)[:6])
    command = [run, "--predictions", plain, "--public-predictions", plain]
    assert "export_tasks.py" in score(*command, "--disguised").err
    assert "none of its ids" in score(*command, "--disguised-predictions", plain).err
    widths = []
    for solved in (list(hidden)[:6], list(hidden)[6:]):
        path = write_predictions(tmp_path / "d.json", dict(sorted(hidden.items())), solved)
        score(*command, "--disguised-predictions", path)
        ladder = read_scores(run)["ladder"]
        assert ladder["public_minus_disguised"] == 0
        widths.append(ladder["public_minus_disguised_interval"][1])
    assert widths[1] > 2 * widths[0]
