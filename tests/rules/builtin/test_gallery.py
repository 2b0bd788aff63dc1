import re

from PIL import Image

from arcgen.rules.builtin.catalog import all_families
from benchmarks.gallery import write_gallery


def test_the_page_links_a_sheet_that_shows_grids(tmp_path):
    page = write_gallery(tmp_path, ["rotation"]).read_text(encoding="utf-8")
    (link,) = re.findall(r"!\[.*\]\((.*)\)", page)
    with Image.open(tmp_path / link) as picture:
        assert {color for _, color in picture.getcolors()} >= set(range(10))


def test_every_family_says_in_one_line_what_it_does():
    unexplained = [
        name for name, family in all_families().items() if not re.fullmatch(r"[A-Z][^\n(]+\.", family.__doc__)
    ]
    assert not unexplained
