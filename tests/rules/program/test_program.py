import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from arcgen.core.tasks import Pair
from arcgen.rules.program.rule import MAX_RIVALS, ProgramRule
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


def survivors(rule, task):
    fitting = [rival for rival in rule.rivals(task) if rival.fits(task.train)]
    return [rival for rival in fitting if rival.answer(task.test[0].input) not in (None, task.test[0].output)]


@pytest.mark.parametrize(
    "parts",
    [
        {"transform": "if len(grid) > 2:\n    return flip_v(grid)\nreturn flip_h(grid)"},
        {"transform": "return flip_v(grid) if cells(grid, 7) else flip_h(grid)"},
        {"top": "def turn(g):\n    return rotate(g) if g[2:] else g\n", "transform": "return turn(grid)"},
        {"transform": "for row in grid[len(grid[0]):]:\n    row.reverse()\nreturn grid"},
        {
            "top": "SWAPS = {1: 2}\nSWAPS[7] = 4\n",
            "transform": "return [[SWAPS.get(v, v) for v in row] for row in grid]",
        },
        {"transform": "try:\n    a, b = grid\nexcept ValueError:\n    grid.reverse()\nreturn grid"},
    ],
)
def test_a_case_that_only_the_test_shows_leaves_a_rival(parts):
    rule = program(**parts)
    assert survivors(rule, task_of(rule, "10 02", "03 40", "10 00 72"))
    assert not survivors(rule, task_of(rule, "10 02", "03 40", "10 00 72", "10 00 72"))


def test_rivals_are_programs_one_edit_away_in_what_transform_reaches():
    rule = program(
        "name = 'é'; k = max(grid[0])\nif k > 8:\n    k = 3\nreturn [[k]]",
        top="UNUSED = 5\n",
        make_input="return blank(UNUSED + 1, 2)",
    )
    task = task_of(rule, *INPUTS)
    rivals = rule.rivals(task)
    assert [rival.sentence for rival in rivals] == [
        "line 5: `False` in place of `k > 8`",
        "line 5: `True` in place of `k > 8`",
        "line 4: `min` in place of `max`",
        "line 5: `k >= 8` in place of `k > 8`",
        "line 4: `1` in place of `0`",
        "line 5: `7` in place of `8`",
        "line 5: `9` in place of `8`",
    ]
    for rival in rivals:
        assert ProgramRule(rival.source.text).transform(grid("19 80")) == rival.transform(grid("19 80"))


def test_the_cap_keeps_a_branch_at_the_very_end():
    rule = program(f"table = {list(range(200))}\nreturn flip_v(grid) if grid[2:] else grid")
    task = task_of(rule, "10 02", "10 00 72")
    assert len(rule.rivals(task)) == MAX_RIVALS
    assert any("grid[2:]" in rival.sentence for rival in survivors(rule, task))


def test_a_rival_that_loops_gets_little_more_than_its_rule_needs():
    rule = program("k = 0\nwhile k < 3:\n    k = k + 1\nreturn [[k]]")
    (looping,) = (rival for rival in rule.rivals(task_of(rule, *INPUTS)) if "`k - 1`" in rival.sentence)
    with pytest.raises(RuleError, match="did not finish in 10,016 steps"):
        looping.transform(grid("1"))
