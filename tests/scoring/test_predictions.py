import io
import re
import runpy
import shutil
from collections import Counter

import pytest
from PIL import Image

import visualize_tasks
from arcgen.core.storage import write_json
from arcgen.scoring.chart import scores_chart
from arcgen.scoring.ratings import Scale
from arcgen.scoring.sets import public_set, sample
from arcgen.sets.public import EVALUATION_SET, load_public
from tests.helpers import DATA, ROOT
from tests.scoring.sets import (
    make_task,
    make_tasks,
    read_scores,
    write_predictions,
    write_run,
    write_tasks,
)

PUBLIC = load_public(EVALUATION_SET)


@pytest.fixture(scope="module")
def half_of_public(tmp_path_factory):
    path = tmp_path_factory.mktemp("public") / "public.json"
    return write_predictions(path, {key: PUBLIC[key] for key in list(PUBLIC)[:200]}, PUBLIC)


def test_whatever_is_not_right_stays_in_the_denominator(run, tasks, score, tmp_path):
    def right(key):
        return tasks[key].test[0].output

    entries = {
        "t0": [{"attempt_1": [], "attempt_2": right("t0")}, {"attempt_1": [], "attempt_2": []}],
        "t1": [{"attempt_1": [[1], [1, 2]], "attempt_2": [[True]], "attempt_3": right("t1")}],
        "t2": [{"attempt_1": [[float(row[0]), *map(str, row[1:])] for row in right("t2")]}],
        "t3": "gave up",
        "t4": [[], {"attempt_1": right("t4")}],
        "stranger": [],
    }
    write_json(tmp_path / "p.json", entries)
    done = score(run, "--predictions", tmp_path / "p.json", "--no-public")
    scores = read_scores(run)
    assert {key: task["attempts"] for key, task in scores["private"]["tasks"].items()} == {
        "t0": [["missing", "right"], ["missing", "missing"]],
        "t1": [["unreadable", "unreadable"]],
        "t2": [["right"]],
        "t3": [["unreadable"]],
        "t4": [["missing"]],
        "t5": [["missing"]],
    }
    assert (scores["private"]["score"], scores["public"], scores["gap"]) == (0.25, None, None)
    assert "no valid grid count as wrong (3 private)" in done.out
    for words in ("'stranger'", "after attempt_2", "past a task's last test", "1 of the 6 tasks have no"):
        assert words in done.out
        assert words in " ".join(scores["warnings"])
    score(run, "--predictions", tmp_path / "p.json", "--no-public", "--attempts", 3)
    assert read_scores(run)["private"]["score"] == 2.5 / 6


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"x": [{"attempt_1": [[1]]}]}', "none of its ids"),
        ("{}", "it is empty"),
        ("[]", "expected Kaggle's form"),
        ('{"t1": [[[1]]]}', "holds no attempt"),
        ('{"t1": [], "t1": []}', "'t1' appears twice"),
        ('{"t1": [', "not valid JSON"),
    ],
)
def test_a_file_that_is_no_submission_is_an_error(run, score, tmp_path, text, words):
    (tmp_path / "p.json").write_text(text)
    done = score(run, "--predictions", tmp_path / "p.json", "--no-public")
    assert (done.status, (run / "scores").exists()) == (2, False)
    assert words in done.err


def test_a_blind_selection_is_scored_by_itself(score, tmp_path):
    tasks = make_tasks(30)
    run = write_run(tmp_path / "run", tasks)
    visualize_tasks.main([str(run), "--blind", "--limit", "4", "--out", str(tmp_path / "blind")])
    shown = [path.stem for path in (tmp_path / "blind").glob("*.png")]
    path = write_predictions(tmp_path / "submission.json", {key: tasks[key] for key in shown[:3]}, shown)
    command = [run, "--predictions", path, "--no-public"]
    for flags, expected in [([], 3 / 30), (["--first", 4], 3 / 4), (["--ids", *shown], 3 / 4)]:
        assert score(*command, *flags).status == 0
        assert read_scores(run)["private"]["score"] == expected
    assert "use --first 4" in score(*command, "--limit", 4).err


def test_samples_are_seeded_stratified_and_nested(reference):
    scored = public_set(reference, Scale())
    whole = Counter(label.mechanic for label in scored.labels.values())
    for seed in range(10):
        ids = sample(scored, 100, seed)
        counts = Counter(scored.labels[key].mechanic for key in ids)
        assert all(abs(counts[name] - count / 4) < 2 for name, count in whole.items())
        assert set(sample(scored, 20, seed)) < set(ids) != set(sample(scored, 100, seed + 1))


