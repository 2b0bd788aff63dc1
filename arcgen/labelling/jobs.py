"""The two questions asked about a task, and the flags that their scripts share."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from string import Template

from arcgen.cli.arguments import positive_int
from arcgen.cli.endpoint import add_endpoint_arguments
from arcgen.core.tasks import Grid, Task
from arcgen.core.taxonomy import CATEGORIES, LABEL_LISTS, MECHANICS, OTHER
from arcgen.endpoint.replies import BadReply, Message, job_messages, json_reply, load_prompt
from arcgen.sets.reference import DESCRIPTIONS_FILE, LABELS_FILE

TEST_TASKS = 10
_MAX_DESCRIPTION_LENGTH = 2000


@dataclass(frozen=True)
class Job:
    # Names the prompt file too.
    name: str
    activity: str
    public_file: str
    sections: tuple[str, ...]
    # From a reply to its text for each section. A BadReply's reason is shown, so it never quotes the reply.
    read: Callable[[str], dict[str, str]]

    def messages(self, task: Task) -> list[Message]:
        rubric = Template(load_prompt("rubric").strip()).substitute(LABEL_LISTS)
        instructions = Template(load_prompt(self.name)).substitute(LABEL_LISTS, rubric=rubric)
        train = [
            {"input": _digit_rows(pair.input), "output": _digit_rows(pair.output)} for pair in task.train
        ]
        return job_messages(instructions, {"job": self.name, "train": train})


def _digit_rows(grid: Grid) -> list[str]:
    return ["".join(map(str, row)) for row in grid]


def _read_label(text: str) -> dict[str, str]:
    reply = json_reply(text, "category", "mechanic")
    category, mechanic = _as_name(reply["category"]), _as_name(reply["mechanic"])
    if category not in CATEGORIES:
        raise BadReply("the category is not in the list")
    if mechanic not in (*MECHANICS, OTHER):
        raise BadReply("the mechanic is not in the list")
    return {"categories": category, "mechanics": mechanic}


def _as_name(value: object) -> str:
    return "_".join(str(value).lower().replace("-", " ").replace("colour", "color").split())


def _read_description(text: str) -> dict[str, str]:
    description = json_reply(text, "description")["description"]
    if not isinstance(description, str) or not any(map(str.isalpha, description)):
        raise BadReply("the description is not a sentence")
    if len(description) > _MAX_DESCRIPTION_LENGTH:
        raise BadReply(f"the description is longer than {_MAX_DESCRIPTION_LENGTH:,} characters")
    return {"descriptions": " ".join(description.encode(errors="replace").decode().split())}


LABEL = Job("label", "Labelling", LABELS_FILE, ("categories", "mechanics"), _read_label)
DESCRIBE = Job("describe", "Describing", DESCRIPTIONS_FILE, ("descriptions",), _read_description)


def add_labelling_arguments(parser: argparse.ArgumentParser, job: Job) -> None:
    add = parser.add_argument
    add("--tasks", metavar="PATH", help="this set in place of the public one; the result goes beside it")
    add("--out", type=Path, metavar="FILE", help=f"the file to add to (default data/{job.public_file})")
    add("--limit", type=positive_int, metavar="N", help="only the first N tasks of the set")
    add("--test", action="store_true", help=f"try {TEST_TASKS} tasks and write nothing")
    add("--force", action="store_true", help="pay again for tasks that are done")
    add_endpoint_arguments(parser)
