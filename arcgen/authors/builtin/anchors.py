"""What a slot wants of its task beyond sizes and colours, read from its anchor."""

import math
from functools import cache
from statistics import fmean

from arcgen.authors.builtin.forecast import PLAIN_BELOW
from arcgen.authors.builtin.rulebook import table
from arcgen.authors.builtin.steering import Traits
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task, colors
from arcgen.core.taxonomy import MECHANICS
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.likeness import Aim, mean_look
from arcgen.sets.public import EVALUATION_SET
from arcgen.sets.reference import Reference, shipped_ratings

# For a family whose idea is close to the anchor's, and for one that may be so for all that is known.
_CLOSE_IDEA_COST = 2.5


def keeps_palette(task: Task) -> bool:
    """Whether all training inputs have the same colours."""
    return len({colors(pair.input) for pair in task.train}) == 1


class Anchors:
    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self.scale = reference.name
        self.aims = cache(self._aims)

    def wanted(self, slot: Slot) -> Traits:
        anchor = self._reference.tasks.get(slot.anchor or "")
        mechanic = self._reference.mechanics.get(slot.anchor or "")
        return Traits(
            look=mean_look([aim.look for aim in self.aims(slot.anchor)]) if anchor else None,
            difficulty=self.difficulty(slot),
            mechanic=mechanic if mechanic in MECHANICS and not slot.mechanic else None,
            steady=keeps_palette(anchor) if anchor else None,
        )

    def difficulty(self, slot: Slot) -> tuple[float, ...] | None:
        """As the columns of a forecast. At another level than its anchor's, a slot wants the usual chance."""
        if slot.level is None:
            return None
        rating = self._reference.shipped_ratings.get(slot.anchor or "")
        chance = rating.solve_chance if rating and rating.level == slot.level else _usual_chance(slot.level)
        return slot.level, chance, float(slot.level < PLAIN_BELOW)

    def idea_cost(self, slot: Slot, family: type[Family]) -> float:
        """Infinite for a family with the anchor's idea, which matching its look would otherwise favour."""
        verdict = table("twins").get(family.__name__)
        if verdict and slot.anchor in shipped_ratings(EVALUATION_SET):
            return (
                math.inf
                if slot.anchor in verdict["same_idea"]
                else _CLOSE_IDEA_COST * (slot.anchor in verdict["close"])
            )
        return _CLOSE_IDEA_COST * (family.mechanic == self._reference.mechanics.get(slot.anchor or ""))

    def _aims(self, anchor: str | None) -> tuple[Aim, ...]:
        task = self._reference.tasks.get(anchor or "")
        return tuple(map(Aim.of, task.answered_pairs)) if task else ()


@cache
def _usual_chance(level: int) -> float:
    ratings = shipped_ratings(EVALUATION_SET).values()
    return fmean(rating.solve_chance for rating in ratings if rating.level == level)
