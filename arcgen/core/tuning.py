"""Interpreter settings for the processes that are ours: scripts and their workers, never an API caller's."""

import atexit
import gc
import os

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def tune_process() -> None:
    # Our matrices are small, and idle BLAS threads spin on the cores that workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Grids are many small tuples without cycles. At exit, nothing is worth collecting.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
