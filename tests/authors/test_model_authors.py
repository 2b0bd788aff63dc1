import json
import re

import pytest

from arcgen.core.errors import ArcgenError
from arcgen.sets.reference import load_reference
from tests.helpers import DATA, run_script
from tests.loopback import KEY, Loopback
from tests.run.runs import (
    BASE,
    STRATIFIED,
    assert_complete,
    folder_of,
    generate_small,
    recorded_slots,
    report_of,
    use,
)

BROKEN = (
    '```python\nRULE = "Broken."\ndef make_input(*a): return 1 / 0\ndef transform(grid): return grid\n```'
)


@pytest.fixture(scope="module")
def paid_run():
    with Loopback() as server:
        process = run_script(
            STRATIFIED, "--mechanics", "rotation", "flood_fill", "--per-mechanic", 4, env=server.env
        )
    assert process.returncode == 0, process.stderr
    return process, server


def test_an_endpoint_gives_the_planned_set(paid_run):
    process, server = paid_run
    assert process.stderr.startswith("Author: program with gpt-5.6, because an endpoint is configured")
    assert_complete(folder_of(process), 8)
    report = report_of(folder_of(process))
    assert report["planned_mechanic_counts"] == {"rotation": 4, "flood_fill": 4}
    assert report["thresholds"] == {"dedup": 0.80, "eval": 0.92}
    assert len(server.of_job("ideas")[0].block["slots"]) == 8


def test_nothing_public_is_in_an_authoring_request(paid_run, monkeypatch):
    with Loopback() as typing:
        use(typing, monkeypatch)
        generate_small(1, author="grids")
    reference, requests = load_reference(), paid_run[1].chats + typing.chats
    requests = [request for request in requests if request.job != "label"]
    assert {request.job for request in requests} >= {"ideas", "judge", "program", "grids"}
    sent = "\n".join(request.prompt for request in requests)
    digits = re.sub(r"\D", "", sent)
    assert '"anchor' not in sent
    for key, task in reference.tasks.items():
        assert key not in sent and reference.descriptions[key] not in sent
        for grid in (pair.input for pair in task.pairs if len(pair.input) * len(pair.input[0]) > 16):
            assert "".join(str(cell) for row in grid for cell in row) not in digits


