"""Flaws that show in a task's own grids."""

from collections.abc import Iterator
from dataclasses import dataclass

from arcgen.core.tasks import COLOR_NAMES, Grid, Pair, Task, colors, pair_colors
from arcgen.gates.copies import is_rich_copy

REPEATED_ANSWER = "repeated_answer"


@dataclass(frozen=True)
class Flaw:
    kind: str
    detail: str


def places(task: Task) -> list[tuple[str, Pair]]:
    """Each pair with its name in messages."""
    parts = {"train": task.train, "test": task.test}
    return [(f"{part}[{index}]", pair) for part, pairs in parts.items() for index, pair in enumerate(pairs)]


def structure_flaws(task: Task) -> list[Flaw]:
    """Every flaw of a well-formed task, the gravest first. Tests may lack their answers."""
    return [
        *_repeated_inputs(task),
        *_unchanged(task),
        *_repeated_outputs(task),
        *_colors_from_nowhere(task),
        *_blank_grids(task),
        *_disguised_repeats(task),
    ]


def _repeated_inputs(task: Task) -> Iterator[Flaw]:
    first: dict[Grid, tuple[str, Pair]] = {}
    for place, pair in places(task):
        earlier_place, earlier = first.setdefault(pair.input, (place, pair))
        if place == earlier_place:
            continue
        if pair.output and earlier.output and pair.output != earlier.output:
            yield Flaw("contradictory_pairs", f"{place} has the input of {earlier_place} but another output")
        elif place.startswith("test") and earlier_place.startswith("train"):
            yield Flaw("test_repeats_train", f"{place} has the same input as {earlier_place}")
        else:
            yield Flaw("repeated_pair", f"{place} has the same input as {earlier_place}")


def _unchanged(task: Task) -> Iterator[Flaw]:
    unchanged = [place for place, pair in places(task) if pair.input == pair.output]
    if len(unchanged) == len(task.answered_pairs):
        yield Flaw("outputs_equal_inputs", "every output equals its input")
    else:
        yield from (Flaw("identity_pair", f"{place}: the output equals the input") for place in unchanged)


def _repeated_outputs(task: Task) -> Iterator[Flaw]:
    answered = task.answered_pairs
    if len(answered) > 1 and all(pair.output == answered[0].output for pair in answered):
        yield Flaw("outputs_all_same", "every output is the same grid")
        return
    examples = {pair.output: (index, pair) for index, pair in enumerate(task.train)}
    for index, test in enumerate(task.test):
        if (found := examples.get(test.output)) and found[1].input != test.input:
            yield Flaw(REPEATED_ANSWER, f"the answer to test[{index}] is the output of train[{found[0]}]")


def _colors_from_nowhere(task: Task) -> Iterator[Flaw]:
    shown = pair_colors(task.train)
    for index, test in enumerate(task.test):
        if unseen := colors(test.output) - shown - colors(test.input):
            names = " and ".join(COLOR_NAMES[color] for color in sorted(unseen))
            detail = f"the answer to test[{index}] needs {names}, which its input and the examples lack"
            yield Flaw("test_colour_from_nowhere", detail)


def _blank_grids(task: Task) -> Iterator[Flaw]:
    for place, pair in places(task):
        for side, grid in ("input", pair.input), ("output", pair.output):
            if grid and not any(map(any, grid)):
                is_answer = side == "output" and place.startswith("test")
                yield Flaw("blank_test_output" if is_answer else "blank_grid", f"{place}.{side} is all black")


def _disguised_repeats(task: Task) -> Iterator[Flaw]:
    for index, test in enumerate(task.test):
        for number, example in enumerate(task.train):
            if test.output and test.input != example.input and is_rich_copy(test, example):
                detail = f"test[{index}] is train[{number}] turned, flipped or recoloured"
                yield Flaw("test_mirrors_train", detail)
                break
