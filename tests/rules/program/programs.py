"""Small programs written in place, and the 32 model-written ones with tasks drawn from them."""

import json
from functools import cache
from itertools import count
from textwrap import dedent, indent

from arcgen.core.tasks import Pair, Task, shape
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.rule import Draw
from tests.helpers import DATA, grid

SLOTS = {
    slot["slot"]: slot for slot in map(json.loads, (DATA / "programs/slots.jsonl").read_text().splitlines())
}
DRAW = Draw(1, (2, 2), (2, 2))


def program(transform="return grid", *, top="", make_input="return blank(rows, cols, 1)"):
    """A rule from the bodies of its functions. With no `top`, the body of `transform` starts on line 3."""
    return ProgramRule(
        f'RULE = "A rule."\n{dedent(top).lstrip()}def transform(grid):\n{_body(transform)}\n'
        f"def make_input(rng, rows, cols, out_rows, out_cols):\n{_body(make_input)}\n"
    )


def _body(text):
    return indent(dedent(text).strip(), "    ")


def task_of(rule, *inputs):
    """The last input is the test."""
    *train, test = (Pair(grid(text), rule.transform(grid(text))) for text in inputs)
    return Task(tuple(train), (test,))


@cache
def model_written(name):
    return ProgramRule((DATA / f"programs/{name}.txt").read_text(encoding="utf-8"))


@cache
def drawn_task(name, seed=0):
    """A task in exactly the shapes of the program's slot."""
    rule, slot, seeds = model_written(name), SLOTS[name], count(10_000 * seed)

    def pair(before, after):
        for _ in range(200):
            drawn = rule.make_input(Draw(next(seeds), before, after))
            if drawn and shape(drawn) == before and shape(output := rule.transform(drawn)) == after:
                return Pair(drawn, output)
        raise AssertionError(f"{name} cannot draw {before}")

    def pairs(part):
        shapes = (map(tuple, slot[f"{part}_{side}_shapes"]) for side in ("input", "output"))
        return tuple(map(pair, *shapes))

    return Task(pairs("train"), pairs("test"))
