"""What only makes a good scene must not stop a rule from answering."""

import pytest

from arcgen.rules.builtin.families.symmetry_completion.mosaics import MosaicPatch
from arcgen.rules.builtin.families.translation.shifts import MarkedSides
from arcgen.rules.builtin.parts.canvas import Unfit
from arcgen.rules.builtin.recipe import Recipe, RecipeRule
from arcgen.rules.builtin.staging import staging
from arcgen.rules.builtin.view import View
from arcgen.sets.reference import load_reference
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize("task_id", ["f4081712", "67b4a34d"])
def test_a_rule_for_several_patches_solves_a_public_task_with_one(task_id):
    family = MosaicPatch(outcome="crop_largest", symmetry="mirrors", cover=3)
    assert RecipeRule(Recipe(family, View())).fits(load_reference().tasks[task_id].pairs)


def test_a_shape_that_leaves_the_grid_is_cut_off():
    assert applied(MarkedSides(mark=5), "0111 0115 0111") == "0011 0011 0011"
    with staging(), pytest.raises(Unfit):
        applied(MarkedSides(mark=5), "0111 0115 0111")
