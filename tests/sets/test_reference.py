import json
from statistics import fmean, median

import pytest

from arcgen.core.errors import InputError
from arcgen.core.fingerprint import fingerprint
from arcgen.core.rating import Rating
from arcgen.core.storage import write_json
from arcgen.core.tasks import shape
from arcgen.core.taxonomy import CATEGORIES, LEVELS, MECHANICS, OTHER
from arcgen.sets.labels import MAX_LABEL_BYTES
from arcgen.sets.public import FINGERPRINTS, PUBLIC_SETS, load_public
from arcgen.sets.reference import (
    DESCRIPTIONS_FILE,
    LABELS_FILE,
    SAVED_FILE,
    load_reference,
    reference_for,
    save_reference,
    shipped_labels,
    shipped_ratings,
)
from arcgen.sets.runfolder import RunFolder
from arcgen.stats.measures import Measures, set_figures
from tests.helpers import DATA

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


@pytest.mark.parametrize("name", ["arc-agi-1/eval", "arc-agi-2/eval"])
def test_every_task_is_labelled_and_rated_and_loading_writes_nothing(data_dir, name):
    reference = load_reference(name)
    for labels in (reference.categories, reference.mechanics, reference.descriptions, reference.ratings):
        assert labels.keys() == reference.tasks.keys()
    assert set(reference.categories.values()) <= set(CATEGORIES)
    assert set(reference.mechanics.values()) <= {*MECHANICS, OTHER}
    assert {rating.level for rating in reference.ratings.values()} <= set(LEVELS)
    assert (reference.name, reference.rater) == (name, "shipped")
    assert not data_dir.exists()


@pytest.mark.parametrize("name", PUBLIC_SETS)
def test_the_public_sets_are_read_exactly(name):
    """The pinned fingerprints were made with an ordinary JSON parser."""
    assert fingerprint(load_public(name).values()) == FINGERPRINTS[name]


def test_the_style_tells_the_references_apart_and_names_no_file(own_file):
    first, second = load_reference().style, load_reference("arc-agi-2/eval").style
    assert (first.share_several_tests, round(second.share_several_tests, 2)) == (0.0475, 0.38)
    assert second.median_rows > first.median_rows and second.mean_level > first.mean_level
    assert "mine" not in load_reference(own_file).style.title


@pytest.fixture
def own_file(tmp_path):
    tasks = list(load_public("arc-agi-1/train").values())[:6]
    write_json(tmp_path / "mine.json", {f"t{n}": task.to_json() for n, task in enumerate(tasks)})
    return tmp_path / "mine.json"


def test_a_run_keeps_the_users_set_and_its_labels_after_the_files_have_gone(own_file, tmp_path):
    labels = {"categories": {"t0": "geometric"}, "ratings": {"m": {"t1": {"level": 2, "solve_chance": 55}}}}
    write_json(tmp_path / "mine.categories.json", labels)
    before = load_reference(own_file)
    save_reference(before, tmp_path / "run")
    own_file.unlink()
    (tmp_path / "mine.categories.json").unlink()
    after = reference_for(RunFolder(tmp_path / "run"))
    assert (after.name, after.identity, after.tasks) == ("mine.json", before.identity, before.tasks)
    assert (after.categories, after.ratings, after.rater) == ({"t0": "geometric"}, {"t1": (2, 55)}, "m")
    assert after.label_sources()["labels"] == {"user": 1, "shipped": 0}
    assert after.shipped_ratings == {}


def test_a_stored_copy_of_version_1_opens(tmp_path):
    (tmp_path / SAVED_FILE).write_bytes((DATA / "reference_v1.json").read_bytes())
    stored = reference_for(RunFolder(tmp_path))
    assert stored.tasks["swap"].test[0].output == ((4, 3),)
    assert (stored.mechanics, stored.ratings) == ({"swap": "reflection"}, {"swap": (1, 95)})


def test_a_damaged_copy_of_the_reference_is_refused(own_file, tmp_path):
    save_reference(load_reference(own_file), tmp_path)
    content = json.loads((tmp_path / SAVED_FILE).read_text())
    del content["tasks"]["t3"]
    write_json(tmp_path / SAVED_FILE, content)
    with pytest.raises(InputError, match="copy of its reference is damaged"):
        reference_for(RunFolder(tmp_path))


def test_two_references_cannot_be_mixed(own_file, tmp_path):
    old_run = RunFolder(tmp_path / "old")
    assert reference_for(old_run, "arc-agi-1/eval").name == "arc-agi-1/eval"
    with pytest.raises(InputError, match="belongs to the reference arc-agi-1/eval, not to arc-agi-2/eval"):
        reference_for(old_run, "arc-agi-2/eval")
    save_reference(load_reference(own_file), tmp_path / "run")
    moved = own_file.rename(tmp_path / "moved.json")
    assert reference_for(RunFolder(tmp_path / "run"), moved).name == "mine.json"
    with pytest.raises(InputError, match="cannot be mixed"):
        reference_for(RunFolder(tmp_path / "run"), "arc-agi-1/eval")


@pytest.mark.parametrize(("rated", "rater"), [(0, "shipped"), (399, "shipped"), (400, "mine")])
def test_ratings_all_come_from_one_rater(data_dir, rated, rater):
    own = dict.fromkeys(list(shipped_ratings())[:rated], Rating(1, 99)._asdict())
    write_json(data_dir / LABELS_FILE, {"mechanics": {FIRST: "denoising"}, "ratings": {"mine": own}})
    reference = load_reference()
    assert reference.rater == rater
    assert reference.ratings == (dict.fromkeys(own, (1, 99)) if rater == "mine" else shipped_ratings())
    assert reference.shipped_ratings == shipped_ratings()


def test_a_label_file_past_the_limit_is_refused(data_dir):
    data_dir.mkdir()
    with (data_dir / LABELS_FILE).open("wb") as stream:
        stream.truncate(MAX_LABEL_BYTES + 1)
    with pytest.raises(InputError, match="larger than 32 MiB"):
        load_reference()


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
        ({"ratings": {"m": {FIRST: {"level": 6, "solve_chance": 1}}}}, 'expected "level" from 1 to 5'),
        ({"ratings": {"m": 3}}, "maps task ids to ratings"),
        ({"categories": {FIRST: "other"}}, "'other' is not one of the categories"),
    ],
)
def test_a_bad_label_file_is_named(data_dir, content, message):
    write_json(data_dir / LABELS_FILE, content)
    with pytest.raises(InputError, match=f"{LABELS_FILE}: .*{message}"):
        load_reference()
