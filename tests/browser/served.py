"""A plain host for the exported site, and the command's results to compare the page's with."""

import json
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

COMMAND = Path(sys.executable).with_name("oddsaudit")


class PlainHost(SimpleHTTPRequestHandler):
    """Knows no type but those of pages, scripts and styles, and records what it is asked for."""

    def guess_type(self, path):
        return super().guess_type(path) if path.endswith((".html", ".js", ".css")) else "text/plain"

    def log_request(self, *_):
        self.server.asked.append((self.command, self.path))

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(PlainHost, directory=folder)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server
        finally:
            server.shutdown()


def command_line(*arguments, task="audit"):
    command = [COMMAND, task, *arguments, "--json", "-"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in items for at, leaf in leaves(item, f"{path}/{key}").items()}


def assert_same(found, expected):
    """Every number and sentence, but for how the input was named."""
    for each in (found, expected):
        each["input"] = {key: each["input"].get(key) for key in ("events", "dropped")}
    near = partial(pytest.approx, rel=1e-8, abs=1e-11)
    assert leaves(found) == {at: near(x) if isinstance(x, float) else x for at, x in leaves(expected).items()}
