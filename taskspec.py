"""Tasks as JSON Lines: the schema, its validator, and the way from a task to a prompt and back to an answer.

Standard library only, so this file can be copied anywhere. It neither scores nor calls a model.
"""

import argparse
import gc
import json
import re
import reprlib
import sys
from codecs import BOM_UTF8
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

# The schema


class Category(NamedTuple):
    metrics: tuple[str, ...]
    post_processes: tuple[str, ...]
    max_examples: int = 8


PLAIN = ("none", "strip_whitespace", "lower", "extract_first_line")
CATEGORIES = {
    "arithmetic": Category(("exact_match", "f1"), PLAIN),
    "mcq": Category(("exact_match",), (*PLAIN, "extract_letter")),
    "code_exec": Category(("code_exec",), (*PLAIN, "extract_code_block")),
    "classification": Category(("exact_match", "accuracy", "f1"), (*PLAIN, "extract_letter")),
    "summary": Category(("exact_match", "f1", "bleu_4", "rouge_l"), PLAIN),
    # Public ARC tasks have up to 10 training pairs.
    "arc_grid": Category(("grid_match",), (*PLAIN, "extract_grid"), max_examples=10),
}
METRICS = tuple(dict.fromkeys(metric for category in CATEGORIES.values() for metric in category.metrics))
REQUIRED_FIELDS = ("task_id", "category", "prompt", "targets", "metric_name", "post_process")
FIELDS = frozenset((*REQUIRED_FIELDS, "few_shot_examples", "metadata"))
MAX_LINE_BYTES = 16 * 2**20


@dataclass
class TaskSpec:
    task_id: str
    category: str
    prompt: str
    targets: list[str]
    metric_name: str
    post_process: str
    few_shot_examples: list[dict[str, str]] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ValidationError:
    """One broken rule. `line_number` is 0 outside a file, and `field` is empty for a whole line."""

    line_number: int
    rule: str
    field: str
    message: str

    def __str__(self) -> str:
        return f"line {self.line_number}: {self.message} [{self.rule}]"


def render(task: TaskSpec | Mapping[str, Any]) -> str:
    """The text that a model sees: the answered examples, then the task's prompt."""
    record = vars(task) if isinstance(task, TaskSpec) else task
    examples = [f"{shot['prompt']} {shot['completion']}" for shot in record.get("few_shot_examples", ())]
    return "\n\n".join([*examples, record["prompt"]])


# Post-processing. Replies can be huge or hostile, so no pattern here scans the same text again and again.


def post_process(text: str, rule: str) -> str:
    """The answer in a model's reply, by one of POST_PROCESSES."""
    if rule not in POST_PROCESSES:
        raise ValueError(f"unknown post_process {rule!r}; use one of {', '.join(POST_PROCESSES)}")
    return POST_PROCESSES[rule](text)


def without_thinking(reply: str) -> str:
    """A reply without its inline reasoning, of which the start or the end may be missing."""
    return re.split("<think(?:ing)?>", re.split("</think(?:ing)?>", reply)[-1])[0].strip()


def _extract_letter(text: str) -> str:
    letter = re.search(r"(?<![^\W_])[A-E](?![^\W_])", text) or re.search("[A-E]", text)
    return letter[0] if letter else ""


def _extract_code_block(text: str) -> str:
    parts = re.split("`{3,}", text, maxsplit=2)
    if len(parts) < 3:
        return text
    return re.sub(r"\A[ \t]*+[\w+#.-]*+[ \t\r]*+\n", "", parts[1]).rstrip()


def _extract_first_line(text: str) -> str:
    return next(filter(None, map(str.strip, text.splitlines())), "")


