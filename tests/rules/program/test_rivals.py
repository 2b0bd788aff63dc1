import json

import pytest

from arcgen.gates.ambiguity import surviving_rivals
from arcgen.gates.proof import prove
from arcgen.plan import slot_from_json
from arcgen.rules.program.rivals import MAX_RIVALS
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import RuleError
from benchmarks.flaws import SOUND, outcomes, specimens
from tests.helpers import DATA, grid
from tests.rules.program.programs import program, task_of

EACH_DOT = "out = blank(*size(grid))\nfor r, c in cells(grid):\n    {}\nreturn out"
AWAY_FROM_EDGE = ("01000 00000", "00000 02000", "00300 00000")
AT_EDGE = "00004 00000"
ONE_TO_THREE = ("1", "2", "3")
UNEQUAL = ("11020", "30444", "55060")
GLYPHS = [[[n % 9 + 1, n // 9 + 1, k] for k in range(9)] for n in range(40)]


def doubts(rule, *inputs):
    return " ".join(rival.sentence for rival in surviving_rivals(rule, task_of(rule, *inputs)))


@pytest.mark.parametrize(
    ("transform", "top", "examples", "test", "named"),
    [
        (EACH_DOT.format("out[r][(c + 1) % 5] = 1"), "", AWAY_FROM_EDGE, AT_EDGE, "nothing wraps"),
        (EACH_DOT.format("c += 1; c %= 5; out[r][c] = 1"), "", AWAY_FROM_EDGE, AT_EDGE, "nothing wraps"),
        (EACH_DOT.format("out[r][c - 1] = 1"), "", AWAY_FROM_EDGE, "40000 00000", "nor wraps"),
        ("return [row[-1:] + row[:-1] for row in grid]", "", AWAY_FROM_EDGE, AT_EDGE, "nor wraps"),
        (
            EACH_DOT.format("paint(out, rect(r, c, r, c + 1), 1)"),
            "",
            AWAY_FROM_EDGE,
            AT_EDGE,
            "left out whole",
        ),
        (EACH_DOT.format("paste(out, [[1, 2]], r, c)"), "", AWAY_FROM_EDGE, AT_EDGE, "left out whole"),
        (EACH_DOT.format("out[r][min(c + 1, 4)] = 1"), "", AWAY_FROM_EDGE, AT_EDGE, "in place of `min("),
        (
            EACH_DOT.format("if inside(out, r, c + 1): out[r][c + 1] = 1"),
            "",
            AWAY_FROM_EDGE,
            AT_EDGE,
            "meets the edge",
        ),
        (
            "return [grid[0][-1:] + grid[0][:-1], grid[1]]",
            "",
            ("5255 1111", "2555 1111"),
            "5552 1111",
            "wraps",
        ),
        ("return [[v for v, _ in zip(grid[0], range(2))]]", "", ("1", "23"), "456", "left over"),
        ("return [grid[0][:2]]", "", ("1", "23"), "456", "cut off"),
        ("c = grid[0].index(1)\nreturn [grid[0][c : c + 2]]", "", ("123", "415"), "671", "meets the end"),
        ("return [[max(grid[0], key=grid[0].count)]]", "", ("112", "344"), "5665", "a tie"),
        ("return [[0, *row[:-1]] for row in grid]", "", AWAY_FROM_EDGE, AT_EDGE, "grid grows"),
        ("return paste(copy(grid), grid, 0, 1)", "", ("1000", "0200"), "1200", "on top"),
        (
            "r, c = cells(grid)[0]\nreturn crop(grid, r, c, r, c + 1)",
            "",
            AWAY_FROM_EDGE,
            AT_EDGE,
            "past the edge",
        ),
        ("return crop(grid, *bbox(max(objects(grid), key=len)))", "", UNEQUAL, "11022", "a tie"),
        (
            "return crop(grid, *bbox(max((len(o), o) for o in objects(grid))[1]))",
            "",
            UNEQUAL,
            "11022",
            "a tie",
        ),
        (
            "found = objects(grid)\nfound.sort(key=len)\nreturn crop(grid, *bbox(found[0]))",
            "",
            UNEQUAL,
            "11022",
            "a tie",
        ),
        (
            "return [[Counter(grid[0]).most_common(1)[0][0]]]",
            "from collections import Counter\n",
            ("112", "344"),
            "5566",
            "a tie",
        ),
        ("return [[grid[0].index(max(grid[0]))]]", "", ("121", "311"), "144", "a tie"),
        ("return [[len(objects(grid))]]", "", ("101 000", "110 000"), "100 010", "at a corner"),
        ("return [[len(objects(grid, True))]]", "", ("102", "110"), "120", "another colour"),
        ("return [[len(regions(grid))]]", "", ("010 111", "001 111"), "011 101", "at a corner"),
        ("return paste([[5, 5]], grid, 0, 0)", "", ("12", "34"), "10", "not transparent"),
        (
            EACH_DOT.format("paint(out, rect(r, c, r, c + 2), grid[r][c])"),
            "",
            ("100200", "300400"),
            "560000",
            "on top",
        ),
        ("return [[T[grid[0][0]]]]", "T = {1: 5, 2: 7, 3: 4, 4: 9}\n", ONE_TO_THREE, "4", "entry 3"),
        (
            "return [[T.get(grid[0][0], 0)]]",
            "T = dict(zip(range(1, 5), (5, 7, 4, 9)))\n",
            ONE_TO_THREE,
            "4",
            "entry 3",
        ),
        ("return G[grid[0][0] * 4]", f"G = {GLYPHS}\n", ONE_TO_THREE, "9", "entry 36"),
        (
            "t = [[1, 2], [3, 4]]\nreturn [[t[grid[0][0]][grid[0][1]]]]",
            "",
            ("00", "01", "10"),
            "11",
            "entry 1, 1",
        ),
        (
            "k = grid[0][0]\nreturn [list(map(int, '0057314692'[2 * k : 2 * k + 2]))]",
            "",
            ONE_TO_THREE,
            "4",
            "entry 8",
        ),
        ("return [[int(S[grid[0][0]])]]", "S = '0 5 7 4 9'.split()\n", ONE_TO_THREE, "4", "entry 4"),
        (
            "return [[int(w[1]) for w in '15 27 34 49'.split() if int(w[0]) in grid[0]]]",
            "",
            ONE_TO_THREE,
            "4",
            "part 3",
        ),
        (
            "return [[b for a, b in T if a in grid[0]]]",
            "T = [(1, 5), (2, 7), (3, 4), (4, 9), (5, 1)]\n",
            ONE_TO_THREE,
            "45",
            "(4, 9)",
        ),
        (
            "if len(grid) > 2:\n    return flip_v(grid)\nreturn flip_h(grid)",
            "",
            ("12", "34"),
            "1 2 3",
            "len(grid) > 2",
        ),
        ("return flip_v(grid) if cells(grid, 7) else flip_h(grid)", "", ("12", "34"), "72", "cells(grid, 7)"),
        (
            "for row in grid[2:]:\n    row.reverse()\nreturn grid",
            "",
            ("12", "34"),
            "12 12 34",
            "row.reverse()",
        ),
        (
            "try:\n    a, b = grid\nexcept ValueError:\n    grid.reverse()\nreturn grid",
            "",
            ("1 2",),
            "1 2 3",
            "reverse()",
        ),
        ("return [[T.get(v, v) for v in grid[0]]]", "T = {1: 2}\nT[7] = 4\n", ("13", "31"), "17", "entry 1"),
        (
            "return [[T[grid[0][0]]]]",
            "def fill():\n    global T\n    T = [0, 5, 7, 4, 9]\nfill()\n",
            ONE_TO_THREE,
            "4",
            "9",
        ),
    ],
)
def test_what_only_the_test_needs_leaves_a_rival_until_an_example_shows_it(
    transform, top, examples, test, named
):
    rule = program(transform, top=top)
    assert named in doubts(rule, *examples, test)
    assert not doubts(rule, *examples, test, test)


def test_a_situation_that_an_example_shows_elsewhere_raises_no_doubt():
    wrapping = program(EACH_DOT.format("out[r][(c + 1) % 5] = grid[r][c]"))
    assert not doubts(wrapping, *AWAY_FROM_EDGE, "00000 00007", AT_EDGE)


def case(name):
    slot = json.loads((DATA / f"rules/{name}.plan.json").read_text())["slots"][0]
    return ProgramRule((DATA / f"rules/{name}.txt").read_text()), slot_from_json(slot, name)


@pytest.mark.parametrize(
    ("name", "named"), [("wrap_only_in_test", "wraps"), ("touch_only_in_test", "grazed")]
)
def test_a_program_that_never_shows_its_case_is_told_which(name, named):
    with pytest.raises(Rejection, match=f"ambiguous: .*{named}"):
        prove(*case(name), 0)


@pytest.mark.parametrize("seed", range(3))
def test_a_test_gets_a_table_entry_that_an_example_shows(seed):
    task = prove(*case("unseen_table_entry"), seed).task
    assert task.test[0].output in {pair.output for pair in task.train}


def test_rivals_are_one_edit_away_in_what_the_test_reaches():
    rule = program(
        "name = 'é'; k = max(grid[0])\nif k > 8:\n    k = 3\nreturn [[k]]",
        top="UNUSED = 5\n",
        make_input="return blank(UNUSED + 1, 2)",
    )
    rivals = [r for r in rule.rivals(task_of(rule, "19", "55")) if r.sentence.startswith("line")]
    assert {rival.sentence: rival.answer(grid("18")) for rival in rivals} == {
        "line 4: `1` in place of `0`": None,
        "line 4: a tie goes the other way in `max(grid[0])`": grid("8"),
        "line 4: `min(grid[0])` in place of `max(grid[0])`": grid("1"),
        "line 5: `True` in place of `k > 8`": grid("3"),
        "line 5: `False` in place of `k > 8`": grid("8"),
        "line 5: `k >= 8` in place of `k > 8`": grid("3"),
        "line 5: `7` in place of `8`": grid("3"),
        "line 5: `9` in place of `8`": grid("8"),
    }


def test_the_cap_keeps_a_branch_at_the_very_end():
    sums = "\n".join(f"k = {number}" for number in range(100))
    rule = program(f"{sums}\nreturn flip_v(grid) if grid[2:] else grid")
    assert len(rule.rivals(task_of(rule, "10 02", "10 00 72"))) == MAX_RIVALS
    assert "grid[2:]" in doubts(rule, "10 02", "10 00 72")


def test_a_rival_that_loops_gets_little_more_than_its_rule_needs():
    rule = program("k = 0\nwhile k < 3:\n    k = k + 1\nreturn [[k]]")
    (looping,) = (r for r in rule.rivals(task_of(rule, "1", "2")) if "`0` in place of `1`" in r.sentence)
    with pytest.raises(RuleError, match="did not finish in 10,016 steps"):
        looping.transform(grid("1"))
    with pytest.raises(RuleError, match="did not finish in 20,032 steps"):
        looping.transform(grid("11"))


@pytest.mark.slow
def test_nine_in_ten_planted_flaws_are_caught_or_cured():
    found = [
        outcome for specimen in specimens() if specimen.flaw != SOUND for outcome in outcomes(specimen, 1)
    ]
    assert len(found) >= 40
    assert found.count("kept") <= 0.1 * len(found)


@pytest.mark.slow
def test_sound_programs_are_not_lost():
    found = [outcome for specimen in specimens()[-24:] for outcome in outcomes(specimen, 1)]
    assert found == ["kept"] * 24
