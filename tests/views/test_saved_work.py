"""Work on the page outlives a renamed folder, an upgrade and a second tab, and can be imported."""

import json

import pytest
from playwright.sync_api import expect

from tests.views.driving import cell_centre, choose_test, export, exported, keys, open_task, painted, visit
from tests.views.sets import TASKS, stored_pages, write_run, write_tasks
from visualize_tasks import main


def import_review(page, content):
    text = content if isinstance(content, str) else json.dumps({"verdicts": content})
    with page.expect_file_chooser() as chooser:
        page.click("#import-review")
    chooser.value.set_files({"name": "mine.json", "mimeType": "application/json", "buffer": text.encode()})


@pytest.mark.parametrize("is_run", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_work_outlives_a_renamed_folder(page, tmp_path, is_run):
    folder = tmp_path / "before"
    (write_run if is_run else lambda folder: write_tasks(folder / "set.json", TASKS))(folder)
    name = "." if is_run else "set.json"
    assert main([str(folder / name)]) == 0
    for new_name, key in (("after", "k"), ("later", "ArrowRight x")):
        folder = folder.rename(tmp_path / new_name)
        page.goto((folder / "images" / "index.html").as_uri())
        open_task(page, "aaaa0001")
        keys(page, key)
        assert main([str(folder / name)]) == 0
    page.reload()
    expect(page.locator("#tally")).to_have_text("Reviewed 2 of 3 · 1 kept · 1 rejected")
    assert not (folder / "images_2").exists()


def restore(page, stored):
    page.goto((stored / "gen_1" / "images" / "index.html").as_uri())
    items = json.loads((stored / "storage.json").read_text())
    page.evaluate("items => { Object.assign(localStorage, items); sessionStorage.clear() }", items)
    return json.loads((stored / "shown.json").read_text())


@pytest.mark.parametrize(
    ("version", "out"),
    [
        (1, "renamed/images"),
        pytest.param(1, "elsewhere", marks=pytest.mark.slow),
        pytest.param(2, "renamed/images", marks=pytest.mark.slow),
    ],
)
def test_stored_work_carries_over_whole(page, tmp_path, version, out):
    shown = restore(page, stored_pages(tmp_path, version))
    visit(page, (tmp_path / "gen_1").rename(tmp_path / "renamed"), tmp_path / out)
    expect(page.locator("#tally")).to_have_text(shown["tally"])
    assert exported(page, "review.json", tmp_path)["verdicts"] == shown["review"]["verdicts"]
    assert exported(page, "submission.json", tmp_path) == shown["submission"]
    open_task(page, "bbbb0002")
    expect(page.locator("#digits")).to_have_attribute("aria-pressed", "true")
    keys(page, "d")
    assert painted(page) == "75 00"
    expect(page.locator("#feedback")).to_contain_text("One attempt is left")


@pytest.mark.slow
def test_the_first_releases_work_can_be_changed_and_forgotten_and_its_blind_work_stays(page, tmp_path):
    shown = restore(page, stored_pages(tmp_path))
    visit(page, tmp_path / "gen_1", tmp_path / "gen_1" / "images")
    keys(page, "s")
    open_task(page, "aaaa0001")
    keys(page, "k")
    page.reload()
    expect(page.locator("#tally")).to_have_text("Reviewed 1 of 6 · 0 kept · 1 rejected")
    expect(page.locator("#note")).to_have_value("a fine task")
    page.once("dialog", lambda dialog: dialog.accept())
    keys(page, "?")
    page.click("#forget")
    page.reload()
    expect(page.locator("#tally")).to_contain_text("Reviewed 0 of 6")

    visit(page, tmp_path / "gen_1", tmp_path / "blind_gen_1", "--blind")
    assert exported(page, "submission.json", tmp_path) == shown["blind_submission"]
    assert exported(page, "review.json", tmp_path) == shown["blind_review"]


@pytest.mark.slow
def test_a_review_is_imported_without_losing_what_the_page_has(page, run, tmp_path):
    visit(page, run, run / "images")
    open_task(page, "aaaa0001")
    page.fill("#note", "mine")
    page.click("#keep")
    theirs = {"aaaa0001": {"verdict": "reject", "note": "theirs"}, "bbbb0002": " Keep", "gone": "reject"}
    page.once("dialog", lambda dialog: dialog.dismiss())
    import_review(page, "\ufeff" + json.dumps({"verdicts": theirs}))
    expect(page.locator("#report")).to_contain_text("Kept this page's verdict on 1 task. Passed over 1 task")
    expected = {
        "aaaa0001": {"verdict": "keep", "note": "mine\ntheirs"},
        "bbbb0002": {"verdict": "keep", "note": ""},
    }
    review = export(page, "review.json", tmp_path).read_text()
    assert json.loads(review)["verdicts"] == expected

    page.once("dialog", lambda dialog: dialog.accept())
    import_review(page, theirs)
    expect(page.locator("#tally")).to_have_text("Reviewed 2 of 3 · 1 kept · 1 rejected")
    expect(page.locator("#note")).to_have_value("mine\ntheirs")

    visit(page, write_run(tmp_path / "other"), tmp_path / "out")
    import_review(page, review)
    expect(page.locator("#report")).to_contain_text("Imported the review of 2 tasks.")
    assert exported(page, "review.json", tmp_path)["verdicts"] == expected


@pytest.mark.slow
def test_a_faulty_review_changes_nothing(page, run):
    visit(page, run, run / "images")
    for text, message in {
        '{"verdicts": {"aaaa0001": "keep", "bbbb0002": "maybe"}}': "task bbbb0002: the verdict must be",
        '{"verdicts": {"aaaa0001": "keep", "aaaa0001": "reject"}}': '"aaaa0001" is listed twice',
        '{"aaaa0001": [{"attempt_1": [[1]]}]}': 'no "verdicts"',
        '{"verdicts": {"aaaa0001": "keep"': "JSON",
    }.items():
        import_review(page, text)
        expect(page.locator("#report")).to_contain_text(message)
        expect(page.locator("#report")).to_contain_text("Nothing was imported from mine.json")
    page.reload()
    expect(page.locator("#tally")).to_contain_text("Reviewed 0 of 3")


@pytest.mark.slow
def test_two_tabs_paint_one_draft_and_undo_outlasts_a_change_of_test(page, run):
    visit(page, run, run / "images")
    keys(page, "s")
    open_task(page, "cccc0003")
    other = page.context.new_page()
    other.goto(page.url)
    keys(page, "2 Space ArrowRight Space")
    expect(other.locator("#check")).to_be_enabled()
    other.wait_for_function("() => document.getElementById('undo').disabled === false")
    other.mouse.click(*cell_centre(other, 1, 1))
    assert painted(other) == "22 01"
    page.bring_to_front()
    choose_test(page, 2)
    keys(page, "5 Space")
    choose_test(page, 1)
    assert painted(page) == "22 01"
    page.click("#previous")
    page.click("#next")
    keys(page, "u u")
    assert painted(page) == "20 00"
    choose_test(page, 2)
    keys(page, "u")
    assert painted(page) == "00 00"


@pytest.mark.slow
def test_a_tab_keeps_its_mode_so_that_a_reload_shows_no_answer(page, run):
    visit(page, run, run / "images")
    other = page.context.new_page()
    keys(page, "s")
    other.goto(page.url)
    open_task(other, "bbbb0002")
    keys(page, "s")
    other.reload()
    expect(other.locator("#feedback")).to_have_text("Paint the output. You have two attempts.")
