"""Filling a plan on paper, by difficulty alone, to say beforehand what the built-in rules cannot do."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from arcgen.authors.builtin.anchors import Anchors
from arcgen.authors.builtin.forecast import forecasts, rule_effects, sizes
from arcgen.authors.builtin.ranking import difficulty_costs, usual_aims
from arcgen.authors.builtin.rulebook import rulebook
from arcgen.authors.builtin.sketches import circumstances, sketch
from arcgen.core.rating import Rating
from arcgen.core.slots import Slot
from arcgen.stats.difficulty import SCALES

# A real run also weighs looks, and loses rules to sizes and gates, so it takes one of this share of the best.
_CHOICE_SHARE = 0.05


class Rehearsal(NamedTuple):
    unfilled: list[Slot]
    # For each filled slot that has a level: what it wants, and what it is likely to get.
    ratings: list[tuple[Rating, Rating]]


def rehearse(
    slots: Sequence[Slot], anchors: Anchors, used: Collection[str], room: Mapping[str, int]
) -> Rehearsal:
    """`room` is how many more tasks each family may have."""
    book, taken, outcome = rulebook(), list(used), Rehearsal([], [])
    left = np.array([room[name] for name in book.families])
    for slot in slots:
        roomy = left[book.family_numbers] > 0
        rows = np.flatnonzero(book.open_to(slot, taken) & roomy)
        if not len(rows) and slot.anchor:
            rows = np.flatnonzero(book.open_to(slot, taken, moved=True) & roomy)
        if not len(rows):
            outcome.unfilled.append(slot)
            continue
        row = rows[left[book.family_numbers[rows]].argmax()]
        if wanted := anchors.difficulty(slot):
            looks = sketch(rows, circumstances(slot, anchors.aims(slot.anchor) or usual_aims(slot), 1)).looks
            found = forecasts(
                rule_effects()[rows], sizes(slot.pair_shapes, slot.n_train), looks, anchors.scale
            )
            ranked = np.argsort(difficulty_costs(found, np.array(wanted)), kind="stable")
            best = ranked[: math.ceil(_CHOICE_SHARE * len(rows))]
            outcome.ratings.append((Rating(*wanted[:2]), Rating(*found[best, :2].mean(axis=0))))
            row = rows[best[0]]
        taken.append(book.keys[row])
        left[book.family_numbers[row]] -= 1
    return outcome


def shortfalls(rehearsal: Rehearsal, slot_count: int) -> list[str]:
    """What the user should be told, if anything."""
    return [
        text for text in (_lack_of_rules(rehearsal.unfilled, slot_count), _out_of_reach(rehearsal)) if text
    ]


def _lack_of_rules(unfilled: Sequence[Slot], slot_count: int) -> str | None:
    if not unfilled:
        return None
    kinds = Counter(slot.mechanic or slot.category or slot.shape_relation for slot in unfilled)
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common(5))
    return (
        f"The built-in rules cannot fill this plan: no unused rule is left for about {len(unfilled)} of its "
        f"{slot_count} open slots ({listed}). Ask for fewer tasks, or let a model write the rules."
    )


def far_apart(ratings: Sequence[tuple[Rating, Rating]]) -> bool:
    """Whether the means of the two sides differ by more than the sanity check and chance allow."""
    slack = 1 + 1 / math.sqrt(len(ratings) or 1)
    means = _means(ratings).items()
    return any(
        abs(got - wanted) > slack * (SCALES[name].tolerance or math.inf) for name, (wanted, got) in means
    )


def _means(ratings: Sequence[tuple[Rating, Rating]]) -> dict[str, list[float]]:
    sides = list(zip(*ratings, strict=True))
    return {name: [fmean(map(scale.read, side)) for side in sides] for name, scale in SCALES.items() if sides}


def _out_of_reach(rehearsal: Rehearsal) -> str | None:
    if not far_apart(rehearsal.ratings):
        return None
    means = _means(rehearsal.ratings)
    (level, got_level), (score, got_score) = means["level"], means["forecast_score"]
    return (
        f"The built-in rules cannot reach this plan's difficulty. The slots that they can fill ask for a "
        f"mean level of {level:.1f} and a forecast score of {score:.0f}%; "
        f"expect about {got_level:.1f} and {got_score:.0f}%. "
        f"The set will be {'easier' if got_level < level else 'harder'} than its reference, so the two "
        "scores cannot be compared. Let a model write the rules."
    )
