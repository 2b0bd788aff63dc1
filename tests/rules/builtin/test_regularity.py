from random import Random

import numpy as np
import pytest

from arcgen.rules.builtin.parts.regularity import PATTERNS, by_majority, restored
from arcgen.rules.builtin.parts.symmetries import SYMMETRIES

COLORS = [1, 2, 3, 4, 5]


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_is_found_again_behind_a_patch(name):
    for seed in range(10):
        clean = PATTERNS[name].draw(Random(seed), 24, 27, COLORS)
        damaged = clean.copy()
        damaged[5:7, 17:20] = 0
        known = damaged != 0
        assert (restored(damaged, PATTERNS[name].find(damaged, known), known) == clean).all()


@pytest.mark.parametrize("name", SYMMETRIES)
def test_a_mosaic_has_its_symmetry_and_not_every_other(name):
    for seed in range(10):
        mosaic = SYMMETRIES[name].mosaic(Random(seed), 20 + seed, 20 + seed, COLORS)
        held = {other for other, symmetry in SYMMETRIES.items() if (symmetry.images(mosaic) == mosaic).all()}
        assert name in held
        assert held != set(SYMMETRIES)


def test_the_majority_of_a_class_wins():
    assert by_majority(np.array([[1, 2, 1, 3]]), np.array([[0, 0, 0, 1]])).tolist() == [[1, 1, 1, 3]]
