"""Time the analyzer in headless Chromium on simulated seasons, and print a Markdown table.

    python benchmarks/browser.py

An audit is timed from choosing the files, through the preview, until the report's verdict is on the page.
Natively it is `read`, `audit`, and the HTML and JSON, in a process that has imported everything.
The run stops if the scores differ.
"""

import gzip
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import perf_counter

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import sync_playwright
from timing import best_times, duration, environment, table_head, table_row

import oddsaudit as oa
from oddsaudit.simulate.examples.football import football
from oddsaudit.web import runtime, server, site

SEASON, MANY = 380, 160_000
HEADER = "Date,Div,FTR,PSH,PSD,PSA,PSCH,PSCD,PSCA,HomeTeam,AwayTeam"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]
FIRST_PAINT = """() => new Promise((resolve) => {
  const observer = new PerformanceObserver((list) => resolve(list.getEntries()[0].startTime));
  observer.observe({ type: "largest-contentful-paint", buffered: true });
})"""


def simulated_matches(folder, n):
    """A file in Football-Data's layout, with two sets of odds and up to ten seasons."""
    (table,) = football(seasons=n // 960 + 1).tables.values()
    rows = list(
        map(",".join, zip(*(table[name][:n].astype(str) for name in HEADER.split(",")[1:-2]), strict=True))
    )
    days = np.datetime64("2014-08-01") + (np.arange(n) * min(n * 3 // 4, 3600) // n).astype("m8[D]")
    lines = (
        f"{day},{row},Home {i % 100},Away {i % 101}"
        for i, (day, row) in enumerate(zip(days, rows, strict=True))
    )
    file = Path(folder, f"simulated-{n}.csv")
    file.write_text("\n".join([HEADER, *lines]))
    return file


def natively(file):
    result = oa.audit(oa.read(file))
    result.to_html()
    return result.to_json()


def in_browser(page, file):
    page.set_input_files("#files", file)
    page.wait_for_selector("#columns-title:focus", state="attached")
    page.dispatch_event("#run", "click")
    page.frame_locator("iframe").locator("h1").wait_for()


def scores(text):
    sources = json.loads(text)["sources"].values()
    return [score["value"] for source in sources for score in source["scores"].values()]


def race(page, file):
    times = best_times(lambda: in_browser(page, file), lambda: natively(file), turns=3)
    with page.expect_download() as saved:
        page.click("#save-json")
    assert_allclose(scores(Path(saved.value.path()).read_bytes()), scores(natively(file)), rtol=1e-10)
    return times


def show(measure, result, target="", met=None):
    print(table_row(measure, result, target, {True: "yes", False: "no", None: ""}[met]), flush=True)


def measure(page, url, folder):
    start = perf_counter()
    page.goto(url)
    painted = page.evaluate(FIRST_PAINT) / 1000
    early = page.get_attribute("#engine", "data-state") == "loading"
    page.wait_for_selector("#engine[data-state=ready]")
    show("The page is on show", duration(painted), "before Python has loaded", early)
    show("Python has loaded, from loopback", duration(perf_counter() - start))
    browser, _ = race(page, simulated_matches(folder, SEASON))
    show(f"One season, {SEASON} matches", duration(browser), "2 s", browser <= 2)
    browser, native = race(page, simulated_matches(folder, MANY))
    result = f"{duration(browser)}, {browser / native:.1f} times the native {duration(native)}"
    show(f"{MANY:,} matches", result, "4 times", browser <= 4 * native)


def main():
    built = site.build()
    print(table_head("Measure", "Result", "Target", "Met"))
    megabytes = sum(len(gzip.compress(content, 6)) for content in built.values()) / 1e6
    show("The whole site, gzipped", f"{megabytes:.1f} MB", "15 MB", megabytes <= 15)
    with server.Server(built) as serving, sync_playwright() as playwright, TemporaryDirectory() as folder:
        Thread(target=serving.serve_forever, daemon=True).start()
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = chromium.new_page()
        page.set_default_timeout(300_000)
        measure(page, serving.url, folder)
        print(f"\n{environment(['numpy'])} Chromium {chromium.version}, Pyodide {runtime.PYODIDE_VERSION}.")
        chromium.close()
        serving.shutdown()


if __name__ == "__main__":
    main()
