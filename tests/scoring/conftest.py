from types import SimpleNamespace

import pytest

import score_tasks
from tests.loopback import Loopback
from tests.scoring.sets import answer_key, make_tasks, write_run


@pytest.fixture
def tasks():
    return make_tasks(6)


@pytest.fixture
def run(tmp_path, tasks):
    return write_run(tmp_path / "run", tasks)


@pytest.fixture
def server(tasks, monkeypatch):
    """A model that is right on what is in `server.key`, unless `server.special` holds other replies."""

    def reply(request):
        record_id, right = loopback.key.get(request.prompt, (None, "00\n00"))
        return queue.pop(0) if (queue := loopback.special.get(record_id)) else right

    with Loopback(reply) as loopback:
        loopback.key, loopback.special = answer_key(tasks), {}
        for name, value in loopback.env.items():
            monkeypatch.setenv(name, value)
        yield loopback


@pytest.fixture
def score(capsys, monkeypatch):
    """The command in this process, which is ten times quicker. Charts have tests of their own."""
    monkeypatch.setattr("arcgen.scoring.chart.scores_chart", lambda report: b"")

    def call(*args):
        status = score_tasks.main(list(map(str, args)))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return call
