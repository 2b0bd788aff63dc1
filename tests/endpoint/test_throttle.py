"""Riding out faults that pass."""

import re
import threading
import time
from email.utils import formatdate

import pytest

from arcgen.core.errors import Stopped
from arcgen.endpoint import throttle
from arcgen.endpoint.faults import RequestFailed
from tests.endpoint.asking import ask, ask_at_once, start_asking, wait_until
from tests.loopback_faults import TRANSIENT, error


def rate_limit(retry_after):
    return error(429, "Slow down.", headers={"Retry-After": retry_after})


@pytest.mark.parametrize("streams", [True, False])
def test_no_transient_fault_reaches_the_caller(server, connect, streams):
    endpoint = connect()
    server.reply, server.streams = lambda _: "whole", streams
    ask(endpoint, -1)
    server.fault_share, server.faults = 0.6, TRANSIENT
    assert set(ask_at_once(endpoint, range(100))) == {"whole"}
    assert {request.fault for request in server.requests} == {None, *TRANSIENT}
    usage = endpoint.usage.to_json()
    assert usage["calls"] - usage["unanswered_calls"] == 101
    assert not server.repeated()


@pytest.mark.parametrize("fault", ["error_in_200", "aborted", "no_choices"])
def test_a_failure_inside_a_200_backs_off(server, connect, monkeypatch, fault):
    monkeypatch.setattr(throttle, "FIRST_WAIT_SECONDS", 400)
    monkeypatch.setattr(throttle, "LONGEST_WAIT_SECONDS", 400)
    endpoint = connect()
    ask(endpoint, -1)
    server.fault_share, server.faults = 1, [fault]
    start_asking(endpoint, [0])
    wait_until(lambda: "waiting" in endpoint.status())
    endpoint.stop()
    assert len(server.requests) == 2


def test_a_402_with_retry_after_is_a_rate_limit(server, connect):
    server.reply = lambda _: error(402, "Insufficient credits.", headers={"Retry-After": "300"})
    endpoint = connect()
    start_asking(endpoint, [0])
    wait_until(lambda: "rate limit: waiting" in endpoint.status())
    endpoint.stop()
    assert endpoint.usage.calls == 0


def test_a_long_call_that_fails_is_paid_for_three_times_at_most(server, connect, monkeypatch):
    monkeypatch.setattr(throttle, "LONG_CALL_SECONDS", 0)
    endpoint = connect()
    ask(endpoint, -1)
    server.fault_share, server.faults = 1, ["cut_body"]
    with pytest.raises(RequestFailed, match="dropped"):
        ask(endpoint)
    assert len(server.requests) == endpoint.usage.calls == 1 + 3


def test_requests_that_all_fail_stop_the_rest(server, connect):
    endpoint = connect()
    ask(endpoint, -1)
    server.reply = lambda _: error(400, "No.")
    stops = [ask_at_once(endpoint, [number])[0] for number in range(6)]
    assert [isinstance(stop, RequestFailed) for stop in stops] == [True, True, False, False, False, False]
    assert len(server.requests) == 1 + 3


def test_a_timeout_is_tried_a_few_times_and_then_names_its_flag(server, connect):
    server.fault_share, server.faults, server.stall_seconds = 1, ["timeout"], 600
    with pytest.raises(Stopped, match=r"silent for 0\.05 s.*--timeout"):
        ask(connect(timeout=0.05))
    wait_until(lambda: len(server.requests) == 4)


def test_a_server_that_never_recovers_stops_the_run(server, connect, capsys):
    server.fault_share, server.faults = 1, ["server_error"]
    assert all("HTTP 500" in str(stop) for stop in ask_at_once(connect(), range(16)))
    assert len(server.requests) == 8
    assert capsys.readouterr().err.count("waiting") == 1


def test_retry_after_holds_every_worker(server, connect):
    endpoint = connect()
    ask(endpoint, -1)
    replies = iter([rate_limit("0.3")])
    server.reply = lambda _: next(replies, None)
    (limited,) = start_asking(endpoint, [0])
    wait_until(lambda: endpoint.status() or limited.done())
    ask_at_once(endpoint, range(1, 5))
    limited.result(30)
    _, refused, *later = server.requests
    assert min(request.started for request in later) >= refused.ended + 0.3


@pytest.mark.parametrize("as_date", [False, True])
def test_a_wait_of_minutes_is_shown_and_stop_wakes_it(server, connect, as_date):
    server.reply = lambda _: rate_limit(formatdate(time.time() + 300, usegmt=True) if as_date else "300")
    endpoint = connect()
    (waiting,) = start_asking(endpoint, [0])
    wait_until(lambda: re.search(r"rate limit: waiting (29\d|300) s", endpoint.status()))
    endpoint.stop()
    assert isinstance(waiting.exception(30), Stopped)
    assert len(server.requests) == 1


def test_a_wait_of_hours_is_not_begun(server, connect):
    server.reply = lambda _: rate_limit("7200")
    with pytest.raises(Stopped, match="rate limit"):
        ask(connect())


@pytest.mark.parametrize("retry_after", ["0", "soon", "nan"])
def test_an_endless_rate_limit_runs_out_of_patience(server, connect, monkeypatch, retry_after):
    monkeypatch.setattr(throttle, "PATIENCE_SECONDS", 0.05)
    server.reply = lambda _: rate_limit(retry_after)
    with pytest.raises(Stopped, match="rate limit"):
        ask(connect())


def test_a_burst_of_rate_limits_halves_the_concurrency_once_and_it_recovers(server, connect):
    endpoint = connect(max_workers=16)
    ask(endpoint, -1)
    burst, released = threading.Barrier(16, timeout=30), threading.Event()

    def reply(request):
        if server.requests.index(request) <= 16:
            burst.wait()
            return rate_limit("0.05")
        released.wait(30)
        return None

    server.reply = reply
    calls = start_asking(endpoint, range(16))
    wait_until(lambda: len(server.requests) >= 25 and "waiting" not in endpoint.status())
    assert endpoint.status() == "slowed to 8 at once"
    assert len(server.requests) == 25
    released.set()
    assert all(call.result(30) for call in calls)
    ask_at_once(endpoint, range(16, 32))
    assert endpoint.status() == ""


def test_max_workers_bounds_the_calls_in_flight(server, connect):
    server.seconds_per_call = 0.02
    ask_at_once(connect(max_workers=3), range(20))
    assert 1 < server.most_at_once() <= 3
