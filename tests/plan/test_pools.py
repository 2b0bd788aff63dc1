import pytest

from arcgen.core.taxonomy import MECHANICS
from arcgen.plan.pools import MIN_ANCHORS, mechanic_pool
from arcgen.sets.reference import load_reference


@pytest.mark.parametrize("name", ["arc-agi-1/eval", "arc-agi-2/eval"])
def test_every_mechanic_has_anchors_to_move_to_even_if_its_size_relation_is_rare(name):
    reference = load_reference(name)
    assert min(len(mechanic_pool(reference, mechanic).anchors) for mechanic in MECHANICS) >= MIN_ANCHORS
