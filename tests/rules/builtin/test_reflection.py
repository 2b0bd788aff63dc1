import pytest

from arcgen.rules.builtin.families.reflection.hinges import HingedShapes
from arcgen.rules.builtin.families.reflection.mirrors import FoldedSheet, SelectiveMirror
from arcgen.rules.builtin.families.turn_or_flip.beside import UnfoldAtMark
from arcgen.rules.builtin.families.turn_or_flip.chosen import FlipChosen
from arcgen.rules.builtin.families.turn_or_flip.copies import MirroredCopies
from arcgen.rules.builtin.families.turn_or_flip.framed import FlipFramed
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (HingedShapes("bar", "hinge", "all"), "01500 11500", "01550 11555"),
        (HingedShapes("opposite", "own", "no_hinge"), "00015 00115", "10010 11110"),
        (SelectiveMirror("largest", "tinted", "stay"), "1005000 1105000 0005002", "1005005 1105055 0005002"),
        (FoldedSheet("cancels", "cut_out", "one"), "125300 005004", "010 004"),
        (UnfoldAtMark("towards", "unmarked", "side", copies=2, mark=9), "910 003", "010910 300003"),
        (
            FlipChosen("largest", "bar", "stay", bar=5),
            "555000 000000 100020 110000",
            "555000 000000 110020 100000",
        ),
        (MirroredCopies("rarest", "tinted", "all", "1x2", tint=5), "112 100", "112511 100001"),
        (
            FlipFramed("diagonal", "unframed", "cut_out", frame=5, mark=2),
            "25555 51115 50005 50005 55555",
            "100 100 100",
        ),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
