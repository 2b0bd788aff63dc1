from textwrap import dedent

import pytest

from arcgen.rules.program.rule import DRAW_BUDGET, TRANSFORM_BUDGET
from arcgen.rules.rule import RuleError
from tests.helpers import ROOT, grid
from tests.rules.program.programs import program

ORDINARY_PYTHON = [
    "row = [1, 2, 2]; x = [max(row, key=row.count)]",
    "tally = {1: 5, 2: 9}; x = sorted(tally, key=tally.get, reverse=True)",
    "row = [4, 5]; x = list(map(row.__getitem__, [1, 0]))",
    "x = list(filter({1, 3}.__contains__, range(4)))",
    "x = []; add = x.append; x, old = [7], x; add(1); x += old",
    "x = sorted(set.union({1}, {2})) + sorted(set.intersection(*[{1, 2}, {2}]))",
    "x = [len(word) for word in map(str.strip, [' a', 'bc '])] + list(dict.fromkeys([3, 3, 1]))",
    "from collections import namedtuple; x = [namedtuple('P', 'values items')(3, 4).items]",
    "from collections import Counter; c = Counter([1, 2, 2]); x = [max(c, key=c.get)]",
    "import random; draw = random.Random(1).randint; x = [draw(0, 9), draw(0, 9)]",
    "import itertools as it; x = list(it.islice(it.count(2), 2))",
    "x = [1, 2, 3, 4, 5]; d = {1: 2}; y = 0; del x[0], x[1:3], d[1], y; x.append(len(d))",
    "x = [next(v for v in [1, 2] if v > 1), next((v for v in []), 7), next(reversed([3, 4]))]",
    "row = [0, 3]; x = [next(row[k] for k in range(9) if row[k])]",
    "row = [0, 3]; x = [int(any(row[k] for k in range(9))), int(all(row[k] == 0 for k in range(9)))]",
    "x = [int(any(v for v in [])), int(all(v for v in []))]",
    "x = list(next((a, b) for a, (_, n) in enumerate([(0, 0), (0, 3)]) for b in range(n) if a + b > 1))",
    "x = [int(all(any(a == b for b in [1, 2]) for a in row)) for row in [[1, 2], [1, 3]]]",
    "from itertools import count; x = [next(k for k in count() if k * k > 20)]",
    "from itertools import groupby; x = [len(list(run)) for _, run in groupby([1, 1, 2])]",
    "items = (v for v in [1, 2, 3]); x = [next(items), next(items), *items]",
    "x = [found] if any((found := v) > 1 for v in [1, 2]) else [0]",
    "any = lambda items: sum(items); x = [any(v for v in [1, 2])]",
    """
    def walk(n):
        if n == 0:
            return
        yield n
        yield from walk(n - 1)
    x = [*walk(3), next(walk(5))]
    """,
    """
    def depth(n):
        return depth(n - 1) + 1 if n else 0
    x = [depth(900) // 100]
    """,
]


@pytest.mark.parametrize("code", ORDINARY_PYTHON)
def test_ordinary_python_means_what_it_does_in_cpython(code):
    variables = {}
    exec(dedent(code), variables)
    assert program(f"{dedent(code)}\nreturn [x]").transform(grid("0")) == (tuple(variables["x"]),)


def test_a_main_block_does_not_run():
    rule = program(top="if __name__ == '__main__':\n    raise ValueError\n")
    assert rule.transform(grid("1")) == grid("1")


@pytest.mark.parametrize(
    "code",
    [
        *(f"import {name}" for name in ("numpy", "heapq", "operator", "fractions", "enum", "string")),
        "from collections import OrderedDict",
        "from functools import cmp_to_key",
        "callable(len)",
        "eval('1')",
        "class Row(list): pass",
    ],
)
def test_what_the_prompt_calls_missing_is_missing(code):
    with pytest.raises(RuleError, match="line 2"):
        program(top=f"{code}\n")


def test_what_the_prompt_offers_is_there():
    rule = program(top="import math, itertools, collections, functools, bisect, statistics\n")
    assert rule.sentence == "A rule."
    limits = (ROOT / "arcgen/prompts/sandbox_limits.md").read_text(encoding="utf-8")
    assert f"transform may take {TRANSFORM_BUDGET.steps // 10**6} million" in limits
    assert f"make_input {DRAW_BUDGET.steps // 10**6} million" in limits
