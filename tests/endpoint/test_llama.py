"""The protocol against a real server. Its model is far too small to see a rule, which must end clearly."""

import json
from pathlib import Path

import numpy as np
import pytest

from arcgen.core.tasks import area
from arcgen.core.taxonomy import CATEGORIES, MECHANICS
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.embeddings import DEFAULT_MODEL, LOCAL_MODEL, Embedder
from arcgen.endpoint.options import EndpointOptions
from arcgen.sets.public import EVALUATION_SET, load_public
from tests.helpers import run_script
from tests.llama_server import convert_model, llama_server

pytestmark = pytest.mark.llama

SHORT_REPLIES = {"max_tokens": 80, "temperature": 0}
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


def endpoint_at(env, monkeypatch):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return Endpoint(EndpointOptions(extra_body=SHORT_REPLIES), None)


def test_the_converted_model_talks_sense_and_its_tokens_are_counted(server, monkeypatch):
    endpoint = endpoint_at(server, monkeypatch)
    question = [{"role": "user", "content": "What is the capital of France? Answer in one word."}]
    assert "Paris" in endpoint.ask("capital", "quiz", question)
    usage = endpoint.usage.to_json()
    assert usage["input_tokens"] > 10 and usage["output_tokens"] > 0 and "estimated_calls" not in usage


def test_labelling(server, small_tasks):
    flags = constrained(category={"enum": list(CATEGORIES)}, mechanic={"enum": list(MECHANICS)})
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
