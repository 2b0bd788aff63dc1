"""The review page, in headless Chromium."""

import json

import pytest
from playwright.sync_api import expect

import visualize_tasks
from arcgen.sets.review import rejected_ids
from arcgen.sets.runfolder import RunFolder
from arcgen.views.images import refresh_images
from tests.helpers import grid, run_script
from tests.views.driving import (
    cell_centre,
    drag,
    expect_cards,
    expect_tally,
    export,
    grids_shown,
    keys,
    open_task,
    resize,
    visit,
)
from tests.views.sets import MARKUP, RULES, TASKS, contents, task, visible_files, write_run, write_tasks


def test_the_gallery_searches_and_filters(page, run):
    visit(page, run, run / "images")
    page.select_option("#mechanic", "rotation")
    expect_cards(page, ["aaaa0001", "cccc0003"])
    page.select_option("#category", "numerical")
    expect_cards(page, ["cccc0003"])
    page.click("#clear-filters")
    keys(page, "/ M o a t")
    expect_cards(page, ["bbbb0002"])
    keys(page, "Enter Enter")
    expect(page.locator("#position")).to_have_text("1 of 1")
    keys(page, "x Escape")
    page.fill("#search", "")
    page.select_option("#verdict", "none")
    expect_cards(page, ["aaaa0001", "cccc0003"])
    page.click("#open-chart")
    assert page.locator("#chart img").evaluate("image => image.naturalWidth") == 8


@pytest.mark.slow
def test_the_task_view_folds_the_rule_away_and_has_overlays(page, run):
    visit(page, run, run / "images")
    open_task(page, "aaaa0001")
    assert grids_shown(page)["Test 1"] == "30 00"
    expect(page.get_by_text("Spin the picture.", exact=True)).to_be_hidden()
    for fold, text in {
        "Rule": "Spin",
        "Program": "def transform",
        "Slot": "0934a4d8",
        "Checks": "41",
    }.items():
        assert text not in page.inner_text("#folds")
        page.locator("summary", has_text=fold).click()
        assert text in page.inner_text("#folds")
    pictures = set()
    for key in "dcdc":
        keys(page, key)
        pictures.add(page.locator(".pair canvas").last.evaluate("canvas => canvas.toDataURL()"))
    assert len(pictures) == 4
    keys(page, "c")
    expect(page.locator(".pair.test")).to_contain_text("2 changed")


@pytest.mark.slow
def test_verdicts_survive_a_reload_and_a_replacement_and_stay_with_their_set(page, run, tmp_path):
    visit(page, run, run / "images")
    open_task(page, "aaaa0001")
    keys(page, "k ArrowRight x n")
    page.keyboard.type("kx: too easy")
    page.reload()
    expect(page.locator("#note")).to_have_value("kx: too easy")
    review = export(page, "review.json", tmp_path)
    assert json.loads(review.read_text())["verdicts"] == {
        "aaaa0001": {"verdict": "keep", "note": ""},
        "bbbb0002": {"verdict": "reject", "note": "kx: too easy"},
    }
    assert rejected_ids(review) == ["bbbb0002"]

    write_run(run, TASKS | {"bbbb0002": task(color=9)})
    refresh_images(RunFolder(run))
    page.reload()
    expect(page.locator("#tally")).to_have_text("Reviewed 1 of 3 · 1 kept · 0 rejected")

    visit(page, write_run(tmp_path / "gen_2"), tmp_path / "other")
    expect(page.locator("#tally")).to_contain_text("Reviewed 0 of 3")


@pytest.mark.slow
def test_two_tabs_keep_each_others_work(page, run):
    visit(page, run, run / "images")
    open_task(page, "aaaa0001")
    other = page.context.new_page()
    other.goto(page.url)
    other.fill("#note", "from the other tab")
    expect(page.locator("#note")).to_have_value("from the other tab")
    page.click("#keep")
    expect(other.locator("#keep")).to_have_attribute("aria-pressed", "true")
    expect(other.locator("#note")).to_have_value("from the other tab")


