"""Tasks as JSON Lines: schema, validator, prompts and answers. It needs only the standard library."""

import argparse
import gc
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple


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
    "arc_grid": Category(("grid_match",), (*PLAIN, "extract_grid"), max_examples=10),  # as in public tasks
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
    line_number: int  # 0 outside a file
    rule: str
    field: str  # empty for a whole line
    message: str

    def __str__(self) -> str:
        return f"line {self.line_number}: {self.message} [{self.rule}]"


def render(task: TaskSpec | Mapping[str, Any]) -> str:
    """The text that a model sees: the answered examples, then the task's prompt."""
    record = vars(task) if isinstance(task, TaskSpec) else task
    examples = [f"{shot['prompt']} {shot['completion']}" for shot in record.get("few_shot_examples", ())]
    return "\n\n".join([*examples, record["prompt"]])


def post_process(text: str, rule: str) -> str:
    """The answer in a model's reply, by one of POST_PROCESSES."""
    if rule not in POST_PROCESSES:
        raise ValueError(f"unknown post_process {rule!r}; use one of {', '.join(POST_PROCESSES)}")
    return POST_PROCESSES[rule](text)


def without_thinking(reply: str) -> str:
    """A reply without its inline reasoning, of which the start or the end may be missing."""
    return re.split("<think(?:ing)?>", re.split("</think(?:ing)?>", reply)[-1])[0].strip()


def _extract_code_block(text: str) -> str:
    parts = re.split("`{3,}", text, maxsplit=2)
    return text if len(parts) < 3 else re.sub(r"\A[ \t]*+[\w+#.-]*+[ \t\r]*+\n", "", parts[1]).rstrip()


