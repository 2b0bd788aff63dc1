"""Choosing how often each anchor is used, so that the draw has the reference's figures.

A tabu search swaps one use of an anchor for another anchor of the same pool. All arithmetic is on
integers and ties go to the first candidate, so the result depends on the seed alone.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arcgen.plan.pools import MIN_ANCHORS, Pool
from arcgen.plan.targets import Target

Integers = NDArray[np.int64]

# How far an anchor's uses may stray from even, in percent. Each is tried only if the last one fails.
_SLACKS = (0, 5, 10, 20, 40, 80)
# After each stage, the promised figures that are still missed weigh this much more.
_EMPHASIS = 3
_STAGES = 7
_PATIENCE = 120
_TABU_STEPS = 5
# A tiny draw from all anchors would end on the same few typical ones, whatever the seed.
_CANDIDATES_PER_SLOT = 12
# Keeps the search quick when many mechanics borrow from all anchors.
_CANDIDATES_IN_ALL = 1600
# The table of swaps grows with the square of this.
_MOST_FREE_IN_A_POOL = 600
_FORBIDDEN = 2**60


@dataclass(frozen=True)
class Quota:
    pool: Pool
    count: int
    # Uses that a plan already has, one entry each. They are part of `count`, and they stay.
    kept: tuple[str, ...] = ()


@dataclass(frozen=True, order=True)
class _Score:
    """Lower is better, and the promise comes first."""

    excess: int
    distance: int


def balanced_draw(
    quotas: Sequence[Quota], targets: Sequence[Target], rng: random.Random, *, keep_even: bool = False
) -> list[list[str]]:
    """For each quota, the anchors that it still lacks, reused as evenly as the tolerances allow.

    With `keep_even`, uses within a pool differ by one at most, whatever that does to the figures.
    """
    search = _Search(quotas, targets, rng)
    for slack in _SLACKS[:1] if keep_even else _SLACKS:
        search.improve(slack)
        if search.is_balanced:
            break
    return search.draw()


class _Search:
    """Arrays have one entry for each candidate of each pool."""

    def __init__(self, quotas: Sequence[Quota], targets: Sequence[Target], rng: random.Random) -> None:
        candidates = [_candidates(quota, _CANDIDATES_IN_ALL // len(quotas), rng) for quota in quotas]
        sizes = [len(anchors) for anchors in candidates]
        self._anchors = [anchor for anchors in candidates for anchor in anchors]
        self._pools = np.repeat(np.arange(len(quotas)), sizes)
        self._pool_sizes = np.array(sizes, np.int64)[self._pools]
        self._pool_counts = np.array([quota.count for quota in quotas], np.int64)[self._pools]
        self._required = np.array(
            [key in _required(quota) for quota, keys in zip(quotas, candidates, strict=True) for key in keys]
        )
        self._pulls = np.array([[target.pulls[key] for target in targets] for key in self._anchors], np.int64)
        self._weights = np.array([target.weight for target in targets], np.int64)
        self._promised = np.array([target.promised for target in targets])
        n = sum(quota.count for quota in quotas)
        self._tolerances = np.array([target.tolerance(n) for target in targets], np.int64)
        kept = [Counter(quota.kept) for quota in quotas]
        self._kept = np.array([kept[pool][key] for pool, key in zip(self._pools, self._anchors, strict=True)])
        self._uses: Integers = np.concatenate(
            [_topped_up(self._kept[self._pools == pool], quota.count) for pool, quota in enumerate(quotas)]
        )
        self.score = self._score(self._uses @ self._pulls)

    @property
    def is_balanced(self) -> bool:
        return bool((np.abs(self._uses @ self._pulls) <= self._tolerances).all())

    def draw(self) -> list[list[str]]:
        drawn: list[list[str]] = [[] for _ in range(self._pools[-1] + 1)]
        for pool, anchor, uses in zip(self._pools, self._anchors, self._uses - self._kept, strict=True):
            drawn[pool] += [anchor] * uses
        return drawn

    def improve(self, slack: int) -> None:
        """Keep the best draw found with uses this far from even."""
        spare = -(-self._pool_counts * slack // (100 * self._pool_sizes))
        fewest = np.maximum(
            self._pool_counts // self._pool_sizes - spare, np.maximum(self._required, self._kept)
        )
        most = -(-self._pool_counts // self._pool_sizes) + spare
        uses, weights = self._uses.copy(), self._weights.copy()
        for _ in range(_STAGES):
            for gaps in self._walk(uses, fewest, most, weights):
                if (score := self._score(gaps)) < self.score:
                    self.score, self._uses = score, uses.copy()
            if not self.score.excess:
                break
            missed = self._excesses(uses @ self._pulls) + self._excesses(self._uses @ self._pulls) > 0
            weights[missed] *= _EMPHASIS

    def _walk(
        self, uses: Integers, fewest: Integers, most: Integers, weights: Integers
    ) -> Iterator[Integers]:
        """Make the best allowed swap in `uses`, even a bad one, until that stops helping; yield the gaps."""
        weighted = self._pulls * weights
        # A swap changes the weighted sum of squared gaps by its own square and twice its slope.
        free, partners, own_squares = self._swaps(fewest < most, weighted)
        gaps = uses @ self._pulls
        left_at, entered_at = np.full((2, len(uses)), -_TABU_STEPS, np.int64)
        cost = lowest = step = lowest_step = 0
        while len(free) and step - lowest_step < _PATIENCE:
            step += 1
            slopes = 2 * (weighted @ gaps)
            rows = np.flatnonzero(((uses > fewest) & (step - entered_at > _TABU_STEPS))[free])
            enter = np.where((uses < most) & (step - left_at > 2 * _TABU_STEPS), slopes, _FORBIDDEN)
            leaving = free[rows]
            changes = own_squares[rows] - slopes[leaving, None] + enter[partners][self._pools[leaving]]
            if not len(rows) or changes.min() > _FORBIDDEN // 2:
                continue
            best = row, column = np.unravel_index(changes.argmin(), changes.shape)
            old = leaving[row]
            new = partners[self._pools[old], column]
            uses[old] -= 1
            uses[new] += 1
            left_at[old] = entered_at[new] = step
            gaps = gaps + self._pulls[new] - self._pulls[old]
            cost += int(changes[best])
            if cost < lowest:
                lowest, lowest_step = cost, step
            yield gaps

    def _swaps(self, free: NDArray[np.bool_], weighted: Integers) -> tuple[Integers, Integers, Integers]:
        """Who may be swapped, a row of these for each pool, and each one's squared distances to its row."""
        pools = [np.flatnonzero(free & (self._pools == pool)) for pool in range(self._pools[-1] + 1)]
        pools = [members[:: 1 + len(members) // _MOST_FREE_IN_A_POOL] for members in pools]
        partners = np.zeros((len(pools), max(map(len, pools))), np.int64)
        tables = []
        for row, members in zip(partners, pools, strict=True):
            row[: len(members)] = members
            products = weighted[members] @ self._pulls[members].T
            table = np.full((len(members), len(row)), _FORBIDDEN, np.int64)
            table[:, : len(members)] = products.diagonal()[:, None] + products.diagonal() - 2 * products
            np.fill_diagonal(table, _FORBIDDEN)
            tables.append(table)
        return np.concatenate(pools), partners, np.concatenate(tables)

    def _score(self, gaps: Integers) -> _Score:
        return _Score(int(self._excesses(gaps) ** 2 @ self._weights), int(gaps**2 @ self._weights))

    def _excesses(self, gaps: Integers) -> Integers:
        return np.where(self._promised, np.maximum(np.abs(gaps) - self._tolerances, 0), 0)


def _topped_up(kept: Integers, count: int) -> Integers:
    """Add uses until there are `count`, always to the first of the least used."""
    uses = kept.copy()
    while lacking := count - uses.sum():
        uses[np.flatnonzero(uses == uses.min())[:lacking]] += 1
    return uses


def _required(quota: Quota) -> tuple[str, ...]:
    """Borrowed anchors do not crowd out a mechanic's own."""
    return quota.pool.own if quota.pool.borrowed and quota.count >= MIN_ANCHORS else ()


def _candidates(quota: Quota, enough: int, rng: random.Random) -> list[str]:
    """The pool in the order in which its anchors get their first, random, uses."""
    anchors = list(quota.pool.anchors)
    rng.shuffle(anchors)
    first = {*_required(quota), *quota.kept}
    anchors.sort(key=lambda anchor: anchor not in first)
    return anchors[: min(quota.count * _CANDIDATES_PER_SLOT, max(enough, 2 * quota.count))]
