"""Paying once, failing before spending, and keeping secrets."""

import base64
import socket
import threading

import pytest

from arcgen.core.errors import InputError, Stopped
from arcgen.endpoint import client, throttle
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.faults import RequestFailed
from arcgen.endpoint.options import EndpointOptions
from arcgen.endpoint.replies import BadReply, json_reply
from tests.endpoint.asking import ask, ask_at_once, question, start_asking, wait_until
from tests.loopback import KEY
from tests.loopback_faults import FATAL, ODD, SPOILED, Response, choice, error

CURES = {
    "bad_key": "OPENAI_API_KEY",
    "unknown_model": "--model",
    "no_quota": "Add credit",
    "no_credit": "Add credit",
    "litellm_budget": "budget of this key",
    "azure_deployment": "name of your deployment",
    "responses_only": "Responses API",
    "small_context": "context is too small",
    "no_v1": "/v1.",
    "no_v1_lm_studio": "/v1.",
}


def test_a_reply_is_on_disk_before_it_is_returned_and_is_never_bought_again(server, connect, journal_path):
    server.reply = lambda _: "the answer"
    assert connect().ask("k", "describe", question(1), context=[1, "a"]) == "the answer"
    assert "the answer" in journal_path.read_text()
    resumed = connect()
    assert resumed.ask("k", "describe", question(1)) == "the answer"
    assert resumed.answered("describe") == {"k": [1, "a"]}
    assert resumed.answered("label") == {}
    assert len(server.requests) == 1


def test_only_parameters_that_the_user_set_are_sent(server, connect):
    ask(connect(), 1)
    ask(connect(model="m", reasoning_effort="low", extra_body={"top_k": 3}, stream=False), 2)
    plain, tuned = (request.body for request in server.requests)
    streamed = {"stream": True, "stream_options": {"include_usage": True}}
    assert plain == {"model": "gpt-5.6", "messages": question(1), **streamed}
    assert tuned == {"model": "m", "messages": question(2), "reasoning_effort": "low", "top_k": 3}


@pytest.mark.parametrize("fault", FATAL)
def test_a_wrong_setting_costs_one_request_however_many_workers_wait(server, connect, fault):
    server.fatal = fault
    outcomes = ask_at_once(connect(), range(64))
    assert all(isinstance(stop, Stopped) and CURES[fault] in str(stop) for stop in outcomes)
    assert len(server.requests) == 1


@pytest.mark.parametrize("response", [Response(200, "<html>Chat UI</html>"), Response(200, {"error": "?"})])
def test_a_url_that_is_not_the_api_is_named(server, connect, response):
    server.reply = lambda _: response
    assert all("OPENAI_BASE_URL" in str(stop) for stop in ask_at_once(connect(), range(16)))
    assert len(server.requests) == 3


def test_a_refused_connection_is_named(connect, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{unused.getsockname()[1]}/v1")
        with pytest.raises(Stopped, match=r"cannot connect.*server is running"):
            connect().check()


def test_a_fatal_fault_in_mid_run_stops_resumably(server, connect):
    endpoint = connect()
    first = ask(endpoint, 1)
    server.fatal = "no_quota"
    assert all(isinstance(stop, Stopped) for stop in ask_at_once(endpoint, range(2, 6)))
    assert ask(endpoint, 1) == first
    server.fatal = None
    assert all(isinstance(text, str) for text in ask_at_once(connect(), range(1, 6)))
    assert not server.repeated()


def test_a_slow_first_call_does_not_hold_the_other_workers(server, connect, monkeypatch):
    monkeypatch.setattr(throttle, "TRIAL_SECONDS", 0.05)
    everyone_is_in = threading.Barrier(8, timeout=30)
    server.reply = lambda _: str(everyone_is_in.wait())
    assert sorted(ask_at_once(connect(), range(8))) == list("01234567")


def test_the_check_is_paid_for_once_a_run_and_does_not_wait_for_a_slow_model(server, connect, monkeypatch):
    connect().check()
    connect().check()
    assert len(server.requests) == 1
    monkeypatch.setattr(client, "TRIAL_SECONDS", 0.05)
    server.seconds_per_call = 600
    slow = connect(model="slow")
    slow.check()
    assert slow.usage.calls == 1


@pytest.mark.parametrize("fault", ODD)
def test_an_answer_is_found_in_an_odd_reply(server, connect, fault):
    server.fault_share, server.faults = 1, [fault]
    server.reply = lambda _: '{"category": "right"}'
    assert json_reply(ask(connect()), "category") == {"category": "right"}


@pytest.mark.parametrize("fault", SPOILED)
def test_a_spoiled_reply_costs_that_attempt_only_and_is_not_bought_again(server, connect, fault):
    endpoint = connect()
    ask(endpoint, 1)
    server.fault_share, server.faults = 1, [fault]
    with pytest.raises(BadReply):
        json_reply(ask(endpoint, 2), "train")
    server.fault_share = 0
    assert ask(endpoint, 3)
    with pytest.raises(BadReply):
        json_reply(ask(connect(), 2), "train")
    assert len(server.requests) == 3


def test_a_refused_request_stops_a_job_that_has_never_worked_but_not_one_that_has(server, connect):
    server.reply = lambda request: error(400, "Unsupported value") if request.block["train"] == [0] else None
    with pytest.raises(Stopped, match=r"Unsupported value.*--extra-body"):
        ask(connect(), 0)
    endpoint = connect()
    ask(endpoint, 1)
    with pytest.raises(RequestFailed, match="Unsupported value"):
        ask(endpoint, 0)
    assert ask(endpoint, 2)


@pytest.mark.parametrize(
    "body",
    [
        {"choices": None},
        {"choices": [7]},
        {"choices": [{"message": "hi"}], "usage": {"prompt_tokens": "many"}},
        {"id": "x"},
        choice("hi", ["stop"]),
        choice("hi", "a reason of tomorrow"),
    ],
)
def test_a_completion_of_an_unknown_shape_is_a_failed_request(server, connect, body):
    server.reply = lambda _: Response(200, body)
    with pytest.raises(Stopped, match="did not finish the reply"):
        ask(connect())
    assert not connect().answered("describe")


def test_content_in_parts_and_broken_unicode_go_through(server, connect):
    parts = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "half \ud83d"}]
    server.reply = lambda _: Response(200, choice(parts))
    assert connect().ask("k", "quiz", [{"role": "user", "content": "half \ud83d"}]) == "half \ud83d"


