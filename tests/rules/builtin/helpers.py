import numpy as np

from tests.helpers import grid


def canvas(text):
    return np.array(grid(text))


def applied(family, text):
    """The family's output for a tiny grid, written the way the grid was."""
    return " ".join("".join(map(str, row)) for row in family.apply(canvas(text)).tolist())
