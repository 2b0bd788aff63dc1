from arcgen.endpoint.batch import ask_all, journaled_answers
from arcgen.endpoint.replies import json_reply
from tests.endpoint.asking import question
from tests.loopback_faults import error


def read(text):
    return json_reply(text, "description")["description"]


def ask_many(endpoint, count, retries=0):
    questions = {f"q{number}": question(number) for number in range(count)}
    return ask_all(endpoint, "describe", questions, read, label="Asking", retries=retries)


def test_a_stopped_batch_has_holes_that_a_second_run_fills(server, connect):
    first = ask_many(connect(max_calls=4), 10)
    assert len(first.values) == 4 and not first.unusable and "--max-calls" in str(first.stop)
    assert journaled_answers(connect(), "describe", read) == first.values
    second = ask_many(connect(), 10)
    assert len(second.values) == len(server.requests) == 10 and second.stop is None


def test_without_retries_an_unusable_reply_is_final(server, connect):
    server.reply = lambda _: "no idea"
    assert len(ask_many(connect(), 30).unusable) == len(ask_many(connect(), 30).unusable) == 30
    assert len(server.requests) == 30


def test_with_retries_each_run_tries_afresh(server, connect):
    server.reply = lambda _: "no idea" if len(server.requests) <= 4 else None
    assert ask_many(connect(), 1, retries=2).unusable
    assert len(server.requests) == 3
    assert ask_many(connect(), 1, retries=2).values
    assert len(server.requests) == 5


def test_a_hopeless_model_is_not_asked_every_question(server, connect):
    server.reply = lambda _: "no idea"
    assert "another --model" in str(ask_many(connect(max_workers=2), 400, retries=1).stop)
    assert len(server.requests) < 200


def test_a_question_that_the_server_fails_on_blocks_no_other_for_good(server, connect):
    server.reply = lambda request: error(400, "No.") if request.block["train"] == [10] else None
    assert not ask_many(connect(max_workers=1), 11).values
    second = ask_many(connect(max_workers=1), 11)
    assert (len(second.values), second.unusable) == (10, {})
    assert "HTTP 400" in str(second.stop)


def test_the_longest_question_shows_a_small_context_before_any_other_is_paid_for(server, connect):
    server.context_tokens = 100
    questions = {str(size): question(size, "word " * size) for size in range(1, 200, 2)}
    answers = ask_all(connect(), "describe", questions, read, label="Asking")
    assert "context is too small" in str(answers.stop)
    assert len(server.requests) == 1