def test_labels_and_the_gap_at_the_public_mix(run, tasks, score, tmp_path, half_of_public):
    family = {"family_mechanic": "rotation", "family_categories": ["geometric"]}
    provenance = {"t0": family, "t1": family | {"mechanic": "scaling"}, "t2": {"mechanic": "scaling"}}
    write_run(run, tasks, slot_provenance=provenance)
    write_json(run / "tasks.categories.json", {"mechanics": {"t2": "rotation"}})
    private = write_predictions(tmp_path / "p.json", tasks, ["t1"])
    done = score(run, "--predictions", private, "--public-predictions", half_of_public)
    scores = read_scores(run)
    groups = {name: (one["score"], one["n"]) for name, one in scores["private"]["by_mechanic"].items()}
    assert groups == {"rotation": (0, 2), "scaling": (1, 1)}
    assert scores["private"]["by_category"]["geometric"]["n"] == 2
    rotation, scaling = (scores["public"]["by_mechanic"][name] for name in groups)
    expected = rotation["score"] * rotation["n"] + (scaling["score"] - 1) * scaling["n"]
    assert scores["reweighted"]["gap"] == pytest.approx(expected / (rotation["n"] + scaling["n"]))
    assert scores["gap"] == pytest.approx(1 / 2 - 1 / 6)
    assert "private: model-labelled and planned" in done.out
    plain = scores | {"finished": False, "gap": None, "reweighted": None, "solver": "模型 $\\x$ \x1b" * 9}
    whole, short = (Image.open(io.BytesIO(scores_chart(report))) for report in (scores, plain))
    assert whole.height > short.height


def test_a_control_nets_the_gap_and_must_cover_the_same_tasks(run, tasks, score, tmp_path, half_of_public):
    def scored(name, solved, *flags):
        private = write_predictions(tmp_path / f"{name}.json", tasks, solved)
        both = ["--predictions", private, "--public-predictions", half_of_public]
        return score(run, *both, "--out", tmp_path / name, *flags)

    scored("search", ["t1", "t2"])
    control = ["--control", tmp_path / "search/scores.json"]
    done = scored("model", ["t1"], *control)
    netted = read_scores(tmp_path / "model")["control"]
    assert (netted["gap"], netted["net_gap"]) == pytest.approx((1 / 6, 1 / 6))
    assert "cannot be told from that of the control" in done.out
    assert "not calibrated" not in done.out
    assert "the file that this command writes" in scored("search", [], *control).err
    write_run(run, tasks | {"t3": make_task(77)})
    assert "no result for the private task t3" in scored("model", [], *control).err
    assert scored("model", [], *control, "--ids", "t1", "t2").status == 0
    write_json(control[1], read_scores(tmp_path / "search") | {"finished": False})
    assert "unfinished" in scored("model", [], *control).err


def test_a_control_that_solves_nothing_calibrates_nothing(run, tasks, score, tmp_path):
    private = write_predictions(tmp_path / "p.json", tasks, [])
    public = write_predictions(tmp_path / "q.json", dict([next(iter(PUBLIC.items()))]), [])
    command = [run, "--predictions", private, "--public-predictions", public]
    score(*command, "--out", tmp_path / "zero")
    assert "still not calibrated" in score(*command, "--control", tmp_path / "zero").out


def test_results_harm_neither_other_results_nor_the_users_files(tasks, score, tmp_path):
    source = write_tasks(tmp_path / "set.json", tasks | dict([next(iter(PUBLIC.items()))]))
    for solver in "ab":
        path = write_predictions(tmp_path / solver / "submission.json", tasks, [])
        done = score(source, "--predictions", path, "--no-public")
    assert len(list(tmp_path.glob("set_scores/*/scores.json"))) == 2
    assert "1 of the 7 private tasks are in the public" in done.out
    (tmp_path / ".gitignore").write_text("mine")
    assert score(source, "--predictions", path, "--no-public", "--out", tmp_path).status == 0
    assert (tmp_path / ".gitignore").read_text() == "mine"


def test_the_examples_on_a_real_run(tmp_path, monkeypatch, score):
    shutil.unpack_archive(DATA / "stored_v1.zip", tmp_path / "stored")
    monkeypatch.chdir(tmp_path)
    run = (tmp_path / "stored/builtin_run").rename("RUN")
    monkeypatch.setattr("sys.argv", ["arckit_solver.py", "RUN"])
    runpy.run_path(ROOT / "examples/arckit_solver.py")
    assert score("RUN", "--predictions", "private.json", "--public-predictions", "public.json").status == 0
    for section in (read_scores(run)[name] for name in ("private", "public")):
        assert section["outcomes"]["wrong"] == section["test_pairs"]
    assert read_scores(run)["private"]["families"] == 16

    [code] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/scoring.md").read_text(encoding="utf-8"), re.DOTALL
    )
    exec(code, {})
    assert read_scores(run / "scores/function-mirror")["public"]["n"] == 20
