from random import Random

import numpy as np
import pytest
from scipy import ndimage

from arcgen.rules.builtin.parts import figures
from arcgen.rules.builtin.parts.canvas import Unfit, best, enclosed, grow, trim
from arcgen.rules.builtin.parts.choices import CHOICES
from arcgen.rules.builtin.parts.measures import MEASURES
from arcgen.rules.builtin.parts.panels import join_panels, panel_boxes
from arcgen.rules.builtin.parts.pieces import Piece, find_pieces, stamp
from arcgen.rules.builtin.parts.stage import Stage
from arcgen.rules.builtin.parts.textures import noise
from arcgen.rules.builtin.staging import staging
from tests.rules.builtin.helpers import canvas


def test_pieces_join_diagonally_unless_told_not_to():
    grid = canvas("120 001")
    assert [piece.size for piece in find_pieces(grid)] == [3]
    assert [piece.size for piece in find_pieces(grid, diagonal=False)] == [2, 1]
    assert [piece.color for piece in find_pieces(grid, by_color=True)] == [1, 2, 1]


def test_a_tie_has_no_answer():
    assert best([1, 3, 2], abs) == 3
    with pytest.raises(Unfit):
        best([-3, 3], abs)


@pytest.mark.parametrize(
    ("corner", "result"), [((0, 0), "220 000"), ((1, 2), "100 002"), ((-1, 1), "100 000")]
)
def test_a_stamp_is_clipped_or_merged_only_outside_a_scene(corner, result):
    grid = canvas("100 000")
    with staging(), pytest.raises(Unfit):
        stamp(grid, canvas("22"), *corner)
    stamp(grid, canvas("22"), *corner)
    assert grid.tolist() == canvas(result).tolist()


def test_only_cells_cut_off_from_the_edge_are_enclosed():
    assert enclosed(canvas("0100 1010 0101")).sum() == 1


def test_panels_are_found_where_they_were_joined():
    grid = join_panels([[canvas("1 2"), canvas("3 4")]], 5)
    assert [grid[box].tolist() for box in panel_boxes(grid, 5)[0]] == [[[1], [2]], [[3], [4]]]


@pytest.mark.parametrize(
    ("name", "grid", "chosen"),
    [
        ("largest", "1022", [2]),
        ("holed", "11102 10102 11102", [1]),
        ("asymmetric", "110222 100020", [1]),
        ("odd_form", "1102203", [3]),
        ("odd_color", "110102", [2]),
        ("twins", "1102203", [1, 2]),
        ("most_specks", "1119902229", [1]),
        ("off_edge", "1000 0020 0000", [2]),
        ("in_frame", "5555502 5000500 5010500 5000500 5555500", [1]),
        ("nearest", "1105000022", [1]),
    ],
)
def test_choice_on_a_tiny_grid(name, grid, chosen):
    assert [piece.color for piece in CHOICES[name].split(canvas(grid))[0]] == chosen


@pytest.mark.parametrize(
    ("name", "patch", "count"),
    [("holes", "11111 10101 11111", 2), ("hollow", "1111 1001 1111", 2)],
)
def test_measure_on_a_tiny_shape(name, patch, count):
    assert MEASURES[name].of(Piece(canvas(patch))) == count


@pytest.mark.parametrize("style", range(10))
def test_a_figure_is_one_piece_that_spans_its_box(style):
    rng, kind = Random(0), figures.figure_style(style)
    for _ in range(100):
        size = rng.randint(1, 7), rng.randint(1, 7)
        figure = kind(rng, *size)
        assert trim(figure).shape == size
        assert len(find_pieces(figure, diagonal=False)) == 1


def test_placed_shapes_never_touch():
    for seed in range(30):
        stage = Stage(Random(seed), (9, 12), (9, 12), [1, 2], 0.3)
        placed = stage.scatter([stage.figure() * stage.ink() for _ in range(12)], 1)
        assert len(find_pieces(stage.grid)) == len(placed)


def test_two_styles_seldom_draw_the_same_figures():
    def forms(style):
        stage = Stage(Random(0), (9, 9), (9, 9), [1], 0.3, style=style)
        return [stage.shape(5, 5).tobytes() for _ in range(60)]

    worms, pebbles = forms(6), set(forms(8))
    assert sum(form in pebbles for form in worms) < 6
    assert sum(np.frombuffer(form, dtype=int).sum() == 9 for form in worms) > 40


@pytest.mark.parametrize("seed", range(10))
def test_fast_helpers_agree_with_their_definitions(seed):
    rng = Random(seed)
    stage = Stage(rng, (7, 9), (7, 9), [1], 0.3)
    stage.taken = taken = noise(rng, 7, 9, [1], 0.06) != 0
    assert taken.sum() == 4
    assert (grow(taken) == ndimage.binary_dilation(taken, np.ones((3, 3)))).all()
    assert (grow(taken, diagonal=False) == ndimage.binary_dilation(taken)).all()
    for (row, col), free in np.ndenumerate(stage.spots(2, 3)):
        assert free == (row < 6 and col < 7 and not grow(taken)[row : row + 2, col : col + 3].any())