# Replies can be huge or hostile, so the patterns are possessive and never scan a text again and again.
_OPEN, _CLOSE = "\n\x02\n", "\n\x03\n"  # what every kind of wrapping becomes
_CELLS, _MARKUP = r"[0-9][0-9 \t,|&]*+", r"""[ \t*#`"'{]*+"""
_LABEL = (
    rf"(?:^|(?<=\. )){_MARKUP}(?:(?:so|thus|therefore|hence|the|my|final|test|predicted),? ){{0,4}}"
    rf"(?:answer|output|result(?! is))(?: grid)?(?: \(\w++\))?(?: is:?| \w++ be:?|{_MARKUP}[:=]){_MARKUP}"
)
_UNWRAP = {  # in order, these leave a reply's grids with their rows on lines of their own
    r'\r\n|<br ?/?>\n?|\\\\(?:\[\w++\])?\s*+|\\n(?=[0-9])|"\}': "\n",  # row ends in HTML, LaTeX and JSON
    r"\\(?:hline|left|right|quad|[ ,;])|\xa0": " ",
    r"\\(?:text|math)[a-z]{0,2}\{([^{}]*+)\}": r"\1",
    r"\\begin\{[a-z*]++\}(?:\{[lcr| ]*+\})?|<[a-z_|]++>": _OPEN,
    r"\\end\{[a-z*]++\}|</[a-z_|]++>": _CLOSE,
    r"\\boxed\{([^{}]*+)\}|`{3,}+(?:[a-z]\w*+)?((?s:.*?))(?:`{3,}+|\Z)": rf"{_OPEN}\1\2{_CLOSE}",
    r"^[ \t]*+\|[ \t:]*+-[ \t:|-]*+\n": "",  # the rule under a table's header
    r"(?<=[0-9\]])[ \t,]*+(?://|#|<-|[←⇐⬅◄]).*+|^[ \t]++(?://|#).*+\n": "",  # notes on rows
    r"^([0-9](?:[ ,]*+[0-9]){2,}+) ++[(\u2013\u2014-] ?[a-z].*+|(?<=[0-9]\n)([0-9][0-9 ,]++)\.$": r"\1\2",
    rf"{_LABEL}(\[?{_CELLS}\]?)[*`\"'}}]*+(?:\.(?!\S)|\.\*\*|[ \t]*+$)": rf"{_OPEN}\1",
}
# Closing brackets are optional and damaged rows are let in, so that no part of a broken grid passes for one.
_ITEM = r"""\[\s*+["']?-?[0-9][^\[\]]*+\]?|"[0-9][0-9 ]*+"|'[0-9][0-9 ]*+'"""
_ROW = rf"""(?:[ \t>`$&|"']|\[(?!\s*+[\["'])|\*\*)*+{_CELLS}[ \t*`$|"',;]*+\]?[ \t*`$,;]*+\n"""
_DAMAGED_ROW = rf"(?:[0-9]{{2}}.*+|[0-9]\S++|\.\.\.|…)\n(?={_ROW})"
_ROWS = re.compile(
    rf"\[\s*+(?P<items>(?:(?:{_ITEM})[\s,]*+)++)(?P<closed>\])?"
    rf"|(?m:^){_ROW}(?:(?:[ \t]*+\n{_ROW}(?!{_ROW}))++|(?:{_ROW}|{_DAMAGED_ROW})*+)"
    rf"|(?m:^)(?:[ \t*-]*+[Rr]ow ?[0-9]++:{_ROW}){{2,}}+"
)
_PAIRS = re.compile(r"[\[\s]*[\[|] *-?[0-9]+ *[,|] *-?[0-9]+ *[\]|]")  # coordinates, or a table of counts
# The words that lead up to some rows may call them the answer, a part of it, a note on it, or the input.
_NOUN = r"(?<!of the )(?<!in the )(?<!put )\b(?:answer|output|result|solution|prediction|grid)(?: grid)?\b"
_VERB = r"\b(?:get|gives?|yields?|obtain|produces?|becomes|end up with|it is)"
_ANSWER = re.compile(rf"(?:{_NOUN}(?: is| \w+ be|(?: is| has| \(| \w+ be).*:)?|{_VERB})\W*$")
_PART = re.compile(r"(?:first|second|third|last|middle|top|bottom|its) (?:row|column)\b|corner|row \d")
_NOTE = re.compile(r"(?:changed (?:cell|pixel)s|positions|coordinates|confidence)(?: (?:of|in|are)\b.*)?\W*$")
_INPUT = re.compile(r"^\W*(?:for \w+, )?(?:the )?(?:test |original )?input(?: grid)?(?: was| is)?\W*$")


def is_grid(text: str) -> bool:
    """Is this a grid in canonical form: 1 to 30 lines, each the same number of digits, 1 to 30?"""
    rows, digits = text.split("\n"), text.replace("\n", "").encode("ascii", "replace")
    return digits.isdigit() and len(rows) <= 30 and len(rows[0]) <= 30 and len(set(map(len, rows))) == 1


def _extract_grid(reply: str) -> str:
    """The last grid that is no fragment. If it is broken the result is empty, never an earlier grid."""
    text, answer, answer_is_clear = without_thinking(reply) + "\n", "", False
    for pattern, replacement in _UNWRAP.items():
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE | re.MULTILINE)
    for found in _ROWS.finditer(text):
        before = text[max(0, found.start() - 150) : found.start()]
        lead = re.split(r"[.!?](?:\s|$)|\n", before.rstrip(" \n\x02").lower())[-1]
        grid = _canonical(found, before)
        is_pairs, is_row = _PAIRS.match(found[0]), not (found["items"] or "\n" in grid)
        is_input, is_part, is_note = (words.search(lead) for words in (_INPUT, _PART, _NOTE))
        is_wrapped = "\x02" in before[-4:] or "\x03" in text[found.end() : found.end() + 3]
        is_clear = (is_wrapped or _ANSWER.search(lead)) and not (is_input or (is_pairs and is_note))
        in_prose = "|" in found[0] or before.rstrip(" ")[-1:] not in "\n:"
        is_places = is_pairs and (is_note or (in_prose and re.search(r"\b(?:cell|pixel|count|at\b)", lead)))
        is_fragment = is_places or (is_row and (is_part or is_note))
        is_stray = (is_pairs and in_prose) or (is_row and re.search(r"[\d\x03]\s*\Z", before))
        is_aside = is_input or is_stray or (len(grid) < len(answer) and (is_part or in_prose))
        if is_clear or not (is_fragment or (answer_is_clear and is_aside)):
            answer, answer_is_clear = grid, bool(is_clear)
    return answer if is_grid(answer) else ""


