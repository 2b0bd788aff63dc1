"""The reference that a page is drawn against, and sets that are not made of ordinary tasks."""

import base64
import json
import re

import pytest
from PIL import Image

from arcgen.sets.reference import load_reference, save_reference
from arcgen.views.chart import distribution_chart
from arcgen.views.images import visualize
from tests.views.sets import TASKS, page_data, task, write_run, write_tasks
from visualize_tasks import main


def chart_of(page):
    found = re.search(r'base64,([^"]+)"', page.read_text(encoding="utf-8"))
    return found and base64.b64decode(found[1])


@pytest.fixture
def own(tmp_path):
    return write_tasks(
        tmp_path / "own" / "mine.json", {f"r{color}": task(color=color) for color in (5, 6, 7)}
    )


def test_the_flag_names_the_charts_reference(own, tmp_path):
    source = write_tasks(tmp_path / "set.json", TASKS)
    assert main([str(source), "--reference", str(own)]) == 0
    assert chart_of(tmp_path / "images" / "index.html") == distribution_chart(TASKS, load_reference(own))
    assert chart_of(visualize(own, reference=own).page) is None


def test_a_run_brings_its_own_reference_and_refuses_another(run, own, tmp_path, capsys):
    save_reference(load_reference(own), run)
    (run / "distribution.png").unlink()
    charted = chart_of(visualize(run, reference=own).page)
    own.unlink()
    assert chart_of(visualize(run).page) == charted
    assert page_data(run / "images")["reference"] == "the reference mine.json"
    for flags in ([], ["--blind"]):
        assert main([str(run), "--reference", "arc-agi-2/eval", *flags]) == 2
        assert "cannot be mixed" in capsys.readouterr().err
    assert "mine.json" not in visualize(run, blind=True).page.read_text(encoding="utf-8")

    write_run(run.with_name("gen_2"), {"dddd0004": task(color=4)})
    assert main([str(run.parent), "--out", str(tmp_path / "both")]) == 2
    assert "cannot be mixed" in capsys.readouterr().err


def test_a_folder_of_runs_shows_each_runs_rules_and_levels(run, tmp_path):
    write_run(run.with_name("gen_2"), {"dddd0004": task(color=4)})
    entries = page_data(visualize(run.parent, tmp_path / "out").page.parent)["tasks"]
    assert [(entry["level"], entry["mechanic"]) for entry in entries][1::2] == [
        (4, "flood_fill"),
        (1, "scaling"),
    ]


def test_a_public_set_shows_its_ratings_but_never_to_a_solver():
    reference = load_reference("arc-agi-2/eval")
    [entry] = page_data(visualize(reference.name, limit=1, reference=reference).page.parent)["tasks"]
    assert (entry["level"], entry["rule"]) == (
        reference.ratings[entry["id"]].level,
        reference.descriptions[entry["id"]],
    )
    [blind] = page_data(visualize(reference.name, limit=1, blind=True).page.parent)["tasks"]
    assert blind.keys() == {"id", "key", "train", "test"}


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("name", ["pairs.json", "rows.jsonl"])
def test_ten_pairs_of_a_long_list_are_drawn(tmp_path, name, blind):
    def draw(count):
        pairs = [[[[number % 9]], [[number % 9]]] for number in range(count - 1)] + [[[[9]], [[9]]]]
        listed = [{"input": before, "output": after} for before, after in pairs]
        path = tmp_path / str(count) / name
        path.parent.mkdir()
        path.write_text(json.dumps(listed if name == "pairs.json" else {"examples": pairs}))
        folder = visualize(path, blind=blind, sheets=True).page.parent
        with Image.open(next(folder.glob("*.png"))) as picture:
            return picture.size, page_data(folder)["tasks"][0]

    size, entry = draw(2000)
    assert size == draw(10)[0]
    assert (len(entry["train"]), entry["test"], entry["listed"]) == (9, [["9", "" if blind else "9"]], 2000)
