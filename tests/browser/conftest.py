import shutil

import pytest
from playwright.sync_api import sync_playwright

# The browser's own services must not call out while the tests watch for requests.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright, unavailable):
    """The system's Chromium, headless. Open a context of your own in it for each test."""
    executable = shutil.which("chromium")
    if executable is None:
        unavailable("chromium is not on PATH")
    with playwright.chromium.launch(executable_path=executable, args=QUIET) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def firefox(playwright, unavailable):
    """The system's Firefox, headless, over WebDriver BiDi."""
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if executable is None:
        unavailable("firefox-esr is not on PATH")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=executable) as started:
        yield started
