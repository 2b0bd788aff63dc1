"""Small rules in plain Python, and the model-written programs with their slots."""

from dataclasses import replace
from random import Random

import pytest

from arcgen.core.slots import Slot
from arcgen.core.source import RuleSource
from arcgen.core.tasks import Pair, Task, freeze
from arcgen.plan import plan_from_json
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule
from tests.helpers import grid
from tests.rules.program.programs import SLOTS


def program_slot(name, **changes):
    return replace(plan_from_json({"slots": [SLOTS[name]]}, name).slots[0], **changes)


def slot(palette=(1, 2, 3), *, size=(5, 6), output=None, n_train=3, **fields):
    before, after = (size,), (output or size,)
    return Slot(before * n_train, before, after * n_train, after, palette, **fields)


def task(*pairs):
    """From "input > output" texts. The last is the test."""
    *train, test = (Pair(*map(grid, text.split(">"))) for text in pairs)
    return Task(tuple(train), (test,))


def speckled(rng, size, inks, share=0.5):
    return [[rng.choice(inks) if rng.random() < share else 0 for _ in range(size[1])] for _ in range(size[0])]


def shear(rows):
    """Each row moves right by its number, and wraps round."""
    return [row[-n % len(row) :] + row[: -n % len(row)] for n, row in enumerate(rows)]


class Toy(Rule):
    """`scene(rng, draw)` and `change(rows)` work on lists; `rivals` are other such changes."""

    def __init__(self, scene=None, change=shear, rivals=(), sentence="A toy.", **traits):
        self._scene = scene or (lambda rng, draw: speckled(rng, draw.shape, draw.colors))
        self._change = change
        self._rivals = rivals
        self.sentence = sentence
        self.draws = []
        vars(self).update(traits)

    @property
    def source(self):
        return RuleSource("toy", repr(self._change))

    def make_input(self, draw):
        self.draws.append(draw)
        rows = self._scene(Random(draw.seed), draw)
        return rows and freeze(rows)

    def transform(self, grid):
        return freeze(self._change(list(map(list, grid))))

    def rivals(self, task):
        return [Toy(change=change, sentence=change.__name__) for change in self._rivals]


def rejection(work, *args):
    with pytest.raises(Rejection) as caught:
        work(*args)
    return caught.value
