"""JSON in which each task is parsed as soon as it ends, so that a large file's lists never pile up."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import taskspec
from arcgen.core.storage import MIB, why_not_json
from arcgen.core.tasks import MalformedError, Pair, Task, parse_grid

# 100,000 tasks of the public set's size fill 0.4 GiB as compact JSON.
MAX_FILE_BYTES = 2048 * MIB
MAX_PAIRS = 1000
MAX_LISTED_PAIRS = 10_000
# Until it becomes a task, JSON takes up to 25 times the memory of its text. These two bound that part.
MAX_STRETCH_BYTES = 8 * MIB
MAX_LOOSE_OBJECTS = 1_000_000
_ID_KEYS = ("task_id", "id", "name", "uid")

PARQUET = (
    "a Parquet file, which is not read; convert it with "
    'pandas.read_parquet(PATH).to_json("tasks.jsonl", orient="records", lines=True)'
)
_BINARY_FORMATS = {
    b"PAR1": PARQUET,
    b"PK\x03\x04": "a ZIP archive; unpack it first",
    b"\x1f\x8b": "a gzip file; unpack it first",
}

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
    """What became of a task or of a list of pairs, and the id that it gives itself."""

    outcome: Task | Fault
    own_id: str | None
    is_pair_list: bool = False


class WithRepeats(dict[str, Any]):
    """An object that has some key twice. A plain dict would drop the first value without a word."""

    def __init__(self, pairs: Members, complaint: str) -> None:
        super().__init__(pairs)
        self.pairs = pairs
        self.complaint = complaint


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
            raise MalformedError("duplicate_key", place + item.complaint)


def plain_object(pairs: Members) -> dict[str, Any]:
    try:
        return taskspec.unique_keys(pairs)
    except ValueError as error:
        return WithRepeats(pairs, str(error))


def task_or_object(pairs: Members) -> dict[str, Any] | Parsed:
    content = plain_object(pairs)
    try:
        if _is_task(content):
            return Parsed(_parse_task(content), own_id(content))
        if is_pair_list(content.get("examples")):
            refuse_repeats(content)
            return parse_pair_list(content["examples"], own_id(content))
    except MalformedError as error:
        return Parsed(Fault.of(error), own_id(content))
    return content


def _is_task(content: dict[str, Any]) -> bool:
    """A record's metadata may have a key "train" or "test", and a set may have a task or part so named."""
    if "train" not in content and "test" not in content:
        return False
    parts = content.get("train"), content.get("test")
    if any(map(_holds_tasks, (content, *parts))):
        return all(isinstance(part, list) and not _holds_tasks(part) for part in parts)
    return "test_index" not in content or all(isinstance(part, list) for part in parts)


def _holds_tasks(value: object) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(item, Parsed) for item in items)


def is_pair(value: object) -> bool:
    """Whether this is meant as a pair of grids, sound or not."""
    if isinstance(value, dict):
        return isinstance(value.get("input"), list) and "output" in value
    return isinstance(value, list) and len(value) == 2 and all(map(_has_rows, value))


def _has_rows(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list)


def is_pair_list(value: object) -> bool:
    return isinstance(value, list) and any(map(is_pair, value[:3]))


def parse_pair_list(items: list[Any], task_id: str | None = None) -> Parsed:
    """Pairs that are not divided into training and test, as a task whose test is the last of them."""
    try:
        if len(items) > MAX_LISTED_PAIRS:
            limit = f"{len(items):,} pairs, and the limit is {MAX_LISTED_PAIRS:,}"
            raise MalformedError("too_many_pairs", limit)
        pairs = tuple(_listed_pair(item, f"pairs[{index}]") for index, item in enumerate(items))
        return Parsed(Task(pairs[:-1], pairs[-1:]), task_id, is_pair_list=True)
    except MalformedError as error:
        return Parsed(Fault.of(error), task_id)


def _listed_pair(item: Any, place: str) -> Pair:
    if isinstance(item, WithRepeats):
        raise MalformedError("duplicate_key", f"{place}: {item.complaint}")
    grids = [item.get("input"), item.get("output")] if isinstance(item, dict) else item
    if not isinstance(grids, list) or len(grids) != 2:
        raise MalformedError("not_a_pair", f"{place}: not an input and its output")
    return Pair(parse_grid(grids[0], f"{place}.input"), parse_grid(grids[1], f"{place}.output"))


def _parse_task(content: dict[str, Any]) -> Task:
    count = sum(len(content[part]) for part in ("train", "test") if isinstance(content.get(part), list))
    if count > MAX_PAIRS:
        raise MalformedError("too_many_pairs", f"{count:,} pairs, and the limit is {MAX_PAIRS:,}")
    refuse_repeats(content, "train", "test")
    return Task.from_json(content)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = f"larger than {MAX_FILE_BYTES >> 30} GiB; split it into a folder of files"
        raise MalformedError("bad_file", limit)


def read_document(path: Path) -> Any:
    """The value of a file that holds one JSON document, with each task in it as a `Parsed`."""
    try:
        return json.loads(_content(path), object_pairs_hook=_counting_hook())
    except MalformedError:
        raise
    except (ValueError, RecursionError) as error:
        message = why_not_json(error)
        if isinstance(error, json.JSONDecodeError) and error.msg == "Extra data":
            message += "; a file with one task a line needs the suffix .jsonl"
        raise MalformedError("bad_file", message) from error


def _content(path: Path) -> bytearray:
    check_size(path.stat().st_size)
    content = bytearray()
    with path.open("rb") as stream:
        while block := stream.read(MIB):
            content += block
            check_size(len(content))
            for start, complaint in _BINARY_FORMATS.items():
                if content.startswith(start):
                    raise MalformedError("bad_file", complaint)
            if len(content) - content.rfind(b"}") > MAX_STRETCH_BYTES:
                limit = f"{MAX_STRETCH_BYTES // MIB} MiB in which no pair or task ends, which is the limit"
                raise MalformedError("bad_file", f"not a file of tasks: it has over {limit}")
    return content


def _counting_hook() -> Callable[[Members], object]:
    loose = 0

    def make_object(pairs: Members) -> object:
        nonlocal loose
        made = task_or_object(pairs)
        loose = 0 if isinstance(made, Parsed) else loose + 1
        if loose > MAX_LOOSE_OBJECTS:
            limit = f"over {MAX_LOOSE_OBJECTS:,} objects in a row that make no task, which is the limit"
            raise MalformedError("bad_file", limit)
        return made

    return make_object
