import json
import re
import shutil
from dataclasses import replace

import pytest

import audit_tasks
from arcgen.audit import audit as audit_set
from arcgen.audit.findings import NOTE_KINDS
from arcgen.core.errors import InputError
from arcgen.core.fingerprint import fingerprint
from arcgen.export import export
from arcgen.gates.build import Builder
from arcgen.sets import runfolder
from arcgen.sets.public import EVALUATION_SET, load_public
from arcgen.sets.reference import load_reference, save_reference
from arcgen.sets.runfolder import RunFolder
from arcgen.sets.taskfiles import read_tasks
from tests.gates.rules import Toy, program_slot, slot
from tests.helpers import DATA, ROOT, run_script
from tests.rules.program.programs import model_written, program


@pytest.fixture
def audit(capsys):
    """Audit as the command does, and return the findings after checking the exit status against them."""

    def run(path, *flags):
        status = audit_tasks.main([str(path), "--json", *map(str, flags)])
        findings = json.loads(capsys.readouterr().out)["findings"]
        assert status == any(finding["severity"] == "fault" for finding in findings)
        return findings

    return run


def faults(findings):
    return {(f["task"], f["kind"], f["other"]) for f in findings if f["severity"] == "fault"}


def save(path, tasks):
    path.write_text(json.dumps({task_id: task.to_json() for task_id, task in tasks.items()}))
    return path


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    done = run_script("generate_tasks.py", "--n", 4, "--secret", "audit", "--generations-dir", folder)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


@pytest.fixture
def run(generated, tmp_path):
    return shutil.copytree(generated, tmp_path / "run")


def edit_a_pixel(file, task_id=None):
    content = json.loads(file.read_text())
    row = (content[task_id] if task_id else content)["train"][1]["output"][0]
    row[0] = row[0] % 9 + 1
    file.write_text(json.dumps(content))


def first_id(run):
    return next(iter(json.loads((run / "tasks.json").read_text())))


def run_of(folder, **ruled_tasks):
    """A run that no gate has seen, from (rule, task) by id."""
    (folder / runfolder.RULES).mkdir(parents=True)
    for name in runfolder.SETTINGS, runfolder.REPORT:
        (folder / name).write_text('{"format_version": 1}')
    for task_id, (rule, _) in ruled_tasks.items():
        (folder / runfolder.RULES / f"{task_id}.py").write_text(rule.source.text)
    save(folder / runfolder.TASKS, {task_id: task for task_id, (_, task) in ruled_tasks.items()})
    return folder


