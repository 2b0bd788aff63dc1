import gc
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import taskspec
from arcgen import __version__
from taskspec import TaskSpec, load_fixtures, post_process, render, validate_file, validate_task
from tests.helpers import ROOT, run_script
from tests.sets.strategies import json_values

GOOD = {
    "task_id": "t1",
    "category": "arithmetic",
    "prompt": "What is 2 + 3?",
    "targets": ["5"],
    "metric_name": "exact_match",
    "post_process": "none",
}
SHOT = {"prompt": "1 + 1?", "completion": "2"}
ARC = {"category": "arc_grid", "metric_name": "grid_match"}
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
BAD_FIXTURES = ROOT / "data" / "tasks_bad.jsonl"
RULES_AND_FIELDS = [
    ("bad_json", ""),
    ("not_an_object", ""),
    ("missing_field", "targets"),
    ("unknown_field", "difficulty"),
    ("bad_task_id", "task_id"),
    ("duplicate_task_id", "task_id"),
    ("bad_metadata", "metadata"),
    ("unknown_category", "category"),
    ("unknown_metric_name", "metric_name"),
    ("metric_name_not_allowed", "metric_name"),
    ("unknown_post_process", "post_process"),
    ("post_process_not_allowed", "post_process"),
    ("bad_examples", "few_shot_examples"),
    ("too_many_examples", "few_shot_examples"),
    ("bad_prompt", "prompt"),
    ("trailing_whitespace", "prompt"),
    ("example_in_prompt", "prompt"),
    ("bad_targets", "targets"),
    ("bad_mcq_target", "targets"),
    ("bad_grid_target", "targets"),
]


def broken(**changes):
    return [error.rule for error in validate_task(GOOD | changes)]


def line(**changes):
    return json.dumps(GOOD | changes, ensure_ascii=False).encode()


def test_there_are_two_good_fixtures_for_each_category():
    assert Counter(task.category for task in load_fixtures()) == dict.fromkeys(taskspec.CATEGORIES, 2)


def test_each_bad_fixture_trips_one_rule_and_the_manual_lists_them_all():
    validated, errors = validate_file(BAD_FIXTURES)
    assert validated == []
    assert [(error.rule, error.field) for error in errors] == RULES_AND_FIELDS
    assert [error.line_number for error in errors] == list(range(1, len(RULES_AND_FIELDS) + 1))
    manual = (ROOT / "docs" / "taskspec.md").read_text(encoding="utf-8")
    assert [rule for rule, _ in RULES_AND_FIELDS if f"`{rule}`" not in manual] == []


@pytest.mark.parametrize("name", GOOD)
def test_each_required_field(name):
    errors = validate_task({key: value for key, value in GOOD.items() if key != name})
    assert [(error.rule, error.field) for error in errors] == [("missing_field", name)]


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        *[({"task_id": value}, "bad_task_id") for value in ("", "a b", "a\n", "a\u00a0b", 7, None, ["a"])],
        *[({"prompt": value}, "bad_prompt") for value in ("", " \n", 7, None)],
        *[({"prompt": "2 + 3?" + end}, "trailing_whitespace") for end in " \n\t\u3000"],
        *[({"targets": value}, "bad_targets") for value in ([], "5", [5], ["5", None], {"5": "5"})],
        *[({"category": "mcq", "targets": v}, "bad_mcq_target") for v in (["A", "B"], ["a"], ["AB"], [""])],
        *[(ARC | {"targets": v}, "bad_grid_target") for v in (["1", "2"], ["1\n"], ["1" * 31], ["\u0663"])],
        *[({"metadata": value}, "bad_metadata") for value in (None, [], "x")],
        *[
            ({"few_shot_examples": value}, "bad_examples")
            for value in (None, SHOT, ["x"], [SHOT | {"completion": 2}], [SHOT | {"note": ""}])
        ],
        ({"few_shot_examples": [SHOT] * 9}, "too_many_examples"),
        (ARC | {"few_shot_examples": [SHOT] * 11}, "too_many_examples"),
        ({"category": ["mcq"]}, "unknown_category"),
        ({"metric_name": {}}, "unknown_metric_name"),
        ({"post_process": ["lower", "none"]}, "unknown_post_process"),
    ],
)
def test_a_bad_value_trips_its_rule_alone(changes, rule):
    assert broken(**changes) == [rule]


def test_examples_up_to_the_limit_are_fine():
    assert broken(few_shot_examples=[SHOT] * 8) == broken(**ARC, few_shot_examples=[SHOT] * 10) == []


