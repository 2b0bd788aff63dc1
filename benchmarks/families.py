"""Try the built-in families of one mechanic on its anchors: what they fit, why they fail, how they look."""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from time import process_time

from arcgen.authors.builtin.recipes import choose_recipe
from arcgen.core.slots import Slot
from arcgen.core.tasks import Task, shape
from arcgen.core.taxonomy import MECHANICS
from arcgen.core.terminal import result, show_table
from arcgen.gates.proof import prove
from arcgen.plan.anchors import slot_from_anchor
from arcgen.rules.builtin.catalog import all_families, variants
from arcgen.rules.builtin.family import Family
from arcgen.rules.builtin.recipe import RecipeRule
from arcgen.rules.rejection import Rejection
from arcgen.sets.reference import load_reference
from arcgen.views.pictures import contact_sheet

_PICTURES_PER_FAMILY = 3


@dataclass
class Trial:
    tried: int = 0
    seconds: float = 0
    exact: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    proved: list[tuple[Slot, RecipeRule, Task]] = field(default_factory=list)


def try_family(family: type[Family], slots: Sequence[Slot], rng: Random) -> Trial:
    """Give each slot one rule of the family that its sizes and palette allow."""
    trial, rules, start = Trial(), list(variants(family).values()), process_time()
    for slot in slots:
        fitting = [rule for rule in rng.sample(rules, len(rules)) if rule.relation == slot.shape_relation]
        recipe = next(filter(None, (choose_recipe(rule, slot, rng) for rule in fitting)), None)
        if recipe is None:
            continue
        trial.tried += 1
        rule = RecipeRule(recipe)
        try:
            task = prove(rule, slot, rng.getrandbits(63)).task
        except Rejection as rejection:
            trial.reasons[rejection.reason] += 1
            continue
        trial.proved.append((slot, rule, task))
        trial.exact += [(shape(pair.input), shape(pair.output)) for pair in task.pairs] == slot.pair_shapes
    trial.seconds = process_time() - start
    return trial


def _row(name: str, trial: Trial) -> list[object]:
    reasons = ", ".join(f"{reason} {count}" for reason, count in trial.reasons.most_common(3))
    milliseconds = round(1000 * trial.seconds / max(1, trial.tried))
    rules = len(variants(all_families()[name]))
    return [name, rules, trial.tried, len(trial.proved), trial.exact, milliseconds, reasons]


def _save_sheets(tasks: dict[str, Task], stem: Path) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    for number, sheet in enumerate(contact_sheet(tasks), 1):
        sheet.save(f"{stem}_{number}.png")
        result(f"{stem}_{number}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mechanic", choices=MECHANICS)
    parser.add_argument("--families", nargs="+", metavar="NAME", help="only these")
    parser.add_argument("--anchors", type=int, default=25, help="at most this many (default 25)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--out", type=Path, help="write sheets of the families' tasks and of the anchors here"
    )
    args = parser.parse_args()

    reference, rng = load_reference(), Random(args.seed)
    anchors = [key for key, mechanic in reference.mechanics.items() if mechanic == args.mechanic]
    anchors = rng.sample(anchors, min(args.anchors, len(anchors)))
    slots = [slot_from_anchor(reference, anchor, rng) for anchor in anchors]
    names = args.families or [name for name, f in all_families().items() if f.mechanic == args.mechanic]
    trials = {name: try_family(all_families()[name], slots, rng) for name in names}

    headers = ["family", "rules", "tried", "proved", "exact shapes", "ms a try", "rejections"]
    show_table(f"{args.mechanic} on {len(slots)} anchors", headers, [_row(*item) for item in trials.items()])
    fits = Counter(slot.anchor for trial in trials.values() for slot, *_ in trial.proved)
    for slot in slots:
        if fits[slot.anchor] < 2:
            needs = f"{slot.pair_shapes}, {len(slot.palette)} colours, density {slot.density}"
            result(f"{fits[slot.anchor]} fit {slot.anchor}: {needs}")
    if args.out:
        shown = {}
        for name, trial in trials.items():
            for number, (_, rule, task) in enumerate(trial.proved[:_PICTURES_PER_FAMILY]):
                shown[f"{name} {number}"] = task
                result(f"{name} {number}: {rule.sentence}")
        _save_sheets(shown, args.out / args.mechanic)
        _save_sheets({key: reference.tasks[key] for key in anchors}, args.out / f"{args.mechanic}_public")


if __name__ == "__main__":
    main()
