"""Structure, shortcuts and copies: the checks that need no rule."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.core.cells import as_cells
from arcgen.core.tasks import NO_OUTPUT, Pair, Task, freeze
from arcgen.gates.copies import RICH_BITS, Copy, PairIndex, richness
from arcgen.gates.shortcuts import Shortcut, fitting_shortcuts
from arcgen.gates.structure import structure_flaws
from arcgen.rules.builtin.parts.canvas import turns_and_flips
from tests.gates.rules import shear, speckled, task
from tests.helpers import grid

RICH = "2201 3221 2130 > 0312 1223 1022"


def random_task(seed, change=shear, size=(5, 6)):
    rng = Random(seed)
    inputs = [speckled(rng, size, range(1, 5), 0.8) for _ in range(4)]
    *train, test = (Pair(freeze(rows), freeze(change(rows))) for rows in inputs)
    return Task(tuple(train), (test,))


def index_of(**tasks):
    index = PairIndex()
    for name, held in tasks.items():
        index.add(name, held.pairs)
    return index


@pytest.mark.parametrize(
    ("pairs", "kinds"),
    [
        (["12>21", "13>31", "23>32"], []),
        (["12>21", "13>31", "14>41"], []),
        (["12>21", "12>11", "23>32"], ["contradictory_pairs"]),
        (["12>21", "13>31", "12>11"], ["contradictory_pairs"]),
        (["12>21", "13>31", "12>21"], ["test_repeats_train"]),
        (["12>21", "12>21", "23>32"], ["repeated_pair"]),
        (["12>12", "13>13", "23>23"], ["outputs_equal_inputs"]),
        (["11>11", "13>31", "23>32"], ["identity_pair"]),
        (["12>1", "13>1", "23>1"], ["outputs_all_same"]),
        (["12>1", "23>2", "13>1"], ["repeated_answer"]),
        (["12>21", "13>31", "23>92"], ["test_colour_from_nowhere"]),
        (["00>21", "13>31", "23>32"], ["blank_grid"]),
        (["12>21", "13>31", "23>00"], ["blank_test_output"]),
        ([RICH, "13>31", "5501 3551 5130 > 0315 1553 1055"], ["test_mirrors_train"]),
    ],
)
def test_each_flaw_has_its_kind(pairs, kinds):
    assert [flaw.kind for flaw in structure_flaws(task(*pairs))] == kinds


def test_a_withheld_answer_is_no_flaw_but_its_input_is_still_checked():
    train = task("12>21", "13>31", "0>0").train
    assert not structure_flaws(Task(train, (Pair(grid("23"), NO_OUTPUT),)))
    assert not fitting_shortcuts(Task(train, (Pair(grid("23"), NO_OUTPUT),)))
    (flaw,) = structure_flaws(Task(train, (Pair(grid("13"), NO_OUTPUT),)))
    assert flaw.detail == "test[0] has the same input as train[1]"


@pytest.mark.parametrize(
    ("change", "name"),
    [
        (lambda rows: [row[::-1] for row in rows], "a left-right flip"),
        (lambda rows: rows[::-1], "an up-down flip"),
        (lambda rows: [row[::-1] for row in rows[::-1]], "a half turn"),
        (lambda rows: zip(*rows[::-1], strict=True), "a clockwise quarter turn"),
        (lambda rows: list(zip(*rows, strict=True))[::-1], "an anticlockwise quarter turn"),
        (lambda rows: zip(*rows, strict=True), "a flip over the main diagonal"),
        (lambda rows: [[cell % 3 for cell in row] for row in rows], "a cell-by-cell colour map"),
        (
            lambda rows: [[cell + 1 for cell in row] for row in rows[::-1]],
            "an up-down flip with a colour map",
        ),
        (lambda rows: [row for row in rows for _ in range(2)], "enlarging every cell"),
        (lambda rows: [row * 3 for row in rows] * 2, "repeating the input"),
        (lambda rows: [row[::2] for row in rows], "keeping every nth row and column"),
    ],
)
def test_shortcuts_are_found_and_named(change, name):
    assert fitting_shortcuts(random_task(0, change)) == [Shortcut(name, solves_tests=True)]


def test_a_shortcut_may_fit_the_examples_and_miss_the_test():
    cropping = task("000 012 > 12", "300 400 > 3 4", "120 000 > 21")
    assert fitting_shortcuts(cropping) == [Shortcut("cropping to what is not black", solves_tests=False)]
    constant = task("123>5", "321>5", "111>6")
    assert fitting_shortcuts(constant) == [Shortcut("always giving the same output", solves_tests=False)]


def test_no_shortcut_fits_a_real_rule():
    assert not any(fitting_shortcuts(random_task(seed)) for seed in range(30))


@given(st.integers(0, 99), st.integers(0, 7), st.permutations(range(10)))
def test_one_rich_pair_is_found_in_any_turn_and_colors(seed, turn, table):
    def disguised(rows):
        return freeze([table[cell] for cell in row] for row in turns_and_flips(as_cells(rows))[turn])

    original, other = random_task(seed), random_task(seed + 100)
    copied = Pair(disguised(original.train[1].input), disguised(original.train[1].output))
    index = index_of(original=original, unrelated=random_task(-1000))
    assert index.copies(Task(other.train, (copied,))) == [Copy("original", (3,))]
    assert not index.copies(other)


def test_a_pair_that_only_looks_alike_is_no_copy():
    index = index_of(held=task(RICH, "1>2"))
    assert index.copies(task(RICH, "11>23"))
    assert not index.copies(task("2201 3221 2130 > 3012 1223 1022", "11>23"))
    # Only the output is flipped, so this is another rule.
    assert not index.copies(task("2201 3221 2130 > 1022 1223 0312", "11>23"))


def test_poor_pairs_count_only_together():
    poor = ["101 010 100 > 1", "110 011 000 > 12", "100 011 010 > 112"]
    index = index_of(held=task(*poor, "1>2"))
    assert not index.copies(task(poor[0], "11>23"))
    assert index.copies(task(*poor, "11>23"))
    assert index_of(held=task("1>2", "11>2")).copies(task("3>4", "33>4"))


def test_richness_ignores_size_and_recoloring():
    square = freeze([[5 * (3 <= r < 12 and 4 <= c < 20) for c in range(30)] for r in range(30)])
    assert richness(square) == richness(grid("000 010 000")) < RICH_BITS
    assert richness(grid("123 456 789")) == 0
    assert richness(grid("2201 3221 2130")) >= RICH_BITS


def test_tasks_added_after_a_lookup_are_found_and_the_first_holder_comes_first():
    index, held = PairIndex(), random_task(0)
    for number in range(50):
        assert [copy.other for copy in index.copies(held)][:1] == (["0"] if number else [])
        index.add(str(number), held.pairs)
    assert len(index.copies(held)) < 10
