"""The two questions that are asked about a task, and reading their replies."""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from string import Template
from typing import Any, NamedTuple

from arcgen.core.disguise import disguise
from arcgen.core.rating import Rating
from arcgen.core.seeds import derive_rng
from arcgen.core.tasks import Grid, Task, shape
from arcgen.core.taxonomy import CATEGORIES, LABEL_LISTS, MECHANICS, OTHER, plain_label
from arcgen.endpoint.options import EndpointOptions
from arcgen.endpoint.replies import (
    MAX_SENTENCE_LENGTH,
    BadReply,
    Message,
    job_messages,
    json_reply,
    load_prompt,
    read_sentence,
)
from arcgen.sets.labels import rating_from_json

TEST_TASKS = 10


class Entry(NamedTuple):
    """What is known of one task: its text for each of a job's sections, and its rating if it has one."""

    texts: dict[str, str]
    rating: Rating | None = None


@dataclass(frozen=True)
class Job:
    # Names the prompt file too.
    name: str
    activity: str
    sections: tuple[str, ...]
    # A BadReply's reason is shown, so it never quotes the reply.
    read: Callable[[str], Entry]
    rates: bool = False

    def messages(self, task: Task) -> list[Message]:
        """The request. It shows the training pairs, and to a rater also the sizes of the tests."""
        rubric = Template(load_prompt("rubric").strip()).substitute(LABEL_LISTS)
        instructions = Template(load_prompt(self.name)).substitute(LABEL_LISTS, rubric=rubric)
        train = [
            {"input": _digit_rows(pair.input), "output": _digit_rows(pair.output)} for pair in task.train
        ]
        block: dict[str, Any] = {"job": self.name, "train": train}
        if self.rates:
            block["test_shapes"] = [
                {"input": shape(pair.input), "output": shape(pair.output) if pair.output else None}
                for pair in task.test
            ]
        return job_messages(instructions, block)


def disguised(task_id: str, task: Task) -> Task:
    """A reference's task as a rater gets it, since one that the rater remembers would seem easy."""
    return disguise(task, derive_rng("rating", task_id))


def rater_name(options: EndpointOptions) -> str:
    """A model with other settings is another rater."""
    effort = [f"effort {options.reasoning_effort}"] if options.reasoning_effort else []
    body = json.dumps(options.extra_body, sort_keys=True).encode()
    settings = effort + ([f"extra body {zlib.crc32(body):08x}"] if options.extra_body else [])
    return f"{options.model} ({', '.join(settings)})" if settings else options.model


def _digit_rows(grid: Grid) -> list[str]:
    return ["".join(map(str, row)) for row in grid]


def _read_label(text: str) -> Entry:
    reply = json_reply(text, "category", "mechanic")
    category, mechanic = plain_label(str(reply["category"])), plain_label(str(reply["mechanic"]))
    if category not in CATEGORIES:
        raise BadReply("the category is not in the list")
    if mechanic not in (*MECHANICS, OTHER):
        raise BadReply("the mechanic is not in the list")
    rating = rating_from_json({name: _as_number(reply.get(name)) for name in Rating._fields})
    return Entry({"categories": category, "mechanics": mechanic}, rating)


def _as_number(value: object) -> object:
    """Models also write "3" and "30%"."""
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value.strip().removesuffix("%"))
    return value


def _read_description(text: str) -> Entry:
    if not (description := read_sentence(json_reply(text, "description")["description"])):
        raise BadReply(f"the description is not a sentence of at most {MAX_SENTENCE_LENGTH:,} characters")
    return Entry({"descriptions": description})


LABEL = Job("label", "Labelling", ("categories", "mechanics"), _read_label, rates=True)
DESCRIBE = Job("describe", "Describing", ("descriptions",), _read_description)
