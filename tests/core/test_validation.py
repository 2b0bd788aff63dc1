import pytest
from pydantic import BaseModel

from arcgen.core.errors import InputError
from arcgen.core.validation import validated


class Item(BaseModel, extra="forbid"):
    level: int


def test_a_sound_value_comes_back_typed():
    assert validated(list[Item], [{"level": 2}], "f.json") == [Item(level=2)]


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({"level": None}, "slots[0].level: expected a valid integer, not None"),
        ({}, "slots[0].level: missing"),
        ({"level": 1, "levle": 2}, "slots[0].levle: not a known key"),
        (7, "slots[0]: expected an object, not 7"),
    ],
)
def test_a_fault_is_named_with_its_place(item, message):
    with pytest.raises(InputError) as caught:
        validated(dict[str, list[Item]], {"slots": [item]}, "f.json", "Mend it")
    assert str(caught.value) == f"f.json: {message}. Mend it"