def test_stop_starts_nothing_more_but_keeps_the_reply_in_flight(server, connect):
    released = threading.Event()
    server.reply = lambda _: "late" if released.wait(30) else None
    endpoint = connect(max_workers=1)
    (first,) = start_asking(endpoint, [1])
    wait_until(lambda: server.requests)
    (waiting,) = start_asking(endpoint, [2])
    endpoint.stop()
    assert isinstance(waiting.exception(30), Stopped)
    released.set()
    assert first.result(30) == ask(connect(), 1) == "late"
    assert len(server.requests) == 1


def test_a_journal_that_cannot_be_written_stops_the_spending(server, connect, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    endpoint = connect()
    monkeypatch.setattr("os.fsync", full_disk)
    assert all("No space left" in str(stop) for stop in ask_at_once(endpoint, range(8)))
    assert not server.requests


def test_the_key_is_in_no_error_and_no_journal(server, connect, journal_path, capsys):
    endpoint = connect()
    replies = iter([error(500, KEY), f"Your key is {KEY}.", error(400, f"{'.' * 280} {KEY}")])
    server.reply = lambda _: next(replies)
    assert ask(endpoint, 1) == "Your key is [hidden]."
    (bad,) = ask_at_once(endpoint, [2])
    server.reply = lambda _: error(401, f"Incorrect API key provided: {KEY[:8]}*******{KEY[-4:]}.")
    (stop,) = ask_at_once(endpoint, [3])
    seen = f"{bad} {stop} {journal_path.read_text()} {capsys.readouterr().err}"
    assert KEY[:8] not in seen and KEY[-4:] + "." not in seen


def test_credentials_in_the_base_url_are_sent_but_never_shown(server, connect, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url.replace("//", "//ann:p%40ss@") + "/?token=t0k3n")
    server.reply = lambda request: error(401, f"ann p@ss p%40ss {request.path} {request.authorization}")
    (stop,) = ask_at_once(connect(), [1])
    basic = base64.b64encode(b"ann:p@ss").decode()
    assert server.requests[0].authorization == f"Basic {basic}"
    assert server.requests[0].path == "/v1/chat/completions?token=t0k3n"
    assert server.url in str(stop)
    assert not any(secret in str(stop) for secret in ("ann", "p@ss", "p%40ss", "t0k3n", basic))


def test_a_stand_in_key_does_not_spoil_replies(server, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "x")
    server.reply = lambda _: "x = 1"
    assert ask(connect()) == "x = 1"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_BASE_URL", "localhost:8000/hunter2"),
        ("OPENAI_BASE_URL", "http://ann:hunter2/x@127.0.0.1/v1"),
        ("OPENAI_BASE_URL", "http://[hunter2/v1"),
        ("OPENAI_API_KEY", "hunter2\nmore"),
        ("OPENAI_API_KEY", "hunter2\u200b"),
    ],
)
def test_a_malformed_setting_is_named_without_quoting_it(connect, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name) as raised:
        connect()
    assert "hunter2" not in str(raised.value)


def test_no_endpoint_is_never_taken_to_mean_the_default_one():
    with pytest.raises(InputError, match="no endpoint is configured"):
        Endpoint(EndpointOptions(), None)
