from random import Random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from arcgen.core.tasks import freeze
from arcgen.rules.program import toolkit
from tests.helpers import grid
from tests.rules.program.programs import program

grids = st.integers(1, 6).flatmap(
    lambda cols: st.lists(
        st.lists(st.sampled_from([0, 0, 1, 2]), min_size=cols, max_size=cols), min_size=1, max_size=6
    )
)


def rows(text):
    return toolkit.copy(grid(text))


def components(mask, diagonal=False):
    labels, count = ndimage.label(mask, np.ones((3, 3)) if diagonal else None)
    return [list(map(tuple, np.argwhere(labels == label).tolist())) for label in range(1, count + 1)]


@given(grids, st.booleans())
def test_objects_and_regions_agree_with_scipy(cells, diagonal):
    array = np.array(cells)
    assert toolkit.objects(cells, diagonal, multicolor=True) == components(array > 0, diagonal)
    assert toolkit.objects(cells, diagonal) == sorted(
        components(array == 1, diagonal) + components(array == 2, diagonal)
    )
    assert toolkit.regions(cells) == components(array == 0)


@given(grids, st.integers(-5, 5))
def test_turns_flips_and_scaling_agree_with_numpy(cells, k):
    assert toolkit.rotate(cells, k) == np.rot90(cells, -k).tolist()
    assert toolkit.flip_h(cells) == np.fliplr(cells).tolist()
    assert toolkit.flip_v(cells) == np.flipud(cells).tolist()
    assert toolkit.scale(cells, 2) == np.kron(cells, np.ones((2, 2), int)).tolist()


def test_painting_is_clipped_and_black_is_transparent():
    canvas = rows("111 111")
    toolkit.paint(canvas, [(-1, 0), (0, 0), (0, 3)], 2)
    toolkit.paste(canvas, rows("30 03 33"), 0, 1)
    assert canvas == rows("231 113")


def test_bounds_are_inclusive():
    assert toolkit.bbox([(2, 1), (0, 3)]) == (0, 1, 2, 3)
    assert toolkit.crop(rows("123 456 789"), -1, 1, 1, 5) == rows("23 56")
    assert set(toolkit.rect(0, 0, 2, 2)) - set(toolkit.outline(0, 0, 2, 2)) == {(1, 1)}
    assert toolkit.cells(rows("10 02"), 0) == [(0, 1), (1, 0)]


@given(st.integers(), st.integers(1, 20), st.integers(1, 5), st.integers(1, 5))
def test_a_blob_is_one_piece_in_the_corner_of_its_box(seed, n, height, width):
    blob = toolkit.blob(Random(seed), n, height, width)
    assert len(blob) == min(n, height * width)
    assert toolkit.bbox(blob)[:2] == (0, 0)
    assert toolkit.objects(toolkit.paint(toolkit.blank(height, width), blob, 1)) == [blob]


@given(grids, st.integers(1, 3), st.integers(1, 3), st.integers(0, 2))
def test_a_free_spot_is_found_whenever_there_is_one(cells, height, width, margin):
    free = [
        (top, left)
        for top, left in toolkit.rect(0, 0, len(cells) - height, len(cells[0]) - width)
        if not toolkit.cells(
            toolkit.crop(
                cells, top - margin, left - margin, top + height - 1 + margin, left + width - 1 + margin
            )
        )
    ]
    assert toolkit.free_spot(Random(0), cells, height, width, margin) in (free or [None])


@settings(max_examples=25)
@given(grids)
def test_the_sandbox_runs_the_same_toolkit(cells):
    rule = program("return scale(rotate(paint(grid, sum(objects(grid, True)[:1], []), 7)), 2)")
    first = sum(toolkit.objects(cells, True)[:1], [])  # noqa: RUF017
    expected = toolkit.scale(toolkit.rotate(toolkit.paint(toolkit.copy(cells), first, 7)), 2)
    assert rule.transform(freeze(cells)) == freeze(expected)


def test_a_program_may_take_any_name_without_breaking_the_toolkit():
    rule = program(
        "return flip_v(paint(grid, regions(grid)[0], len))", top="import copy\nlen = size = cells = 5\n"
    )
    assert rule.transform(grid("01 11")) == grid("11 51")
