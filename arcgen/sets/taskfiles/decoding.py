"""JSON in which each task is parsed as soon as it ends, so that a large file's lists never pile up."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import taskspec
from arcgen.core.tasks import MalformedError, Task

# 100,000 tasks of the public set's size fill 0.4 GiB as compact JSON.
MAX_FILE_BYTES = 2 * 2**30
MAX_PAIRS = 1000
_ID_KEYS = ("task_id", "id", "name")

Members = list[tuple[str, Any]]


@dataclass(frozen=True, slots=True)
class Fault:
    """What a MalformedError says, without the traceback that would keep the bad value alive."""

    kind: str
    message: str

    @classmethod
    def of(cls, error: MalformedError) -> "Fault":
        return cls(error.kind, str(error))


@dataclass(frozen=True, slots=True)
class Parsed:
    """What became of an object with "train" or "test", and the id that it gives itself."""

    outcome: Task | Fault
    own_id: str | None


class WithRepeats(dict[str, Any]):
    """An object that has some key twice. A plain dict would drop the first value without a word."""

    def __init__(self, pairs: Members) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def members(content: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    """Every key and value, repeated keys too."""
    return content.pairs if isinstance(content, WithRepeats) else content.items()


def own_id(content: dict[str, Any]) -> str | None:
    return next((str(content[key]) for key in _ID_KEYS if type(content.get(key)) in (str, int)), None)


def refuse_repeats(content: dict[str, Any], *parts: str) -> None:
    """Raise if a key comes twice in this object, or in the objects that these parts of it hold."""
    places = {"": content}
    for part in parts:
        value = content.get(part)
        for index, item in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(item, WithRepeats):
                places[f"{part}[{index}]: " if isinstance(value, list) else f"{part}: "] = item
    for place, item in places.items():
        if isinstance(item, WithRepeats):
            [(key, _)] = Counter(key for key, _ in item.pairs).most_common(1)
            raise MalformedError("duplicate_key", f"{place}the key {key[:40]!r} appears twice")


def plain_object(pairs: Members) -> dict[str, Any]:
    content = dict(pairs)
    return content if len(content) == len(pairs) else WithRepeats(pairs)


def task_or_object(pairs: Members) -> dict[str, Any] | Parsed:
    content = plain_object(pairs)
    if "train" not in content and "test" not in content:
        return content
    if _is_other_object(content):
        return content
    try:
        return Parsed(_parse_task(content), own_id(content))
    except MalformedError as error:
        return Parsed(Fault.of(error), own_id(content))


def _is_other_object(content: dict[str, Any]) -> bool:
    """A record's metadata may have a key "train" or "test", and a set may have a task of that id."""
    if isinstance(content.get("train"), list) and isinstance(content.get("test"), list):
        return False
    return "test_index" in content or any(isinstance(value, Parsed) for value in content.values())


def _parse_task(content: dict[str, Any]) -> Task:
    count = sum(len(content[part]) for part in ("train", "test") if isinstance(content.get(part), list))
    if count > MAX_PAIRS:
        raise MalformedError("too_many_pairs", f"{count:,} pairs, and the limit is {MAX_PAIRS:,}")
    refuse_repeats(content, "train", "test")
    return Task.from_json(content)


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise MalformedError(
            "bad_file", f"larger than {MAX_FILE_BYTES >> 30} GiB; split it into a folder of files"
        )


def read_document(path: Path, make_object: Callable[[Members], object]) -> Any:
    """The value of a file that holds one JSON document."""
    check_size(path)
    try:
        return json.loads(path.read_bytes(), object_pairs_hook=make_object)
    except (ValueError, RecursionError) as error:
        message = taskspec.explain(error)
        if isinstance(error, json.JSONDecodeError) and error.msg == "Extra data":
            message += "; a file with one task a line needs the suffix .jsonl"
        elif isinstance(error, json.JSONDecodeError) and not error.doc.strip():
            message = "the file is empty"
        raise MalformedError("bad_file", message) from error