@pytest.mark.parametrize(
    ("category", "metrics", "extractor"),
    [
        ("arithmetic", "exact_match f1", ""),
        ("mcq", "exact_match", "extract_letter"),
        ("code_exec", "code_exec", "extract_code_block"),
        ("classification", "exact_match accuracy f1", "extract_letter"),
        ("summary", "exact_match f1 bleu_4 rouge_l", ""),
        ("arc_grid", "grid_match", "extract_grid"),
    ],
)
def test_a_category_limits_metric_and_post_process(category, metrics, extractor):
    targets = ["A" if category == "mcq" else "5"]
    base = {"category": category, "targets": targets, "metric_name": metrics.split()[0]}
    assert {m for m in taskspec.METRICS if not broken(**base | {"metric_name": m})} == set(metrics.split())
    allowed = {rule for rule in taskspec.POST_PROCESSES if not broken(**base, post_process=rule)}
    assert allowed == {"none", "strip_whitespace", "lower", "extract_first_line", *extractor.split()}


@pytest.mark.parametrize(
    "prompt",
    [
        "Q: 1 + 1?\nA: 2\nQ: 2 + 3?",
        "Q: 1 + 1? A: 2 Q: 2 + 3? A:",
        "question: 1 + 1?\nanswer: 2\n\nquestion: 2 + 3?\nanswer:",
        "Q: 1 + 1?\nA: 2\nQuestion: 2 + 3?\nAnswer:",
        "Example 1:\nInput: 1 1\nOutput: 2\n\nInput: 2 3",
        "Question: 1 + 1?\nAnswer: 2\n\nNow, what is 2 + 3?",
        "English: cat\nFrench: chat\n\nEnglish: dog\nFrench:",
        "What is 1 + 1?\nAnswer: 2\n\nWhat is 2 + 3?\nAnswer:",
        *[render(task) for task in load_fixtures() if task.few_shot_examples],
    ],
)
def test_an_answered_example_in_the_prompt_is_refused(prompt):
    assert broken(prompt=prompt) == ["example_in_prompt"]


@pytest.mark.parametrize(
    "prompt",
    [
        "Use digits, for example: 7. FAQ: none. What is 2 + 3?",
        "Example: a number.\nQuestion: 2 + 3?\nAnswer:",
        "Q: Which is even?\nA: 3\nB: 4\nWhich do you pick?",
        "Q: Which is even?\nA: 3\nB: 4\nA:",
        "Question: Which is even? A: 3 B: 4\nAnswer:",
        "FAQ:\nQ: Refunds?\nA: Five days.\nQ: Shipping?\nA: Free.\nSummary:",
        "Write add(a, b).\nInput: two integers\nOutput: their sum",
        "Input: two integers\nOutput: their sum\nSolution:",
    ],
)
def test_a_prompt_that_only_looks_like_one_is_fine(prompt):
    assert broken(prompt=prompt) == []


VALUES = json_values(*taskspec.CATEGORIES, *sorted(taskspec.FIELDS), "completion", "f1", "extract_grid", "A")


@given(VALUES)
def test_no_value_raises_or_passes_for_a_task(value):
    errors = validate_task(value, 3)
    assert errors
    assert all(error.line_number == 3 and error.message for error in errors)


@given(st.sampled_from(load_fixtures()), st.sampled_from(sorted(taskspec.FIELDS)), VALUES)
def test_a_changed_record_is_refused_by_a_known_rule_or_can_be_used(task, name, value):
    record = asdict(task) | {name: value}
    errors = validate_task(record)
    assert {error.rule for error in errors} <= dict(RULES_AND_FIELDS).keys()
    if not errors:
        assert render(TaskSpec(**record)).endswith(record["prompt"])
    elif name != "category":
        assert {error.field for error in errors} == {name}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"{1", "not valid JSON at column 2"),
        (b"[", "one whole object a line"),
        (b'{"prompt": "caf\xe9"}', "not UTF-8"),
        (b"[" * 200_000, "nested too deeply"),
        (b"1" * 10_000, "digits"),
        (line()[:-1] + b', "targets": ["6"]}', "'targets' appears twice"),
        (b"x" * (2 * taskspec.MAX_LINE_BYTES + 5), "longer than 16 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_line_costs_that_record_only(tmp_path, bad, cause):
    path = tmp_path / "tasks.jsonl"
    path.write_bytes(b"\n".join([line(task_id="a"), bad, line(task_id="b"), b"null"]))
    validated, errors = validate_file(path)
    assert [task.task_id for task in validated] == ["a", "b"]
    assert [(error.line_number, error.rule) for error in errors] == [(2, "bad_json"), (4, "not_an_object")]
    assert cause in errors[0].message


def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path):
    path = tmp_path / "tasks.jsonl"
    prompt = "Combien\u2028font 2 + 3, là?"
    path.write_bytes(b"\xef\xbb\xbf" + line(prompt=prompt) + b"\r\n \r\n\r\n" + line() + b"\r\n")
    validated, [error] = validate_file(path)
    assert validated == [TaskSpec(**GOOD | {"prompt": prompt})]
    assert (error.line_number, error.message) == (4, "task_id 't1' is already on line 1")


