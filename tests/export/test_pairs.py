import json
from random import Random

import pytest

import export_tasks
from arcgen.api import Settings, audit, base_plan, generate, score
from arcgen.core.errors import InputError
from arcgen.core.tasks import Pair, Task, shape
from arcgen.export import export, fresh, pairs
from arcgen.export.fresh import fresh_pairs
from arcgen.gates.build import Builder
from arcgen.rules.stored import load_rule
from arcgen.sets.reference import load_reference
from arcgen.sets.taskfiles import read_tasks
from tests.audit.test_audit import run_of
from tests.gates.rules import program_slot, slot
from tests.helpers import grid
from tests.rules.program.programs import model_written, program

MIRROR = "return [row[::-1] for row in grid]"
SPECKLED = "return [[rng.randrange(4) for c in range(cols)] for r in range(rows)]"


@pytest.fixture(scope="module")
def run(tmp_path_factory, reference):
    settings = Settings(author="builtin", secret="pairs")
    return generate(base_plan(reference, 3, 1), settings, tmp_path_factory.mktemp("runs")).folder


def test_pairs_are_fresh_distinct_right_and_of_several_sizes(run, tmp_path, capsys):
    flags = ["--out", str(tmp_path / "out"), "--format", "pairs", "--pairs", "20"]
    assert export_tasks.main([str(run.path), *flags]) == 0
    assert "has seen those rules" in capsys.readouterr().out
    tasks, drawn = read_tasks(run.path).tasks, read_tasks(tmp_path / "out").tasks
    assert drawn.keys() == tasks.keys()
    for key, task in tasks.items():
        listed = json.loads((tmp_path / "out" / f"{key}.json").read_text())
        assert [list(pair) for pair in listed] == [["input", "output"]] * 20
        inputs = {pair.input for pair in drawn[key].pairs} - {pair.input for pair in task.pairs}
        assert len(inputs) == 20
        assert set(map(shape, inputs)) - {shape(pair.input) for pair in task.pairs}
        assert load_rule(run.rule_source(key)).fits(drawn[key].pairs)


@pytest.mark.slow
def test_the_seed_alone_decides_the_pairs_on_any_number_of_cores(run, tmp_path, monkeypatch):
    def drawn(seed):
        return read_tasks(export(run.path, tmp_path / "out", "pairs", pairs=3, seed=seed).folder).tasks

    first = drawn(0)
    assert drawn(1) != first
    monkeypatch.setattr(pairs, "_PAIRS_PER_WORKER", 4)
    assert drawn(0) == first


def test_a_rule_with_few_inputs_gives_all_but_the_sets_own(monkeypatch):
    monkeypatch.setattr(fresh, "_PATIENCE", 60)
    rule = program(MIRROR, make_input="return [rng.sample([1, 2, 3], 2)]")
    task = Task((Pair(grid("12"), grid("21")),), (Pair(grid("13"), grid("31")),))
    taken = {hash(grid(text)) for text in ("12", "13", "32")}
    found = [pair.input for pair in fresh_pairs(rule, task, taken, Random(0))]
    assert sorted(found) == [grid("21"), grid("23"), grid("31")]


def test_tasks_whose_rules_fail_are_named_and_the_rest_are_written(tmp_path, capsys):
    rule, mirror = model_written("s08"), program(MIRROR, make_input=SPECKLED)
    task = Builder(mirror, slot(), 0).build()
    folder = run_of(
        tmp_path / "run",
        good=(rule, Builder(rule, program_slot("s08"), 0).build()),
        wrong=(program("return grid[::-1]", make_input=SPECKLED), task),
    )
    flags = ["--out", str(tmp_path / "out"), "--format", "pairs", "--pairs", "4"]
    assert export_tasks.main([str(folder), *flags]) == 1
    assert "task wrong: its rule" in capsys.readouterr().err
    [(key, drawn)] = read_tasks(tmp_path / "out").tasks.items()
    assert (key, len(drawn.pairs), rule.fits(drawn.pairs)) == ("good", 4, True)


def test_a_single_pair_reads_back_for_auditing_but_is_no_task(run, tmp_path):
    out = export(run.path, tmp_path / "out", "pairs", pairs=1).folder
    found = read_tasks(out).tasks
    assert len(found) == 3
    for key, task in found.items():
        assert json.loads(json.dumps([task.pairs[0].to_json()])) == json.loads(
            (out / f"{key}.json").read_text()
        )
    assert not audit(out).faults
    for use in lambda: export(out, tmp_path / "arc"), lambda: score(out, "m"), lambda: load_reference(out):
        with pytest.raises(InputError, match="a single pair"):
            use()