def test_every_planted_fault_is_found_and_the_clean_tasks_have_none(capsys):
    assert audit_tasks.main([str(DATA / "faulty_tasks.json"), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert report["distribution"]["overall"] == "NOT_COMPARABLE"
    assert all(f.keys() == {"task", "kind", "severity", "other", "detail"} for f in report["findings"])
    assert faults(report["findings"]) == {
        ("boolean_cell", "bad_cell", None),
        ("cell_is_ten", "bad_cell", None),
        ("ragged_rows", "ragged_rows", None),
        ("empty_rows", "empty_grid", None),
        ("taller_than_30", "grid_too_large", None),
        ("no_test_pair", "no_test_pair", None),
        ("outputs_equal_inputs", "outputs_equal_inputs", None),
        ("test_repeats_train", "test_repeats_train", None),
        ("contradictory_train", "contradictory_pairs", None),
        ("test_colour_from_nowhere", "test_colour_from_nowhere", None),
        ("turned_recoloured_copy_of_clean", "copied_pair", "clean"),
    }
    notes = {(f["task"], f["kind"]) for f in report["findings"] if f["severity"] == "note"}
    assert ("blank_test_output", "blank_test_output") in notes


def test_the_evaluation_set_has_three_overlaps_and_no_other_fault(audit):
    findings = audit(EVALUATION_SET)
    assert "one_pair_changes_size" not in {finding["kind"] for finding in findings}
    assert faults(findings) == {
        ("070dd51e", "public_copy", "arc-agi-1/train/40853293"),
        ("50a16a69", "public_copy", "arc-agi-1/train/caa06a1f"),
        ("55783887", "public_copy", "arc-agi-2/eval/db695cfb"),
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "overlapping"),
    [
        ("arc-agi-1/train", {"40853293", "caa06a1f"}),
        ("arc-agi-2/eval", {"db695cfb"}),
        ("arc-agi-2/train", {"070dd51e", "caa06a1f"}),
    ],
)
def test_the_other_public_sets_have_only_the_same_overlaps(audit, name, overlapping):
    assert {task for task, *_ in faults(audit(name))} == overlapping


def test_a_public_task_among_private_ones_is_a_copy_even_under_its_own_id(audit, tmp_path):
    public = {"00dbd492": load_public(EVALUATION_SET)["00dbd492"]}
    mixed = public | {"mine": Builder(Toy(), slot(), 0).build()}
    assert faults(audit(save(tmp_path / "mixed.json", mixed))) == {
        ("00dbd492", "public_copy", "arc-agi-1/eval/00dbd492")
    }
    assert [f["kind"] for f in audit(save(tmp_path / "public.json", public))] == ["public_set"]


@pytest.mark.parametrize("part", ["", "tasks.json", "tasks.jsonl", "separated", "separated/ID.json"])
def test_a_default_run_audits_clean_by_any_of_its_names(audit, run, part):
    assert audit(run / part.replace("ID", first_id(run))) == []


def test_one_edited_pixel_is_found_by_the_rule_and_by_each_other_copy(audit, run):
    task_id = first_id(run)
    edit_a_pixel(run / "tasks.json", task_id)
    findings = [finding for finding in audit(run) if finding["kind"] in ("wrong_output", "files_disagree")]
    copies = {(task_id, "files_disagree", name) for name in ("separated", "tasks.jsonl", "journal.jsonl")}
    assert faults(findings) == {(task_id, "wrong_output", None), *copies}
    assert all(re.match(r"train\[1\].output .* 1 cell, from row 0, column 0", f["detail"]) for f in findings)
    assert (task_id, "wrong_output", None) not in faults(audit(run, "--no-replay"))


def test_edited_lost_and_damaged_files_of_a_run_are_found(audit, run):
    first, second, third, fourth = json.loads((run / "tasks.json").read_text())
    edit_a_pixel(run / "separated" / f"{first}.json")
    (run / "separated" / f"{second}.json").unlink()
    (run / "rules" / f"{third}.json").unlink()
    (run / "rules" / f"{fourth}.json").write_text("{}")
    (run / "tasks.jsonl").unlink()
    assert faults(audit(run)) == {
        (first, "files_disagree", "separated"),
        (second, "files_disagree", "separated"),
        (third, "rule_missing", None),
        (fourth, "rule_damaged", None),
        (None, "run_file_damaged", "tasks.jsonl"),
    }


def test_a_task_dropped_from_the_set_is_missed(audit, run):
    tasks = json.loads((run / "tasks.json").read_text())
    dropped, _ = tasks.popitem()
    (run / "tasks.json").write_text(json.dumps(tasks))
    assert {(task, kind) for task, kind, _ in faults(audit(run))} == {(dropped, "files_disagree")}


def test_an_audit_changes_nothing_and_prints_no_rule(run, capsys):
    edit_a_pixel(run / "tasks.json", first_id(run))
    before = {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}
    assert audit_tasks.main([str(run)]) == 1
    printed = "".join(capsys.readouterr())
    assert "wrong_output" in printed
    assert RunFolder(run).sentence(first_id(run))[:30] not in printed
    assert before == {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}


def test_rules_are_checked_as_the_gates_would_and_never_quoted(audit, tmp_path):
    def built(rule, wanted, seed=0):
        return rule, Builder(rule, wanted, seed).build()

    speckled = "return [[rng.randrange(4) for c in range(cols)] for r in range(rows)]"
    rolled = "return grid[3:] + grid[:3]"
    planted = program(f"if len(grid) > 7:\n    grid = grid[::-1]\n{rolled}", make_input=speckled)
    stateful = program("calls.append(1)\nreturn grid[1:] + grid[:1]", top="calls = []\n", make_input=speckled)
    folder = run_of(
        tmp_path / "run",
        first=built(model_written("s08"), program_slot("s08")),
        second=built(model_written("s24"), program_slot("s24"), 1),
        public=built(model_written("s30"), program_slot("s30")),
        planted=built(planted, replace(slot(), test_input_shapes=((8, 6),), test_output_shapes=((8, 6),))),
        stateful=built(stateful, slot(), 1),
    )
    findings = [finding for finding in audit(folder) if finding["task"]]
    assert faults(findings) == {
        ("second", "same_rule", "first"),
        ("public", "public_rule", "arc-agi-1/eval/5b6cbef5"),
        ("planted", "ambiguous", None),
        ("stateful", "replay_failed", None),
    }
    assert not re.search(r"len\(grid\)|calls|panel", json.dumps(findings))


def test_a_repeated_answer_is_a_fault_only_if_the_rule_has_many(audit, tmp_path):
    def repeating(width):
        draw = "return [[rng.randint(1, 2) for c in range(cols)] for r in range(rows)]"
        rule = program(f"return [grid[-1][-{width}:]]", make_input=draw)
        task = Builder(rule, slot((1, 2), output=(1, width)), width).build()
        twin = replace(task.train[0], input=task.test[0].input[:-1] + task.train[0].input[-1:])
        return rule, replace(task, test=(twin,))

    findings = audit(run_of(tmp_path / "run", few=repeating(2), many=repeating(5)))
    assert [(f["task"], f["kind"]) for f in findings if "answer" in f["kind"]] == [
        ("many", "answer_given_away")
    ]


def test_a_fingerprint_holds_in_every_layout_and_breaks_with_one_pixel(audit, run, tmp_path, capsys):
    seal = fingerprint(read_tasks(run).tasks.values())
    assert audit_tasks.main([str(run), "--no-replay", "--expect", f" {seal.upper()}\n"]) == 0
    assert f"Fingerprint: {seal} (as expected)" in capsys.readouterr().out
    assert faults(audit(export(run, tmp_path / "out", "kaggle").folder, "--expect", seal)) == set()
    differs = {(None, "fingerprint_differs", None)}
    for wrong in "", seal[:12]:
        assert faults(audit(tmp_path / "out", "--expect", wrong)) == differs
    shutil.copy(run / "tasks.json", tmp_path)
    edit_a_pixel(tmp_path / "tasks.json", first_id(run))
    assert differs <= faults(audit(tmp_path / "tasks.json", "--expect", seal))


def test_the_rules_of_several_runs_are_replayed_and_compared(tmp_path):
    for seed, (name, key) in enumerate({"first": "s08", "second": "s24"}.items()):
        rule = model_written(key)
        run_of(tmp_path / "runs" / name, **{name: (rule, Builder(rule, program_slot(key), seed).build())})
    report = audit_set(tmp_path / "runs")
    assert report.replayed == 2
    assert [(f.task, f.kind, f.other) for f in report.faults if f.task] == [("second", "same_rule", "first")]


def test_a_retired_recipe_is_a_note_that_names_its_version(run):
    file = run / "rules" / f"{first_id(run)}.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"family": "Gone", "version": "0.1.0"}))
    report = audit_set(run)
    [note] = [finding for finding in report.findings if finding.kind == "rule_retired"]
    assert (report.faults, report.replayed, note.task) == ([], 3, first_id(run))
    assert "0.1.0 replays it" in note.detail


def test_a_run_is_audited_against_its_own_reference(audit, run, tmp_path):
    task_id = first_id(run)
    own = save(tmp_path / "own.json", {"mine": read_tasks(run).tasks[task_id]})
    assert faults(audit(own, "--reference", own)) == set()
    save_reference(load_reference(own), run)
    own.unlink()
    copies = {(task_id, kind, "reference/mine") for kind in ("public_copy", "public_rule")}
    assert faults(audit(run)) == copies
    assert audit_tasks.main([str(run), "--reference", EVALUATION_SET]) == 2
    run_of(tmp_path / "second", other=(model_written("s08"), Builder(Toy(), slot(), 0).build()))
    with pytest.raises(InputError, match="cannot be mixed"):
        audit_set(tmp_path)


def test_a_pair_that_stands_out_is_a_note(audit, tmp_path):
    def notes(path):
        return [(f["kind"], f["detail"].split()[0]) for f in audit(path) if f["kind"].startswith("one_")]

    assert notes(DATA / "layouts/one_pair_changes_size.json") == [("one_pair_changes_size", "train[2]")]
    assert notes(DATA / "layouts/bare_pairs.json") == []
    pairs = json.loads((DATA / "layouts/bare_pairs.json").read_text())
    pairs[1]["output"] = [[3] * 4] * 4
    (tmp_path / "flat.json").write_text(json.dumps(pairs))
    assert notes(tmp_path / "flat.json") == [("one_flat_output", "train[1].output")]


def test_the_last_of_bare_pairs_is_not_judged_as_a_test(audit, tmp_path):
    pairs = json.loads((DATA / "layouts/bare_pairs.json").read_text())
    (tmp_path / "pairs.json").write_text(json.dumps([*pairs, pairs[0]]))
    findings = audit(tmp_path / "pairs.json")
    assert not faults(findings)
    assert "repeated_pair" in {finding["kind"] for finding in findings}


def test_ids_stay_text_in_the_terminal(tmp_path, capsys):
    hostile = "\x1b[2J[bold]x\nfault forged"
    (tmp_path / "set.json").write_text(json.dumps({hostile: {"train": [], "test": []}}))
    assert audit_tasks.main([str(tmp_path / "set.json")]) == 1
    printed = capsys.readouterr().out
    assert "\x1b" not in printed
    assert "\nfault forged" not in printed


def test_a_missing_path_is_bad_input(tmp_path):
    done = run_script("audit_tasks.py", tmp_path / "nothing.json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no such file" in done.stderr


def test_the_manual_lists_the_notes_as_the_code_has_them():
    manual = (ROOT / "docs/task-files.md").read_text("utf-8")
    notes = manual.partition("### Notes")[2].partition("\n## ")[0]
    listed = set(re.findall(r"`(\w+)`", notes))
    assert listed == NOTE_KINDS
