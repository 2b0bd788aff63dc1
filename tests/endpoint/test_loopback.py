"""The test server's own promises, on which other tests and the benchmarks rest."""

import json
import random

import pytest

from arcgen.core.tasks import Task, area
from arcgen.endpoint.replies import python_reply
from arcgen.gates.proof import Accepted, check_typed, prove
from arcgen.plan.anchors import slot_from_anchor
from arcgen.rules.program.rule import ProgramRule
from arcgen.sets.reference import load_reference
from tests import synthetic
from tests.endpoint.asking import ask, question
from tests.helpers import DATA
from tests.loopback_model import Model


def first_idea(model, slot):
    return json.loads(model.answer({"job": "ideas", "slots": [slot]}))["rules"][0]


def program(model, slot, idea):
    return python_reply(model.answer({"job": "program", "slot": slot, "idea": idea}))


def test_a_recorded_program_is_replayed_once_and_an_idea_always_gives_the_same_program():
    slot = json.loads((DATA / "programs/slots.jsonl").read_text().splitlines()[0])
    model = Model(0)
    recorded, retry = first_idea(model, slot), first_idea(model, slot)
    assert program(model, slot, recorded).strip() == (DATA / "programs/s00.txt").read_text().strip()
    assert program(model, slot, retry) == program(Model(1), slot, retry) != program(model, slot, recorded)


def extremes(tasks):
    measures = [
        lambda task: max(area(pair.input) for pair in task.pairs),
        lambda task: max(area(pair.output) for pair in task.pairs),
        lambda task: len(task.palette),
        lambda task: task.density / len(task.palette),
        lambda task: len({area(p.input) for p in task.pairs}) - len({area(p.output) for p in task.pairs}),
    ]
    return {min(tasks, key=lambda key: measure(tasks[key])) for measure in measures}


@pytest.mark.parametrize("choose", [extremes, pytest.param(list, marks=pytest.mark.slow)])
def test_synthetic_tasks_fill_their_slots_and_pass_the_gates(choose):
    reference, model, accepted = load_reference(), Model(0), Accepted()
    for anchor in sorted(choose(reference.tasks)):
        slot = slot_from_anchor(reference, anchor, random.Random(anchor))
        request = slot.for_request()
        proof = prove(ProgramRule(program(model, request, synthetic.idea(anchor))), slot, seed=0)
        accepted.check(proof.task, proof.rule)
        accepted.add(anchor, proof.task, proof.rule)
        assert proof.task.density == pytest.approx(slot.density, abs=0.2)
        typed = Task.from_json(json.loads(model.answer({"job": "grids", "slot": request})))
        assert check_typed(typed, slot).task.palette == set(slot.palette)


def test_a_call_that_is_paid_for_twice_is_noticed(server, connect):
    endpoint = connect()
    ask(endpoint, 1)
    endpoint.ask("another key", "describe", question(1))
    assert server.repeated() == server.requests[1:] != []
    assert 0 < server.busy_share(workers=2) <= 0.5
