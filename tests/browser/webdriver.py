"""Just enough of the W3C WebDriver protocol to use the system's Firefox, which Playwright cannot drive."""

import re
import subprocess
import time
from contextlib import contextmanager

import httpx

PATIENCE = 180
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


def until(find):
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


class Session:
    def __init__(self, client, path):
        self.client, self.path = client, path

    def send(self, command, **body):
        reply = self.client.post(f"{self.path}/{command}", json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def find(self, selector):
        """Waits for the element."""
        return self.send("element", using="css selector", value=selector)

    def click(self, selector):
        self.send(f"element/{self.find(selector)[_ELEMENT]}/click")

    def type(self, selector, text):
        """Into a field for files, a path."""
        self.send(f"element/{self.find(selector)[_ELEMENT]}/value", text=str(text))

    def run(self, script, *arguments):
        return self.send("execute/sync", script=script, args=arguments)

    def text(self, selector):
        return self.run("return arguments[0].textContent", self.find(selector))

    @contextmanager
    def inside(self, selector):
        self.send("frame", id=self.find(selector))
        try:
            yield
        finally:
            self.send("frame/parent")


@contextmanager
def firefox(driver, binary, folder):
    """A headless Firefox that saves its downloads in `folder`."""
    log = folder / "geckodriver.log"
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    preferences["browser.download.alwaysOpenPanel"] = False  # it would take the focus
    options = {"binary": binary, "args": ["-headless", "--width=1280", "--height=900"], "prefs": preferences}
    wanted = {"moz:firefoxOptions": options, "timeouts": {"implicit": PATIENCE * 1000}}
    with (
        log.open("w") as output,
        subprocess.Popen([driver, "--port=0"], stdout=output, stderr=output) as process,
    ):
        try:
            address = until(lambda: re.search(r"Listening on (\S+)\n", log.read_text()))[1]
            with httpx.Client(base_url=f"http://{address}", timeout=2 * PATIENCE, trust_env=False) as client:
                started = Session(client, "").send("session", capabilities={"alwaysMatch": wanted})
                try:
                    yield Session(client, path := f"/session/{started['sessionId']}")
                finally:
                    client.delete(path)
        finally:
            process.terminate()
