import os

import pytest

from benchmarks.browser import NoBrowser, chromium
from tests.views.sets import write_run


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "runs" / "gen_1")


@pytest.fixture(scope="module")
def browser():
    try:
        with chromium() as browser:
            yield browser
    except NoBrowser as error:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop(str(error))


@pytest.fixture
def page(browser):
    """A tab with fresh storage. The test fails if it logs an error or asks for anything but files."""
    with browser.new_context(viewport={"width": 1280, "height": 720}, offline=True) as context:
        context.set_default_timeout(15_000)
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        yield context.new_page()
        assert not faults
