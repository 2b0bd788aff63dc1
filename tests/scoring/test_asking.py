"""Which replies count as attempts, and which are asked again."""

import shutil
from types import SimpleNamespace

import pytest

from arcgen.core.journal import Journal, peek
from arcgen.core.tasks import Pair, Task
from arcgen.endpoint import throttle
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.context import cut_counts
from arcgen.endpoint.options import EndpointOptions
from arcgen.scoring.asking import Exam
from tests.helpers import DATA
from tests.loopback_faults import CHAT_FAULTS, HTTP_FAULTS, SPOILED, Response, choice
from tests.scoring.sets import answer_key, make_tasks


def as_sets(tasks):
    return {"private": SimpleNamespace(tasks=tasks)}


def stored_tasks():
    """Those of the stored journals. The last has a prompt as long as the longest public one."""
    pairs = [Pair(((color,) * 30,) * 30, ((color + 1,) * 30,) * 30) for color in range(5)]
    return make_tasks(5) | {"wide": Task(tuple(pairs[:4]), (pairs[4],))}


@pytest.fixture
def sit(tasks, server, journal_path, monkeypatch):
    """Sit the exam as a new process would. Gives each task's first pair's outcomes, and the new calls."""
    monkeypatch.setattr(throttle, "FIRST_WAIT_SECONDS", 0.002)

    def sit(tasks=tasks, **options):
        options, before = EndpointOptions(**options), len(server.chats)
        exam = Exam(as_sets(tasks), options, 2)
        with Journal(journal_path) as journal:
            assert exam.ask(Endpoint(options, journal)) is None
        outcomes = {key: result.pairs[0] for key, result in exam.results()["private"].items()}
        return SimpleNamespace(outcomes=outcomes, calls=len(server.chats) - before, exam=exam)

    return sit


@pytest.mark.parametrize("fault", [*CHAT_FAULTS, "moderation_down", "error_in_200"])
def test_a_perfect_solver_loses_nothing_to_a_failing_server(server, sit, fault):
    server.special = {"t1_0": [(HTTP_FAULTS | CHAT_FAULTS)[fault]] * 2}
    done = sit(make_tasks(2))
    assert (done.outcomes, done.calls) == ({"t0": ["right"], "t1": ["right"]}, 3 + 2)


def test_raising_the_limit_asks_only_the_cut_replies_again(server, sit):
    long = "Let me think. " * 30 + next(text for name, text in server.key.values() if name == "t1_0")
    server.special = {"t1_0": [long] * 3, "t2_0": [Response(200, SPOILED["only_reasoning"]), "1\n2", "1\n2"]}
    server.default_limit = 50
    first = sit()
    assert (first.outcomes["t1"], first.outcomes["t2"]) == (["truncated"] * 2, ["truncated", "wrong"])
    raised = sit(max_output_tokens=500)
    assert (raised.outcomes["t1"], raised.outcomes["t2"], raised.calls) == (["right"], ["wrong"] * 2, 2)
    back = sit()
    assert (back.outcomes, back.calls) == (first.outcomes, 0)


def test_a_lower_limit_cuts_a_long_reply_without_a_call(server, sit):
    right = next(text for name, text in server.key.values() if name == "t1_0")
    server.special = {"t1_0": ["Let me think. " * 30 + right]}
    assert sit().outcomes["t1"] == ["right"]
    lowered = sit(max_output_tokens=50)
    assert (lowered.outcomes["t1"], lowered.calls) == (["truncated", "right"], 1)


def test_the_tier_and_the_stream_are_no_part_of_a_measurement(sit):
    assert sit().calls == 7
    assert sit(service_tier="flex", stream=False).calls == sit(extra_body={"service_tier": "flex"}).calls == 0
    options = EndpointOptions(reasoning_effort="low", extra_body={"service_tier": "flex", "max_tokens": 9})
    assert options.measurement() == {"reasoning_effort": "low", "max_output_tokens": 9}


def test_a_journal_of_the_first_release_keeps_its_answers_and_no_failure(server, sit, journal_path):
    shutil.copy(DATA / "journals/scores_0.1.0.jsonl", journal_path)
    server.key = answer_key(stored_tasks())
    saved = EndpointOptions.from_json(peek(journal_path, "settings")[0]["endpoint"])
    assert saved.timeout == 600
    still = Exam(as_sets(stored_tasks()), saved, 2).still_to_ask(journal_path)
    assert [server.key[question.prompt][0] for question in still] == ["t1_0", "t2_0", "wide_0"]
    done = sit(stored_tasks(), max_output_tokens=5000)
    assert done.outcomes == {key: ["right"] for key in stored_tasks()} | {"t4": ["wrong", "wrong"]}
    assert sorted(server.key[chat.prompt][0] for chat in server.chats) == ["t1_0", "t2_0", "t3_0", "wide_0"]


def test_a_stored_journal_of_streamed_replies_needs_no_call(sit, journal_path):
    shutil.copy(DATA / "journals/scores_streamed.jsonl", journal_path)
    done = sit(make_tasks(2), max_output_tokens=50)
    assert (done.outcomes, done.calls) == ({"t0": ["truncated", "right"], "t1": ["right"]}, 0)


def test_an_old_count_that_is_round_by_chance_marks_no_cut():
    row = "0123456789" * 3 + "\n"
    whole = [(row * rows, 31 * rows) for rows in (20, 66, 120)]
    assert cut_counts(whole) == set()
    assert cut_counts([*whole, (row * 135, 2050)]) == {2050}


def test_a_server_that_counts_no_tokens_is_warned_of(server, sit):
    assert not sit().exam.warnings()
    server.special = {"t1_0": [Response(200, choice("1\n2"))]}
    assert "no token counts for 1 replies" in sit(model="other").exam.warnings()[0]
