"""Solving on the page: nothing is spent by accident, and nothing painted is dropped in silence."""

import pytest
from playwright.sync_api import expect

from tests.views.driving import (
    cell_centre,
    choose_test,
    exported,
    grids_shown,
    keys,
    open_task,
    paint_one_cell,
    painted,
    visit,
)
from tests.views.sets import task, write_run

LARGEST = " ".join(["1" * 30] * 30)


def solve_mode(page, run, task_id):
    visit(page, run, run / "images")
    page.click("#mode-solve")
    open_task(page, task_id)


def test_a_double_click_leads_to_the_second_test_and_an_untouched_grid_is_not_checked(page, run):
    solve_mode(page, run, "cccc0003")
    keys(page, "Control+Enter 3 Space u Control+Enter")
    expect(page.locator("#check")).to_be_disabled()
    expect(page.locator("#tally")).to_have_text("No task attempted yet")
    choose_test(page, 2)
    keys(page, "i")
    choose_test(page, 1)
    paint_one_cell(page, 8)
    places = [page.locator(button).bounding_box() for button in ("#check", "#give-up")]
    page.dblclick("#check")
    expect(page.locator("#feedback")).to_have_text(
        "✓ Correct on test 1. Test 2 is still open: paint its output."
    )
    assert [page.locator(button).bounding_box() for button in ("#check", "#give-up")] == places
    paint_one_cell(page, 9)
    page.dblclick("#check")
    expect(page.locator("#feedback")).to_have_text("✓ Correct, on attempt 1.")
    expect(page.locator("#tally")).to_contain_text("Solved 1 of 1")


def test_a_blind_export_holds_what_was_painted_and_names_what_it_lacks(page, run, tmp_path):
    visit(page, run, tmp_path / "blind", "--blind")
    open_task(page, "aaaa0001")
    expect(page.locator("#keep, #reject").locator("visible=true")).to_have_count(0)
    keys(page, "k x 3 ArrowDown ArrowRight Space Escape Escape")
    expect(page.locator("#verdict, #export-review, #level").locator("visible=true")).to_have_count(0)
    open_task(page, "bbbb0002")
    keys(page, "1 Space Control+Enter 2 Space Escape Escape")
    open_task(page, "cccc0003")
    keys(page, "1 Space Control+Enter 2 Space Control+Enter 3 Space")
    expect(page.locator("#feedback")).to_contain_text("will not be exported")
    corrected = {"attempt_1": [[1, 0], [0, 0]], "attempt_2": [[2, 0], [0, 0]]}
    assert exported(page, "submission.json", tmp_path) == {
        "aaaa0001": [{"attempt_1": [[0, 0], [0, 3]], "attempt_2": [[0, 0], [0, 3]]}],
        "bbbb0002": [corrected],
        "cccc0003": [corrected, {"attempt_1": [], "attempt_2": []}],
    }
    expect(page.locator("#report li")).to_contain_text(
        ["cccc0003, test 1: the painted grid differs from both", "cccc0003, test 2: no answer"]
    )


@pytest.mark.slow
def test_an_export_names_grids_that_were_not_checked_or_were_practice(page, run):
    solve_mode(page, run, "aaaa0001")
    keys(page, "i ArrowRight s s i Control+Enter")
    page.click("#export-submission")
    expect(page.locator("#report li")).to_contain_text(["was not checked", "bbbb0002, practice"])


@pytest.mark.slow
def test_a_task_that_was_passed_over_can_be_reviewed_and_is_no_failure(page, run):
    solve_mode(page, run, "aaaa0001")
    keys(page, "ArrowRight 7 Space s")
    assert "777 767 777" not in grids_shown(page).values()
    page.click("#previous")
    assert grids_shown(page)["Output"] == "00 03"
    assert "Spin" in page.text_content("#folds")
    keys(page, "s 3 ArrowDown ArrowRight Space Control+Enter")
    expect(page.locator("#feedback")).to_contain_text("Practice only")
    expect(page.locator("#tally")).to_have_text("No task attempted yet")


@pytest.mark.slow
def test_arrow_keys_stay_with_the_grid_after_a_colour_or_a_check(page, run):
    solve_mode(page, run, "bbbb0002")
    page.get_by_role("button", name="2 red").click()
    keys(page, "ArrowRight Space")
    page.click("#check")
    keys(page, "ArrowLeft Space")
    page.get_by_role("button", name="3 green").focus()
    keys(page, "Enter ArrowDown Space")
    assert painted(page) == "22 30"
    keys(page, "Escape ArrowRight")
    expect(page.locator("#task-id")).to_have_text("cccc0003")


@pytest.mark.slow
def test_next_random_task_deals_each_unseen_task_once(page, run):
    solve_mode(page, run, "aaaa0001")
    keys(page, "3 ArrowDown ArrowRight Space Control+Enter")
    dealt = set()
    for _ in range(2):
        page.dblclick("#next-random")
        dealt.add(page.inner_text("#task-id"))
    assert dealt == {"bbbb0002", "cccc0003"}
    expect(page.locator("#next-random")).to_be_disabled()


def touch(page, *steps):
    """Each step gives the places of all the fingers that are on the screen."""
    session = page.context.new_cdp_session(page)
    count = 0
    for places in (*steps, []):
        kind = "touchStart" if len(places) > count else "touchMove" if places else "touchEnd"
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        count = len(places)
    page.evaluate("() => new Promise(requestAnimationFrame)")


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["paint", "fill"])
def test_on_a_phone_cells_fit_a_finger_and_a_pinch_zooms_without_painting(phone, tmp_path, tool):
    solve_mode(phone, write_run(tmp_path / "run", {"aaaa0001": task(f"{LARGEST}>{LARGEST}")}), "aaaa0001")
    phone.tap(f"#tool-{tool}")
    phone.locator("#tools").evaluate("tools => tools.scrollIntoView()")
    for part in ("#palette", "#frame", "#check"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=0.95)
    before = phone.locator("#editor").bounding_box()["width"]
    assert before / 30 >= 24

    x, y = cell_centre(phone, 5, 6)
    touch(phone, [(x, y)], [(x, y), (x + 40, y)], [(x - 10, y), (x + 50, y)], [(x - 20, y), (x + 60, y)])
    assert phone.locator("#editor").bounding_box()["width"] == pytest.approx(2 * before, abs=2)
    assert cell_centre(phone, 5, 6) == pytest.approx((x - 20, y), abs=3)
    touch(phone, [(x, y), (x + 40, y)], [(x - 96, y), (x - 56, y)])
    assert cell_centre(phone, 5, 8) == pytest.approx((x - 20, y), abs=3)
    assert "1" not in painted(phone)
    expect(phone.locator("#undo")).to_be_disabled()

    touch(phone, [cell_centre(phone, 5, 9)])
    rows = painted(phone).split()
    assert (rows[5][9], "".join(rows).count("1")) == ("1", 1 if tool == "paint" else 900)
    phone.once("dialog", lambda dialog: dialog.dismiss())
    phone.tap("#give-up")
    expect(phone.locator("#tally")).to_have_text("No task attempted yet")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
