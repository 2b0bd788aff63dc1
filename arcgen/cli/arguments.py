"""What the parsers of all scripts share."""

from argparse import ArgumentParser, ArgumentTypeError

from arcgen import __version__


def new_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--version", action="version", version=f"arc-task-gen {__version__}")
    return parser


def add_reference_argument(parser: ArgumentParser, default: str = "the run's own, or arc-agi-1/eval") -> None:
    parser.add_argument(
        "--reference",
        metavar="NAME_OR_PATH",
        help=f"the set to match: a public set's name, or a file or folder of tasks (default: {default})",
    )


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
