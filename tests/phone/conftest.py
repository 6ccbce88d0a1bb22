import os
import shutil
from pathlib import Path

import pytest

from nimblebuilder.sheet.output.html import render_phone
from tests.phone.phone import Phone

HOW = "The browser tests need Chromium or Chrome on the PATH. On Debian: sudo apt-get install chromium"
BROWSERS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    if found is None:
        pytest.fail(HOW) if os.environ.get("NIMBLEBUILDER_NEEDS_BROWSER") else pytest.skip(HOW)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def phone_of(browser):
    """Opens a character's page. A script's error, or a request for anything else, fails the test."""
    contexts, faults = [], []

    def opened(character, before="", **options):
        path = Path(f"page-{len(contexts)}.html").resolve()
        path.write_bytes(render_phone(character).data)
        size = {"width": 360, "height": 740}
        contexts.append(browser.new_context(viewport=size, is_mobile=True, has_touch=True, offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: None if request.url == path.as_uri() else faults.append(request.url))
        page.add_init_script(Phone.LOADED_DICE + before)
        page.goto(path.as_uri())
        return Phone(page, path)

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
