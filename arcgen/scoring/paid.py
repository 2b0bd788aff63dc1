"""Whose replies a journal holds, so that none is bought twice or taken for another model's."""

import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from arcgen.core.errors import InputError
from arcgen.core.journal import Entry, peek
from arcgen.endpoint.address import read_address
from arcgen.endpoint.options import EndpointOptions, endpoint_configured
from arcgen.scoring.asking import Exam
from arcgen.scoring.folder import JOURNAL
from arcgen.scoring.resume import SETTINGS
from arcgen.scoring.sets import ScoredSet


def server_mark() -> str:
    """Tells two servers apart. It is too short to give the address away."""
    return sha256(read_address().url.encode()).hexdigest()[:6]


def server_warnings(entries: Iterable[Entry], model: str) -> list[str]:
    """Given a journal's settings and replies in order, whether this model's came from another address."""
    server = here = server_mark()
    for entry in entries:
        if entry["kind"] == SETTINGS:
            server = entry.get("server", here)
        elif server != here and entry["model"] == model:
            return [
                "Replies from a server at another address were kept. If that had another model under the "
                "same name, this score is wrong: give each model its own --name."
            ]
    return []


def refuse_paying_twice(folder: Path, sets: Mapping[str, ScoredSet], options: EndpointOptions) -> None:
    """Raise if `folder` is new, and one beside it has this model's replies from this server.

    They are not simply taken: a server may offer other weights under the same name, and only the user knows.
    """
    if (folder / JOURNAL).exists() or not endpoint_configured():
        return
    for journal in sorted(folder.parent.glob(f"*/{JOURNAL}")):
        if _has_replies(journal, sets, options):
            raise InputError(
                f"{journal.parent} already holds replies of {options.model} with these settings. "
                f"To use them, add --out {shlex.quote(str(journal.parent))}. If this is another model under "
                f"the same name, or you want new replies, add --out {shlex.quote(str(folder))}"
            )


def _has_replies(journal: Path, sets: Mapping[str, ScoredSet], options: EndpointOptions) -> bool:
    here = server_mark()
    # Another solver's damaged journal is no reason to stop this one.
    with suppress(InputError, OSError, KeyError, TypeError):
        # Release 0.1.0 noted no server, so it may have been this one.
        used = [(one["endpoint"]["model"], one.get("server", here)) for one in peek(journal, SETTINGS)]
        if (options.model, here) in used:
            exam = Exam(sets, options, attempts=1)
            return len(exam.still_to_ask(journal)) < len(exam)
    return False
