import json

import pytest

import label_eval_tasks
from arcgen.core.errors import InputError, Stopped
from arcgen.core.storage import write_json
from arcgen.core.tasks import Pair, Task
from arcgen.endpoint.options import EndpointOptions
from arcgen.labelling.batch import label_tasks
from arcgen.labelling.files import evidence_for, ratings_of
from arcgen.labelling.jobs import LABEL
from arcgen.plan import category_plan
from arcgen.sets.reference import LABELS_FILE, load_reference, shipped_ratings
from arcgen.sets.taskfiles import read_tasks

ANCHORS = list(shipped_ratings())[:6]
# The only tasks here whose grids are one cell high.
TASKS = {
    f"0000000{n}": Task((Pair(((n, 1),), ((1, n),)),), (Pair(((n, 2),), ((2, n),)),)).to_json()
    for n in range(6)
}


def reply(**rating):
    return json.dumps({"category": "geometric", "mechanic": "rotation", **rating})


def rate_ours_harder(request):
    is_ours = len(request.block["train"][0]["input"]) == 1
    return reply(level=4, solve_chance=10) if is_ours else reply(level=2, solve_chance=60)


def make_run(folder, **details):
    provenance = {key: {"anchor": anchor, **details} for key, anchor in zip(TASKS, ANCHORS, strict=True)}
    report = {"format_version": 1, "slot_provenance": provenance, "difficulty": {"rater": "author"}}
    for name, content in {"tasks": TASKS, "run": {"format_version": 1}, "sanity_check": report}.items():
        write_json(folder / f"{name}.json", content)
    return folder


@pytest.fixture
def mine(tmp_path):
    write_json(tmp_path / "mine.json", TASKS)
    return tmp_path / "mine.json"


@pytest.mark.parametrize(
    ("given", "rating"),
    [
        ({"level": 3, "solve_chance": 0}, (3, 0)),
        ({"level": "2", "solve_chance": "35%"}, (2, 35)),
        ({}, None),
        ({"level": 3}, None),
        ({"level": 6, "solve_chance": 30}, None),
        ({"level": True, "solve_chance": 30}, None),
        ({"level": 3, "solve_chance": "nan"}, None),
    ],
)
def test_a_reply_gives_its_labels_whatever_its_rating(given, rating):
    assert LABEL.read(reply(**given)) == ({"categories": "geometric", "mechanics": "rotation"}, rating)


def test_a_run_is_compared_with_its_anchors_by_the_same_model_once(server, tmp_path, capsys, reference):
    run = make_run(tmp_path / "run", forecast={"level": 2.5, "solve_chance": 40})
    assert evidence_for(read_tasks(run), reference).anchors["00000000"] == shipped_ratings()[ANCHORS[0]]
    assert ratings_of(read_tasks(run)).method == "forecast"
    server.reply = rate_ours_harder
    for _ in range(2):
        assert label_eval_tasks.main(["--tasks", str(run), "--model", "m"]) == 0
        assert "As rated, the set is harder than the reference" in capsys.readouterr().out
        assert len(server.of_job("label")) == 12
    evidence = evidence_for(read_tasks(run), reference)
    assert (evidence.method, evidence.rater) == ("rated", "m")
    assert (evidence.tasks, evidence.anchors) == (
        dict.fromkeys(TASKS, (4, 10)),
        dict.fromkeys(TASKS, (2, 60)),
    )
    plain = [LABEL.messages(reference.tasks[key])[1]["content"] for key in ANCHORS]
    shown = [json.dumps(request.block, separators=(",", ":")) for request in server.of_job("label")]
    assert sum(text in LABEL.messages(Task.from_json(TASKS["00000003"]))[1]["content"] for text in shown) == 1
    assert not any(text in message for text in shown for message in plain)


def test_a_runs_own_ratings_are_read_back(tmp_path, reference):
    rating = {"level": 3, "solve_chance": 20}
    run = read_tasks(make_run(tmp_path / "run", rating=rating, anchor_rating=rating | {"level": 2}))
    evidence = evidence_for(run, reference)
    assert (evidence.rater, evidence.tasks["00000001"], evidence.anchors["00000001"]) == (
        "author",
        (3, 20),
        (2, 20),
    )


def test_a_set_without_anchors_is_compared_with_a_sample_and_a_stop_costs_nothing(server, mine):
    server.reply = rate_ours_harder
    with pytest.raises(Stopped):
        label_tasks(mine, endpoint=EndpointOptions(max_calls=8))
    difficulty = label_tasks(mine).difficulty
    assert (difficulty.baseline, difficulty.figures["level"].gap) == ("sample", 2)
    assert len(server.of_job("label")) == 12
    with pytest.raises(InputError, match="another reference"):
        label_tasks(mine, reference="arc-agi-2/eval")


@pytest.mark.parametrize("other", [{"model": "second"}, {"reasoning_effort": "low"}])
def test_two_raters_are_never_pooled(server, mine, other):
    server.reply = rate_ours_harder
    first = label_tasks(mine, limit=5).rater
    server.reply = lambda _: reply(level=5, solve_chance=1)
    labelled = label_tasks(mine, endpoint=EndpointOptions(**other))
    assert (labelled.rater, len(labelled.ratings), labelled.difficulty.figures["level"].gap) == (first, 5, 2)
    labelled = label_tasks(mine, endpoint=EndpointOptions(**other), force=True)
    assert (len(labelled.ratings), labelled.difficulty.figures["level"].gap) == (6, 0)


def test_a_model_that_gives_no_rating_is_not_paid_twice(server, mine):
    server.reply = lambda _: reply()
    for _ in range(2):
        labelled = label_tasks(mine)
        assert (len(labelled.categories), labelled.difficulty.method) == (6, "unknown")
        assert len(server.of_job("label")) == 6


def test_older_label_files_keep_their_labels_and_gain_ratings(server, mine, tmp_path, data_dir):
    server.reply = rate_ours_harder
    for path, key in ((data_dir / LABELS_FILE, ANCHORS[0]), (tmp_path / "mine.categories.json", "00000000")):
        write_json(path, {"model": "old", "categories": {key: "numerical"}, "mechanics": {key: "other"}})
    label_tasks(limit=1)
    assert not server.of_job("label")
    assert (load_reference().categories[ANCHORS[0]], load_reference().ratings) == (
        "numerical",
        shipped_ratings(),
    )
    labelled = label_tasks(mine, limit=1)
    assert (labelled.categories, labelled.ratings) == ({"00000000": "numerical"}, {"00000000": (4, 10)})


def test_labelling_the_users_reference_makes_every_plan_possible(server, mine):
    server.reply = rate_ours_harder
    assert label_eval_tasks.main(["--reference", str(mine)]) == 0
    assert len(server.of_job("label")) == 6
    plan = category_plan(load_reference(mine), 9, 0)
    assert (plan.category_counts, plan.level_counts) == ({"geometric": 9}, {4: 9})


def test_without_an_endpoint_only_shipped_labels_can_be_written(mine):
    labelled = label_tasks(reference="arc-agi-2/eval")
    assert (labelled.path.name, labelled.shipped) == ("arc-agi-2_eval.categories.json", 120)
    assert load_reference("arc-agi-2/eval").ratings == labelled.ratings == shipped_ratings("arc-agi-2/eval")
    with pytest.raises(InputError, match="needs an endpoint"):
        label_tasks(reference=mine)


def test_a_run_is_not_rated_against_another_reference(server, tmp_path):
    with pytest.raises(InputError, match="cannot be mixed"):
        label_tasks(make_run(tmp_path / "run"), reference="arc-agi-2/eval")
    assert not server.requests
