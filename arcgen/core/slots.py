"""A slot: the measurable properties that one generated task must have."""

from dataclasses import asdict, dataclass
from typing import Any

from arcgen.core.tasks import Shape, shape_relation


@dataclass(frozen=True)
class Slot:
    train_input_shapes: tuple[Shape, ...]
    test_input_shapes: tuple[Shape, ...]
    train_output_shapes: tuple[Shape, ...]
    test_output_shapes: tuple[Shape, ...]
    palette: tuple[int, ...]
    density: float | None = None
    test_new_colors: int = 0
    category: str | None = None
    mechanic: str | None = None
    level: int | None = None
    anchor: str | None = None
    anchor_pool_borrowed: bool = False

    @property
    def n_train(self) -> int:
        return len(self.train_input_shapes)

    @property
    def n_test(self) -> int:
        return len(self.test_input_shapes)

    @property
    def pair_shapes(self) -> list[tuple[Shape, Shape]]:
        """(input, output) shapes, training pairs first."""
        inputs = self.train_input_shapes + self.test_input_shapes
        return list(zip(inputs, self.train_output_shapes + self.test_output_shapes, strict=True))

    @property
    def shape_relation(self) -> str:
        return shape_relation(self.pair_shapes)

    def to_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in asdict(self).items() if name != "level" or value}
        return fields | {
            "n_train": self.n_train,
            "n_test": self.n_test,
            "colors": len(self.palette),
            "shape_relation": self.shape_relation,
        }

    def for_request(self) -> dict[str, Any]:
        """What a model may see: nothing that names a public task."""
        fields = self.to_json().items()
        return {name: value for name, value in fields if value is not None and not name.startswith("anchor")}
