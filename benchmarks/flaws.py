"""How the gates treat programs with a planted flaw, and sound ones: `python -m benchmarks.flaws [DRAFTS]`.

A model wrote each program from the real prompt. A flawed one also defines `planted_cases(grid)`, which no
gate sees: a task is flawed if a test input has a case that no training input has.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from arcgen.core.slots import Slot
from arcgen.core.tasks import Pair, Task
from arcgen.core.terminal import show_table
from arcgen.gates.ambiguity import settle
from arcgen.gates.build import Builder
from arcgen.plan import slot_from_json
from arcgen.rules.program.execution import TRANSFORM_BUDGET, Executable
from arcgen.rules.program.rule import ProgramRule
from arcgen.rules.program.syntax import parse_program
from arcgen.rules.program.translation import translate
from arcgen.rules.rejection import Rejection

BATCH = Path(__file__).parent / "replies" / "flaws.jsonl"
SOUND = "sound"
OUTCOMES = ("rejected", "cured", "kept")

_DRAFTS_TRIED = 40
# A draft that fails for another reason, such as a wrong shape or a too plain rule, is not counted.
_UNDETERMINED = ("ambiguous", "test_colour_from_nowhere", "unexplained_colour")


@dataclass(frozen=True)
class Specimen:
    name: str
    flaw: str
    slot: Slot
    code: str


def specimens(path: Path = BATCH) -> list[Specimen]:
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Specimen(r["name"], r["flaw"], slot_from_json(r["slot"], r["name"]), r["program"]) for r in rows]


def outcomes(specimen: Specimen, count: int) -> list[str]:
    """What becomes of the first drafts that have the flaw, or of any drafts if the program is sound."""
    found = (_outcome(specimen, seed) for seed in range(_DRAFTS_TRIED))
    return list(islice(filter(None, found), count))


def _outcome(specimen: Specimen, seed: int) -> str | None:
    sound, rule = specimen.flaw == SOUND, ProgramRule(specimen.code)
    builder = Builder(rule, specimen.slot, seed)
    try:
        draft = builder.build()
        if not sound and not _is_flawed(specimen, draft):
            return None
        task = settle(rule, draft, builder.redraw).task
    except Rejection as rejection:
        return "rejected" if rejection.reason in _UNDETERMINED else None
    return "kept" if sound or _is_flawed(specimen, task) else "cured"


def _is_flawed(specimen: Specimen, task: Task) -> bool:
    program = Executable(specimen.code, translate(parse_program(specimen.code)))

    def cases(pairs: Iterable[Pair]) -> set[object]:
        grids = json.dumps([pair.input for pair in pairs])
        text = f"[case for grid in {grids} for case in planted_cases(grid)]"
        return set(program.run(TRANSFORM_BUDGET, lambda calls: calls.evaluate("planted_cases", text)))

    return not cases(task.test) <= cases(task.train)


def main(count: int) -> None:
    tally: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for specimen in specimens():
        found = Counter(outcomes(specimen, count))
        for row in (specimen.flaw,) if specimen.flaw == SOUND else (specimen.flaw, "any flaw"):
            tally[row].update(found, programs=bool(found))
    order = sorted(tally, key=lambda row: (row == SOUND, row == "any flaw", row))
    rows = [[row, *(tally[row][column] for column in ("programs", *OUTCOMES))] for row in order]
    show_table(f"Up to {count} drafts of each program", ["Flaw", "Programs", *map(str.title, OUTCOMES)], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2)
