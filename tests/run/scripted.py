"""An author for tests of the loop and the files. Its tasks are noise, the same for the same attempt."""

import random
from concurrent.futures import Future
from dataclasses import dataclass, field

from arcgen.authors.author import Author, Candidate
from arcgen.core.rating import Rating
from arcgen.core.tasks import Pair, Task, freeze
from arcgen.stats.difficulty import Evidence


@dataclass
class Script:
    # What each call of `review` returns, and what attempts end in, by their keys.
    reviews: list = field(default_factory=list)
    errors: dict = field(default_factory=dict)
    started: list = field(default_factory=list)
    # The attempts whose tasks the latest author takes to be in the set.
    holding: dict = field(default_factory=dict)
    excluded: list = field(default_factory=list)


def noise_task(seed):
    rng = random.Random(seed)
    grids = (freeze(rng.choices(range(5), k=5) for _ in range(5)) for _ in range(6))
    pairs = [Pair(next(grids), next(grids)) for _ in range(3)]
    return Task(tuple(pairs[:2]), tuple(pairs[2:]))


class ScriptedAuthor(Author):
    window = 4
    in_order = True

    def __init__(self, script):
        self._script = script
        script.holding.clear()
        script.excluded.clear()

    def start(self, attempts):
        futures = [Future() for _ in attempts]
        for attempt, future in zip(attempts, futures, strict=True):
            self._script.started.append(attempt.key)
            if error := self._script.errors.get(attempt.key):
                future.set_exception(error)
            else:
                sentence = f"Private sentence {attempt.key}"
                future.set_result(Candidate(noise_task(attempt.seed), sentence, None, {"checks": {}}))
        return futures

    def keep(self, attempt, candidate, *, replaced=False):
        if not replaced:
            self._script.holding[attempt.slot_index] = attempt.key

    def exclude(self, task, sentence, rule):
        self._script.excluded.append(sentence)

    def review(self):
        slots = self._script.reviews.pop(0) if self._script.reviews else []
        for index in slots:
            del self._script.holding[index]
        return slots

    def difficulty(self, kept):
        ratings = {key: Rating(1 + index % 5, 50) for key, index in kept.items()}
        return Evidence("rated", "a *rater*", ratings, dict.fromkeys(kept, Rating(3, 40)))

    def moves(self, earlier, max_rounds):
        return 0

    def stop(self):
        pass

    def report(self):
        return {"dedup_method": "none", "models": {"authors": ["<b>a|model"], "embedding": None}}
