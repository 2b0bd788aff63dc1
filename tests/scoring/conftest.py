from types import SimpleNamespace

import pytest

import score_tasks
from tests.loopback import Loopback
from tests.scoring.sets import answer_key, make_task, make_tasks, write_reference, write_run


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
def theirs(run):
    """A reference of 12 tasks, which becomes the run's own."""
    tasks = {f"p{number}": make_task(1000 + number) for number in range(12)}
    write_reference(run, tasks)
    return tasks


@pytest.fixture
def no_chart(monkeypatch):
    """Charts are slow, and have tests of their own."""
    monkeypatch.setattr("arcgen.scoring.chart.scores_chart", lambda report: b"")


@pytest.fixture
def score(capsys, no_chart):
    """The command in this process, which is ten times quicker."""

    def call(*args):
        status = score_tasks.main(list(map(str, args)))
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return call
