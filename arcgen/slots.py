"""A slot: the measurable properties that one generated task must have."""

import random
from dataclasses import asdict, dataclass
from typing import Any

from arcgen.reference import Reference
from arcgen.tasks import Shape, shape, shape_relation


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
        return asdict(self) | {
            "n_train": self.n_train,
            "n_test": self.n_test,
            "colors": len(self.palette),
            "shape_relation": self.shape_relation,
        }

    def for_request(self) -> dict[str, Any]:
        """What a model may see: nothing that names a public task."""
        fields = self.to_json().items()
        return {name: value for name, value in fields if value is not None and not name.startswith("anchor")}


def slot_from_anchor(
    reference: Reference,
    anchor: str,
    rng: random.Random,
    *,
    category: str | None = None,
    mechanic: str | None = None,
    borrowed: bool = False,
) -> Slot:
    """Read a slot whole from one public task, so that its properties keep their joint distribution."""
    task = reference.tasks[anchor]
    return Slot(
        train_input_shapes=tuple(shape(pair.input) for pair in task.train),
        test_input_shapes=tuple(shape(pair.input) for pair in task.test),
        train_output_shapes=tuple(shape(pair.output) for pair in task.train),
        test_output_shapes=tuple(shape(pair.output) for pair in task.test),
        palette=draw_palette(reference.color_frequency, len(task.palette), rng),
        density=round(task.density, 2),
        test_new_colors=len(task.test_new_colors),
        category=category,
        mechanic=mechanic,
        anchor=anchor,
        anchor_pool_borrowed=borrowed,
    )


def draw_palette(frequency: dict[int, int], count: int, rng: random.Random) -> tuple[int, ...]:
    left = dict(frequency)
    for _ in range(count):
        del left[rng.choices(list(left), list(left.values()))[0]]
    return tuple(sorted(frequency.keys() - left.keys()))
