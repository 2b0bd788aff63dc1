"""Replies are bought once, and never pass for another model's without a word."""

import json
import shlex

from tests.loopback import Loopback

FLAGS = ("--model", "m", "--no-public")


def test_a_new_name_does_not_buy_the_same_replies_again(run, server, score):
    score(run, *FLAGS)
    paid, first = len(server.requests), run / "scores" / "m"
    refused = score(run, *FLAGS, "--name", "best")
    assert (refused.status, f"add --out {shlex.quote(str(first))}." in refused.err) == (2, True)
    assert list(first.parent.iterdir()) == [first]

    assert score(run, *FLAGS, "--name", "best", "--out", first).status == 0
    assert json.loads((first / "scores.json").read_text())["solver"] == "best"
    assert (len(server.requests), (first / "earlier").exists()) == (paid, False)

    assert score(run, *FLAGS, "--name", "low", "--reasoning-effort", "low").status == 0
    assert score(run, *FLAGS, "--name", "again", "--out", first.with_name("again")).status == 0
    assert len(server.requests) == 3 * paid


def test_another_server_may_have_another_model_under_the_same_name(run, server, score, monkeypatch):
    assert "another address" not in score(run, *FLAGS).out
    with Loopback(lambda _: "00\n00") as other:
        for name, value in other.env.items():
            monkeypatch.setenv(name, value)
        assert "other scores 0.0%" in score(run, *FLAGS, "--name", "other").out
        assert "Warning: Replies from a server at another address" in score(run, *FLAGS).out


def test_a_dry_run_beside_other_results_needs_no_endpoint(run, server, score, monkeypatch):
    score(run, *FLAGS)
    for name in server.env:
        monkeypatch.delenv(name)
    assert score(run, "--model", "other", "--no-public", "--dry-run").status == 0
