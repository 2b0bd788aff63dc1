"""Run built-in rules on every public task, and add those that they solve to `arcgen/data/often_solved.txt`.

The public-rule gate always tries these tasks. Run this after adding families; it takes 0.4 s a rule.
"""

import argparse
from itertools import islice
from pathlib import Path
from random import Random

from arcgen.core.storage import write_file
from arcgen.core.terminal import progress
from arcgen.gates.novelty import solved_public_tasks
from arcgen.sets.public import all_public
from benchmarks.novelty import anchor_slots, different_rules

LIST = Path(__file__).parent.parent / "arcgen/data/often_solved.txt"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1, help="not 0, on which the gate's recall is measured")
    args = parser.parse_args()
    rng, known = Random(args.seed), set(LIST.read_text(encoding="utf-8").split())
    with progress("Rules", args.rules) as show:
        for done, (rule, task) in enumerate(islice(different_rules(anchor_slots(rng), rng), args.rules), 1):
            if new := set(solved_public_tasks(rule, task, len(all_public()))) - known:
                known |= new
                write_file(LIST, "".join(f"{key}\n" for key in sorted(known)))
            show(done, f"{len(known)} public tasks")


if __name__ == "__main__":
    main()
