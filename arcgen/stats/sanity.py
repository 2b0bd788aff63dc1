"""The sanity check: does a set look like its reference, and is it as hard?

Tasks are the unit of every test, because the grids of one task are far from independent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from arcgen.core.slots import Slot
from arcgen.core.tasks import Task
from arcgen.core.taxonomy import MECHANICS
from arcgen.core.terminal import result, show_table
from arcgen.sets.reference import Reference, ReferenceId
from arcgen.stats.difficulty import Difficulty, Evidence, judge_difficulty
from arcgen.stats.features import ALL_FIGURE_NAMES, FEATURES, Profile, profile, profile_figures
from arcgen.stats.measures import Figures, Measures, figure_row, format_figure
from arcgen.stats.twosample import Check, check_feature
from arcgen.stats.verdicts import FAIL, NOT_COMPARABLE, PASS, WARN, in_words

# With fewer, the tolerances are so wide that PASS would say next to nothing.
MIN_TASKS = 20


@dataclass(frozen=True)
class Comparison:
    overall: str
    summary: str
    checks: dict[str, Check]
    eval_stats: Figures
    generated_stats: Figures
    anchor_stats: Figures | None
    difficulty: Difficulty
    reference: ReferenceId

    figures_note: ClassVar[str] = (
        "A check compares whole distributions and allows for chance, so a mean that a few tasks sway can be "
        "far off and pass. Structure runs from 0 for noise to 1 for solid blocks."
    )

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"reference": self.reference.to_json()}

    def show(self) -> None:
        """Print the tables of figures and of difficulty, and the verdict."""
        if rows := self.figure_rows():
            show_table(f"Match to {self.reference.title}", rows[0], rows[1:])
            result(self.figures_note)
            self.difficulty.show_figures()
        result(f"\nSanity check: {self.overall}. {self.summary}")

    def figure_rows(self) -> list[list[str]]:
        """The table of statistics, header first; empty if the set is."""
        if not self.generated_stats["num_tasks"]:
            return []
        statuses = {FEATURES[name].figure: check.status for name, check in self.checks.items()}
        rows = [["Figure", "Reference", "This set", "Gap", "Check"]]
        for key, name in ALL_FIGURE_NAMES.items():
            status = in_words(statuses.get(key))
            rows.append([*figure_row(key, name, self.eval_stats, self.generated_stats), status])
        if self.anchor_stats and self.anchor_stats != self.eval_stats:
            cells = ["Anchors", *(format_figure(key, self.anchor_stats[key]) for key in ALL_FIGURE_NAMES)]
            for row, cell in zip(rows, cells, strict=True):
                row.insert(-1, cell)
        return rows


def compare(
    tasks: Mapping[str, Task],
    reference: Reference,
    slots: Sequence[Slot] = (),
    evidence: Evidence | None = None,
) -> Comparison:
    """Judge a set against its reference. Gaps that its plan implies are excused, except in difficulty."""
    ours = [profile(task) for task in tasks.values()]
    public = {key: profile(task) for key, task in reference.tasks.items()}
    theirs = list(public.values())
    anchors = [public[slot.anchor] for slot in slots if slot.anchor in public]
    checks = {name: check_feature(feature, ours, theirs, anchors) for name, feature in FEATURES.items()}
    difficulty = judge_difficulty(evidence, reference, [slot.anchor for slot in slots if slot.anchor])
    obstacle = _too_few(len(ours), len(theirs)) or (_plan_obstacle(slots, theirs) if slots else None)
    overall, summary = _not_comparable(obstacle, checks) if obstacle else _verdict(checks, len(ours))
    if not obstacle:
        overall = next(status for status in (FAIL, WARN, PASS) if status in (overall, difficulty.status))
    figures = _stats(theirs), _stats(ours), _stats(anchors) if anchors else None
    return Comparison(
        overall, f"{summary} {difficulty.summary}", checks, *figures, difficulty, reference.identity
    )


def _stats(profiles: Sequence[Profile]) -> Figures:
    return {"num_tasks": len(profiles), **profile_figures(profiles)}


def _too_few(ours: int, theirs: int) -> str | None:
    count, side = (ours, "set") if ours < MIN_TASKS else (theirs, "reference")
    return f"A comparison needs {MIN_TASKS} tasks, and the {side} has {count}." if count < MIN_TASKS else None


def _plan_obstacle(slots: Sequence[Slot], public: Sequence[Profile]) -> str | None:
    """Why no set that follows this plan could stand in for the reference."""
    covered = len({slot.mechanic for slot in slots})
    if covered < len(MECHANICS) and all(slot.mechanic for slot in slots):
        return f"The plan covers {covered} of {len(MECHANICS)} mechanics, so it cannot match the reference."
    planned = [Profile(Measures.of_slot(slot)) for slot in slots]
    # A plan that leaves the count of new test colours out reads as none, yet does not rule them out.
    fixed = {name: feature for name, feature in FEATURES.items() if name != "new_test_color"}
    checks = {name: check_feature(feature, planned, public) for name, feature in fixed.items()}
    if differing := _named(checks, WARN, FAIL):
        return f"The plan itself differs from the reference in {differing}, so its tasks cannot match."
    return None


def _not_comparable(obstacle: str, checks: Mapping[str, Check]) -> tuple[str, str]:
    differing = _named(checks, WARN, FAIL)
    return NOT_COMPARABLE, f"{obstacle} Checks out of tolerance: {differing}." if differing else obstacle


def _verdict(checks: Mapping[str, Check], count: int) -> tuple[str, str]:
    far, near = _named(checks, FAIL), _named(checks, WARN)
    if far:
        return FAIL, f"Far from the reference in {far}." + (f" It also differs in {near}." if near else "")
    if near:
        return WARN, f"The set differs from the reference in {near}."
    return PASS, f"The statistics are within the tolerances for {count} tasks."


def _named(checks: Mapping[str, Check], *statuses: str) -> str:
    names = (name for name, check in checks.items() if check.status in statuses)
    return ", ".join(name.replace("_", " ").replace("color", "colour") for name in names)
