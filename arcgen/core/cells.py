"""A grid as a read-only array."""

import numpy as np
from numpy.typing import NDArray

from arcgen.core.tasks import Grid

Cells = NDArray[np.uint8]


def as_cells(grid: Grid) -> Cells:
    """Four times as fast as `np.array(grid)`."""
    return np.frombuffer(b"".join(map(bytes, grid)), np.uint8).reshape(len(grid), -1)
