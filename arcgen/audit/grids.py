"""The checks that need only grids, and so work on a set from any source."""

from collections.abc import Callable, Iterator, Mapping

from arcgen.audit.findings import Finding
from arcgen.core.tasks import Pair, Task, area, shape
from arcgen.gates.copies import Copy, PairIndex
from arcgen.gates.known import known_copies
from arcgen.gates.shortcuts import fitting_shortcuts
from arcgen.gates.structure import places, structure_flaws
from arcgen.sets.public import all_public
from arcgen.sets.reference import Reference

# In a bare list of pairs nobody chose the last one as a test, so these say nothing of it.
_ABOUT_A_TEST = frozenset({"test_colour_from_nowhere", "repeated_answer", "test_mirrors_train"})
_WITHOUT_A_TEST = {"test_repeats_train": "repeated_pair", "blank_test_output": "blank_grid"}
# Of two pairs, either might be the odd one.
_FEWEST_TO_STAND_OUT = 3


def task_findings(task_id: str, task: Task, *, is_pair_list: bool) -> Iterator[Finding]:
    if not task.train:
        task = Task(task.test, ())  # a list of one pair has nothing to test
    for flaw in structure_flaws(task):
        if not is_pair_list:
            yield Finding(task_id, flaw.kind, flaw.detail)
        elif flaw.kind not in _ABOUT_A_TEST:
            yield Finding(task_id, _WITHOUT_A_TEST.get(flaw.kind, flaw.kind), flaw.detail)
    if place := _only_pair(task, lambda pair: shape(pair.input) != shape(pair.output)):
        yield Finding(task_id, "one_pair_changes_size", f"{place} changes size, and no other pair does")
    if place := _only_pair(task, _has_flat_output):
        yield Finding(task_id, "one_flat_output", f"{place}.output is one flat colour, and no other is")
    shortcuts = fitting_shortcuts(task)
    if any(shortcut.solves_tests for shortcut in shortcuts):
        yield Finding(task_id, "too_plain", "a shortcut solves the whole task")
    elif shortcuts:
        yield Finding(task_id, "shortcut_fits", "a shortcut fits every training pair but not the test")


def _only_pair(task: Task, is_odd: Callable[[Pair], bool]) -> str | None:
    odd = [place for place, pair in places(task) if pair.output and is_odd(pair)]
    return odd[0] if len(odd) == 1 and len(task.answered_pairs) >= _FEWEST_TO_STAND_OUT else None


def _has_flat_output(pair: Pair) -> bool:
    return sum(row.count(pair.output[0][0]) for row in pair.output) == area(pair.output)


def copy_findings(tasks: Mapping[str, Task], reference: Reference | None) -> Iterator[Finding]:
    # A public set is no copy of itself, in any release. A public task among private ones is, whatever its id.
    is_public = tasks.keys() <= {_own_id(key) for key in all_public()}
    if is_public and tasks:
        yield Finding(
            None, "public_set", "every task has the id of a public task, so this set is not private"
        )
    earlier = PairIndex()
    for task_id, task in tasks.items():
        for copy in known_copies(task, reference):
            if not (is_public and _own_id(copy.other) in tasks):
                yield _copy_finding(task_id, task, "public_copy", copy)
        for copy in earlier.copies(task)[:1]:
            yield _copy_finding(task_id, task, "copied_pair", copy)
        earlier.add(task_id, task.answered_pairs)


def _own_id(key: str) -> str:
    return key.rpartition("/")[2]


def _copy_finding(task_id: str, task: Task, kind: str, copy: Copy) -> Finding:
    names = [place for place, pair in places(task) if pair.output]
    copied = ", ".join(names[position] for position in copy.positions)
    return Finding(
        task_id, kind, f"{copied} also in {copy.other}, up to turns, flips and recolouring", copy.other
    )
