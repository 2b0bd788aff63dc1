"""Small task sets and a run folder, written by hand."""

import json
import zipfile
from pathlib import Path

from PIL import Image

from arcgen.core.tasks import Pair, Task
from tests.helpers import grid

MARKUP = '</script><img src="data:," onerror="window.ran=1"><script>window.ran=1</script>{{ 7*7 }}<!--'


def task(*tests, color=1):
    """Each test is "input>output"."""
    train = (Pair(grid(f"{color}0 00"), grid(f"00 0{color}")), Pair(grid("02 00"), grid("00 20")))
    return Task(train, tuple(Pair(*map(grid, test.split(">"))) for test in tests or ["30 00>00 03"]))


TASKS = {
    "aaaa0001": task("30 00>00 03"),
    "bbbb0002": task("45 00>777 767 777", color=2),
    "cccc0003": task("10 00>8", "20 00>9", color=3),
}
RULES = {"aaaa0001": "Spin the picture.", "bbbb0002": "Draw a moat.", "cccc0003": f"Tally {MARKUP}"}
MECHANICS = {"aaaa0001": "rotation", "bbbb0002": "flood_fill", "cccc0003": "rotation"}
LEVELS = {"aaaa0001": 1.2, "bbbb0002": 3.6, "cccc0003": 2}
CATEGORIES = {"aaaa0001": "geometric", "bbbb0002": "spatial_relational", "cccc0003": "numerical"}


def write_tasks(path, tasks):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({key: task.to_json() for key, task in tasks.items()}))
    return path


def write_run(folder, tasks=TASKS, **reported):
    write_tasks(folder / "tasks.json", tasks)
    for name in ("separated", "rules"):
        (folder / name).mkdir(exist_ok=True)
    for key, task in tasks.items():
        (folder / "separated" / f"{key}.json").write_text(json.dumps(task.to_json()))
        (folder / "rules" / f"{key}.py").write_text(f"def transform(grid):  # {RULES.get(key)}")
    slots = {
        key: {
            "mechanic": MECHANICS.get(key, "scaling"),
            "category": CATEGORIES.get(key, "geometric"),
            "anchor": "0934a4d8",
            "test_output_shapes": [[len(pair.output), len(pair.output[0])] for pair in task.test],
            "verified": True,
            "forecast": {"level": LEVELS.get(key, 1), "solve_chance": 40},
            "checks": {"rivals_tried": 41},
        }
        for key, task in tasks.items()
    }
    report = {"format_version": 1, "transformation_descriptions": RULES, "slot_provenance": slots}
    (folder / "sanity_check.json").write_text(json.dumps(report | reported))
    (folder / "run.json").write_text(json.dumps({"format_version": 2, "run_id": folder.name.encode().hex()}))
    Image.new("RGB", (8, 5)).save(folder / "distribution.png")
    return folder


def stored_pages(folder, version=1):
    """A run, its pages, the work that Chromium saved on them, and their exports. 0.1.0 made version 1."""
    with zipfile.ZipFile(Path(__file__).parents[1] / "data" / f"pages_v{version}.zip") as archive:
        archive.extractall(folder)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def visible_files(folder):
    return sorted(name for name in contents(folder) if not name.startswith("."))


def page_data(folder):
    html = (folder / "index.html").read_text(encoding="utf-8")
    return json.loads(html.split('type="application/json">')[1].split("</script>")[0])