_GRID = re.compile(r"[0-9]{1,30}+(?:\n[0-9]{1,30}+){0,29}+")
_BREAK = "\n~\n"  # keeps the rows before it apart from the rows after it
_CELLS = r"[0-9][0-9 \t,|&]*+"
_MARKUP = r"""[ \t*#`"'{]*+"""
_ANSWER_LABEL = (
    rf"(?:^|(?<=\. )){_MARKUP}(?:(?:so|thus|therefore|hence|the|my|final|test|predicted),? ){{0,4}}"
    rf"(?:answer|output|result(?! is))(?: grid)?(?: \(\w++\))?(?: is:?| \w++ be:?|{_MARKUP}[:=]){_MARKUP}"
)
# In order, these take the wrapping off a reply's grids and leave their rows on lines of their own.
_UNWRAP = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)
    for pattern, replacement in (
        # LaTeX: row ends, spacing, fonts, arrays, boxes
        (r"\r\n|\\\\(?:\[\w++\])?\s*+|\\n(?=[0-9])", "\n"),
        (r"\\(?:hline|left|right|quad|[ ,;])|\xa0", " "),
        (r"\\(?:text|math)[a-z]{0,2}\{([^{}]*+)\}", r"\1"),
        (r"\\(?:begin|end)\{[a-z*]++\}(?:\{[lcr| ]*+\})?", _BREAK),
        (r"\\boxed\{([^{}]*+)\}", rf"{_BREAK}\1{_BREAK}"),
        # Markdown: fences, tags, the rule in a table
        (r"```(?:[a-z]\w*+)?|</?[a-z_|]++>", _BREAK),
        (r"^[ \t]*+\|[ \t:]*+-[ \t:|-]*+\n", ""),
        # Comments on rows, and numbers that say that they are no grid
        (r"(?<=[0-9\]])[ \t,]*+(?://|#|<-).*+|^[ \t]++(?://|#).*+\n", ""),
        (r"confidence\W{0,9}[0-9]++|(?:cells|positions|coordinates) \[\[[0-9 ,\[\]]*+", "~"),
        # What closes a last row, and the label before a first one
        (r'"\}', "\n"),
        (r"(?<=[0-9]\n)([0-9][0-9 ,]++)\.$", r"\1"),
        (rf"{_ANSWER_LABEL}(\[?{_CELLS}\]?)[*`\"'}}]*+(?:\.(?!\S)|\.\*\*|[ \t]*+$)", rf"{_BREAK}\1"),
    )
]
# The closing brackets are optional so that a grid that was cut off still counts as the last one.
_LIST_ROW = r"""\[\s*+["']?-?[0-9][^\[\]]*+\]?|"[0-9][0-9 ]*+"|'[0-9][0-9 ]*+'"""
_LIST_OF_ROWS = re.compile(rf"\[\s*+(?P<rows>(?:(?:{_LIST_ROW})[\s,]*+)++)(?P<closed>\])?")
_LINE = rf"""(?:[ \t>`$&|"'\[]|\*\*)*+{_CELLS}[ \t*`$|"',;]*+\]?[ \t*`$,;]*+\n"""
_LINES_OF_ROWS = re.compile(rf"^(?:(?:{_LINE})++|(?:[ \t*-]*+[Rr]ow ?[0-9]++:{_LINE}){{2,}}+)", re.MULTILINE)


def is_grid(text: str) -> bool:
    """Is this a grid in canonical form: 1 to 30 lines, each the same number of digits, 1 to 30?"""
    return bool(_GRID.fullmatch(text)) and len(set(map(len, text.split("\n")))) == 1


def _extract_grid(reply: str) -> str:
    """The last grid, in canonical form. If that one is broken the result is empty, never an earlier grid."""
    text = without_thinking(reply) + "\n"
    for pattern, replacement in _UNWRAP:
        text = pattern.sub(replacement, text)
    listed = _last_match(_LIST_OF_ROWS, text, 0)
    lines = _last_match(_LINES_OF_ROWS, text, listed.end() if listed else 0)
    rows = _rows_of_lines(lines) if lines else _rows_of_list(listed) if listed else []
    grid = "\n".join(rows)
    return grid if is_grid(grid) else ""