def _canonical(found: re.Match[str], before: str) -> str:
    if found["items"]:
        return "\n".join(map(_digits, re.findall(_ITEM, found["items"]))) + ("" if found["closed"] else "?")
    rows = [_digits(line.rpartition(":")[2]) for line in found[0].splitlines() if line.strip()]
    first = _digits(label[1]) if (label := re.search(r":([^:\n]*)\n\Z", before)) else ""  # "Here it is: 012"
    return "\n".join([first, *rows] if first.isdecimal() and len(first) == len(rows[0]) > 1 else rows)


def _digits(row: str) -> str:
    """A row without its punctuation. It is a run of digits or a list of single digits; `[10]` is neither."""
    cells = re.findall(r"""[^\s,;|&>*`$"'\[\]]+""", row)
    return "".join(cells) if (len(cells) == 1 and "[" not in row) or set(map(len, cells)) == {1} else "?"


_LONE_LETTER = re.compile(r"(?<![^\W_])[A-E](?![^\W_])")
POST_PROCESSES: dict[str, Callable[[str], str]] = {
    "none": str,
    "strip_whitespace": str.strip,
    "lower": str.lower,
    "extract_letter": lambda text: [*_LONE_LETTER.findall(text), *re.findall("[A-E]", text), ""][0],
    "extract_code_block": _extract_code_block,
    "extract_first_line": lambda text: next(filter(None, map(str.strip, text.splitlines())), ""),
    "extract_grid": _extract_grid,
}

_ANY_CATEGORY = Category(METRICS, tuple(POST_PROCESSES), max(c.max_examples for c in CATEGORIES.values()))
_KNOWN = {"category": tuple(CATEGORIES), "metric_name": METRICS, "post_process": tuple(POST_PROCESSES)}
_LAST_LABEL = re.compile(r"(?<!\S)[A-Z]\w*+:\Z")
_QUESTION_LABEL = re.compile(r"(?<!\S)(?:q|question|input|problem) ?[0-9]{0,3}:", re.IGNORECASE)
# "A:" with a "B:" soon after it is a choice, not an answer.
_ANSWERED = re.compile(r"(?<!\S)(?:a(?!:.{0,300}\sB:)|answer|output|solution) ?[0-9]{0,3}:\s*+\S", re.I)


def validate_task(record: object, line_number: int = 0) -> list[ValidationError]:
    """Every rule that this record breaks. No value raises."""
    if not isinstance(record, dict):
        return [ValidationError(line_number, "not_an_object", "", "a task must be a JSON object")]
    return [ValidationError(line_number, *fault) for fault in (*_field_faults(record), *_text_faults(record))]


