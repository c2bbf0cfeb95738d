"""The report in a real browser."""

from dataclasses import replace
from html import escape

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.markets import Grouping
from oddsaudit.report import html, theme, vega
from oddsaudit.simulate import contracts
from tests.report.studies import HOSTILE, study

ALL_DRAWN = """() => [...document.querySelectorAll(".plot")].every(
    (plot) => !plot.clientWidth || plot.dataset.drawn == plot.clientWidth)"""
UNFOLD = """() => {
    document.querySelectorAll("details").forEach((details) => { details.open = true; });
    document.querySelectorAll(".panel").forEach((panel) => { panel.hidden = false; });
}"""
BLANK = """() => [...document.querySelectorAll(".chart")].filter(
    (chart) => !chart.querySelector("svg .role-mark path") || /NaN|undefined/.test(chart.querySelector("svg").outerHTML)
).map((chart) => chart.id)"""


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page from a file. By the end, it must have logged nothing and asked for nothing else."""
    context, faults, path = browser.new_context(offline=True, has_touch=True), [], tmp_path / "report.html"
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def visit(text, width=1100):
        path.write_text(text, encoding="utf-8")
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert not faults


def settle(page):
    for _ in range(600):  # wait_for_function needs eval, which the page's policy forbids
        if page.evaluate(ALL_DRAWN):
            return
        page.wait_for_timeout(100)
    pytest.fail("some charts were never drawn")


def draw_everything(page):
    page.evaluate(UNFOLD)
    settle(page)
    assert page.locator(".plot svg").count() == page.locator(".chart").count() > 0
    assert page.evaluate(BLANK) == []


@pytest.mark.parametrize("name", ["leagues", "history", "biased odds", "one event", "one price", "certain"])
def test_every_chart_is_drawn_and_fits_a_phone(visit, name):
    page = visit(html.render(study(name).page()), width=360)
    draw_everything(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_real_data(visit, data):
    result = oa.audit(oa.read(data / "polymarket" / "politics.csv"))
    page = visit(html.render(result.page()))
    draw_everything(page)
    assert page.inner_text("h1") == result.verdict.headline
    assert "0.0818" in page.inner_text("#accuracy .answer")
    counts = page.locator("#table-bands-price td:nth-child(2)").all_inner_texts()
    assert " ".join(counts) == "2,183 337 235 242 227 192 175 210 218 485"


def test_hostile_names_stay_text(visit):
    page = visit(html.render(study("hostile").page()), width=360)
    draw_everything(page)
    assert page.locator("#calibration button").all_inner_texts() == list(HOSTILE[:2])
    chart = page.locator("#groups .plot").first
    assert set(HOSTILE[3:6]) <= set(chart.locator("text").all_text_contents())
    shown = set()
    for target in chart.locator(".mark-symbol").last.locator("path").all():
        target.hover()
        shown.add(page.locator("#tooltip b").first.text_content())
    assert shown >= {name for name in HOSTILE if name.isprintable()}
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_choosing_a_source_by_keyboard_shows_it_in_every_section(visit):
    page = visit(html.render(study("model").page()))
    assert not page.is_visible("#chart-luck-model")
    page.locator("#calibration").get_by_role("button", name="model").press("Enter")
    settle(page)
    assert page.is_visible("#chart-luck-model svg")
    assert not page.is_visible("#chart-luck-market")


def test_charts_follow_the_width_dark_mode_and_print(visit):
    page = visit(html.render(study("races").page()))
    settle(page)
    page.set_viewport_size({"width": 400, "height": 800})
    settle(page)
    assert int(page.get_attribute("#chart-luck-price svg", "width")) < 400
    curve = page.locator(f'#chart-reliability-price path[stroke="{theme.BLUE}"]')
    colours = "(curve) => [getComputedStyle(document.body).color, getComputedStyle(curve).stroke]"
    light = curve.evaluate(colours)
    page.emulate_media(color_scheme="dark")
    dark = curve.evaluate(colours)
    assert dark[0] != light[0]
    assert dark[1] != light[1]
    page.emulate_media(media="print")
    settle(page)
    assert curve.evaluate(colours) == light
    assert not page.is_visible("nav")


def test_it_works_in_a_sandboxed_frame_that_allows_only_its_hashes(visit):
    report = escape(html.render(study("races").page()))
    allowed = "; ".join(f"{name} {' '.join(sources)}" for name, sources in html.hashes(vega.script()).items())
    page = visit(
        f'<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
        f"content=\"default-src 'none'; img-src data:; {allowed}\">"
        f'<iframe sandbox="allow-scripts" width="900" height="700" srcdoc="{report}"></iframe>'
    )
    frame = page.frames[1]
    frame.click("nav a[href='#luck']")
    draw_everything(frame)
    assert frame.url == "about:srcdoc"
    assert frame.evaluate("scrollY") > 0


def test_a_forecaster_can_be_found_on_a_long_leaderboard(visit):
    table = simulate.tournament(300, 40, answers=20).table
    name = "<img src=x> Zoë"
    table["forecaster"][table["forecaster"] == "F300"] = name
    result = oa.rank(oa.read(table, forecaster="forecaster", on="question"))
    page = visit(result.to_html(), width=360)
    draw_everything(page)
    page.fill("input.find", "zoe")
    rank = next(entry.rank.value for entry in result.leaderboard if entry.name == name)
    assert page.locator("#table-leaderboard tbody td").all_inner_texts()[:2] == [name, str(rank)]
    assert page.evaluate("[document.images.length, document.documentElement.scrollWidth]") == [0, 360]


def test_on_a_phone_a_tap_shows_values_and_meanings(visit):
    page = visit(html.render(study("model").page()), width=360)
    settle(page)
    page.locator("#chart-murphy-diagram-market .mark-symbol path").nth(50).tap(force=True)
    page.wait_for_timeout(300)  # longer than the mouse events that follow a tap
    assert "Threshold" in page.inner_text("#tooltip") and page.is_visible("#tooltip")
    page.locator("#calibration .term", has_text="ROC curve").first.tap()
    assert page.inner_text("#tooltip").startswith("ROC curve. Hits against false alarms")
    box = page.locator("#tooltip").bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 360 and box["y"] >= 0
    page.locator("#calibration h2").tap()
    assert not page.is_visible("#tooltip")


def test_sixty_long_names_stay_whole_and_never_cover_a_phones_table(visit):
    names = tuple(
        f"Will the committee change its target range at the meeting numbered {at}" for at in range(60)
    )
    markets = contracts(np.linspace(0.1, 0.9, 1500))
    markets = replace(markets, groups={"topic": Grouping(np.arange(1500) % 60, names)})
    page = visit(html.render(oa.audit(markets, n_resamples=100).page()), width=360)
    draw_everything(page)
    drawn = page.evaluate("""() => [...document.querySelectorAll("#groups .plot")[0].querySelectorAll("text")].map(
        (text) => [...text.children].map((line) => line.textContent).join(" "))""")
    assert set(names) <= set(drawn)
    assert set(names) == set(page.locator("#table-groups-topic td:first-child").all_inner_texts())
    pinned = page.evaluate("""() => [...document.querySelectorAll("td")].filter(
        (cell) => getComputedStyle(cell).position == "sticky").map((cell) => cell.offsetWidth)""")
    assert pinned and max(pinned) <= 0.4 * 360