def test_a_browser_that_saves_nothing_says_so_and_still_exports(page, run, tmp_path):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    visit(page, run, run / "images")
    open_task(page, "aaaa0001")
    keys(page, "x")
    expect(page.get_by_role("alert")).to_contain_text("not saving")
    assert rejected_ids(export(page, "review.json", tmp_path)) == ["aaaa0001"]


@pytest.mark.slow
def test_solving_by_mouse_hides_the_answer_until_it_is_earned(page, run, tmp_path):
    visit(page, run, run / "images")
    page.click("#mode-solve")
    expect_cards(page, list(TASKS))
    assert "flood" not in page.inner_text("body")
    page.fill("#search", "moat")
    expect_cards(page, [])
    page.fill("#search", "")
    open_task(page, "bbbb0002")
    assert page.input_value("#rows") == "2"
    page.click("#copy-input")
    page.dblclick("#check")
    expect(page.locator("#feedback")).to_contain_text("One attempt is left")
    expect_tally(page, 0, 1)
    for _ in ("solve mode", "review mode"):
        keys(page, "r c")
        assert "777 767 777" not in grids_shown(page).values()
        assert "moat" not in page.text_content("#task")
        keys(page, "s")

    page.click("#clear")
    resize(page, 3, 3)
    keys(page, "7 f")
    page.mouse.click(*cell_centre(page, 0, 0))
    keys(page, "6 p")
    drag(page, (0, 0), (2, 2))
    page.click("#undo")
    page.mouse.click(*cell_centre(page, 1, 1))
    page.reload()
    page.click("#check")
    expect(page.locator("#feedback")).to_contain_text("Correct, on attempt 2")
    expect_tally(page, 1, 1)
    assert "moat" in page.text_content("#folds")
    assert json.loads(export(page, "submission.json", tmp_path).read_text()) == {
        "bbbb0002": [{"attempt_1": [[4, 5], [0, 0]], "attempt_2": [[7, 7, 7], [7, 6, 7], [7, 7, 7]]}]
    }


@pytest.mark.slow
def test_the_count_leaves_out_seen_answers_and_owns_up_to_the_rest(page, tmp_path):
    run = write_run(tmp_path / "run", TASKS | {"dddd0004": task(), "eeee0005": task()})
    visit(page, run, run / "images")
    open_task(page, "aaaa0001")
    solve_by_keyboard = "a 3 ArrowDown ArrowRight Space Control+Enter"
    keys(page, f"s {solve_by_keyboard}")
    expect(page.locator("#feedback")).to_contain_text("Correct, on attempt 1. Practice only")
    expect(page.locator("#tally")).to_have_text("No task attempted yet")

    page.click("#next")
    page.click("#next")
    resize(page, 1, 1)
    keys(page, "a 8 Space Control+Enter")
    expect(page.locator("#feedback")).to_contain_text("Test 2 is still open")
    keys(page, "Space Control+Enter i")
    assert "Answer" not in grids_shown(page)
    keys(page, "Control+Enter")
    assert grids_shown(page)["Answer"] == "9"
    expect(page.locator("#check")).to_be_disabled()

    page.click("#next")
    keys(page, solve_by_keyboard)
    page.click("#next")
    page.click("#give-up")
    page.reload()
    expect_tally(page, 1, 3)
    expect(page.locator("#tally")).to_contain_text("25% with the 1 you passed over")
    assert list(json.loads(export(page, "submission.json", tmp_path).read_text())) == ["cccc0003", "dddd0004"]


@pytest.mark.slow
def test_a_blind_solver_exports_a_submission(page, run, tmp_path):
    visit(page, run, tmp_path / "blind", "--blind")
    open_task(page, "cccc0003")
    keys(page, "i Control+Enter")
    page.get_by_role("button", name="Remove").click()
    page.click("#clear")
    resize(page, 3, 99)
    keys(page, "2")
    drag(page, (0, 0), (0, 29))
    keys(page, "4 b")
    drag(page, (2, 2), (1, 1))
    page.get_by_role("button", name="Save attempt").click()
    expect(page.locator("#tally")).to_have_text("0 of 3 answered · 1 in part")
    painted = list(map(list, grid(" ".join(["2" * 30, *["044".ljust(30, "0")] * 2]))))
    assert json.loads(export(page, "submission.json", tmp_path).read_text()) == {
        "cccc0003": [{"attempt_1": painted, "attempt_2": painted}, {"attempt_1": [], "attempt_2": []}]
    }


