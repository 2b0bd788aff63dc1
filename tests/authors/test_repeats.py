import json
import threading

import pytest

from arcgen.authors.model.excluded import ExcludedSentences
from arcgen.endpoint.options import EndpointOptions
from arcgen.plan import plan_from_json
from arcgen.run.lifecycle import generate
from arcgen.run.settings import Settings
from tests.helpers import DATA
from tests.loopback import Loopback
from tests.run.runs import generate_small, report_of, small_plan, use

FIRST = "Every tall tower leans over to its left side and lies down flat there."
CLOSE = "Every tall tower leans over to its right side and lies down flat there."
FAR = "Topple each tower."


def reasons_after(second, verdict, monkeypatch, **settings):
    """Why the first round of a two-slot run rejects, if the judge says this of the second idea."""

    def reply(request):
        if len(server.of_job(request.job)) > 1:
            return None
        return {"ideas": json.dumps({"rules": [FIRST, second]}), "judge": verdict}.get(request.job)

    with Loopback(reply) as server:
        use(server, monkeypatch)
        report = report_of(generate_small(2, **settings).folder.path)
    written = [request.block["idea"] for request in server.of_job("program")]
    reasons = report["dedup_summary"]["round_history"][0]["reasons"]
    assert FIRST in written and (second in written) == (not reasons)
    return reasons


@pytest.mark.parametrize(
    ("second", "verdict", "is_repeat"),
    [
        (FAR, '{"repeats": [1]}', True),
        (CLOSE, '{"repeats": [0]}', False),
        (CLOSE, "I cannot say.", True),
        (FAR, '{"repeats": [7]}', False),
        (FAR, '{"repeats": [2]}', False),
    ],
)
def test_the_judge_decides_and_without_a_verdict_the_cosine_does(second, verdict, is_repeat, monkeypatch):
    assert reasons_after(second, verdict, monkeypatch) == ({"similar_wording": 1} if is_repeat else {})


def test_a_threshold_that_the_user_gave_is_final(monkeypatch):
    assert reasons_after(CLOSE, '{"repeats": [0]}', monkeypatch, dedup_threshold=0.8) == {
        "similar_wording": 1
    }


def test_an_excluded_rule_is_known_in_other_words(reference):
    excluded = ExcludedSentences(reference.descriptions.values())
    for sentence in reference.descriptions.values():
        excluded.add(sentence)

    def known(name, field):
        return [json.loads(line)[field] in excluded for line in (DATA / name).read_text().splitlines()]

    assert sum(known("eval_labels_second.jsonl", "description")) >= 95
    assert sum(known("ideas.jsonl", "idea")) <= 6


def judged_block(slots, monkeypatch):
    """The judge's request for the last of two batches, and all ideas with their mechanics, oldest first."""

    def reply(request):
        if request.job == "ideas" and request is not server.of_job("ideas")[0]:
            first_judged.wait(10)
        if request.job == "judge":
            first_judged.set()

    first_judged = threading.Event()
    with Loopback(reply) as server:
        use(server, monkeypatch)
        generate(plan_from_json({"slots": slots}, "plan"), Settings(endpoint=EndpointOptions(max_calls=24)))
    mechanic_of = {
        idea: slot["mechanic"]
        for asked in server.of_job("ideas")[:2]
        for idea, slot in zip(json.loads(asked.reply)["rules"], asked.block["slots"], strict=True)
    }
    return server.of_job("judge")[1].block, mechanic_of


def test_the_judge_sees_earlier_rules_of_the_same_mechanic_once_each_and_in_order(monkeypatch):
    mechanics = ["rotation"] * 13 + ["scaling"] * 3
    slots = [slot | {"mechanic": name} for slot, name in zip(small_plan(16)["slots"], mechanics, strict=True)]
    block, mechanic_of = judged_block(slots, monkeypatch)
    ideas, listed = list(mechanic_of), list(block["rules"].values())
    assert [block["rules"][str(number)] for number in block["new"]] == ideas[8:]
    assert listed == [idea for idea in ideas if idea in listed]
    asked_about = {mechanic_of[idea] for idea in ideas[8:]}
    assert {idea for idea in ideas if mechanic_of[idea] in asked_about} <= set(listed)


def test_a_batch_of_ideas_keeps_to_few_mechanics(monkeypatch):
    mechanics = ["rotation", "scaling"] * 8
    slots = [slot | {"mechanic": name} for slot, name in zip(small_plan(16)["slots"], mechanics, strict=True)]
    _, mechanic_of = judged_block(slots, monkeypatch)
    asked = list(mechanic_of.values())
    assert len(set(asked[:8])) == len(set(asked[8:])) == 1
