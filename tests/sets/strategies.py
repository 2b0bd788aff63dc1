"""Random grids, tasks and JSON values for the property tests."""

from hypothesis import strategies as st

from arcgen.core.tasks import Pair, Task


@st.composite
def grids(draw, max_side=6):
    rows, cols = draw(st.integers(1, max_side)), draw(st.integers(1, max_side))
    cells = [byte % 10 for byte in draw(st.binary(min_size=rows * cols, max_size=rows * cols))]
    return tuple(tuple(cells[start : start + cols]) for start in range(0, len(cells), cols))


def pairs(most):
    return st.lists(st.builds(Pair, grids(), grids()), min_size=1, max_size=most).map(tuple)


ids = st.text(min_size=1, max_size=12).filter(str.strip) | st.sampled_from(["train", "test", "prompt", "a_0"])
task_sets = st.dictionaries(ids, st.builds(Task, pairs(10), pairs(3)), min_size=1, max_size=3)


def json_values(*words):
    """Any JSON value, with these words likely as keys and strings."""
    texts = st.sampled_from(words) | st.text(max_size=6)
    return st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | texts,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=4),
        max_leaves=10,
    )
