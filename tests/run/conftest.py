import pytest

from arcgen.run import lifecycle
from arcgen.views import chart
from tests.run.scripted import Script, ScriptedAuthor


@pytest.fixture(autouse=True)
def no_chart(monkeypatch):
    """It takes longer than all the rest of a small run, and has tests of its own."""
    monkeypatch.setattr(chart, "distribution_chart", lambda *arguments: b"")


@pytest.fixture
def script(monkeypatch):
    """Runs get an author that costs nothing and does as this script says."""
    script = Script()
    monkeypatch.setattr(lifecycle, "_open_author", lambda run, reference: ScriptedAuthor(script))
    return script
