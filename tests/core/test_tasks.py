import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.core.tasks import (
    NO_OUTPUT,
    MalformedError,
    Pair,
    Task,
    density,
    freeze,
    parse_grid,
    shape_relation,
)
from tests.helpers import grid

PAIR = {"input": [[1]], "output": [[2]]}
GRIDS = (
    st.integers(1, 4)
    .flatmap(
        lambda cols: st.lists(
            st.lists(st.integers(0, 9), min_size=cols, max_size=cols), min_size=1, max_size=4
        )
    )
    .map(freeze)
)
PAIRS = st.lists(st.builds(Pair, GRIDS, GRIDS), min_size=1, max_size=2).map(tuple)


@pytest.mark.parametrize(
    ("value", "kind", "message"),
    [
        ("12", "not_a_grid", "not a list of rows"),
        ([1, 2], "not_a_grid", "not a list of rows"),
        ([], "empty_grid", "no cells"),
        ([[], []], "empty_grid", "no cells"),
        ([[1], [1, 2], [3, 4]], "ragged_rows", "row 0 has 1 cells, the others have 2"),
        ([[0] * 31], "grid_too_large", "1x31 is larger"),
        ([[0]] * 31, "grid_too_large", "31x1 is larger"),
        ([[1, 2], [3, 10]], "bad_cell", "row 1, column 1 holds 10"),
        ([[1, True]], "bad_cell", "holds True"),
        ([[1.0]], "bad_cell", "holds 1.0"),
        ([[[1]]], "bad_cell", "holds a list"),
        ([[10**5000]], "bad_cell", "a huge number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_grid_is_refused_with_its_place(value, kind, message):
    with pytest.raises(MalformedError, match=f"^here: .*{message}") as error:
        parse_grid(value, "here")
    assert error.value.kind == kind


@pytest.mark.parametrize(
    ("value", "kind", "message"),
    [
        ([], "not_a_task", "not an object"),
        ({"test": [PAIR]}, "no_train_pair", '"train" must be a list'),
        ({"train": [PAIR], "test": []}, "no_test_pair", '"test" must be a list'),
        (
            {"train": [PAIR, {"input": [[1]]}], "test": [PAIR]},
            "not_a_pair",
            "train[1]: a training pair needs",
        ),
        ({"train": [PAIR], "test": [PAIR | {"output": [[-1]]}]}, "bad_cell", "test[0].output: row 0"),
    ],
)
def test_a_bad_task_is_refused_with_its_place(value, kind, message):
    with pytest.raises(MalformedError) as error:
        Task.from_json(value)
    assert error.value.kind == kind
    assert str(error.value).startswith(message)


@given(st.builds(Task, PAIRS, PAIRS))
def test_a_task_survives_json(task):
    assert Task.from_json(task.to_json()) == task


def test_a_test_may_withhold_its_answer():
    task = Task.from_json({"train": [PAIR], "test": [{"input": [[3, 0]], "output": None}], "name": "extra"})
    assert task.test[0].output == NO_OUTPUT
    assert task.answered_pairs == task.train
    assert task.to_json()["test"] == [{"input": [[3, 0]]}]
    assert task.shape_relation == "same_size"


def test_colours_and_density():
    task = Task((Pair(grid("10 00"), grid("2")),), (Pair(grid("23 30"), grid("4")),))
    assert task.palette == {1, 2, 3, 4}
    assert task.test_new_colors == {3}
    assert (density(grid("10 00")), task.density) == (0.25, 0.5)


@pytest.mark.parametrize(
    ("outputs", "relation"),
    [
        ([(2, 3), (2, 3)], "same_size"),
        ([(1, 1), (1, 5)], "extract_or_compress"),
        ([(4, 6), (1, 7)], "expand"),
        ([(2, 3), (1, 1)], "resize_mixed"),
        ([(3, 2), (3, 2)], "resize_mixed"),
    ],
)
def test_shape_relation(outputs, relation):
    assert shape_relation(((2, 3), output) for output in outputs) == relation
