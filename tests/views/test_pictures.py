import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageColor
from scipy import ndimage

from arcgen.core.tasks import NO_OUTPUT, Pair, Task
from arcgen.views.canvas import ARC_COLORS, GRID_LINE, RED_INK
from arcgen.views.pictures import contact_sheet, task_picture
from tests.helpers import grid
from tests.views.sets import task


@st.composite
def grids(draw):
    rows, columns, seed = draw(st.integers(1, 30)), draw(st.integers(1, 30)), draw(st.integers(0, 999))
    return tuple(map(tuple, np.random.default_rng(seed).integers(0, 10, (rows, columns)).tolist()))


pairs = st.builds(Pair, grids(), grids())
tasks = st.builds(Task, *(st.lists(pairs, min_size=1, max_size=most).map(tuple) for most in (6, 3)))


def read_back(picture):
    """The grids in a picture, in reading order, and the cell sizes that they are drawn at."""
    pixels = np.asarray(picture)
    found, cells = [], set()
    for box in ndimage.find_objects(ndimage.label(pixels <= GRID_LINE)[0]):
        drawn = pixels[box]
        cell = list(drawn[1, 1:]).index(GRID_LINE) + 1
        found.append(tuple(map(tuple, drawn[1::cell, 1::cell].tolist())))
        cells.add(cell)
    return found, cells


@settings(max_examples=15)
@given(tasks)
def test_every_grid_can_be_read_back_at_one_cell_size(drawn):
    found, cells = read_back(task_picture("id", drawn))
    assert found == [side for pair in drawn.pairs for side in (pair.input, pair.output)]
    assert len(cells) == 1


@settings(max_examples=15)
@given(tasks, grids())
def test_blind_pictures_do_not_depend_on_the_answer(drawn, answer):
    other = Task(drawn.train, tuple(Pair(pair.input, answer) for pair in drawn.test))
    assert task_picture("id", drawn, blind=True) == task_picture("id", other, blind=True)
    assert contact_sheet({"id": drawn}, blind=True) == contact_sheet({"id": other}, blind=True)


def test_colours_are_arcs_own():
    picture = task_picture("id", task("01234 56789>1")).convert("RGB")
    shown = {color for _, color in picture.getcolors()}
    assert shown >= {ImageColor.getrgb(color) for color in ARC_COLORS}
    assert {(0, 116, 217), (255, 65, 54), (135, 12, 37)} <= shown


def test_only_the_test_pair_is_marked_red():
    pixels = np.asarray(task_picture("id", task("7>7")))
    last_training_cell = np.nonzero(pixels == 2)[0].max()
    red_rows, test_rows = np.nonzero(pixels == RED_INK)[0], np.nonzero(pixels == 7)[0]
    assert last_training_cell < red_rows.min() < test_rows.min()
    assert red_rows.max() > test_rows.max()


def test_a_test_without_an_output_gets_the_blind_placeholder():
    unanswered = Task(task().train, (Pair(grid("30 00"), NO_OUTPUT),))
    assert task_picture("id", unanswered) == task_picture("id", task(), blind=True)
    assert len(read_back(task_picture("id", unanswered))[0]) == 5


def test_any_id_is_drawn_and_leaves_the_size_alone():
    plain = task_picture("id", task())
    for task_id in ("x" * 500, "a\nb\x00", "\ud800", "задача"):
        picture = task_picture(task_id, task())
        assert picture.size == plain.size
        assert picture != plain


def test_a_task_with_very_many_pairs_keeps_its_test_in_view():
    found, _ = read_back(task_picture("id", Task(task().train * 400, task("7>8").test)))
    assert len(found) == 120
    assert found[-2:] == [grid("7"), grid("8")]


def test_sheets_hold_twelve_tasks_each():
    sheets = contact_sheet({str(number): task() for number in range(13)})
    assert [len(read_back(sheet)[0]) for sheet in sheets] == [12 * 6, 6]
    assert contact_sheet({}) == []
