"""What a slot wants of its task beyond sizes and colours, read from its anchor."""

from functools import cache
from statistics import fmean

from arcgen.authors.builtin.forecast import PLAIN_BELOW
from arcgen.authors.builtin.rulebook import table
from arcgen.authors.builtin.steering import Traits
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task, colors
from arcgen.core.taxonomy import MECHANICS
from arcgen.rules.builtin.likeness import Aim, mean_look
from arcgen.sets.public import EVALUATION_SET
from arcgen.sets.reference import Reference, shipped_ratings

# About a fifth less than the share of evaluation tasks that have the idea of another; see `benchmarks.twins`.
_TWIN_SHARE = 0.3


def keeps_palette(task: Task) -> bool:
    """Whether all training inputs have the same colours."""
    return len({colors(pair.input) for pair in task.train}) == 1


def has_twin(family: str) -> bool:
    """Whether some evaluation task has this family's idea."""
    return bool(table("twins").get(family, {}).get("same_idea"))


class Anchors:
    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        self.aims = cache(self._aims)

    def wanted(self, slot: Slot) -> Traits:
        anchor = self._reference.tasks.get(slot.anchor or "")
        mechanic = self._reference.mechanics.get(slot.anchor or "")
        return Traits(
            look=mean_look([aim.look for aim in self.aims(slot.anchor)]) if anchor else None,
            difficulty=self.difficulty(slot),
            mechanic=mechanic if mechanic in MECHANICS and not slot.mechanic else None,
            steady=keeps_palette(anchor) if anchor else None,
            twin=_TWIN_SHARE,
        )

    def difficulty(self, slot: Slot) -> tuple[float, ...] | None:
        """As the columns of a forecast. At another level than its anchor's, a slot wants the usual chance."""
        if slot.level is None:
            return None
        rating = self._reference.shipped_ratings.get(slot.anchor or "")
        chance = rating.solve_chance if rating and rating.level == slot.level else _usual_chance(slot.level)
        return slot.level, chance, float(slot.level < PLAIN_BELOW)

    def shares_idea(self, slot: Slot, family: str) -> bool:
        """Whether the family was judged to have the anchor's idea, or one close to it."""
        return slot.anchor in _related_tasks(family)

    def unjudged_mechanic(self, slot: Slot) -> str | None:
        """The mechanic of an anchor whose idea was never compared with the families' ideas."""
        judged = slot.anchor in shipped_ratings(EVALUATION_SET)
        return None if judged else self._reference.mechanics.get(slot.anchor or "")

    def _aims(self, anchor: str | None) -> tuple[Aim, ...]:
        task = self._reference.tasks.get(anchor or "")
        return tuple(map(Aim.of, task.answered_pairs)) if task else ()


@cache
def _related_tasks(family: str) -> frozenset[str]:
    entry = table("twins").get(family, {})
    return frozenset([*entry.get("same_idea", ()), *entry.get("close", ())])


@cache
def _usual_chance(level: int) -> float:
    ratings = shipped_ratings(EVALUATION_SET).values()
    return fmean(rating.solve_chance for rating in ratings if rating.level == level)
