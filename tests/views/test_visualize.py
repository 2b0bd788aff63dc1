import json
import os
import shutil

import pytest

from arcgen.sets.runfolder import RunFolder
from arcgen.views.images import refresh_images
from tests.helpers import run_script
from tests.views.sets import (
    CATEGORIES,
    MECHANICS,
    TASKS,
    contents,
    page_data,
    task,
    visible_files,
    write_run,
    write_tasks,
)
from visualize_tasks import main

PICTURES = [f"{key}.png" for key in TASKS]


def visualize(*args):
    return main(list(map(str, args)))


def page_ids(folder):
    return [entry["id"] for entry in page_data(folder)["tasks"]]


def test_the_script_draws_a_run_and_prints_its_page(run):
    done = run_script("visualize_tasks.py", run, "--sheet")
    assert (done.returncode, done.stdout.strip()) == (0, str(run / "images" / "index.html"))
    sheets = ["sheets/flood_fill_01.png", "sheets/rotation_01.png"]
    assert visible_files(run / "images") == [*PICTURES, "index.html", *sheets]
    assert "Spin" not in done.stdout + done.stderr


@pytest.mark.parametrize("part", ["tasks.json", "separated", "separated/aaaa0001.json"])
def test_any_path_into_a_run_draws_to_its_images(run, part):
    separated = contents(run / "separated")
    assert visualize(run / part) == 0
    assert page_data(run / "images")["tasks"][0]["rule"] == "Spin the picture."
    assert contents(run / "separated") == separated


def test_a_copy_of_separated_is_left_clean(run, tmp_path):
    copy = shutil.copytree(run / "separated", tmp_path / "copy" / "separated")
    assert visualize(copy, "--blind") == 0
    assert visualize(copy) == 0
    assert contents(copy) == contents(run / "separated")
    assert page_ids(copy.parent / "images") == list(TASKS)


def test_a_public_set_goes_to_the_data_folder_with_its_labels(data_dir):
    assert visualize("arc-agi-1/eval", "--limit", 1) == 0
    [entry] = page_data(data_dir / "images" / "arc-agi-1_eval")["tasks"]
    assert (entry["id"], entry["mechanic"], entry["origin"]) == (
        "00576224",
        "tiling_repetition",
        "model-labelled",
    )
    assert entry["rule"]


def test_sets_that_share_a_folder_keep_their_own_pictures_and_labels(tmp_path):
    first = write_tasks(tmp_path / "first.json", {"one": task("30 00>")})
    second = write_tasks(tmp_path / "second.json", {"two": task()})
    (tmp_path / "second.categories.json").write_text('{"mechanics": {"two": "rotation"}}')
    assert visualize(first) == visualize(second) == 0
    assert visible_files(tmp_path / "images") == ["index.html", "one.png"]
    assert page_data(tmp_path / "images_2")["tasks"][0]["mechanic"] == "rotation"


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_output_with_rules_is_private(run, tmp_path):
    out = tmp_path / "out"
    visualize(run, "--out", out)
    assert [path.stat().st_mode & 0o077 for path in (out, out / "index.html")] == [0, 0]
    assert (out / ".gitignore").read_text() == "*\n"


def test_ids_and_limit_select(run):
    assert visualize(run, "--ids", "cccc0003,aaaa0001", "bbbb0002", "--limit", 2) == 0
    assert page_ids(run / "images") == ["cccc0003", "aaaa0001"]
    assert visible_files(run / "images") == ["aaaa0001.png", "cccc0003.png", "index.html"]


def test_a_narrower_call_keeps_the_sets_other_pictures(run):
    visualize(run, "--sheet")
    before = visible_files(run / "images")
    visualize(run, "--limit", 1)
    assert visible_files(run / "images") == before


def test_an_unknown_id_is_named_and_nothing_is_drawn(run, capsys):
    assert visualize(run, "--ids", "aaaa0001", "nope", "--limit", 1) == 2
    assert "has no task nope" in capsys.readouterr().err
    assert not (run / "images").exists()


def test_a_bad_task_is_named_and_the_rest_are_drawn(run, capsys):
    content = json.loads((run / "tasks.json").read_text())
    content["bbbb0002"]["train"][0]["input"][1].pop()
    (run / "tasks.json").write_text(json.dumps(content))
    assert visualize(run) == 1
    assert "task bbbb0002, train[0].input" in capsys.readouterr().err
    assert visible_files(run / "images") == ["aaaa0001.png", "cccc0003.png", "index.html"]
    assert visualize(run, "--ids", "bbbb0002") == 2


