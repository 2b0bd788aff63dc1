"""Finding tasks on the page, and what must stay hidden meanwhile."""

import pytest
from playwright.sync_api import expect

from tests.views.driving import expect_cards, keys, open_task, visit
from tests.views.sets import TASKS, write_run


@pytest.mark.slow
def test_filters_outlast_a_reload_and_a_visit_elsewhere_and_stay_out_of_solve(page, run):
    visit(page, run, run / "images")
    open_task(page, "cccc0003")
    keys(page, "k Escape")
    page.select_option("#mechanic", "rotation")
    page.select_option("#verdict", "keep")
    page.fill("#search", "tally")
    page.goto((run / "distribution.png").as_uri())
    for come_back in (page.go_back, page.reload):
        come_back()
        expect_cards(page, ["cccc0003"])
        shown = [page.input_value(f"#{name}") for name in ("mechanic", "verdict", "search")]
        assert shown == ["rotation", "keep", "tally"]
    open_task(page, "cccc0003")
    page.reload()
    expect(page.locator("#position")).to_have_text("1 of 1")
    keys(page, "Escape s")
    expect_cards(page, list(TASKS))
    expect(page.locator("#random")).to_be_enabled()
    keys(page, "s")
    expect_cards(page, ["cccc0003"])


def test_labels_and_levels_show_in_review_but_not_while_a_task_is_being_solved(page, run):
    visit(page, run, run / "images")
    page.select_option("#level", "4")
    expect(page.locator(".card:visible")).to_contain_text(["flood fill · level 4"])
    page.select_option("#mechanic", "flood_fill")
    keys(page, "Escape s")
    expect_cards(page, list(TASKS))
    assert "level" not in page.inner_text("body")
    open_task(page, "bbbb0002")
    keys(page, "i")
    for _ in ("solve mode", "review mode"):
        assert "level" not in page.text_content("#task")
        keys(page, "s")
    keys(page, "s Escape")
    expect_cards(page, [])
    expect(page.locator("#shown")).to_contain_text("leaving out 1")
    page.click("#clear-filters")
    expect(page.locator("#mechanic option")).to_have_text(["All mechanics", "rotation (2)"])
    expect(page.locator("#level option")).to_have_text(["All levels", "level 1 (1)", "level 2 (1)"])
    open_task(page, "bbbb0002")
    page.locator(".withheld button").click()
    expect(page.locator("#task-level")).to_have_text("level 4")
    expect(page.locator("#fold-rule")).to_contain_text("4 (forecast): several interacting")


@pytest.mark.slow
def test_a_replacement_is_marked_until_it_has_a_verdict(page, tmp_path):
    run = write_run(tmp_path / "run", replacements={"bbbb0002": "0ld00009"})
    visit(page, run, run / "images")
    expect(page.locator(".card", has=page.locator(".badge"))).to_contain_text(["bbbb0002"])
    page.fill("#search", "0ld00009")
    expect_cards(page, ["bbbb0002"])
    page.get_by_role("button", name="Show 1 new task").click()
    expect_cards(page, ["bbbb0002"])
    open_task(page, "bbbb0002")
    expect(page.locator("#remarks")).to_contain_text("replaces 0ld00009")
    keys(page, "k Escape")
    expect(page.locator(".card:visible")).to_contain_text(["kept"])
    expect(page.locator(".badge")).to_have_count(0)


@pytest.mark.slow
def test_a_search_finds_words_and_not_their_insides(page, tmp_path):
    rules = {
        "aaaa0001": "Reduce the mirrored shape.",
        "bbbb0002": "Red (not blue) lines.",
        "cccc0003": "Reds.",
    }
    run = write_run(tmp_path / "run", transformation_descriptions=rules)
    visit(page, run, run / "images")
    for search, ids in {
        "red": ["bbbb0002", "cccc0003"],
        "mirror": ["aaaa0001"],
        "ape": [],
        "line RED": ["bbbb0002"],
        "fill": ["bbbb0002"],
        "(not": ["bbbb0002"],
        "cc": ["cccc0003"],
        "0001": ["aaaa0001"],
    }.items():
        page.fill("#search", search)
        expect_cards(page, ids)
