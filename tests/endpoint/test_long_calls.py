"""Streaming, silence, and what a call that gives no reply may cost."""

import json
import socket
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arcgen.core.errors import Stopped
from arcgen.core.journal import peek
from arcgen.endpoint import throttle
from arcgen.endpoint.completions import Completion
from arcgen.endpoint.faults import Fault, Kind, server_fault
from arcgen.endpoint.ledger import forgiven
from arcgen.endpoint.options import EndpointOptions, Price
from arcgen.endpoint.replies import BadReply
from tests.endpoint.asking import ask, ask_at_once, question, start_asking, wait_until
from tests.loopback_faults import SPOILED, Response, choice, error

PRICE = Price(10, 100)
USAGE = {"prompt_tokens": 1000, "completion_tokens": 400}


def test_a_reply_may_take_longer_than_the_timeout_while_it_keeps_coming(server, connect):
    server.reply, server.seconds_between_events = lambda _: "one\u2028two\nthree", 0.2
    endpoint = connect(timeout=1)
    assert ask(endpoint) == "one\u2028two\nthree"
    assert endpoint.usage.to_json()["input_tokens"] == server.requests[0].usage["prompt_tokens"]
    assert len(server.requests) == 1


@pytest.mark.parametrize("fault", ["timeout", "stalled", "dropped", "aborted", "error_in_mid_stream"])
def test_a_call_that_may_have_been_billed_counts_against_max_calls(server, connect, fault):
    server.fault_share, server.faults, server.stall_seconds = 1, [fault], 600
    outcomes = ask_at_once(connect(max_calls=3, timeout=0.2), range(8))
    assert all("--max-calls 3" in str(stop) for stop in outcomes)
    wait_until(lambda: len(server.requests) == 3)
    assert connect().usage.to_json()["unanswered_calls"] == 3


def test_a_lost_reply_counts_against_max_cost_as_a_whole_one(server, connect):
    server.reply = lambda _: Response(200, choice("hi") | {"usage": USAGE})
    endpoint = connect(price=Price(0, 100), max_cost=0.1)
    ask(endpoint, 1)
    server.fault_share, server.faults = 1, ["cut_body"]
    with pytest.raises(Stopped, match="--max-cost"):
        ask(endpoint, 2)
    assert (len(server.requests), endpoint.usage.cost) == (3, pytest.approx(0.12))


def test_a_call_that_was_out_when_the_process_ended_is_counted(server, connect):
    server.seconds_per_call = 600
    start_asking(connect(), [1])
    wait_until(lambda: server.requests)
    with pytest.raises(Stopped, match="--max-calls 1"):
        ask(connect(max_calls=1))


def test_under_max_cost_a_slow_first_call_does_not_hold_back_the_rest(server, connect, monkeypatch):
    monkeypatch.setattr(throttle, "TRIAL_SECONDS", 0.05)
    everyone_is_in = threading.Barrier(8, timeout=30)
    server.reply = lambda _: str(everyone_is_in.wait())
    endpoint = connect(price=Price(1.25, 10), max_cost=10)
    assert sorted(ask_at_once(endpoint, range(8))) == list("01234567")


def test_a_silent_connection_is_kept_alive(server, connect, monkeypatch):
    seen, usual = [], socket.socket.setsockopt
    monkeypatch.setattr(socket.socket, "setsockopt", lambda *call: seen.append(call[1:]) or usual(*call))
    ask(connect())
    assert (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1) in seen


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("stream", "Your organization must be verified to stream this model."),
        ("stream_options", "Unknown parameter: stream_options"),
        ("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
    ],
)
def test_a_field_that_the_server_refuses_is_dropped_at_no_cost(server, connect, field, message):
    server.refuses = {field: message}
    endpoint = connect(max_output_tokens=500)
    assert all(isinstance(text, str) for text in ask_at_once(endpoint, range(4)))
    assert [field in request.body for request in server.requests] == [True] + [False] * 4
    assert 500 in server.requests[-1].body.values()
    assert endpoint.usage.calls == 4


@pytest.mark.parametrize(("served", "cost"), [("flex", 0.025), ("default", 0.05)])
def test_only_a_call_served_as_flex_costs_half(server, connect, served, cost):
    server.reply = lambda _: Response(200, choice("hi") | {"usage": USAGE, "service_tier": served})
    ask(connect(service_tier="flex"))
    resumed = connect(price=PRICE)
    ask(resumed)
    assert [request.body["service_tier"] for request in server.requests] == ["flex"]
    assert resumed.usage.cost == pytest.approx(cost)


