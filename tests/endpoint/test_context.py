"""A server that shortens prompts without a word."""

import re

import pytest

from arcgen.core.errors import Stopped
from arcgen.endpoint.replies import BadReply
from tests.loopback_faults import Response, choice

ROW = "0123456789" * 3 + "\n"


def digit_by_digit(text):
    """As Qwen's and Gemma's tokenizers count."""
    return len(re.findall(r"\d|[a-zA-Z]+|\n", text))


def ask_rows(endpoint, rows):
    return endpoint.ask(str(rows), "solve", [{"role": "user", "content": f"{ROW * rows} "}])


@pytest.fixture
def small(server):
    server.count_tokens, server.truncates = digit_by_digit, True
    return server


@pytest.mark.parametrize(
    ("is_ollama", "context", "rows"),
    [(True, 4096, 281), (True, 4096, 133), (True, 3333, 110), (False, 4096, 133), (False, 3000, 100)],
)
def test_a_reply_to_a_cut_prompt_is_never_used(small, connect, is_ollama, context, rows):
    small.is_ollama, small.context_tokens, small.reply = is_ollama, context, lambda _: "to a part"
    with pytest.raises(Stopped, match=r"cut a prompt to \d+ tokens.*OLLAMA_CONTEXT_LENGTH"):
        ask_rows(connect(), rows)
    small.context_tokens, small.reply = 16384, lambda _: "to the whole"
    resumed = connect()
    assert ask_rows(resumed, rows) == "to the whole"
    assert resumed.usage.calls == len(small.requests)


def test_a_prompt_cut_to_half_shows_after_a_longer_count_too(small, connect):
    small.context_tokens = 4096
    endpoint = connect()
    ask_rows(endpoint, 120)
    small.count_tokens = lambda text: 2050 if digit_by_digit(text) > 4096 else digit_by_digit(text)
    with pytest.raises(Stopped, match="cut a prompt to 2050"):
        ask_rows(endpoint, 135)


def test_reasoning_that_pushes_the_prompt_out_of_the_context_is_noticed(small, connect):
    small.is_ollama, small.context_tokens, small.reply = True, 4096, lambda _: "hm " * 2000
    endpoint = connect()
    assert ask_rows(endpoint, 60)
    with pytest.raises(Stopped, match="did not fit"):
        ask_rows(endpoint, 100)
    assert list(connect().answered("solve")) == ["60"]


@pytest.mark.parametrize(("context", "truncates"), [(None, False), (3000, False), (3000, True)])
def test_a_count_that_is_round_by_chance_costs_one_short_call(small, connect, context, truncates):
    small.context_tokens, small.truncates = context, truncates
    assert ask_rows(connect(), 66) == ask_rows(connect(), 66)
    asked, probe = small.requests
    assert (asked.usage["prompt_tokens"], probe.body["max_tokens"]) == (2046, 16)
    assert ROW not in probe.prompt


@pytest.mark.parametrize(
    ("written", "limit", "raised"),
    [(3476, None, Stopped), (3476, 9000, Stopped), (3476, 3476, BadReply), (2000, None, BadReply)],
)
def test_a_reply_that_fills_a_small_context_is_no_attempt(server, connect, written, limit, raised):
    usage = {"prompt_tokens": 4096 - written, "completion_tokens": written}
    server.reply = lambda _: Response(200, choice("Let me", "length") | {"usage": usage})
    with pytest.raises(raised):
        ask_rows(connect(max_output_tokens=limit), 20)
    assert bool(connect(max_output_tokens=limit).answered("solve")) == (raised is BadReply)


def test_a_reply_that_a_stop_left_in_doubt_is_asked_again(small, connect):
    small.context_tokens = 4096
    with pytest.raises(Stopped, match="--max-calls"):
        ask_rows(connect(max_calls=1), 133)
    assert not connect().answered("solve")
