"""All terminal output. Text from users and models is never markup or a control sequence here."""

import functools
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from time import monotonic
from typing import TextIO

from arcgen.core.errors import ArcgenError
from arcgen.core.tuning import tune_process

Main = Callable[[Sequence[str] | None], int]
ShowProgress = Callable[[int, str], None]

INTERRUPTED = 130
_LOG_INTERVAL_SECONDS = 10
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, stream: TextIO | None = None) -> str:
    """Spell out control characters, and any that the stream cannot encode."""
    encoding = (stream or sys.stdout).encoding or "utf-8"
    escaped = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def notice(text: object) -> None:
    """Tell the user about progress or trouble, on stderr."""
    print(printable(text, sys.stderr), file=sys.stderr, flush=True)


def result(text: object = "") -> None:
    """Print a result, on stdout."""
    print(printable(text), flush=True)


def show_table(title: str, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table on stdout. Columns after the first are aligned right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, header in enumerate(headers):
        table.add_column(printable(header), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    result(f"\n{title}")
    width = None if sys.stdout.isatty() else 200
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


@contextmanager
def progress(label: str, total: int) -> Iterator[ShowProgress]:
    """Yield `show(done, detail)`: a bar on a terminal, an occasional line in a log."""
    if not sys.stderr.isatty():
        yield _progress_lines(label, total)
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    detail_column = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(bar_width=20), MofNCompleteColumn(), TimeElapsedColumn(), detail_column)
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        row = bar.add_task("", total=total)
        yield lambda done, detail: bar.update(row, completed=done, description=printable(detail))


def _progress_lines(label: str, total: int) -> ShowProgress:
    last_line = monotonic()

    def show(done: int, detail: str) -> None:
        nonlocal last_line
        if monotonic() - last_line >= _LOG_INTERVAL_SECONDS:
            last_line = monotonic()
            notice(f"{label} {done}/{total} {detail}".rstrip())

    return show


def command(main: Main) -> Callable[..., int]:
    """Give a script's `main` the shared exit statuses, with one line in place of a traceback."""

    @functools.wraps(main)
    def run(argv: Sequence[str] | None = None) -> int:
        tune_process()
        try:
            return main(argv)
        except ArcgenError as error:
            notice(f"error: {error}")
            return error.exit_status
        except BrokenPipeError:
            # The reader (`| head`) has gone; without this, Python complains again while it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            notice(f"error: {place}{error.strerror or error}")
            return 1
        except KeyboardInterrupt:
            notice("Interrupted.")
            return INTERRUPTED
        except BrokenExecutor:
            notice("error: a worker process was killed, most likely because memory ran out")
            return 1
        except MemoryError:
            # Only after this block are the frames freed that hold the memory.
            pass
        notice("error: out of memory; give the command a smaller input, or more memory")
        return 1

    return run