def test_ids_never_become_paths(tmp_path):
    ids = ["../x", "a/b", "A", "a", "index", "\ud800"]
    source = write_tasks(tmp_path / "set" / "odd.json", dict.fromkeys(ids, task()))
    assert visualize(source, "--blind", "--out", tmp_path / "out") == 0
    assert sorted(page_ids(tmp_path / "out")) == sorted(ids)
    assert [path.parent.name for path in tmp_path.rglob("*.png")] == ["out"] * len(ids)


def test_the_users_files_are_never_replaced_or_deleted(run, tmp_path, capsys):
    out = tmp_path / "mine"
    out.mkdir()
    mine = {"photo.png": b"mine", ".gitignore": b"build\n", "index.html": b"my site"}
    for name, content in mine.items():
        (out / name).write_bytes(content)
    assert visualize(run, "--out", out) == 2
    assert "index.html was not written by this tool" in capsys.readouterr().err
    assert contents(out) == mine

    (out / "index.html").unlink()
    visualize(run, "--out", out)
    visualize(write_run(tmp_path / "other", {"dddd0004": task()}), "--out", out)
    assert visible_files(out) == ["dddd0004.png", "index.html", "photo.png"]
    assert (out / ".gitignore").read_bytes() == mine[".gitignore"]


def test_blind_output_is_the_same_whatever_the_answers_rules_labels_and_order(run, tmp_path):
    others = {
        "cccc0003": task("10 00>", "20 00>1234", color=3),
        "bbbb0002": task("45 00>1", color=2),
        "aaaa0001": task("30 00>11 11 11 11"),
    }
    assert visualize(run, "--blind", "--sheet") == 0
    assert visualize(write_tasks(tmp_path / "rotation.json", others), "--blind", "--sheet") == 0
    blind = contents(run.parent / "blind_gen_1")
    assert blind == contents(tmp_path / "blind_rotation")
    assert visible_files(run.parent / "blind_gen_1") == [*PICTURES, "index.html", "sheets/sheet_01.png"]
    assert not (run / "images").exists()
    for secret in ("Spin", "moat", "777 767", "0934a4d8", *MECHANICS.values(), *CATEGORIES.values()):
        assert secret.encode() not in blind["index.html"]


def test_a_blind_folder_holds_only_the_latest_selection(run):
    visualize(run, "--blind", "--sheet")
    visualize(run, "--blind", "--limit", 1)
    assert visible_files(run.parent / "blind_gen_1") == ["aaaa0001.png", "index.html"]


@pytest.mark.parametrize(
    ("out", "flags", "message"),
    [
        ("runs/gen_1/blind", ["--blind"], "is in a run"),
        ("open", ["--blind"], "a folder of its own"),
        ("runs", ["--blind"], "a folder of its own"),
        ("blind", [], "holds blind output"),
        ("blind/inner", [], "holds blind output"),
        ("runs/gen_1/separated/images", [], "must hold tasks only"),
        ("runs/gen_1/tasks.json", [], "is a file"),
    ],
)
def test_an_unsafe_folder_is_refused(run, tmp_path, capsys, out, flags, message):
    visualize(run, "--out", tmp_path / "open")
    visualize(run, "--out", tmp_path / "blind", "--blind")
    before = contents(tmp_path)
    assert visualize(run, "--out", tmp_path / out, *flags) == 2
    assert message in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_refreshing_leaves_what_a_fresh_drawing_would(run, tmp_path):
    visualize(run, "--sheet")
    (run / "images" / "mine.png").write_bytes(b"mine")
    write_run(run, {"aaaa0001": TASKS["aaaa0001"], "dddd0004": task(color=4)})
    refresh_images(RunFolder(run))
    visualize(run, "--sheet", "--out", tmp_path / "fresh")
    assert contents(run / "images") == contents(tmp_path / "fresh") | {"mine.png": b"mine"}


def test_refreshing_a_run_with_no_task_left_empties_its_pictures(run):
    visualize(run, "--sheet")
    write_run(run, {})
    refresh_images(RunFolder(run))
    assert visible_files(run / "images") == ["index.html"]
    assert page_ids(run / "images") == []


def test_refreshing_draws_nothing_that_was_not_asked_for(run):
    refresh_images(RunFolder(run))
    assert not (run / "images").exists()
