"""Playing `fluxbot demo` in headless Chromium, at a phone's width."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


class Demo:
    def __init__(self, page):
        self.page = page
        self._rest()

    def _rest(self):
        self.page.wait_for_timeout(250)
        self.page.wait_for_function("() => window.simcordPreview?.ready")

    def be(self, name):
        self.page.select_option("#viewer-picker", label=name)
        self._rest()

    def command(self, name, /, **options):
        page = self.page
        page.click("#channel-composer-input")
        page.keyboard.type(f"/{name}")
        page.locator(".command-entry", has=page.get_by_text(f"/{name}", exact=True)).first.click()
        for option, value in options.items():
            box = page.locator(f'.command-option-input[data-option="{option}"]')
            if not box.count():
                page.click(".command-ghost")
                page.locator(".command-suggestion", has=page.get_by_text(option, exact=True)).first.click()
            box.fill(str(value))
            self._rest()
            choice = page.locator(".command-suggestion", has=page.get_by_text(str(value), exact=True))
            if choice.count():
                choice.first.click()
        page.locator("#channel-composer button[type=submit]").click()
        self._rest()

    def offers(self, label):
        return self.page.locator("#channel-timeline").get_by_role("button", name=label, exact=True).count()

    def press(self, label, *typed):
        """`typed` fills the boxes of the form that opens, in order."""
        self.page.locator("#channel-timeline").get_by_role("button", name=label, exact=True).last.click()
        self._rest()
        if typed:
            for box, value in zip(self.page.locator("#modal-root :is(input, textarea)").all(), typed, strict=False):
                box.fill(str(value))
            self.page.locator("#modal-root").get_by_role("button", name="Submit").click()
            self._rest()

    def text(self):
        return self.page.inner_text("#channel-timeline").replace("\u00a0", " ")


@contextmanager
def demo(height=900, language="en"):
    command = [sys.executable, "-c", "from bot.cli import main; main()", "demo", "--no-browser", "--language", language]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process, sync_playwright() as playwright:
        try:
            url = re.search(r"http://127\.0\.0\.1\S+", process.stdout.readline())[0]
            browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)
            page = browser.new_page(viewport={"width": 400, "height": height})
            page.set_default_timeout(15_000)
            page.goto(url)
            yield Demo(page)
        finally:
            process.terminate()
    assert process.returncode == 0
