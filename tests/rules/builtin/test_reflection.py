import pytest

from arcgen.rules.builtin.families.reflection.mirrors import FoldedSheet, SelectiveMirror
from arcgen.rules.builtin.families.turn_or_flip.chosen import FlipChosen
from arcgen.rules.builtin.families.turn_or_flip.framed import FlipFramed
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (SelectiveMirror("largest", "tinted", "stay"), "1005000 1105000 0005002", "1005005 1105055 0005002"),
        (FoldedSheet("cancels", "cut_out", "one"), "125300 005004", "010 004"),
        (
            FlipChosen("largest", "bar", "stay", bar=5),
            "555000 000000 100020 110000",
            "555000 000000 110020 100000",
        ),
        (
            FlipFramed("diagonal", "unframed", "cut_out", frame=5, mark=2),
            "25555 51115 50005 50005 55555",
            "100 100 100",
        ),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
