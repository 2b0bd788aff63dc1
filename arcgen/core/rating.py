"""How hard a task is."""

from typing import NamedTuple


class Rating(NamedTuple):
    """On the rubric's scales. A rater gives whole numbers; a forecast may lie between them."""

    level: float
    solve_chance: float

    @property
    def forecast_score(self) -> float:
        """The mean score, in per cent, that 12 published models got on public tasks with this rating."""
        return 0.79 * self.solve_chance - 1.2
