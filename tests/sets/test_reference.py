import json
from statistics import fmean, median

import pytest

from arcgen.core.errors import InputError
from arcgen.core.storage import write_json
from arcgen.core.tasks import Task, shape
from arcgen.core.taxonomy import CATEGORIES, MECHANICS, OTHER
from arcgen.sets.reference import DESCRIPTIONS_FILE, LABELS_FILE, TASKS_FILE, load_reference, shipped_labels
from arcgen.stats.measures import Measures, set_figures

FIRST, SECOND = "00576224", "009d5c81"


def test_the_public_sets_figures():
    tasks = list(load_reference().tasks.values())
    shapes = [shape(pair.input) for task in tasks for pair in task.pairs]
    figures = {
        "mean_area": fmean(rows * cols for rows, cols in shapes),
        "median_area": median(rows * cols for rows, cols in shapes),
        "mean_rows": fmean(rows for rows, _ in shapes),
        "mean_cols": fmean(cols for _, cols in shapes),
        "mean_colors": fmean(len(task.palette) for task in tasks),
        "share_4plus_train": fmean(len(task.train) >= 4 for task in tasks),
        "share_2plus_test": fmean(len(task.test) == 2 for task in tasks),
        "share_same_size": fmean(task.shape_relation == "same_size" for task in tasks),
        "share_new_test_color": fmean(bool(task.test_new_colors) for task in tasks),
    }
    values = list(figures.values())
    assert len(tasks) == 400
    assert values[:5] == pytest.approx([226.92, 144, 13.23, 13.70, 5.35], abs=0.0051)
    assert values[5:8] == pytest.approx([0.3425, 0.0475, 270 / 400])
    assert round(100 * values[8]) == 29
    reported = set_figures([Measures.of_task(task) for task in tasks])
    assert {key: reported[key] for key in figures} == pytest.approx(figures)


def test_every_task_is_labelled_and_the_set_is_cached(data_dir):
    reference = load_reference()
    assert reference.tasks.keys() == reference.categories.keys() == reference.descriptions.keys()
    assert set(reference.categories.values()) == set(CATEGORIES)
    assert set(reference.mechanics.values()) == {*MECHANICS, OTHER}
    cached = json.loads((data_dir / TASKS_FILE).read_text())
    assert cached.keys() == reference.tasks.keys()
    assert Task.from_json(cached[FIRST]) == reference.tasks[FIRST]


def test_the_users_labels_win_task_by_task(data_dir):
    write_json(data_dir / LABELS_FILE, {"mechanics": {FIRST: "denoising", "not-public": "rotation"}})
    write_json(data_dir / DESCRIPTIONS_FILE, {"descriptions": {FIRST: "Mine.", SECOND: "Mine too."}})
    reference = load_reference()
    assert reference.mechanics == shipped_labels()["mechanics"] | {FIRST: "denoising"}
    assert reference.descriptions[SECOND] == "Mine too."
    assert reference.label_sources() == {
        "labels": {"user": 1, "shipped": 399},
        "descriptions": {"user": 2, "shipped": 398},
    }


def test_a_copy_of_a_shipped_label_is_the_users_only_once_edited(data_dir):
    mechanics = {FIRST: shipped_labels()["mechanics"][FIRST], SECOND: "denoising"}
    write_json(
        data_dir / LABELS_FILE, {"mechanics": mechanics, "sources": dict.fromkeys(mechanics, "shipped")}
    )
    assert load_reference().user_labelled == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([], "expected an object"),
        ({"mechanics": []}, "expected an object"),
        ({"mechanics": {FIRST: 3}}, f"task {FIRST}: expected text"),
        ({"categories": {FIRST: "other"}}, "'other' is not one of the categories"),
    ],
)
def test_a_bad_label_file_is_named(data_dir, content, message):
    write_json(data_dir / LABELS_FILE, content)
    with pytest.raises(InputError, match=f"{LABELS_FILE}: .*{message}"):
        load_reference()