def test_ids_rules_and_notes_stay_text(page, tmp_path):
    ids = [MARKUP, "__proto__", "a b&c=d#e%"]
    source = write_tasks(tmp_path / "{{ 7+7 }}&amp;.json", dict.fromkeys(ids, task()))
    source.with_suffix(".descriptions.json").write_text(
        json.dumps({"descriptions": {MARKUP: RULES["cccc0003"]}})
    )
    visit(page, source, tmp_path / "out")
    expect(page.locator("h1")).to_have_text(source.name)
    expect_cards(page, ids)
    page.locator(".card").first.click()
    expect(page.locator("#fold-rule p")).to_have_text(RULES["cccc0003"])
    page.fill("#note", MARKUP)
    keys(page, "Escape x ArrowRight x ArrowRight x")
    page.reload()
    expect(page.locator("#task-id")).to_have_text(ids[2])
    review = export(page, "review.json", tmp_path)
    assert rejected_ids(review) == ids
    assert json.loads(review.read_text())["verdicts"][MARKUP]["note"] == MARKUP
    assert page.evaluate("[window.ran, document.querySelectorAll('[onerror]').length]") == [None, 0]


def test_the_policy_lets_nothing_load_from_outside_the_file(browser, run):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        visit(page, run, run / "images")
        blocked = page.evaluate("""() => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
            Object.assign(new Image(), { onload: () => resolve("loaded"), src: "aaaa0001.png" });
        })""")
    assert blocked == "img-src"


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1024])
def test_the_largest_grids_fit_the_screens_width(page, tmp_path, width):
    largest = " ".join(["1" * 30] * 30)
    run = write_run(tmp_path / "run", {"aaaa0001": task(f"{largest}>{largest}")})
    page.set_viewport_size({"width": width, "height": 700})
    visit(page, run, run / "images")
    open_task(page, "aaaa0001")
    for step in ("d", "s", "Escape"):
        keys(page, step)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.slow
def test_from_the_page_to_a_replaced_task(page, tmp_path):
    def generate(*flags):
        done = run_script("generate_tasks_stratified.py", *flags)
        assert done.returncode == 0, done.stderr
        return tmp_path / done.stdout.splitlines()[-1]

    run = generate("--mechanics", "flood_fill", "--per-mechanic", 2, "--secret", "review")
    kept, rejected = json.loads((run / "tasks.json").read_text())
    visit(page, run, run / "images", "--sheet")
    open_task(page, kept)
    keys(page, "k ArrowRight x")
    sheet = contents(run / "images")["sheets/flood_fill_01.png"]
    generate("--resume", run, "--replace", export(page, "review.json", tmp_path))

    ids = list(json.loads((run / "tasks.json").read_text()))
    assert (len(ids), kept in ids, rejected in ids) == (2, True, False)
    page.reload()
    expect_cards(page, ids)
    expect(page.locator("#tally")).to_have_text("Reviewed 1 of 2 · 1 kept · 0 rejected")
    page.click("#show-new")
    expect_cards(page, [key for key in ids if key != kept])
    names = [*(f"{key}.png" for key in ids), "index.html", "sheets/flood_fill_01.png"]
    assert visible_files(run / "images") == names
    assert contents(run / "images")["sheets/flood_fill_01.png"] != sheet


@pytest.mark.parametrize("flags", [[], ["--blind"]])
def test_a_list_of_one_pair_is_shown(page, tmp_path, flags):
    path = tmp_path / "lone.json"
    path.write_text(json.dumps([{"input": [[1, 0]], "output": [[0, 1]]}]))
    assert visualize_tasks.main([str(path), "--out", str(tmp_path / "out"), *flags]) == 0
    page.goto((tmp_path / "out" / "index.html").as_uri())
    expect(page.locator(".thumbnail canvas")).to_have_count(1)
    open_task(page, "lone")
