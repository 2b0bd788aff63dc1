"""A family: one idea for a rule, with the parts that can be swapped to make different rules of it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

from arcgen.core.tasks import Shape
from arcgen.rules.builtin.parts.canvas import Canvas, Unfit
from arcgen.rules.builtin.parts.stage import Stage

Setting = str | int

# Gates run rules on grids made for other rules, which break their assumptions in all these ways.
NO_ANSWER = (Unfit, LookupError, ValueError, ArithmeticError, StopIteration)


def part(*options: str) -> Any:
    """A choice that makes a different rule."""
    return _setting("part", options)


def constant(*options: Setting) -> Any:
    """A choice, fixed for a task, that leaves the rule the same rule: a distance, a period."""
    return _setting("constant", options)


def color() -> Any:
    """A colour that is the same in every pair. It is used only if the sentence names it, as `$field`."""
    return _setting("color", (0,))


def _setting(role: str, options: Iterable[Setting]) -> Any:
    return field(default=next(iter(options)), metadata={"role": role, "options": tuple(options)})


@dataclass(frozen=True)
class Family(ABC):
    """Subclasses are frozen dataclasses whose fields are parts, constants and colours.

    They are written for one orientation and a black background; a recipe turns, flips and recolours them.
    The properties below may be overridden with plain class attributes.
    """

    mechanic: ClassVar[str]

    @property
    @abstractmethod
    def categories(self) -> tuple[str, ...]:
        """The categories to which the rule truly belongs, the best first."""

    @property
    def relation(self) -> str:
        """How outputs relate to inputs in size."""
        return "same_size"

    @property
    def inks(self) -> tuple[int, int]:
        """The fewest free colours that one scene needs, and the most that it can show."""
        return 1, 9

    @property
    def fills_grid(self) -> bool:
        """Whether scenes cover the grid, so that there is no background to give another colour."""
        return False

    @property
    def coherent(self) -> bool:
        """Whether these parts make sense together."""
        return True

    def suits(self, shape: Shape, output_shape: Shape) -> bool:
        """A quick no for sizes on which no scene can come out."""
        return min(shape) >= 3

    def reading(self, grid: Canvas) -> Hashable | None:
        """What the rule reads from this input, if a task shows the rule only where that varies."""
        return None

    def cases(self, grid: Canvas) -> Set[Hashable]:
        """The special cases of the rule that this input calls for. A test may need only those shown."""
        return set()

    @abstractmethod
    def sentence(self) -> str:
        """The rule in plain words, with `$` before colour fields, `background` and words of direction.

        Settings that give the same sentence are the same rule.
        """

    @abstractmethod
    def scene(self, stage: Stage) -> Canvas:
        """An input that shows the rule. Raises Unfit for an unlucky draw."""

    @abstractmethod
    def apply(self, grid: Canvas) -> Canvas:
        """The output; `grid` is a copy that may be changed.

        `require` only what the rule needs to have a single answer. What merely makes a good scene, such as
        several objects or no overlap, goes to `staging.expect`.
        """

    @classmethod
    def options(cls, *roles: str) -> dict[str, tuple[Setting, ...]]:
        """The values that each field with one of these roles can take."""
        return {f.name: f.metadata["options"] for f in fields(cls) if f.metadata["role"] in roles}