def _last_match(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    return next(iter(deque(pattern.finditer(text, start), maxlen=1)), None)


def _rows_of_list(listed: re.Match[str]) -> list[str]:
    if not listed["closed"]:
        return []
    rows = re.findall(_LIST_ROW, listed["rows"])
    return [_digits(row) for row in rows]


def _rows_of_lines(lines: re.Match[str]) -> list[str]:
    rows = [_digits(line.rpartition(":")[2]) for line in lines[0].splitlines()]
    # The first row may share its line with a label, as in "Here it is: 012".
    line_before = lines.string[: lines.start()].removesuffix("\n").rpartition("\n")[2]
    _, colon, rest = line_before.rpartition(":")
    first = _digits(rest)
    return [first, *rows] if colon and first.isdecimal() and len(first) == len(rows[0]) > 1 else rows


def _digits(row: str) -> str:
    """A row without its punctuation. It is a run of digits or a list of single digits; `[10]` is neither."""
    cells = re.findall(r"""[^\s,;|&>*`$"'\[\]]+""", row)
    is_run = len(cells) == 1 and "[" not in row
    return "".join(cells) if is_run or all(len(cell) == 1 for cell in cells) else "?"


POST_PROCESSES: dict[str, Callable[[str], str]] = {
    "none": str,
    "strip_whitespace": str.strip,
    "lower": str.lower,
    "extract_letter": _extract_letter,
    "extract_code_block": _extract_code_block,
    "extract_first_line": _extract_first_line,
    "extract_grid": _extract_grid,
}

# Validation

Fault = tuple[str, str, str]  # rule, field, message
_ANY_CATEGORY = Category(METRICS, tuple(POST_PROCESSES), max(c.max_examples for c in CATEGORIES.values()))
_CATEGORY_NAMES = tuple(CATEGORIES)
_LAST_LABEL = re.compile(r"(?<!\S)[A-Z]\w*+:\Z")
_QUESTION_LABEL = re.compile(r"(?<!\S)(?:q|question|input|problem) ?[0-9]{0,3}:", re.IGNORECASE)
# "A:" with a "B:" soon after it is a choice, not an answer.
_ANSWERED = re.compile(r"(?<!\S)(?:a(?!:.{0,300}\sB:)|answer|output|solution) ?[0-9]{0,3}:\s*+\S", re.I)


def validate_task(record: object, line_number: int = 0) -> list[ValidationError]:
    """Every rule that this record breaks. No value raises."""
    return [ValidationError(line_number, *fault) for fault in _faults(record)]


def _faults(record: object) -> Iterator[Fault]:
    if not isinstance(record, dict):
        yield "not_an_object", "", "a task must be a JSON object"
        return
    for name in REQUIRED_FIELDS:
        if name not in record:
            yield "missing_field", name, f"{name} is missing"
    if not FIELDS.issuperset(record):
        for name in (name for name in record if name not in FIELDS):
            yield "unknown_field", str(name), f"unknown field {_brief(name)}; extra data goes in metadata"
    task_id = record.get("task_id")
    if "task_id" in record and not (isinstance(task_id, str) and task_id.split() == [task_id]):
        yield "bad_task_id", "task_id", f"task_id {_brief(task_id)} is not a string of one word"
    if not isinstance(record.get("metadata", {}), dict):
        yield "bad_metadata", "metadata", "metadata must be an object"
    name = record.get("category", "")
    category = CATEGORIES.get(name, _ANY_CATEGORY) if isinstance(name, str) else _ANY_CATEGORY
    yield from _choice_faults(record, category)
    yield from _example_faults(record.get("few_shot_examples", []), category.max_examples)
    if "prompt" in record:
        yield from _prompt_faults(record["prompt"])
    if "targets" in record:
        yield from _target_faults(record["targets"], name)


def _choice_faults(record: dict[str, Any], category: Category) -> Iterator[Fault]:
    for name, known, allowed in (
        ("category", _CATEGORY_NAMES, _CATEGORY_NAMES),
        ("metric_name", METRICS, category.metrics),
        ("post_process", _ANY_CATEGORY.post_processes, category.post_processes),
    ):
        if name in record and record[name] not in allowed:
            value, choices = _brief(record[name]), ", ".join(allowed)
            if record[name] in known:
                yield f"{name}_not_allowed", name, f"{record['category']} takes {name} {choices}, not {value}"
            else:
                yield f"unknown_{name}", name, f"{name} {value} is not one of {choices}"


def _example_faults(examples: object, limit: int) -> Iterator[Fault]:
    name = "few_shot_examples"
    if not isinstance(examples, list):
        yield "bad_examples", name, f"{name} must be a list"
        return
    if len(examples) > limit:
        yield "too_many_examples", name, f"{len(examples)} {name}, and the limit is {limit}"
    for index, shot in enumerate(examples):
        is_pair = isinstance(shot, dict) and len(shot) == 2
        if not (is_pair and isinstance(shot.get("prompt"), str) and isinstance(shot.get("completion"), str)):
            yield "bad_examples", name, f"{name}[{index}] must hold just two strings, prompt and completion"
            return


def _prompt_faults(prompt: object) -> Iterator[Fault]:
    if not isinstance(prompt, str) or not prompt or prompt.isspace():
        yield "bad_prompt", "prompt", "prompt must be a string that is not empty"
        return
    if prompt[-1].isspace():
        yield "trailing_whitespace", "prompt", "prompt ends in whitespace"
    if prompt.count(":") > 1 and _holds_example(prompt.rstrip()):
        yield "example_in_prompt", "prompt", "prompt holds an answered example; move it to few_shot_examples"


def _holds_example(prompt: str) -> bool:
    """Is the label that the prompt ends on answered earlier, or does a question follow an answered one?"""
    cue = _LAST_LABEL.search(prompt, max(0, len(prompt) - 30))
    if cue:
        before = "\n" + prompt[: cue.start()]
        if before[-1] + cue[0] in before and "\nB:" not in (before if cue[0] == "A:" else ""):
            return True
        if before.count(":") < 2 or not _ANSWERED.match(f"{cue[0]} x"):
            return False
    question = _QUESTION_LABEL.search(prompt)
    answer = question and _ANSWERED.search(prompt, question.end())
    if not answer:
        return False
    ends_in_question = prompt.endswith("?") and "\n" in prompt[answer.end() :]
    return ends_in_question or bool(_QUESTION_LABEL.search(prompt, answer.end()))


def _target_faults(targets: object, category: object) -> Iterator[Fault]:
    if not isinstance(targets, list) or not targets or not all(isinstance(one, str) for one in targets):
        yield "bad_targets", "targets", "targets must be a list of at least one string"
    elif category == "mcq" and (len(targets) > 1 or targets[0] not in ("A", "B", "C", "D", "E")):
        yield "bad_mcq_target", "targets", "mcq takes exactly one target, a letter A to E"
    elif category == "arc_grid" and (len(targets) > 1 or not is_grid(targets[0])):
        yield "bad_grid_target", "targets", "arc_grid takes one target: equal lines of digits, up to 30x30"


def _brief(value: object) -> str:
    if isinstance(value, str):
        return reprlib.repr(value)
    return "null" if value is None else f"of type {type(value).__name__}"


# Files


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {_brief(key)} appears twice in one object")
    return content


def explain(error: ValueError | RecursionError) -> str:
    """Say why some bytes could not be read as JSON."""
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, UnicodeError):
        return "not UTF-8 text; save the file as UTF-8"
    if isinstance(error, json.JSONDecodeError) and error.doc in ("[", "{"):
        return "JSON that goes on past its line; a .jsonl file holds one whole object a line"
    if isinstance(error, json.JSONDecodeError):
        line = f"line {error.lineno}, " if "\n" in error.doc else ""
        return f"not valid JSON at {line}column {error.colno}: {error.msg.removesuffix(' at')}"
    return str(error).partition(";")[0]