def test_rules_and_the_key_stay_private(paid_run):
    process, _ = paid_run
    folder = folder_of(process)
    shared = [folder / "tasks.json", folder / "tasks.jsonl", *(folder / "separated").iterdir()]
    shown = process.stdout + process.stderr + "".join(path.read_text() for path in shared)
    report = report_of(folder)
    secrets = [*report["transformation_descriptions"].values(), report["secret"]]
    assert not any(
        secret in shown for secret in secrets + [s["anchor"] for s in report["slot_provenance"].values()]
    )
    assert not any(KEY.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert (folder / ".gitignore").read_text() == "*\n"


def test_each_sentence_is_embedded_once(paid_run):
    sentences = [text for request in paid_run[1].of_job("embeddings") for text in request.body["input"]]
    assert len(sentences) == len(set(sentences)) > 400


def test_a_failing_program_goes_back_twice_and_then_gets_a_new_idea(monkeypatch):
    def reply(request):
        return BROKEN if request.job == "program" and len(server.of_job("program")) <= 3 else None

    with Loopback(reply) as server:
        use(server, monkeypatch)
        outcome = generate_small(1)
    blocks = [request.block for request in server.of_job("program")]
    assert ["previous" in block for block in blocks] == [False, True, True, False]
    assert "ZeroDivisionError" in blocks[1]["problem"]
    assert blocks[0]["idea"] == blocks[2]["idea"] != blocks[3]["idea"]
    assert blocks[0]["idea"] in server.of_job("ideas")[1].block["avoid"]
    assert_complete(outcome.folder.path, 1)


def test_repeated_and_public_ideas_are_dropped_before_a_program_is_paid_for(monkeypatch):
    public = next(iter(load_reference().descriptions.values()))
    first = json.dumps({"rules": ["Shift all tall shapes up.", "Shift all tall shapes up!", public]})
    with Loopback(
        lambda r: first if r.job == "ideas" and len(server.of_job("ideas")) == 1 else None
    ) as server:
        use(server, monkeypatch)
        outcome = generate_small(3)
    assert report_of(outcome.folder.path)["dedup_summary"]["round_history"][0]["reasons"] == {
        "similar_wording": 1,
        "public_wording": 1,
    }
    assert sum("Shift all" in request.block["idea"] for request in server.of_job("program")) == 1
    assert not any(public in request.prompt for request in server.chats)


def test_another_embedding_model_gets_thresholds_of_its_own(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        outcome = generate_small(1, endpoint={"embed_model": "other"}, eval_threshold=0.99)
    thresholds = report_of(outcome.folder.path)["thresholds"]
    assert 0.3 < thresholds["dedup"] < 0.8 and thresholds["eval"] == 0.99


def test_typed_tasks_are_reported_as_not_verified(monkeypatch):
    with Loopback() as server:
        use(server, monkeypatch)
        folder = generate_small(2, author="grids").folder.path
    assert_complete(folder, 2)
    assert not report_of(folder)["verified"]
    assert not any(slot["verified"] for slot in report_of(folder)["slot_provenance"].values())


def test_a_stubborn_slot_moves_anchor_and_is_then_named_as_unfilled():
    with Loopback(lambda request: BROKEN if request.job == "program" else None) as server:
        process = run_script(BASE, "--n", 1, "--max-rounds", 4, env=server.env)
    slots = [request.block["slots"][0]["train_input_shapes"] for request in server.of_job("ideas")]
    assert len(slots) == 4 and slots[0] == slots[1] != slots[2] == slots[3]
    assert process.returncode == 1
    assert "Slot 0 is unfilled after 4 attempts" in process.stderr and "--max-rounds 8" in process.stderr
    assert json.loads((folder_of(process) / "tasks.json").read_text()) == {}
    assert (folder_of(process) / "UNFINISHED").exists()


def test_a_hopeless_model_is_stopped_early(monkeypatch):
    with Loopback(lambda request: "No." if request.job == "program" else None) as server:
        use(server, monkeypatch)
        outcome = generate_small(20, endpoint={"max_workers": 2})
    assert "all rejected" in str(outcome.stopped)
    assert len(server.of_job("program")) < 20 * outcome.max_rounds / 4


@pytest.mark.parametrize("fatal", ["bad_key", "unknown_model", "no_quota", "small_context"])
def test_a_failing_endpoint_costs_a_few_requests_and_never_becomes_the_builtin_author(
    fatal, monkeypatch, data_dir
):
    with Loopback(fatal=fatal) as server, pytest.raises(ArcgenError):
        use(server, monkeypatch)
        generate_small(20)
    assert len(server.requests) <= 5
    assert not list(data_dir.glob("generations/*"))


def test_a_context_too_small_for_the_prompts_ends_within_five_requests(monkeypatch):
    with Loopback(context_tokens=512) as server:
        use(server, monkeypatch)
        outcome = generate_small(20)
    assert "context" in str(outcome.stopped) and len(server.requests) <= 5


@pytest.mark.slow
def test_the_model_written_programs_fill_their_own_slots(tmp_path):
    (tmp_path / "plan.json").write_text(json.dumps({"slots": recorded_slots()}))
    with Loopback() as server:
        process = run_script(BASE, "--plan", tmp_path / "plan.json", "--secret", "test", env=server.env)
    folder = folder_of(process)
    assert_complete(folder, 32)
    kept = {path.read_text().strip() for path in (folder / "rules").iterdir()}
    dropped = {path.stem for path in DATA.glob("programs/s*.txt") if path.read_text().strip() not in kept}
    # s08 and s24 are one rule. The others solve public tasks.
    assert len(dropped & {"s08", "s24"}) == 1
    assert dropped - {"s08", "s24"} == {"s01", "s13", "s19", "s23", "s29", "s30"}
    assert run_script("audit_tasks.py", folder).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [(BASE, "--n", 400), (STRATIFIED, "--n", 400), (STRATIFIED, "--mechanics", "all")], ids=str
)
def test_a_full_set_through_an_endpoint(command):
    with Loopback() as server:
        process = run_script(*command, env=server.env)
    assert process.returncode == 0, process.stderr
    assert_complete(folder_of(process), 400)
