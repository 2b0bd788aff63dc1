"""Headless Chromium, for the review page's tests, timings and screenshot."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

from arcgen.core.errors import ArcgenError

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


class NoBrowser(ArcgenError):
    """This machine has neither Chromium nor Chrome."""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        names = [os.environ.get("CHROME_BIN", ""), *_NAMES, playwright.chromium.executable_path]
        program = next(filter(None, map(shutil.which, names)), None)
        if program is None:
            raise NoBrowser("no Chromium or Chrome: put one on PATH, or name it in CHROME_BIN")
        with playwright.chromium.launch(executable_path=program) as browser:
            yield browser
