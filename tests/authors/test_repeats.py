import json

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


def test_the_judge_sees_earlier_rules_of_the_same_mechanic_however_they_are_worded(monkeypatch):
    mechanics = ["rotation", "scaling"] * 4
    slots = [slot | {"mechanic": name} for slot, name in zip(small_plan(8)["slots"], mechanics, strict=True)]
    with Loopback() as server:
        use(server, monkeypatch)
        generate(plan_from_json({"slots": slots}, "plan"), Settings(endpoint=EndpointOptions(max_calls=3)))
    [asked], [judged] = server.of_job("ideas"), server.of_job("judge")
    ideas = json.loads(asked.reply)["rules"]
    mechanic_of = dict(zip(ideas, (slot["mechanic"] for slot in asked.block["slots"]), strict=True))
    assert [rule["new"] for rule in judged.block["rules"]] == ideas[1:]
    for rule in judged.block["rules"]:
        before = ideas[: ideas.index(rule["new"])]
        alike = {idea for idea in before if mechanic_of[idea] == mechanic_of[rule["new"]]}
        assert alike <= set(rule["earlier"]) <= set(before) and len(rule["earlier"]) <= len(alike) + 1
