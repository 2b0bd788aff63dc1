"""The protocol against a real server. Its model is far too small to see a rule, which must end clearly."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from arcgen.core.journal import Journal, peek
from arcgen.core.tasks import area
from arcgen.core.taxonomy import CATEGORIES, MECHANICS
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.embeddings import DEFAULT_MODEL, LOCAL_MODEL, Embedder
from arcgen.endpoint.options import EndpointOptions
from arcgen.endpoint.replies import BadReply
from arcgen.sets.public import EVALUATION_SET, load_public
from tests.helpers import run_script
from tests.llama_server import convert_model, llama_server

pytestmark = pytest.mark.llama

SHORT_REPLIES = {"max_tokens": 80, "temperature": 0}
QUESTION = [{"role": "user", "content": "What is the capital of France? Answer in one word."}]
KEY = "sk-llama-7c41e09b5d2f"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return convert_model(tmp_path_factory.mktemp("llama") / "smollm2.gguf")


@pytest.fixture(scope="module")
def server(model):
    with llama_server(model, "-c", 8192, "--embeddings", "--pooling", "mean") as env:
        yield env


@pytest.fixture(scope="module")
def cramped_server(model):
    """A small context, no embeddings, and a key."""
    with llama_server(model, "-c", 256, "--api-key", KEY) as env:
        yield env | {"OPENAI_API_KEY": KEY}


@pytest.fixture
def small_tasks(tmp_path):
    tasks = sorted(load_public(EVALUATION_SET).values(), key=lambda t: sum(area(p.output) for p in t.train))
    tasks = [task for task in tasks if all(area(pair.input) <= 25 for pair in task.train)][:2]
    (tmp_path / "small.json").write_text(json.dumps({f"t{n}": t.to_json() for n, t in enumerate(tasks)}))
    return tmp_path / "small.json"


def constrained(**properties):
    """llama.cpp enforces a schema, which gets a well-formed answer out of any model."""
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    form = {"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}}
    return "--extra-body", json.dumps(SHORT_REPLIES | form)


def endpoint_at(env, monkeypatch, journal=None, **options):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return Endpoint(EndpointOptions(extra_body=SHORT_REPLIES, **options), journal)


@pytest.mark.parametrize("stream", [True, False])
def test_the_converted_model_talks_sense_and_its_tokens_are_counted(server, monkeypatch, stream):
    endpoint = endpoint_at(server, monkeypatch, stream=stream)
    assert "Paris" in endpoint.ask("capital", "quiz", QUESTION)
    usage = endpoint.usage.to_json()
    assert usage["input_tokens"] > 10 and usage["output_tokens"] > 0 and "estimated_calls" not in usage


def test_a_cut_reply_is_asked_again_under_a_higher_limit(server, monkeypatch, journal_path):
    with Journal(journal_path) as journal, pytest.raises(BadReply, match="cut off"):
        endpoint_at(server, monkeypatch, journal, max_output_tokens=1).ask("capital", "quiz", QUESTION)
    with Journal(journal_path) as journal:
        raised = endpoint_at(server, monkeypatch, journal, max_output_tokens=60)
        assert "Paris" in raised.ask("capital", "quiz", QUESTION)
    assert [entry["request"]["stream"] for entry in peek(journal_path, "reply")] == [True, True]


def test_a_count_like_a_cut_is_cleared_by_a_probe(server, monkeypatch):
    def count(words):
        endpoint = endpoint_at(server, monkeypatch, max_output_tokens=1)
        with suppress(BadReply):
            endpoint.ask("words", "quiz", [{"role": "user", "content": "go" + " go" * words}])
        assert endpoint.has_reply("words")
        return endpoint.usage.to_json()["by_job"]

    jobs = count(512 - count(0)["quiz"]["input_tokens"])
    assert jobs["quiz"]["input_tokens"] == 512 and jobs["context probe"]["input_tokens"] > 1024


def test_scoring(server, small_tasks, tmp_path):
    flags = ("--no-public", "--attempts", 1, "--max-output-tokens", 20, "--out", tmp_path / "out")
    done = run_script("score_tasks.py", small_tasks, *flags, env=server)
    assert done.returncode == 0, done.stderr
    scores = json.loads((tmp_path / "out/scores.json").read_text())
    assert scores["finished"] and scores["usage"]["calls"] >= 2 and "estimated_calls" not in scores["usage"]


def test_labelling(server, small_tasks):
    rating = {"level": {"enum": [1, 2, 3, 4, 5]}, "solve_chance": {"enum": [10, 50, 90]}}
    flags = constrained(category={"enum": list(CATEGORIES)}, mechanic={"enum": list(MECHANICS)}, **rating)
    done = run_script("label_eval_tasks.py", "--tasks", small_tasks, *flags, env=server)
    assert done.returncode == 0, done.stderr
    labels = json.loads(small_tasks.with_name("small.categories.json").read_text())
    assert labels["sources"] == {"t0": "smollm2", "t1": "smollm2"}
    assert set(labels["mechanics"].values()) <= set(MECHANICS)


def test_describing(server, small_tasks):
    flags = constrained(description={"type": "string", "pattern": "^[A-Z][a-z ]{10,60}$"})
    done = run_script("describe_eval_tasks.py", "--tasks", small_tasks, *flags, env=server)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(small_tasks.with_name("small.descriptions.json").read_text())["descriptions"]) == 2


def test_unguided_labelling_accounts_for_every_task(server, small_tasks):
    flags = ("--extra-body", json.dumps(SHORT_REPLIES))
    done = run_script("label_eval_tasks.py", "--tasks", small_tasks, *flags, env=server)
    labels = json.loads(small_tasks.with_name("small.categories.json").read_text())
    assert sorted([*labels["categories"], *labels["errors"]]) == ["t0", "t1"]
    assert done.returncode == bool(labels["errors"])


def test_embedding(server, monkeypatch):
    embedder = Embedder(endpoint_at(server, monkeypatch))
    vectors = embedder.embed(
        ["Fill each box with red.", "Fill every box with red.", "Taxes are due in April."]
    )
    assert embedder.model not in (LOCAL_MODEL, DEFAULT_MODEL)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_a_hopeless_model_ends_generation_with_a_clear_message(server):
    flags = ("--max-rounds", 2, "--extra-body", json.dumps(SHORT_REPLIES))
    done = run_script("generate_tasks.py", "--n", 2, *flags, env=server)
    assert done.returncode == 1
    assert "--resume" in done.stderr and "slot" in done.stderr
    assert not list(Path(done.stdout.splitlines()[-1]).glob("separated/*.json"))


def test_a_small_context_is_named(cramped_server):
    done = run_script("label_eval_tasks.py", env=cramped_server)
    assert done.returncode == 1
    assert "context is too small" in done.stderr


def test_a_wrong_key_is_named(cramped_server):
    done = run_script("label_eval_tasks.py", env=cramped_server | {"OPENAI_API_KEY": "wrong"})
    assert done.returncode == 1
    assert "OPENAI_API_KEY" in done.stderr


def test_a_server_without_embeddings_gets_the_local_model(cramped_server, monkeypatch):
    assert Embedder(endpoint_at(cramped_server, monkeypatch)).model == LOCAL_MODEL
