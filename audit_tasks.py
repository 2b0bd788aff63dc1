"""Check an ARC task set for faults of structure, copied grids and its match to the reference.

For runs of this tool, also replay their rules and look for ambiguous, repeated and public ones.
Exits with 1 if it finds a fault.
"""

import argparse
import json
import sys
from collections.abc import Sequence

from arcgen.cli.arguments import add_reference_argument, new_parser
from arcgen.core.terminal import command, result
from arcgen.sets.public import PUBLIC_SETS


def parse_args(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = new_parser(__doc__)
    parser.add_argument(
        "path", metavar="PATH", help=f"a run, a file, a folder, or one of {', '.join(PUBLIC_SETS)}"
    )
    parser.add_argument(
        "--json", action="store_true", help="print every finding and the distribution as JSON"
    )
    parser.add_argument("--no-replay", action="store_true", help="do not run the rules; check the grids only")
    parser.add_argument("--expect", metavar="FINGERPRINT", help="a set with another fingerprint has a fault")
    add_reference_argument(parser)
    return parser.parse_args(argv)


@command
def main(argv: Sequence[str] | None = None) -> int:
    args = parse_args(argv)
    from arcgen.audit import audit

    report = audit(args.path, args.reference, replay=not args.no_replay, expect=args.expect)
    if args.json:
        result(json.dumps(report.to_json(), indent=1))
    else:
        report.show()
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main())
