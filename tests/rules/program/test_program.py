import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from arcgen.core.tasks import Pair
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.rule import RuleError
from tests.helpers import grid
from tests.rules.program.programs import DRAW, SLOTS, drawn_task, model_written, program, task_of

INPUTS = ("10 02", "03 40", "55 01")


@pytest.mark.parametrize("name", SLOTS)
def test_model_written_programs_run_unedited(name):
    task = drawn_task(name)
    model_written(name).check_replay(task)
    assert task.palette <= set(SLOTS[name]["palette"])


@pytest.mark.parametrize("source", ["rng", "random"])
def test_the_draw_alone_decides_the_input(source):
    rule = program(top="import random\n", make_input=f"return [[{source}.randrange(10) for _ in range(20)]]")
    assert rule.make_input(DRAW) == rule.make_input(DRAW) != rule.make_input(replace(DRAW, seed=2))


def test_threads_and_copies_share_a_rule():
    rule = program("seen.append(grid[0][0])\nreturn [seen]", top="seen = []\n")
    grids = [((number % 10,),) for number in range(64)]
    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(pickle.loads(pickle.dumps(rule)).transform, grids)) == grids


def test_an_error_names_the_line_of_the_programs_own_text():
    top = """
    def helper(grid):
        # a comment

        row = [0,
               1]; del row[0]
        return paint(grid, row, 1)
    """
    with pytest.raises(RuleError) as failure:
        program("return helper(grid)", top=top).transform(grid("1"))
    assert str(failure.value) == (
        "line 7: transform failed with TypeError: cannot unpack non-iterable int object, "
        "in `return paint(grid, row, 1)`"
    )


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("", "does not define RULE"),
        ("RULE = 'a'\ndef transform(g): return g", "does not define make_input"),
        ("RULE = 'a'\ndef make_input(*a): pass", "does not define transform"),
        ("RULE = 3\nmake_input = transform = len", "RULE must be a string"),
        ("RULE = 'a' * 5000\nmake_input = transform = len", "RULE must be a string"),
        ("RULE = 'a'\ndef transform(:", "line 2: SyntaxError"),
        ("RULE = 'a'\n\nbreak", "line 3: .*SyntaxError"),
        ("x = 1\ny = x / 0", "line 2: loading failed with ZeroDivisionError"),
    ],
)
def test_a_program_that_cannot_load_says_why(code, message):
    with pytest.raises(RuleError, match=message):
        ProgramRule(code)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"top": "calls = []\n", "transform": "calls.append(1)\nreturn grid"}, "between calls in `calls`"),
        (
            {"top": "n = 0\n", "transform": "global n\nn += 1\nreturn grid if n < 100 else [[0]]"},
            "between calls in `n`",
        ),
        (
            {
                "top": "def turn(seen=[]):\n    seen.append(1)\n    return len(seen)\n",
                "transform": "return rotate(grid, turn())",
            },
            "keeps state between calls",
        ),
        (
            {
                "top": "note = {}\n",
                "make_input": "note['k'] = 2",
                "transform": "return rotate(grid, note.get('k', 1))",
            },
            "make_input leaves state for transform in `note`",
        ),
        (
            {
                "top": "def box(held=[1]):\n    return held\n",
                "make_input": "box()[0] = 2",
                "transform": "return rotate(grid, box()[0])",
            },
            "make_input leaves state",
        ),
        ({"top": "import random\n", "transform": "random.random()\nreturn grid"}, "random numbers"),
        (
            {"top": "from random import *\n", "transform": "return rotate(grid, choice([1, 2]))"},
            "random numbers",
        ),
        (
            {"transform": "import random\nreturn rotate(grid, random.Random(3).randrange(4))"},
            "random numbers",
        ),
        (
            {
                "top": "from random import Random\nDICE = Random(1)\n",
                "transform": "return rotate(grid, DICE.randrange(4))",
            },
            "random numbers",
        ),
    ],
)
def test_replay_fails_state_and_chance(parts, message):
    rule = program(**parts)
    with pytest.raises(RuleError, match=message):
        rule.check_replay(task_of(rule, *INPUTS))


def test_replay_allows_state_and_chance_that_transform_never_sees():
    rule = program(
        "return rotate(grid, TURNS[0])",
        top="import random\nTURNS = [1]\nPALETTE = [1, 2, 3, 4]\n",
        make_input="random.Random(5).shuffle(PALETTE)\nreturn [PALETTE]",
    )
    task = task_of(rule, *INPUTS)
    rule.check_replay(task)
    with pytest.raises(RuleError, match="another output"):
        rule.check_replay(replace(task, test=(Pair(grid("12"), grid("12")),)))
