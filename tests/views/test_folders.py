"""A blind folder is as blind as it is said to be, and no file of the user's is replaced."""

import shutil

import pytest
from PIL import Image

from arcgen.export import export
from arcgen.sets.runfolder import RunFolder
from arcgen.views import images
from tests.views.sets import (
    TASKS,
    contents,
    page_data,
    stored_pages,
    task,
    visible_files,
    write_run,
    write_tasks,
)
from visualize_tasks import main


def visualize(*args):
    return main(list(map(str, args)))


@pytest.mark.parametrize(
    "name", ["tasks.json", ".hidden", "scores/scores.json", "sheets/a.txt", "aaaa0001.png", "index.html"]
)
def test_a_blind_folder_that_has_gained_a_file_is_not_called_blind(run, capsys, name):
    blind = run.parent / "blind_gen_1"
    assert visualize(run, "--blind", "--sheet") == 0
    assert "holds no test answer, rule or label" in capsys.readouterr().err
    (blind / name).parent.mkdir(exist_ok=True)
    shutil.copy(run / "tasks.json", blind / name)
    before = contents(blind)
    assert visualize(run, "--blind") == 2
    said = capsys.readouterr().err
    assert name.split("/")[0] in said and "holds no test answer" not in said
    assert contents(blind) == before


def test_a_file_managers_litter_does_not_spoil_a_blind_folder(run):
    visualize(run, "--blind")
    (run.parent / "blind_gen_1" / ".DS_Store").write_bytes(b"\0")
    assert visualize(run, "--blind") == 0


def test_ids_that_may_be_labels_are_owned_up_to(tmp_path, capsys):
    assert visualize(write_tasks(tmp_path / "set.json", {"InsideOutside1": task()}), "--blind") == 0
    said = capsys.readouterr().err
    assert "'InsideOutside1'" in said and "rule or label" not in said


def test_a_picture_that_the_user_has_changed_is_neither_replaced_nor_deleted(run, capsys):
    visualize(run)
    path = run / "images" / "bbbb0002.png"
    with Image.open(path) as picture:
        picture.rotate(180).save(path)
    before = contents(run / "images")
    assert visualize(run) == 2
    images.refresh_images(RunFolder(run))
    assert (
        capsys.readouterr().err.count("bbbb0002.png was not written by this tool, or has been changed") == 2
    )
    assert contents(run / "images") == before

    write_run(run, {"aaaa0001": TASKS["aaaa0001"]})
    images.refresh_images(RunFolder(run))
    assert visible_files(run / "images") == ["aaaa0001.png", "bbbb0002.png", "index.html"]
    assert path.read_bytes() == before[path.name]


@pytest.mark.parametrize("name", ["index.html", "aaaa0001.png"])
def test_the_first_releases_files_are_told_from_the_users(tmp_path, name):
    run = stored_pages(tmp_path) / "gen_1"
    (run / "images" / name).write_bytes(b"mine")
    assert visualize(run) == 2
    (run / "images" / name).unlink()
    assert visualize(run) == visualize(run, "--blind") == 0


def test_an_interrupted_drawing_can_be_done_again(run, monkeypatch):
    visualize(run)
    write_run(run, TASKS | {"aaaa0001": task(color=7)})
    with monkeypatch.context() as patch:
        patch.setattr(images, "review_page", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            images.visualize(run)
    assert visualize(run) == 0
    assert page_data(run / "images")["tasks"][0]["train"][0][0] == "70 00"


def test_an_export_is_left_as_it_is(run, tmp_path, capsys):
    out = export(write_tasks(tmp_path / "set.json", TASKS), tmp_path / "handed", answers=False).folder
    before = contents(out)
    assert visualize(run, "--out", out / "images") == 2
    assert "holds an export" in capsys.readouterr().err
    assert visualize(out) == 0
    assert visible_files(tmp_path / "images_handed")[-1] == "index.html"
    assert contents(out) == before
