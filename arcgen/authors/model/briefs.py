"""What a model is told about a slot: its properties, how hard to make it, and where to start from."""

import math
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

from arcgen.authors.author import Attempt
from arcgen.core.seeds import derive_rng
from arcgen.core.slots import Slot
from arcgen.core.taxonomy import LABEL_LISTS, LEVELS, MECHANICS
from arcgen.endpoint.replies import load_prompt
from arcgen.sets.reference import Reference
from arcgen.stats.features import profile

# Among the public tasks, solve_chance falls by about this much from one level to the next.
CHANCE_PER_LEVEL = 23

# Below this level a rule reads nothing, so a cue would only make it harder than asked.
_FIRST_LEVEL_WITH_CUE = 3
# After this many failures, a mechanic that the plan left open may be the obstacle.
_TRIES_PER_MECHANIC = 2
_MANNERS = {
    "arc-agi-2/eval": ", where several rules interact and symbols get their meaning within the puzzle",
}


def instructions(job: str, reference: Reference) -> str:
    parts = {name: load_prompt(name).strip() for name in ("sandbox_limits", "difficulty")}
    style = reference.style.title + _MANNERS.get(reference.name, "")
    return Template(load_prompt(job)).substitute(LABEL_LISTS, style=style, **parts)


class Briefs:
    """Deals starting points from decks that the secret shuffles, so independent calls seldom meet."""

    def __init__(self, slots: Sequence[Slot], reference: Reference, secret: str) -> None:
        self._reference = reference
        self._secret = secret
        self._public_mechanics: defaultdict[tuple[str | None, str], list[str]] = defaultdict(list)
        for key, mechanic in reference.mechanics.items():
            if mechanic in MECHANICS:
                for category in (reference.categories.get(key), None):
                    self._public_mechanics[category, reference.tasks[key].shape_relation].append(mechanic)
        dealt: Counter[str | None] = Counter()
        # Each slot's place among those of its mechanic, which is the card that it takes.
        self._places = []
        for first in map(self.first_mechanic, slots):
            self._places.append(dealt[first])
            dealt[first] += 1

    def for_idea(self, attempt: Attempt, shift: float) -> dict[str, Any]:
        """The slot as a request shows it, `shift` levels harder than planned."""
        brief = self.for_program(attempt, shift)
        rng = derive_rng(self._secret, "start", attempt.key)
        is_first = attempt.number == 1 and self.first_mechanic(attempt.slot)
        place = self._places[attempt.slot_index] if is_first else rng.randrange(10**6)
        mechanic, points = brief["mechanic"], _starting_points()
        decks = {"action": points["actions"][mechanic], "scene": points["scenes"]}
        if brief.get("level", _FIRST_LEVEL_WITH_CUE) >= _FIRST_LEVEL_WITH_CUE:
            decks["cue"] = points["cues"]
        return brief | {"start": {name: self._deal(deck, place, mechanic) for name, deck in decks.items()}}

    def for_program(self, attempt: Attempt, shift: float) -> dict[str, Any]:
        slot, rng = attempt.slot, derive_rng(self._secret, "brief", attempt.key)
        brief = slot.for_request() | {"mechanic": self.mechanic(attempt)}
        anchor = self._reference.tasks.get(slot.anchor or "")
        if anchor:
            seen = profile(anchor)
            brief["objects"] = max(1, round(seen.objects or 0))
            if slot.shape_relation == "same_size" and seen.changed_cells:
                brief["changed"] = round(seen.changed_cells, 2)
        if slot.level is None:
            return brief
        # Rounded at random, so that over many slots a fraction of a level can be asked for.
        brief["level"] = min(max(math.floor(slot.level + shift + rng.random()), min(LEVELS)), max(LEVELS))
        if rating := self._reference.ratings.get(slot.anchor or ""):
            chance = rating.solve_chance - CHANCE_PER_LEVEL * (slot.level + shift - rating.level)
            brief["solve_chance"] = min(max(5 * round(chance / 5), 5), 95)
        return brief

    def first_mechanic(self, slot: Slot) -> str | None:
        """The anchors' own mechanics give a set the public mix, and are known to suit the sizes."""
        mechanic = slot.mechanic or self._reference.mechanics.get(slot.anchor or "")
        return mechanic if mechanic in MECHANICS else None

    def mechanic(self, attempt: Attempt) -> str:
        slot, rng = attempt.slot, derive_rng(self._secret, "mechanic", attempt.key)
        first = self.first_mechanic(slot)
        if first and (slot.mechanic or len(attempt.earlier) < _TRIES_PER_MECHANIC):
            return first
        return rng.choice(self._public_mechanics.get((slot.category, slot.shape_relation), [*MECHANICS]))

    def _deal(self, deck: Sequence[str], place: int, mechanic: str) -> str:
        lap, index = divmod(place, len(deck))
        return derive_rng(self._secret, deck[0], mechanic, lap).sample(deck, len(deck))[index]


@cache
def _starting_points() -> dict[str, Any]:
    return tomllib.loads(files("arcgen").joinpath("prompts/starting_points.toml").read_text(encoding="utf-8"))