@pytest.mark.parametrize(
    "written", [{"prompt_tokens_details": {"cache_write_tokens": 800}}, {"cache_creation_input_tokens": 800}]
)
def test_a_cache_write_costs_a_quarter_more(server, connect, written):
    server.reply = lambda _: Response(200, choice("hi") | {"usage": USAGE | written})
    endpoint = connect(price=PRICE)
    ask(endpoint)
    assert endpoint.usage.cost == pytest.approx(0.052)


def test_the_request_is_kept_with_its_reply(server, connect, journal_path):
    ask(connect(reasoning_effort="low"), 1)
    [entry] = peek(journal_path, "reply")
    assert entry["request"] == server.requests[0].body
    assert entry["request"]["messages"] == question(1)


@pytest.mark.parametrize(
    "cut",
    [
        Response(200, SPOILED["truncated"]),
        Response(200, SPOILED["only_reasoning"]),
        "<think>never ends",
        error(400, "Could not finish the message because max_tokens or model output limit was reached."),
    ],
)
def test_a_cut_reply_is_asked_again_once_the_limit_is_higher(server, connect, journal_path, cut):
    server.reply = lambda _: cut
    for limit in (100, 100, 50):
        with pytest.raises(BadReply, match="--max-output-tokens"):
            ask(connect(max_output_tokens=limit))
    for limit, keys in [(100, set()), (200, {"0"})]:
        assert forgiven(peek(journal_path, "reply"), EndpointOptions(max_output_tokens=limit)) == keys
    server.reply = lambda _: "whole"
    raised = connect(max_output_tokens=200)
    assert not raised.answered("describe")
    assert ask(raised) == ask(connect(max_output_tokens=900)) == "whole"
    assert len(server.requests) == 2


def test_a_failure_that_the_first_release_kept_as_a_reply_is_asked_again(server, connect, journal_path):
    problems = [
        "the reply is empty",
        "the server reported an error (HTTP 200: Provider returned error)",
        "a content filter refused the request (HTTP 503: moderation is down)",
        "a content filter refused the request (HTTP 400: flagged)",
        None,
    ]
    old = {"kind": "reply", "job": "describe", "model": "m", "context": None, "usage": {"calls": 1}}
    entries = [old | {"key": str(key), "text": "old", "problem": why} for key, why in enumerate(problems)]
    journal_path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    server.reply = lambda _: "new"
    assert list(map(str, ask_at_once(connect(), range(5)))) == [*["new"] * 3, "the model refused", "old"]
    assert forgiven(entries, EndpointOptions()) == {"0", "1", "2"}


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (503, {"message": "Your input was flagged", "code": "content_filter"}, Kind.SERVER),
        (200, {"message": "moderation timed out"}, Kind.FAILED),
        (200, {"message": "Provider returned error", "code": "408"}, Kind.SERVER),
        (403, {"message": "This model requires moderation, and your input was flagged"}, Kind.FILTERED),
        (400, {"message": "The chatCompletion operation does not work with this model"}, Kind.NOT_CHAT),
        (404, {"message": "This is not a chat model"}, Kind.NOT_CHAT),
        (400, {"message": "litellm.ContextWindowExceededError"}, Kind.CONTEXT),
        (
            400,
            {"message": "Provider returned error", "metadata": {"raw": "prompt is too long"}},
            Kind.CONTEXT,
        ),
    ],
)
def test_an_error_is_named_by_its_status_and_its_words(status, body, kind):
    assert server_fault(status, body).kind is kind


NAMES = st.sampled_from(["choices", "delta", "message", "content", "finish_reason", "error", "code", "type"])
VALUES = st.recursive(
    st.sampled_from([None, 1, "", "stop", "text"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=8,
)


@given(st.lists(st.dictionaries(NAMES, VALUES, max_size=2), max_size=3))
def test_no_stream_is_an_attempt_without_a_known_ending(parts):
    completion = Completion()
    try:
        for part in parts:
            completion.add(part)
        completion.problem(0)
    except Fault:
        return
    assert '"finish_reason": "stop"' in json.dumps(parts)
