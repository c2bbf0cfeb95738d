import json
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from oddsaudit.errors import ServiceError
from oddsaudit.web import export, runtime
from tests.browser.served import COMMAND, hosting

# The browser's own services must not call out while the tests watch for requests.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]


@pytest.fixture(scope="session")
def browser(unavailable):
    """The system's Chromium, headless. Open a context of your own in it for each test."""
    executable = shutil.which("chromium")
    if executable is None:
        unavailable("chromium is not on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def host(tmp_path_factory, unavailable):
    try:
        for pin in (runtime.PYODIDE, *runtime.WHEELS):
            runtime.obtain(pin)
    except ServiceError as error:
        unavailable(str(error))
    root = tmp_path_factory.mktemp("host")
    subprocess.run([COMMAND, "web", "--export", "my tools"], cwd=root, check=True)
    built = json.loads((root / "my tools" / export.MANIFEST).read_bytes())["files"]
    with hosting(root) as server:
        server.home = server.url + "my%20tools/"
        server.files = {server.home + path for path in ("", *built)}
        yield server
