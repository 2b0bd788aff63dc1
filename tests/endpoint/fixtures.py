import pytest

from arcgen.core.journal import Journal
from arcgen.endpoint import throttle
from arcgen.endpoint.client import Endpoint
from arcgen.endpoint.options import EndpointOptions
from tests.loopback import Loopback


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(throttle, "FIRST_WAIT_SECONDS", 0.002)
    monkeypatch.setattr(throttle, "LONGEST_WAIT_SECONDS", 0.01)
    with Loopback(stall_seconds=0) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def journal_path(tmp_path):
    return tmp_path / "journal.jsonl"


@pytest.fixture
def connect(server, journal_path):
    """`connect(**options)` opens the endpoint as a new process would: on the same journal, read afresh."""
    journals = []

    def connect(**options):
        if journals:
            journals.pop().close()
        journals.append(Journal(journal_path))
        return Endpoint(EndpointOptions(**options), journals[0])

    yield connect
    for journal in journals:
        journal.close()
