import os
from contextlib import contextmanager

import pytest

from benchmarks.browser import NoBrowser, chromium
from tests.views.sets import write_run


@pytest.fixture
def run(tmp_path):
    return write_run(tmp_path / "runs" / "gen_1")


def unavailable(error):
    stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
    stop(str(error))


@pytest.fixture(scope="package")
def browser():
    try:
        with chromium() as browser:
            yield browser
    except NoBrowser as error:
        unavailable(error)


@contextmanager
def watched_tab(browser, **options):
    """A tab with fresh storage. The test fails if it logs an error or asks for anything but files."""
    with browser.new_context(offline=True, **options) as context:
        context.set_default_timeout(15_000)
        faults = []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: message.type == "error" and faults.append(message.text))
        context.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        yield context.new_page()
        assert not faults


@pytest.fixture
def page(browser):
    with watched_tab(browser, viewport={"width": 1280, "height": 720}) as tab:
        yield tab


@pytest.fixture
def phone(browser):
    with watched_tab(browser, viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True) as tab:
        yield tab
