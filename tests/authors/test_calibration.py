"""The loop for difficulty, through whole runs against a model with a known bias."""

import json
from collections import Counter
from statistics import fmean
from time import monotonic

import pytest

from arcgen.core.seeds import derive_rng
from arcgen.core.tasks import area
from arcgen.endpoint.options import EndpointOptions
from arcgen.plan import Plan
from arcgen.plan.anchors import slot_from_anchor
from arcgen.run.lifecycle import generate, resume
from arcgen.run.settings import Settings
from tests.loopback import Loopback
from tests.run.runs import report_of, use


def sizes(shapes):
    return tuple(sorted(map(tuple, shapes)))


def histograms(grids):
    return sorted(sorted(Counter(cell for row in grid for cell in row).values()) for grid in grids)


class Biased:
    """Writes tasks `bias` levels harder than asked, and rates truly. It knows a slot by its sizes."""

    def __init__(self, reference, count, bias):
        self.bias, self.reference, self.asked, self.rated_anchors = bias, reference, {}, []
        by_size = sorted(
            reference.tasks, key=lambda key: sum(area(p.input) for p in reference.tasks[key].pairs)
        )
        slots = (slot_from_anchor(reference, key, derive_rng(key)) for key in by_size)
        fitting = (s for s in slots if s.level in (2, 3, 4) and s.shape_relation == "same_size")
        self.slots = dict(list({sizes(slot.train_input_shapes): slot for slot in fitting}.items())[:count])

    def __call__(self, request):
        if request.job == "program":
            self.asked[sizes(request.block["slot"]["train_input_shapes"])] = request.block["slot"]["level"]
        if request.job != "label":
            return None
        inputs = [pair["input"] for pair in request.block["train"]]
        key = sizes((len(grid), len(grid[0])) for grid in inputs)
        anchor = self.reference.tasks[self.slots[key].anchor]
        level = min(5, self.asked[key] + self.bias)
        if histograms(inputs) == histograms(pair.input for pair in anchor.train):
            self.rated_anchors.append((inputs, anchor))
            level = self.slots[key].level
        rating = {"level": level, "solve_chance": 118 - 23 * level}
        return json.dumps({"category": "geometric", "mechanic": "other", **rating})

    def true_gap(self):
        return fmean(self.asked[key] + self.bias - slot.level for key, slot in self.slots.items())

    def run(self, **options):
        plan = Plan(tuple(self.slots.values()), "file")
        return generate(plan, Settings(secret="test", endpoint=EndpointOptions(**options)))


def test_a_sample_is_rated_blind_beside_disguised_anchors_and_never_paid_for_twice(reference, monkeypatch):
    model = Biased(reference, 6, bias=0)
    with Loopback(model) as server:
        use(server, monkeypatch)
        stopped = model.run(max_calls=10, max_workers=1)
        outcome = resume(stopped.folder.path, max_calls=100)
    assert stopped.stopped and not outcome.stopped and not server.repeated()
    assert all(request.block.keys() == {"job", "train", "test_shapes"} for request in server.of_job("label"))
    assert model.rated_anchors
    for inputs, anchor in model.rated_anchors:
        assert not {"".join(grid) for grid in inputs} & {
            "".join(str(cell) for row in pair.input for cell in row) for pair in anchor.train
        }
    report = report_of(outcome.folder.path)
    rated = [slot for slot in report["slot_provenance"].values() if "rating" in slot]
    assert rated
    for slot in rated:
        assert slot["rating"]["level"] == model.asked[sizes(slot["train_input_shapes"])]
        assert slot["anchor_rating"]["level"] == slot["level"]
    assert report["usage"]["by_job"]["rate"]["calls"] == len(server.of_job("label"))


def test_a_slow_rater_holds_back_the_second_wave(reference, monkeypatch):
    model = Biased(reference, 24, bias=0)

    def reply(request):
        if request.job == "label":
            # Long enough for the tasks that are not rated to finish and make room.
            server.closing.wait(server.of_job("label")[0].started + 3 - monotonic())
        return model(request)

    with Loopback(reply) as server:
        use(server, monkeypatch)
        model.run()
    later, ratings = server.of_job("ideas")[2:], server.of_job("label")
    assert later and min(request.started for request in later) > min(one.ended for one in ratings)


@pytest.mark.slow
def test_a_model_that_misses_by_a_whole_level_ends_near_the_anchors(reference, monkeypatch):
    model = Biased(reference, 96, bias=1)
    with Loopback(model) as server:
        use(server, monkeypatch)
        outcome = model.run()
    assert outcome.task_count == 96 and abs(model.true_gap()) < 0.35
    assert len(server.of_job("ideas")) < 96 / 4
