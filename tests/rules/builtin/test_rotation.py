import pytest

from arcgen.rules.builtin.families.rotation.examples import TurnByAnalogy, TurnToMatch
from arcgen.rules.builtin.families.rotation.pinwheel import Pinwheel
from arcgen.rules.builtin.families.rotation.pivots import SwingingArms
from arcgen.rules.builtin.families.rotation.tracks import BeadedRings
from arcgen.rules.builtin.families.turn_or_flip.beside import TurnMarkToCorners
from arcgen.rules.builtin.families.turn_or_flip.chosen import TurnChosen
from arcgen.rules.builtin.families.turn_or_flip.copies import TurnedCopies
from arcgen.rules.builtin.families.turn_or_flip.framed import TurnFramed
from tests.rules.builtin.helpers import applied


@pytest.mark.parametrize(
    ("family", "before", "after"),
    [
        (SwingingArms("hanging", "none"), "000 021 001", "000 020 110"),
        (SwingingArms("to_hook", "shadow", shadow=5), "011 020 000", "055 021 001"),
        (BeadedRings("dots", "move", track=5), "155 535 555", "515 535 555"),
        (BeadedRings("matching", "emptied", track=5), "555 515 251", "152 505 555"),
        (TurnByAnalogy("same", "own", "cut_out", line=5), "10501 00500 55555 22500 00500", "02 02"),
        (TurnToMatch("plain", "same", "stay", mark=9), "10022 11090", "10020 11029"),
        (TurnChosen("largest", "bar", "stay", bar=5), "5500000 0001003 0001100", "5500000 0001103 0000100"),
        (
            TurnFramed("marks", "unframed", "cut_out", frame=5, mark=2),
            "52555 51105 50005 50005 55555",
            "001 001 000",
        ),
        (TurnedCopies("rarest", "stays", "round"), "11 02", "1101 0202 1000 1212"),
        (TurnMarkToCorners("inward", "kept", "kept", mark=2), "21 00", "0010 1220 0221 0100"),
        (Pinwheel("largest", "first_only"), "1102", "11020 20000 00000 00002 02000"),
    ],
)
def test_rule_on_a_tiny_grid(family, before, after):
    assert applied(family, before) == after
