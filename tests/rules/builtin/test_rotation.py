import pytest

from arcgen.rules.builtin.families.rotation.examples import TurnToMatch
from arcgen.rules.builtin.families.rotation.tracks import BeadedRings
from arcgen.rules.builtin.families.turn_or_flip.beside import TurnMarkToCorners
from arcgen.rules.builtin.families.turn_or_flip.chosen import TurnChosen
from arcgen.rules.builtin.families.turn_or_flip.framed import TurnFramed
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (BeadedRings("dots", "move", track=5), "155 535 555", "515 535 555"),
        (BeadedRings("matching", "emptied", track=5), "555 515 251", "152 505 555"),
        (TurnToMatch("plain", "same", mark=9), "10022 11090", "10020 11029"),
        (TurnChosen("largest", "bar", "stay", bar=5), "5500000 0001003 0001100", "5500000 0001103 0000100"),
        (
            TurnFramed("marks", "unframed", "cut_out", frame=5, mark=2),
            "52555 51105 50005 50005 55555",
            "001 001 000",
        ),
        (TurnMarkToCorners("inward", "kept", "kept", mark=2), "21 00", "0010 1220 0221 0100"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
