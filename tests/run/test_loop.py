from arcgen.core.errors import Stopped
from arcgen.endpoint.faults import RequestFailed
from arcgen.rules.rejection import Rejection
from arcgen.run.lifecycle import resume
from tests.run.runs import assert_files_agree, generate_small, report_of, tasks_of


def attempts_of(folder):
    slots = report_of(folder)["slot_provenance"].values()
    return {slot["slot_index"]: f"{slot['slot_index']}.{slot['attempts']}" for slot in slots}


def test_a_review_replaces_a_task_or_gets_it_back_and_cannot_go_on_for_ever(script):
    script.reviews = [[0, 1], [0], [0], [0]]
    script.errors = {f"1.{number}": Rejection("ambiguous") for number in range(2, 99)}
    outcome = generate_small(3)
    assert_files_agree(outcome.folder.path, 3)
    assert attempts_of(outcome.folder.path) == script.holding == {0: "0.3", 1: "1.1", 2: "2.1"}
    assert max(key for key in script.started if key.startswith("1.")) == "1.5"
    summary = outcome.folder.report["dedup_summary"]
    assert (len(summary["replaced_for_difficulty"]), summary["replaced"]) == (2, [])
    assert not outcome.replaced and not outcome.folder.replacements


def test_a_run_that_stops_during_a_review_has_all_its_tasks_but_no_fingerprint(script):
    script.reviews, script.errors = [[1]], {"1.2": Stopped("no credit")}
    outcome = generate_small(2)
    assert len(tasks_of(outcome.folder.path)) == 2 and outcome.folder.unfinished
    assert outcome.fingerprint is outcome.folder.report["fingerprint"] is None
    script.errors = {}
    assert resume(outcome.folder.path).fingerprint
    assert attempts_of(outcome.folder.path) == script.holding == {0: "0.1", 1: "1.2"}


def test_a_review_never_touches_a_task_of_a_finished_set(script):
    folder = generate_small(2).folder.path
    by_slot = {slot["slot_index"]: key for key, slot in report_of(folder)["slot_provenance"].items()}
    script.reviews = [[0, 1]]
    outcome = resume(folder, replace=by_slot[1])
    assert attempts_of(folder) == script.holding == {0: "0.1", 1: "1.3"}
    [new] = tasks_of(folder).keys() - by_slot.values()
    assert outcome.replaced == {by_slot[1]: new} and outcome.folder.replacements == {new: by_slot[1]}


def test_a_request_that_keeps_failing_costs_no_attempt_and_holds_up_no_other_slot(script):
    failure = RequestFailed.__new__(RequestFailed)
    script.errors = {"0.1": failure}
    outcome = generate_small(6, max_rounds=1)
    assert (outcome.task_count, outcome.stopped) == (5, failure)
    script.errors = {}
    assert resume(outcome.folder.path).task_count == 6
