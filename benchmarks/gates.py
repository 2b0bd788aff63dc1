"""What building and the gates cost on the 32 model-written programs: `python -m benchmarks.gates [SEED]`."""

import json
import multiprocessing
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from arcgen.core.seeds import derive_seed
from arcgen.core.slots import Slot
from arcgen.core.terminal import show_table
from arcgen.gates.build import Builder
from arcgen.gates.proof import Accepted, prove
from arcgen.plan import slot_from_json
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.rejection import Rejection

PROGRAMS = Path(__file__).parent.parent / "tests" / "data" / "programs"

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class GateCosts:
    """CPU-seconds count the sandbox's workers too, and leave out loading the public sets once."""

    programs: int
    build_seconds_per_task: float
    gate_seconds_per_task: float
    mean_rivals: float
    redrawn: int
    most_redraws: int
    rejections: dict[str, int]


def gate_costs(seed: int = 0) -> GateCosts:
    """Needs Linux or macOS, since Windows does not report the CPU time of child processes."""
    _, loading = _in_fresh_process(_load, seed)
    count, building = _in_fresh_process(_build_all, seed)
    (checks, rejections), proving = _in_fresh_process(_prove_all, seed)
    return GateCosts(
        programs=count,
        build_seconds_per_task=(building - loading) / count,
        gate_seconds_per_task=(proving - building) / count,
        mean_rivals=fmean(rivals for rivals, _ in checks),
        redrawn=sum(redraws > 0 for _, redraws in checks),
        most_redraws=max(redraws for _, redraws in checks),
        rejections=rejections,
    )


def programs_with_a_test_only_color(seed: int = 0) -> list[str]:
    """Those whose task has one when the slot asks for one."""
    builders = {
        name: Builder(rule, replace(slot, test_new_colors=1), seed) for name, rule, slot in _programs()
    }
    return [name for name, builder in builders.items() if len(builder.build().test_new_colors) == 1]


def _programs() -> Iterator[tuple[str, ProgramRule, Slot]]:
    for line in (PROGRAMS / "slots.jsonl").read_text(encoding="utf-8").splitlines():
        fields = json.loads(line)
        name = fields.pop("slot")
        code = (PROGRAMS / f"{name}.txt").read_text(encoding="utf-8")
        yield name, ProgramRule(code), slot_from_json(fields, name)


def _load(seed: int) -> None:
    """Prove one program, which loads all that is loaded once."""
    _, rule, slot = next(_programs())
    with suppress(Rejection):
        prove(rule, slot, seed)


def _build_all(seed: int) -> int:
    _load(seed)
    return len([Builder(rule, slot, derive_seed(seed, name)).build() for name, rule, slot in _programs()])


def _prove_all(seed: int) -> tuple[list[tuple[int, int]], dict[str, int]]:
    _load(seed)
    accepted, checks, reasons = Accepted(), [], []
    for name, rule, slot in _programs():
        try:
            proof = prove(rule, slot, derive_seed(seed, name))
            accepted.check(proof.task, rule)
        except Rejection as rejection:
            reasons.append(rejection.reason)
        else:
            accepted.add(name, proof.task, rule)
            checks.append((proof.checks["rivals_tried"], proof.checks["redraws"]))
    return checks, dict(Counter(reasons))


def _in_fresh_process(work: Callable[[int], _Result], seed: int) -> tuple[_Result, float]:
    """A sandbox worker's CPU time can be read only once it has ended, as it does with its process."""
    before = os.times()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        outcome = pool.submit(work, seed).result()
    after = os.times()
    return (
        outcome,
        after.children_user + after.children_system - before.children_user - before.children_system,
    )


def main(seed: int) -> None:
    costs = gate_costs(seed)
    rows: list[list[object]] = [
        ["CPU-seconds a task, building", f"{costs.build_seconds_per_task:.2f}"],
        ["CPU-seconds a task, all gates with their redraws", f"{costs.gate_seconds_per_task:.2f}"],
        ["Rivals and shortcuts tried, mean", f"{costs.mean_rivals:.0f}"],
        ["Tasks redrawn", costs.redrawn],
        ["Most redraws", costs.most_redraws],
        *([f"Rejected: {reason}", count] for reason, count in costs.rejections.items()),
        ["Given a test-only colour when asked", len(programs_with_a_test_only_color(seed))],
    ]
    show_table(f"{costs.programs} model-written programs, seed {seed}", ["Figure", "Value"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
