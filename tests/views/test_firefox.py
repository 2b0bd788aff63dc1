"""Saved work, downloads and painting in Firefox, which keeps storage apart for each file's path."""

import json
import shutil

import pytest

from tests.views.driving import READ_PIXELS
from tests.views.sets import stored_pages
from visualize_tasks import main

webdriver = pytest.importorskip("selenium.webdriver")
pytestmark = pytest.mark.slow


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def open(self, folder, task_id=""):
        self.driver.get("about:blank")
        self.driver.get(f"{(folder / 'index.html').as_uri()}#task={task_id}")

    def keys(self, text):
        webdriver.ActionChains(self.driver).send_keys(text).perform()

    def drag(self, start, end):
        """Paint from one cell of a 2x2 answer to another."""
        editor = self.find("#editor")
        reach = editor.size["width"] // 4
        first, last = (((2 * column - 1) * reach, (2 * row - 1) * reach) for row, column in (start, end))
        actions = webdriver.ActionChains(self.driver, duration=0)
        actions.move_to_element_with_offset(editor, *first).click_and_hold()
        actions.move_to_element_with_offset(editor, *last).release().perform()

    def wait(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def painted(self):
        return self.driver.execute_script(READ_PIXELS)

    def export(self, name):
        path = self.downloads / f"{name}.json"
        path.unlink(missing_ok=True)
        self.find(f"#export-{name}").click()
        self.wait(lambda: path.exists() and path.read_bytes().endswith(b"\n"))
        return json.loads(path.read_text())


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program, geckodriver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and geckodriver):
        pytest.skip("needs Firefox and geckodriver on PATH")
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    for name, value in {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        # The driver turns this off, and every file would then share one storage.
        "security.fileuri.strict_origin_policy": True,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
    }.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1280, 900)
        yield Firefox(driver, downloads)


def test_painting_is_saved_shared_between_tabs_and_exported(firefox, run, tmp_path):
    assert main([str(run), "--blind", "--out", str(tmp_path / "blind")]) == 0
    firefox.open(tmp_path / "blind", "aaaa0001")
    firefox.keys("4f")
    firefox.drag((0, 0), (0, 0))
    firefox.keys("2p")
    firefox.drag((0, 0), (1, 1))
    firefox.driver.refresh()
    assert firefox.painted() == "24 42"

    first = firefox.driver.current_window_handle
    firefox.driver.switch_to.new_window("tab")
    firefox.open(tmp_path / "blind", "aaaa0001")
    firefox.drag((0, 1), (0, 1))
    firefox.driver.close()
    firefox.driver.switch_to.window(first)
    firefox.wait(lambda: firefox.painted() == "21 42")
    answer = [[2, 1], [4, 2]]
    assert firefox.export("submission") == {"aaaa0001": [{"attempt_1": answer, "attempt_2": answer}]}


def test_verdicts_outlive_a_redrawing_and_follow_a_moved_run_by_import(firefox, run):
    assert main([str(run)]) == 0
    firefox.open(run / "images", "bbbb0002")
    firefox.keys("xnslow")
    assert main([str(run), "--limit", "2"]) == 0
    firefox.driver.refresh()
    assert firefox.export("review")["verdicts"] == {"bbbb0002": {"verdict": "reject", "note": "slow"}}

    firefox.open(run.rename(run.with_name("moved")) / "images")
    firefox.find("#review-file").send_keys(str(firefox.downloads / "review.json"))
    firefox.wait(lambda: firefox.find("#tally").text == "Reviewed 1 of 2 · 0 kept · 1 rejected")


def test_work_on_a_page_of_the_first_release_carries_over(firefox, tmp_path):
    images = stored_pages(tmp_path) / "gen_1" / "images"
    firefox.open(images, "aaaa0001")
    firefox.keys("k")
    firefox.open(images)
    firefox.keys("s")
    firefox.open(images, "bbbb0002")
    firefox.drag((1, 0), (1, 1))
    assert main([str(images.parent)]) == 0
    firefox.driver.refresh()
    assert firefox.find("#next-random").is_displayed()
    assert firefox.painted() == "00 11"
    assert firefox.export("review")["verdicts"] == {"aaaa0001": {"verdict": "keep", "note": ""}}
