"""What a reader does on the page, in Chromium."""

import json

from playwright.sync_api import expect
from scipy.stats import binomtest

from visualize_tasks import main


def visit(page, source, out, *flags):
    assert main([str(source), "--out", str(out), *flags]) == 0
    page.goto((out / "index.html").as_uri())


def keys(page, text):
    for key in text.split():
        page.keyboard.press(key)


def open_task(page, task_id):
    page.locator(".card", has_text=task_id).click()
    expect(page.locator("#task-id")).to_have_text(task_id)


def expect_cards(page, ids):
    expect(page.locator(".card:visible b")).to_have_text(ids)


def grids_shown(page):
    """Every grid on screen but the editor's, as screen readers are told it."""
    labels = page.locator("#task canvas[role=img]:visible").evaluate_all("all => all.map(c => c.ariaLabel)")
    return dict(label.split(", rows: ") for label in labels)


def resize(page, rows, columns):
    page.fill("#rows", str(rows))
    page.keyboard.press("Tab")
    page.fill("#columns", str(columns))
    keys(page, "Escape")


def cell_centre(page, row, column):
    box = page.locator("#editor").bounding_box()
    side = box["width"] / int(page.input_value("#columns"))
    return box["x"] + (column + 0.5) * side, box["y"] + (row + 0.5) * side


def drag(page, start, end):
    page.mouse.move(*cell_centre(page, *start))
    page.mouse.down()
    page.mouse.move(*cell_centre(page, *end))
    page.mouse.up()


def export(page, name, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Export {name}").click()
    assert download.value.suggested_filename == name
    download.value.save_as(folder / name)
    return folder / name


def expect_tally(page, wins, trials):
    low, high = binomtest(wins, trials).proportion_ci(method="wilson")
    text = f"Solved {wins} of {trials} · {wins / trials:.0%} (95% interval {low:.0%}\N{EN DASH}{high:.0%})"
    expect(page.locator("#tally")).to_contain_text(text)


def exported(page, name, folder):
    return json.loads(export(page, name, folder).read_text())


def choose_test(page, number):
    page.get_by_role("button", name=f"Test {number}").click()


def paint_one_cell(page, color):
    """Make the answer a single cell of this colour."""
    resize(page, 1, 1)
    keys(page, f"{color} Space")


def painted(page):
    """The answer grid, read from its canvas's pixels."""
    return page.evaluate(f"() => {{ {READ_PIXELS} }}")


READ_PIXELS = """
    const ids = ["editor", "rows", "columns", "data"];
    const [canvas, rows, columns, data] = ids.map((id) => document.getElementById(id));
    const colors = JSON.parse(data.textContent).colors;
    const step = Math.floor(canvas.width / columns.value);
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    const at = (row, column) => {
        const start = 4 * (Math.floor((row + 0.5) * step) * canvas.width + Math.floor((column + 0.5) * step));
        const parts = [...pixels.slice(start, start + 3)].map((part) => part.toString(16).padStart(2, "0"));
        return colors.indexOf("#" + parts.join("").toUpperCase());
    };
    const line = (_, row) => Array.from({ length: columns.value }, (_, column) => at(row, column)).join("");
    return Array.from({ length: rows.value }, line).join(" ");
"""
