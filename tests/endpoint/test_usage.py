"""Options, counts and budgets."""

import argparse
import json

import pytest

from arcgen.cli.endpoint import add_endpoint_arguments, endpoint_options
from arcgen.core.errors import InputError, Stopped
from arcgen.endpoint.options import EndpointOptions, Price
from arcgen.endpoint.usage import Budget, Usage
from tests.endpoint.asking import ask, ask_at_once, question
from tests.loopback import KEY
from tests.loopback_faults import Response, choice

USAGE = {
    "prompt_tokens": 1000,
    "completion_tokens": 400,
    "prompt_tokens_details": {"cached_tokens": 600},
    "completion_tokens_details": {"reasoning_tokens": 300},
}


def options(*flags, saved=None):
    parser = argparse.ArgumentParser(exit_on_error=False)
    add_endpoint_arguments(parser)
    return endpoint_options(parser.parse_args(flags), saved)


def test_flags_win_over_saved_settings_and_those_over_the_environment(server, monkeypatch):
    saved = json.dumps(options("--price", "1,2", "--max-calls", "5", "--model", "saved").to_json())
    monkeypatch.setenv("ARCGEN_MODEL", "environment")
    resumed = options("--max-calls", "9", saved=json.loads(saved))
    assert resumed == EndpointOptions(model="saved", price=Price(1, 2), max_calls=9)
    assert resumed.price.cost(1e6, 2e6) == 5
    assert options().model == "environment"
    assert KEY not in saved and server.url not in saved


@pytest.mark.parametrize(
    "flags",
    [
        ("--price", "3"),
        ("--price", "1,nan"),
        ("--timeout", "0"),
        ("--timeout", "1e300"),
        ("--max-cost", "5"),
        ("--max-workers", "100000"),
        ("--model", " "),
        ("--extra-body", "[1]"),
        ("--extra-body", '{"a": NaN}'),
        ("--extra-body", '{"stream": true}'),
        ("--extra-body", json.dumps({"api_key": KEY})),
    ],
)
def test_a_bad_flag_is_named(server, flags):
    with pytest.raises((InputError, argparse.ArgumentError), match=flags[0]):
        options(*flags)


def test_tokens_are_counted_by_job_across_resumes(server, connect, capsys):
    server.reply = lambda _: Response(200, choice("hi") | {"usage": USAGE})
    ask_at_once(connect(), range(2))
    endpoint = connect(price=Price(10, 100))
    endpoint.ask("other", "label", question(9))
    usage = endpoint.usage.to_json()
    assert usage["by_job"]["describe"] == {
        "calls": 2,
        "input_tokens": 2000,
        "cached_tokens": 1200,
        "output_tokens": 800,
        "reasoning_tokens": 600,
        "cost": 0.1,
    }
    assert (usage["calls"], usage["cost"]) == (3, 0.15)
    assert endpoint.usage.summary() == "3 calls, 3.0k in, 1.2k out, $0.15"
    endpoint.usage.show()
    assert "label 1 1,000 600 400 300 $0.0500" in " ".join(capsys.readouterr().out.split())


def test_max_calls_is_exact_with_many_workers_and_faults(server, connect):
    server.fault_share, server.faults, server.seconds_per_call = 0.3, ["server_error"], 0.01
    outcomes = ask_at_once(connect(max_calls=10), range(64))
    assert sum(request.finished for request in server.requests) == 10
    assert sum("--max-calls 10" in str(outcome) for outcome in outcomes) == 54


def test_a_budget_covers_the_whole_run_and_can_be_raised(server, connect):
    ask_at_once(connect(max_calls=3), range(8))
    with pytest.raises(Stopped, match="raise it"):
        ask(connect(max_calls=3), 9)
    ask_at_once(connect(max_calls=5), range(8))
    assert len(server.requests) == 5


def test_many_workers_overshoot_max_cost_by_less_than_one_call(server, connect):
    server.reply = lambda _: Response(200, choice("hi") | {"usage": USAGE})
    endpoint = connect(price=Price(10, 100), max_cost=0.98)
    outcomes = ask_at_once(endpoint, range(64))
    assert endpoint.usage.cost == pytest.approx(1.0)
    assert sum("--max-cost" in str(outcome) for outcome in outcomes) == 44


def test_max_cost_holds_when_the_server_counts_no_tokens(server, connect):
    server.reply = lambda _: Response(200, choice("x" * 3000))
    endpoint = connect(price=Price(0, 1000), max_cost=2.5)
    ask_at_once(endpoint, range(8))
    assert endpoint.usage.to_json()["estimated_calls"] == len(server.requests) == 3


def test_an_unusually_slow_call_is_not_taken_to_cost_as_little_as_the_quick_ones():
    options = EndpointOptions(price=Price(0, 100), max_cost=1, max_output_tokens=20_000)
    usage = Usage(options.price)
    usage.add("solve", {"calls": 1, "output_tokens": 100})
    budget = Budget(options, usage, from_now=False)
    assert budget.allows([("solve", False)] * 10)
    assert not budget.allows([("solve", True)])