def _field_faults(record: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    yield from [("missing_field", key, f"{key} is missing") for key in REQUIRED_FIELDS if key not in record]
    for key in [] if FIELDS.issuperset(record) else [key for key in record if key not in FIELDS]:
        yield "unknown_field", str(key), f"unknown field {_brief(key)}; extra data goes in metadata"
    if not isinstance(task_id := record.get("task_id", "absent"), str) or task_id.split() != [task_id]:
        yield "bad_task_id", "task_id", f"task_id {_brief(task_id)} is not a string of one word"
    if not isinstance(record.get("metadata", {}), dict):
        yield "bad_metadata", "metadata", "metadata must be an object"
    category = CATEGORIES[name] if (name := record.get("category")) in _KNOWN["category"] else _ANY_CATEGORY
    for key, allowed in zip(_KNOWN, (_KNOWN["category"], *category[:2])):  # noqa: B905 (strict is slow)
        if key in record and record[key] not in allowed:
            rule = f"{key}_not_allowed" if record[key] in _KNOWN[key] else f"unknown_{key}"
            yield rule, key, f"{key} {_brief(record[key])} is not one of {', '.join(allowed)}"
    shots = record.get(key := "few_shot_examples", [])
    if isinstance(shots, list) and len(shots) > category.max_examples:
        yield "too_many_examples", key, f"{len(shots)} {key}, and the limit is {category.max_examples}"
    for shot in shots if isinstance(shots, list) else [None]:
        pair = shot if isinstance(shot, dict) and len(shot) == 2 else {}
        if not (isinstance(pair.get("prompt"), str) and isinstance(pair.get("completion"), str)):
            yield "bad_examples", key, f"{key} must be a list of pairs of strings: {{prompt, completion}}"
            return


def _text_faults(record: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    if not isinstance(prompt := record.get("prompt", "absent"), str) or not prompt.strip():
        yield "bad_prompt", "prompt", "prompt must be a string that is not empty"
    elif prompt[-1].isspace():
        yield "trailing_whitespace", "prompt", "prompt ends in whitespace"
    if isinstance(prompt, str) and _holds_example(prompt.rstrip()):
        yield "example_in_prompt", "prompt", "prompt holds an answered example; move it to few_shot_examples"
    targets, category = record.get("targets", ["A"]), record.get("category") if "targets" in record else None
    if not isinstance(targets, list) or not targets or not all(isinstance(one, str) for one in targets):
        yield "bad_targets", "targets", "targets must be a list of at least one string"
    elif category == "mcq" and (len(targets) > 1 or targets[0] not in ("A", "B", "C", "D", "E")):
        yield "bad_mcq_target", "targets", "mcq takes exactly one target, a letter A to E"
    elif category == "arc_grid" and (len(targets) > 1 or not is_grid(targets[0])):
        yield "bad_grid_target", "targets", "arc_grid takes one target: equal lines of digits, up to 30x30"


def _holds_example(prompt: str) -> bool:
    """Is the label that the prompt ends on answered earlier, or does a question follow an answered one?"""
    if cue := _LAST_LABEL.search(prompt, max(0, len(prompt) - 30)):
        before = "\n" + prompt[: cue.start()]
        if before[-1] + cue[0] in before and "\nB:" not in (before if cue[0] == "A:" else ""):
            return True
        if before.count(":") < 2 or not _ANSWERED.match(f"{cue[0]} x"):
            return False
    question = _QUESTION_LABEL.search(prompt) if ":" in prompt else None
    if not (answer := question and _ANSWERED.search(prompt, question.end())):
        return False
    return bool(_QUESTION_LABEL.search(rest := prompt[answer.end() :])) or ("\n" in rest and rest[-1] == "?")


def _brief(value: object) -> str:
    return repr(value[:40]) if isinstance(value, str) else f"of type {type(value).__name__}"


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a JSON object. Left to itself, `json` keeps the last of two equal keys without a word."""
    if len(content := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {_brief(key)} appears twice in one object")
    return content


def json_lines(path: str | Path, make_object: Callable[..., Any] = unique_keys) -> Iterator[tuple[int, Any]]:
    """Yield the number and value of each line that is not blank. An unreadable one is a ValidationError."""
    decode = json.JSONDecoder(object_pairs_hook=make_object).decode
    with Path(path).open("rb", buffering=2**20) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
            try:
                if len(line) > MAX_LINE_BYTES:
                    while line and not line.endswith(b"\n"):
                        line = stream.readline(MAX_LINE_BYTES)
                    raise ValueError(f"the line is longer than {MAX_LINE_BYTES >> 20} MiB")
                if text := line.decode().removeprefix("\ufeff").rstrip():
                    yield number, decode(text)
            except (ValueError, RecursionError) as error:
                yield number, ValidationError(number, "bad_json", "", why_not_json(error))


def why_not_json(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        hint = "; a .jsonl file holds one whole object a line" if error.doc in ("[", "{") else ""
        return f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}{hint}"
    if isinstance(error, UnicodeError):
        return "not valid JSON, since it is not UTF-8 text; save the file as UTF-8"
    return "the JSON is nested too deeply" if isinstance(error, RecursionError) else str(error).split(";")[0]


def _valid_records(path: str | Path, errors: list[ValidationError]) -> Iterator[dict[str, Any]]:
    first_lines: dict[str, int] = {}
    for number, record in json_lines(path):
        found = [record] if isinstance(record, ValidationError) else validate_task(record, number)
        task_id = record.get("task_id") if isinstance(record, dict) else None
        if isinstance(task_id, str) and first_lines.setdefault(task_id, number) != number:
            message = f"task_id {_brief(task_id)} is already on line {first_lines[task_id]}"
            found.append(ValidationError(number, "duplicate_task_id", "task_id", message))
        errors += found
        yield from () if found else (record,)


def validate_file(path: str | Path) -> tuple[list[TaskSpec], list[ValidationError]]:
    """The good tasks, and the errors of the rest. A bad line costs that record, never the file."""
    errors, restore_collector = list[ValidationError](), gc.enable if gc.isenabled() else gc.disable
    gc.disable()  # parsed JSON has no cycles, and looking for them takes a quarter of the time
    try:
        return [TaskSpec(**record) for record in _valid_records(path, errors)], errors
    finally:
        restore_collector()


def fixture_path(name: str = "tasks.jsonl") -> Path:
    installed = Path(__file__).resolve().parent / "arcgen" / "data" / name  # a checkout has it in data/
    return installed if installed.exists() else installed.parents[2] / "data" / name


def load_fixtures() -> list[TaskSpec]:
    return validate_file(fixture_path())[0]


def _report(path: Path) -> dict[str, Any]:
    errors: list[ValidationError] = []
    counts = Counter(record["category"] for record in _valid_records(path, errors))
    totals = {"valid": counts.total(), "invalid": len({error.line_number for error in errors})}
    return {"file": str(path), **totals, "categories": counts, "errors": errors}


def _summary(report: dict[str, Any]) -> str:
    counts = ", ".join(f"{name} {count}" for name, count in report["categories"].items())
    totals = f"{report['valid']} valid, {report['invalid']} invalid" + (counts and f" ({counts})")
    lines = [f"{report['file']}: {line}" for line in (*report["errors"], totals)]
    if bad := report.get("bad_fixtures"):
        rules = {error.rule for error in bad["errors"]}
        lines.append(f"{bad['file']}: {bad['valid']} valid, {bad['invalid']} refused by {len(rules)} rules")
    text = "\n".join(line if line.isprintable() else repr(line)[1:-1] for line in lines)
    return text.encode(encoding := sys.stdout.encoding or "utf-8", "backslashreplace").decode(encoding)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Check a file of tasks, one JSON object a line.")
    parser.add_argument("file", nargs="?", type=Path, help="default: the bundled fixtures")
    parser.add_argument("--allow-bad-tasks", action="store_true", help="exit 0 as long as one task is valid")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--version", action="version", version="arc-task-gen 0.2.0")
    args = parser.parse_args(argv)
    try:
        report = _report(args.file or fixture_path())
        report |= {} if args.file else {"bad_fixtures": _report(fixture_path("tasks_bad.jsonl"))}
        print(json.dumps(report, default=asdict) if args.json else _summary(report), flush=True)
    except (OSError, MemoryError) as error:
        print(f"error: {str(error) or 'out of memory'}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    failed = not report["valid"] or (report["invalid"] and not args.allow_bad_tasks)
    return 1 if failed or report.get("bad_fixtures", {}).get("valid") else 0


if __name__ == "__main__":
    sys.exit(main())
