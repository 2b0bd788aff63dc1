"""Writing a request, and finding the answer in a model's text."""

import json
import re
import textwrap
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import islice
from typing import Any

from taskspec import without_thinking

Message = dict[str, str]

MAX_SENTENCE_LENGTH = 2000

_OBJECT_START = re.compile(r'\{\s*"')
# Each failed try costs time in proportion to the text, and no honest reply has this many objects.
_MAX_OBJECTS = 1000
_FENCED = re.compile(
    r"```[ \t]*([\w+-]*)[^\n`]*\n(.*?)(?:^[ \t]*```|```[ \t]*$|\Z)", re.DOTALL | re.MULTILINE
)
_DEFINITION = re.compile(r"^(?:def (\w+)|([A-Z_][A-Z_0-9]*) *[:=])", re.MULTILINE)
_PROGRAM_PARTS = {"RULE", "make_input", "transform"}


class BadReply(Exception):
    """A call finished, but its reply cannot be used. It costs that attempt only."""


@cache
def load_prompt(name: str) -> str:
    return files("arcgen").joinpath(f"prompts/{name}.md").read_text(encoding="utf-8")


def job_messages(instructions: str, block: Mapping[str, Any]) -> list[Message]:
    """Fixed instructions first, so that providers can cache them; what varies last, as one JSON block."""
    # A backtick in a model's own text, sent back for repair, must not close the block.
    text = json.dumps(block, separators=(",", ":")).replace("`", r"\u0060")
    return [
        {"role": "system", "content": instructions.strip()},
        {"role": "user", "content": f"```json\n{text}\n```"},
    ]


def json_reply(text: str, *required_keys: str) -> dict[str, Any]:
    """The last JSON object with these keys, whatever prose, fences or drafts surround it."""
    text = without_thinking(text)
    decoder = json.JSONDecoder(strict=False)
    found: dict[str, Any] | None = None
    found_end = 0
    for start in islice(_OBJECT_START.finditer(text), _MAX_OBJECTS):
        if start.start() < found_end:
            continue
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            continue
        if all(key in value for key in required_keys):
            found, found_end = value, end
    if found is None:
        raise BadReply(f"the reply has no JSON object with {', '.join(map(json.dumps, required_keys))}")
    return found


def read_sentence(value: object, limit: int = MAX_SENTENCE_LENGTH) -> str | None:
    """A model's sentence on one line, or None if it is not one."""
    if not isinstance(value, str) or len(value) > limit or not any(map(str.isalpha, value)):
        return None
    return " ".join(value.encode(errors="replace").decode().split())


def python_reply(text: str) -> str:
    """The rule program in a reply: its last whole version with later corrections, or its pieces joined."""
    text = without_thinking(text).replace("\r\n", "\n")
    fenced = _FENCED.findall(text)
    blocks = [textwrap.dedent(code) for tag, code in fenced if tag.lower() in ("", "py", "python", "python3")]
    # A block that defines nothing is an example of use.
    blocks = [code.strip("\n") for code in (blocks if fenced else [text]) if _defined(code)]
    if not blocks:
        raise BadReply("the reply has no Python program")
    whole = [index for index, code in enumerate(blocks) if _defined(code) >= _PROGRAM_PARTS]
    if whole:
        blocks = [code for code in blocks[whole[-1] :] if _defined(code) & _defined(blocks[whole[-1]])]
    return "\n".join(blocks) + "\n"


def _defined(code: str) -> set[str]:
    return {function or constant for function, constant in _DEFINITION.findall(code)}
