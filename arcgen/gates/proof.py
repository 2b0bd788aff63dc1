"""The gates that a task passes before it is kept."""

from dataclasses import dataclass
from typing import Any

from arcgen.core.slots import Slot
from arcgen.core.tasks import Shape, Task, shape
from arcgen.gates.ambiguity import reject_if_plain, settle
from arcgen.gates.build import Builder
from arcgen.gates.copies import RICH_BITS, Copy, PairIndex, richness
from arcgen.gates.draws import size_text
from arcgen.gates.known import known_copies
from arcgen.gates.novelty import RuleIndex, solved_public_task
from arcgen.gates.shortcuts import SHORTCUT_COUNT, fitting_shortcuts
from arcgen.gates.structure import REPEATED_ANSWER, places, structure_flaws
from arcgen.rules.rejection import Rejection
from arcgen.rules.rule import Rule, RuleError
from arcgen.sets.reference import Reference

# Models miscount long rows, so a typed side may be off by this many cells or this share, whichever is more.
_TYPED_SIDE_CELLS = 2
_TYPED_SIDE_SHARE = 0.2
_TYPED_COLOR_COUNT = 1


@dataclass(frozen=True)
class Proof:
    """A task that has passed every gate that needs no other generated task."""

    task: Task
    rule: Rule | None
    checks: dict[str, Any]


def prove(rule: Rule, slot: Slot, seed: int, reference: Reference | None = None) -> Proof:
    """Build the rule's task for this slot and take it through the gates. Raises Rejection."""
    builder = Builder(rule, slot, seed)
    try:
        return _gate(rule, builder.build(), builder, reference)
    except RuleError as error:
        raise Rejection("program_error", str(error)) from error


def _gate(rule: Rule, draft: Task, builder: Builder, reference: Reference | None) -> Proof:
    """The gates after building, which has already cured or rejected every flaw of structure."""
    _replay(rule, draft)
    # A program's verdict is the same for every draw, and a public one is not worth redraws or a repair.
    if rule.sandboxed:
        _reject_public_rule(rule, draft, reference)
    settled = settle(rule, draft, builder.redraw)
    task = settled.task
    if settled.redraws:
        _replay(rule, task)
    _reject_copy(known_copies(task, reference), "public_copy")
    if not rule.sandboxed:
        _reject_public_rule(rule, task, reference)
    gates = ["structure", "replay", "ambiguity", "public_rule", "copied_grids"]
    return Proof(
        task, rule, {"gates": gates, "rivals_tried": settled.rivals_tried, "redraws": settled.redraws}
    )


def check_typed(task: Task, slot: Slot, reference: Reference | None = None) -> Proof:
    """The gates that apply to grids with no rule behind them. Raises Rejection."""
    _reject_misfit(task, slot)
    # With no rule to draw from, only an answer too rich to be one of a few counts as given away.
    shown = {pair.output for pair in task.train}
    given_away = any(pair.output in shown and richness(pair.output) >= RICH_BITS for pair in task.test)
    for flaw in structure_flaws(task):
        if flaw.kind != REPEATED_ANSWER or given_away:
            raise Rejection(flaw.kind, flaw.detail)
    reject_if_plain(task)
    for shortcut in fitting_shortcuts(task):
        raise Rejection("ambiguous", f"{shortcut.name} fits every training pair but not the test")
    _reject_copy(known_copies(task, reference), "public_copy")
    gates = ["structure", "shortcuts", "copied_grids"]
    return Proof(task, None, {"gates": gates, "rivals_tried": SHORTCUT_COUNT, "redraws": 0})


class Accepted:
    """The tasks kept so far. A newcomer that repeats one of them is rejected, so the first stays."""

    def __init__(self) -> None:
        self._pairs = PairIndex()
        self._rules = RuleIndex()

    def check(self, task: Task, rule: Rule | None) -> None:
        _reject_copy(self._pairs.copies(task), "copied_pair")
        if other := self._rules.same_rule(task, rule):
            raise Rejection("same_rule", other=other)

    def add(self, task_id: str, task: Task, rule: Rule | None) -> None:
        self._pairs.add(task_id, task.answered_pairs)
        self._rules.add(task_id, task, rule)


def _replay(rule: Rule, task: Task) -> None:
    try:
        rule.check_replay(task)
    except RuleError as error:
        raise Rejection("replay_failed", str(error)) from error


def _reject_public_rule(rule: Rule, task: Task, reference: Reference | None) -> None:
    if solved := solved_public_task(rule, task, reference):
        raise Rejection("public_rule", other=solved)


def _reject_copy(copies: list[Copy], reason: str) -> None:
    if copies:
        raise Rejection(reason, other=copies[0].other)


def _reject_misfit(task: Task, slot: Slot) -> None:
    if (len(task.train), len(task.test)) != (slot.n_train, slot.n_test):
        problem = f"the slot needs {slot.n_train} training and {slot.n_test} test pairs"
        raise Rejection("wrong_pair_count", problem)
    for (place, pair), shapes in zip(places(task), slot.pair_shapes, strict=True):
        if not pair.output:
            raise Rejection("no_test_answer", f"{place} has no output")
        for side, grid, wanted in zip(("input", "output"), (pair.input, pair.output), shapes, strict=True):
            if not _near(shape(grid), wanted):
                problem = f"{place}.{side} is {size_text(shape(grid))}, not {size_text(wanted)}"
                raise Rejection("wrong_shape", problem)
    if task.shape_relation != slot.shape_relation:
        raise Rejection(
            "wrong_shape", f"the size relation is {task.shape_relation}, not {slot.shape_relation}"
        )
    if abs(len(task.palette) - len(slot.palette)) > _TYPED_COLOR_COUNT:
        raise Rejection("wrong_palette", f"the task has {len(task.palette)} colours, not {len(slot.palette)}")


def _near(found: Shape, wanted: Shape) -> bool:
    return all(
        abs(side - goal) <= max(_TYPED_SIDE_CELLS, _TYPED_SIDE_SHARE * goal)
        for side, goal in zip(found, wanted, strict=True)
    )
