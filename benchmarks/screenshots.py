"""Make the README's pictures. They give away tasks and a rule, so use a run made for show."""

import argparse
import io
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from arcgen.core.terminal import command, result
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import read_tasks
from arcgen.views.images import visualize
from arcgen.views.pictures import contact_sheet
from benchmarks.browser import chromium

_FOLDER = Path(__file__).parent.parent / "docs" / "images"
_GALLERY_TASKS = 9
_WIDTH, _GALLERY_HEIGHT, _TASK_HEIGHT = 1280, 492, 640


def parse_args(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", metavar="RUN")
    parser.add_argument("--ids", nargs="+", metavar="ID", help="for the gallery; the page opens the first")
    parser.add_argument("--out", type=Path, default=_FOLDER, help="default: docs/images")
    return parser.parse_args(argv)


def screenshot(page_file: Path, task_id: str) -> Image.Image:
    """The gallery above, and one task with its rule below."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": _WIDTH, "height": _GALLERY_HEIGHT})
        page.goto(page_file.as_uri())
        page.wait_for_selector(".card canvas")
        gallery = page.screenshot()
        page.set_viewport_size({"width": _WIDTH, "height": _TASK_HEIGHT})
        page.locator(".card", has_text=task_id).first.click()
        page.wait_for_selector(".pair")
        page.keyboard.press("k")
        page.keyboard.press("r")
        task = page.screenshot()
    picture = Image.new("RGB", (_WIDTH, _GALLERY_HEIGHT + 8 + _TASK_HEIGHT), "#393e47")
    picture.paste(Image.open(io.BytesIO(gallery)))
    picture.paste(Image.open(io.BytesIO(task)), (0, picture.height - _TASK_HEIGHT))
    return picture


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(argv)
    task_set = read_tasks(args.run)
    ids = args.ids or list(task_set.tasks)[:_GALLERY_TASKS]
    with tempfile.TemporaryDirectory() as folder:
        picture = screenshot(visualize(task_set, folder).page, ids[0])
    run = RunFolder(Path(args.run))
    gallery = contact_sheet({run.provenance(key)["mechanic"]: task_set.tasks[key] for key in ids})[0]
    args.out.mkdir(parents=True, exist_ok=True)
    picture.save(args.out / "review.png", optimize=True)
    gallery.save(args.out / "gallery.png", optimize=True)
    result(args.out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
