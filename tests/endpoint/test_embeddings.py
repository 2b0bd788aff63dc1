from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from arcgen.core.errors import Stopped
from arcgen.endpoint import embeddings
from arcgen.endpoint.embeddings import DEFAULT_MODEL, LOCAL_MODEL, UNNAMED_MODEL, Embedder
from arcgen.endpoint.workers import WorkerPool
from tests.endpoint.asking import ask_at_once
from tests.loopback_faults import TRANSIENT, Response, error
from tests.loopback_model import embedding

SENTENCES = ["fill every closed box with red", "fill every closed box with blue", "stack shapes by height"]


@pytest.fixture
def local_calls(monkeypatch):
    """Stands in for the local model, which is a download."""
    calls = []
    model = SimpleNamespace(embed=lambda texts: calls.append(texts) or map(embedding, texts))
    monkeypatch.setattr(embeddings, "_local_model", lambda: model)
    return calls


def sent(server):
    return [
        text for request in server.of_job("embeddings") if request.finished for text in request.body["input"]
    ]


def test_vectors_are_of_unit_length_and_in_the_order_asked(connect):
    vectors = Embedder(connect()).embed([*SENTENCES, SENTENCES[0]])
    assert vectors[0] @ vectors[3] == pytest.approx(1)
    assert vectors[0] @ vectors[1] > 0.8 > 0.2 > vectors[0] @ vectors[2]


def test_each_sentence_is_paid_for_once_across_threads_faults_and_resumes(server, connect):
    embedder, pool = Embedder(connect()), WorkerPool(16)
    server.fault_share, server.faults = 0.3, TRANSIENT
    groups = [[f"rule {number + step}" for step in range(3)] for number in range(32)]
    first = [future.result(30) for future in [pool.submit(embedder.embed, group) for group in groups]]
    endpoint = connect()
    assert np.array_equal(first, list(map(Embedder(endpoint).embed, groups)))
    assert set(Counter(sent(server)).values()) == {1}
    assert endpoint.usage.to_json()["by_job"]["embeddings"]["input_tokens"] > 34


def test_requests_stay_within_the_limits_of_the_api(server, connect):
    texts = ["", " ", "\ud800", *map(str, range(2100)), *(f"{n} " + "1 " * 9000 for n in range(45))]
    assert len(Embedder(connect()).embed(texts)) == len(texts)
    assert all(request.finished for request in server.requests)


def test_a_server_that_takes_few_sentences_at_once_gets_smaller_requests(server, connect):
    server.reply = lambda request: error(413, "batch too large") if len(request.body["input"]) > 32 else None
    assert len(Embedder(connect()).embed(list(map(str, range(400))))) == 400
    assert sum(not request.finished for request in server.requests) <= 4


@pytest.mark.parametrize("rows", [[], [{"embedding": [0, 0]}], [{"embedding": "AAAA"}], [{}], None])
def test_unusable_vectors_stop_the_run(server, connect, rows):
    server.reply = lambda _: Response(200, {"data": rows})
    with pytest.raises(Stopped, match="vectors"):
        Embedder(connect(embed_model="named"))


@pytest.mark.parametrize("status", [400, 404, 501])
def test_the_local_model_steps_in_says_so_and_stays_for_the_run(server, connect, local_calls, capsys, status):
    server.embeddings_status = status
    assert Embedder(connect()).model == LOCAL_MODEL
    assert "serves no embeddings" in capsys.readouterr().err
    server.embeddings_status = 200
    resumed = Embedder(connect())
    resumed.embed(SENTENCES)
    assert resumed.model == LOCAL_MODEL and local_calls[-1] == SENTENCES
    assert not sent(server)


def test_a_run_that_began_with_the_endpoints_embeddings_never_falls_back(server, connect, local_calls):
    Embedder(connect())
    server.embeddings_status = 404
    resumed = Embedder(connect())
    with pytest.raises(Stopped):
        resumed.embed(SENTENCES)
    assert resumed.model == DEFAULT_MODEL and not local_calls


@pytest.mark.parametrize(("served", "name"), [("nomic-embed", "nomic-embed"), (DEFAULT_MODEL, UNNAMED_MODEL)])
def test_a_server_that_answers_with_another_model_is_not_taken_for_the_default(server, connect, served, name):
    def close_vectors(request):
        rows = [{"embedding": [9, number]} for number, _ in enumerate(request.body["input"])]
        return Response(200, {"model": served, "data": rows})

    server.reply = close_vectors
    assert Embedder(connect()).model == name
    resumed = Embedder(connect())
    resumed.embed(["more"])
    assert resumed.model == name
    assert [request.body["model"] for request in server.requests] == [DEFAULT_MODEL] * 2


def test_a_named_model_is_never_replaced(server, connect, local_calls):
    server.embeddings_status = 501
    with pytest.raises(Stopped, match="ARCGEN_EMBED_MODEL"):
        Embedder(connect(embed_model="named"))
    assert not local_calls


@pytest.mark.parametrize("fault", ["no_v1", "bad_key", "no_quota"])
def test_a_wrong_setting_is_not_mistaken_for_missing_embeddings(server, connect, local_calls, fault):
    server.fatal = fault
    with pytest.raises(Stopped):
        Embedder(connect())
    assert not local_calls and len(server.requests) <= 2


def test_embeddings_outlast_a_spent_budget_but_not_a_stop(connect):
    spent = connect(max_calls=1)
    embedder = Embedder(spent)
    ask_at_once(spent, range(2))
    spent.stop()
    assert len(embedder.embed(["paid for"])) == 1
    stopped = connect()
    stopped.stop()
    with pytest.raises(Stopped):
        Embedder(stopped).embed(["new"])


@pytest.mark.slow
def test_the_real_local_model_knows_a_paraphrase(server, connect):
    embedder = Embedder(connect(embed_model="local"))
    vectors = embedder.embed(
        ["Fill enclosed areas red.", "Paint closed regions red.", "Sort bars by height."]
    )
    assert vectors.shape == (3, 384)
    assert vectors[0] @ vectors[1] > 0.6 > vectors[0] @ vectors[2]
    assert not server.of_job("embeddings")
