import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from arcgen.sets.reference import load_reference

pytest_plugins = ["tests.endpoint.fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# No test may reach a real endpoint or the user's data, whatever the environment holds.
for name in list(os.environ):
    if name.startswith(("OPENAI_", "ARCGEN_")):
        del os.environ[name]
os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1,localhost"

# A background job ignores Ctrl-C and hands that down, but some tests interrupt the scripts that they start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def shared_data_dir(tmp_path_factory):
    """Where fixtures that outlive one test keep their data."""
    os.environ["ARCGEN_DATA_DIR"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("ARCGEN_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def reference(shared_data_dir):
    return load_reference()