def test_render():
    task = TaskSpec(**GOOD, few_shot_examples=[SHOT, {"prompt": "2 + 2?", "completion": "4"}])
    assert render(task) == render(asdict(task)) == "1 + 1? 2\n\n2 + 2? 4\n\nWhat is 2 + 3?"
    assert render(GOOD) == render(replace(task, few_shot_examples=[])) == "What is 2 + 3?"


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("none", " A b\n", " A b\n"),
        ("strip_whitespace", "\t A b\r\n", "A b"),
        ("lower", " ÀB ", " àb "),
        ("extract_letter", "Answer: C", "C"),
        ("extract_letter", "Definitely **(B)**, not D.", "B"),
        ("extract_letter", "Choice _D_", "D"),
        ("extract_letter", "xDy Ez", "D"),
        ("extract_letter", "a b F", ""),
        ("extract_code_block", "Here:\n```python\n  x = 1\n```\n```\ny\n```", "  x = 1"),
        ("extract_code_block", "```c++\r\nint x;\r\n```", "int x;"),
        ("extract_code_block", "```\nx\ny\n```", "x\ny"),
        ("extract_code_block", "Use ```x = 1``` here", "x = 1"),
        ("extract_code_block", "x = 1\n", "x = 1\n"),
        ("extract_code_block", "```python\nx = 1", "```python\nx = 1"),
        ("extract_first_line", "\n  \r\n first \r\nsecond", "first"),
        ("extract_first_line", " \n", ""),
    ],
)
def test_post_process(rule, text, expected):
    assert post_process(text, rule) == expected


def test_an_unknown_post_process_is_named():
    with pytest.raises(ValueError, match="'upper'"):
        post_process("x", "upper")


def test_the_command_checks_the_fixtures_from_any_folder(tmp_path):
    done = run_script("taskspec.py", cwd=tmp_path)
    assert done.returncode == 0
    assert "12 valid, 0 invalid" in done.stdout
    assert "20 refused by 20 rules" in done.stdout


def test_the_file_is_short_and_states_the_packages_version(capsys):
    assert len((ROOT / "taskspec.py").read_text(encoding="utf-8").splitlines()) <= 350
    with pytest.raises(SystemExit):
        taskspec.main(["--version"])
    assert capsys.readouterr().out == f"arc-task-gen {__version__}\n"


def test_the_commands_exit_status_and_json(tmp_path, capsys):
    mixed, empty = tmp_path / "mixed.jsonl", tmp_path / "empty.jsonl"
    mixed.write_bytes(line() + b"\n" + line(task_id="t2", targets=[]))
    empty.touch()
    assert taskspec.main([str(mixed), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["valid"], report["invalid"], report["categories"]) == (1, 1, {"arithmetic": 1})
    assert report["errors"][0].items() > {"line_number": 2, "rule": "bad_targets", "field": "targets"}.items()
    assert taskspec.main([str(mixed), "--allow-bad-tasks"]) == 0
    assert "line 2" in capsys.readouterr().out
    assert taskspec.main([str(BAD_FIXTURES), "--allow-bad-tasks"]) == taskspec.main([str(empty)]) == 1
    assert taskspec.main([str(tmp_path / "absent")]) == taskspec.main([str(tmp_path)]) == 2


def test_a_lone_copy_needs_no_library_and_prints_text_as_text_in_any_locale(tmp_path):
    shutil.copy(ROOT / "taskspec.py", tmp_path)
    (tmp_path / "t.jsonl").write_bytes(line(category="é\x1b[2J"))
    command = [sys.executable, "-S", "taskspec.py", "t.jsonl"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, env=os.environ | ASCII_LOCALE)
    assert (done.returncode, done.stderr) == (1, b"")
    assert rb"'\xe9\x1b[2J'" in done.stdout


def test_an_installed_copy_finds_the_fixtures_in_the_package(tmp_path, monkeypatch):
    expected = load_fixtures()
    (tmp_path / "arcgen" / "data").mkdir(parents=True)
    shutil.copy(ROOT / "data" / "tasks.jsonl", tmp_path / "arcgen" / "data")
    monkeypatch.setattr(taskspec, "__file__", str(tmp_path / "taskspec.py"))
    assert load_fixtures() == expected


def test_the_garbage_collector_is_left_as_it_was(tmp_path):
    with pytest.raises(FileNotFoundError):
        taskspec.validate_file(tmp_path / "absent.jsonl")
    assert gc.isenabled()