def json_lines(
    path: str | Path, make_object: Callable[[list[tuple[str, Any]]], object] = unique_keys
) -> Iterator[tuple[int, Any]]:
    """Yield the number and value of each line that is not blank. An unreadable one is a ValidationError."""
    decode = json.JSONDecoder(object_pairs_hook=make_object).decode
    with Path(path).open("rb", buffering=2**20) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
            try:
                if len(line) > MAX_LINE_BYTES:
                    while line and not line.endswith(b"\n"):
                        line = stream.readline(MAX_LINE_BYTES)
                    raise ValueError(f"the line is longer than {MAX_LINE_BYTES >> 20} MiB")
                if text := line.removeprefix(BOM_UTF8).decode().rstrip():
                    yield number, decode(text)
            except (ValueError, RecursionError) as error:
                yield number, ValidationError(number, "bad_json", "", explain(error))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsed JSON has no cycles, and looking for them takes a quarter of the time on a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@collector_paused()
def validate_file(path: str | Path) -> tuple[list[TaskSpec], list[ValidationError]]:
    """The good tasks, and the errors of the rest. A bad line costs that record, never the file."""
    validated: list[TaskSpec] = []
    errors: list[ValidationError] = []
    first_lines: dict[str, int] = {}
    for number, record in json_lines(path):
        found = [record] if isinstance(record, ValidationError) else validate_task(record, number)
        task_id = record.get("task_id") if isinstance(record, dict) else None
        if isinstance(task_id, str) and first_lines.setdefault(task_id, number) != number:
            message = f"task_id {_brief(task_id)} is already on line {first_lines[task_id]}"
            found.append(ValidationError(number, "duplicate_task_id", "task_id", message))
        if found:
            errors += found
        else:
            validated.append(TaskSpec(**record))
    return validated, errors


def fixture_path(name: str = "tasks.jsonl") -> Path:
    """A bundled file: inside the package when installed, under data/ in a checkout."""
    here = Path(__file__).resolve().parent
    installed = here / "arcgen" / "data" / name
    return installed if installed.exists() else here / "data" / name


def load_fixtures() -> list[TaskSpec]:
    """The bundled good tasks."""
    validated, errors = validate_file(fixture_path())
    if errors:
        raise ValueError(f"{fixture_path()}: {errors[0]}")
    return validated


# The command


def _check_file(path: Path) -> dict[str, Any]:
    validated, errors = validate_file(path)
    return {
        "file": str(path),
        "valid": len(validated),
        "invalid": len({error.line_number for error in errors}),
        "categories": Counter(task.category for task in validated),
        "errors": errors,
    }


def _summary(report: dict[str, Any]) -> str:
    counts = ", ".join(f"{name} {count}" for name, count in report["categories"].items())
    totals = f"{report['file']}: {report['valid']} valid, {report['invalid']} invalid"
    lines = [*(f"{report['file']}: {error}" for error in report["errors"]), totals]
    if counts:
        lines[-1] += f" ({counts})"
    if bad := report.get("bad_fixtures"):
        rules = {error.rule for error in bad["errors"]}
        lines.append(f"{bad['file']}: {bad['valid']} valid, {bad['invalid']} refused by {len(rules)} rules")
    return "\n".join(map(_printable, lines))


def _printable(line: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    escaped = line if line.isprintable() else repr(line)[1:-1]
    return escaped.encode(encoding, "backslashreplace").decode(encoding)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Check a file of tasks, one JSON object a line.")
    parser.add_argument("file", nargs="?", type=Path, help="default: the bundled fixtures")
    parser.add_argument("--allow-bad-tasks", action="store_true", help="exit 0 as long as one task is valid")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    args = parser.parse_args(argv)
    try:
        report = _check_file(args.file or fixture_path())
        if not args.file:
            report["bad_fixtures"] = _check_file(fixture_path("tasks_bad.jsonl"))
        print(json.dumps(report, default=asdict) if args.json else _summary(report), flush=True)
    except OSError as error:
        print(_printable(f"error: {error.filename or 'output'}: {error.strerror}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    bad_fixture_passed = not args.file and report["bad_fixtures"]["valid"]
    failed = not report["valid"] or (report["invalid"] and not args.allow_bad_tasks)
    return 1 if failed or bad_fixture_passed else 0


if __name__ == "__main__":
    sys.exit(main())
