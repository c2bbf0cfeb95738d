"""The exported site, under a sub-path of a plain file server, in Chromium.

Python takes seconds to load, so the tests share one page. Each starts by giving it new data.
"""

import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from oddsaudit.simulate.examples import KINDS
from oddsaudit.web import site
from tests.browser.served import assert_same, command_line, hosting

pytestmark = pytest.mark.xdist_group("analyzer")

PATIENCE = 180_000
SEASON = "football-data/1920/E0.csv"
TABLE = "price\tresult\n" + "0.7\tYes\n0.2\tNo\n0.6\tNo\n0.9\tYes\n"


@pytest.fixture(scope="module")
def tab(browser, host):
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.complaints, page.requested = [], []
        context.on("console", lambda message: page.complaints.append(message.text))
        context.on("weberror", lambda error: page.complaints.append(str(error.error)))
        context.on("request", lambda request: page.requested.append((request.method, request.url)))
        page.goto(host.home)
        yield page


@pytest.fixture
def page(tab, host):
    """After each test, the console must be clean, and nothing but the site's files have been asked for."""
    tab.goto(host.home + "#audit")
    yield tab
    complaints, tab.complaints[:] = tab.complaints[:], []
    requested, tab.requested[:] = tab.requested[:], []
    assert complaints == []
    asked = requested + [(method, host.url + path[1:]) for method, path in host.asked]
    for method, url in asked:
        assert method == "GET"
        assert url in host.files or url.startswith(("blob:", "data:"))


def field(page, name, form="#options"):
    return page.locator(f"{form} [data-field={name}]")


def labelled(page, text, role="combobox"):
    """Tasks have fields of the same name, of which one is on show."""
    return page.get_by_role(role, name=text, exact=True)


def drop(page, selector, files):
    transfer = page.evaluate_handle(
        """files => {
          const transfer = new DataTransfer();
          for (const [name, text] of files) transfer.items.add(new File([text], name));
          return transfer;
        }""",
        files,
    )
    page.dispatch_event(selector, "drop", {"dataTransfer": transfer})


def upload(page, files, chooser="#files"):
    page.set_input_files(chooser, files)
    page.wait_for_selector("#columns-title:focus, #data-error:not(:empty)")


def paste(page, text):
    page.set_input_files(
        "#files", {"name": "a.tsv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    )  # afresh
    page.wait_for_selector("#columns-title:focus")
    if page.is_hidden("#pasted"):
        page.click("#show-paste")
    page.fill("#pasted", text)
    page.click("#use-pasted")
    page.wait_for_selector("#columns-title:focus")


def settle(page):
    page.wait_for_selector("#progress", state="hidden")


def run(page):
    page.click("#run")
    settle(page)


def download(page, button):
    settle(page)
    assert page.locator("#audit .error:not(:empty)").all_text_contents() == []
    with page.expect_download() as saved:
        page.click(button)
    return Path(saved.value.path()).read_text(encoding="utf-8")


def results(page):
    return json.loads(download(page, "#save-json"))


@pytest.mark.parametrize("name", [SEASON, "polymarket/politics.csv", "tennis/2016.xlsx"])
def test_the_numbers_equal_the_command_lines(page, data, name):
    upload(page, data / name)
    run(page)
    expected = command_line(data / name)
    assert_same(results(page), expected)
    frame = page.frame_locator("iframe")
    expect(frame.locator("dl").first).to_contain_text(f"{expected['input']['events']:,}")
    frame.locator(".plot[data-drawn] svg").first.wait_for()
    assert download(page, "#save-html").startswith("<!doctype html>")


def test_bands_margin_source_and_grouping_update_the_result(page, data):
    upload(page, data / SEASON)
    run(page)
    page.get_by_label("Bands").fill("5")
    labelled(page, "Margin method").select_option("shin")
    page.get_by_label("bet365_close").check()
    labelled(page, "Group by").select_option("Referee")
    options = "--bins=5 --margin=shin --source=bet365_close --by=Referee"
    assert_same(results(page), command_line(data / SEASON, *options.split()))


def test_large_counts_do_not_overflow(page, tmp_path):
    """Integers have 32 bits there, so the square of a count above 46,340 wraps round in silence."""
    rng, file = np.random.default_rng(0), tmp_path / "simulated.csv"
    price = rng.choice([0.22, 0.27, 0.75], 100_000, p=[0.25, 0.25, 0.5])
    rows = np.column_stack([price, rng.random(len(price)) < price, np.arange(len(price)) // 2])
    np.savetxt(file, rows, "%g", ",", header="price,result,pair", comments="")
    upload(page, file)
    page.get_by_role("combobox", name="Cluster").select_option("pair")
    run(page)
    assert_same(results(page), command_line(file, "--cluster=pair"))


def test_dropped_files_may_share_a_name(page, data):
    seasons = [data / SEASON, data / "football-data/1819/E0.csv"]
    drop(page, "#drop", [["E0.csv", season.read_text(encoding="utf-8")] for season in seasons])
    page.get_by_text("one of 2 files").wait_for()
    run(page)
    assert results(page)["input"]["events"] == 760


def test_a_folder_is_read_without_its_other_files(page, tmp_path):
    (tmp_path / "2020").mkdir()
    (tmp_path / "a.tsv").write_text(TABLE)
    (tmp_path / "2020/a.tsv").write_text(TABLE + "0.5\tYes\n")
    (tmp_path / "notes.txt").write_text("Not a table")
    upload(page, tmp_path, "#folder")
    run(page)
    assert results(page)["input"]["events"] == 9


def test_a_model_is_joined_from_a_second_file(page, tmp_path):
    prices, model = tmp_path / "prices.csv", tmp_path / "model.csv"
    prices.write_text("id,price,result\na,0.7,Yes\nb,0.2,No\nc,0.6,No\n")
    model.write_text("key,mine\nc,0.1\na,0.8\nb,0.3\n")
    upload(page, prices)
    page.get_by_text("A model in a second file").click()
    field(page, "join").locator("input").set_input_files(model)
    page.get_by_text("The first rows of model.csv").wait_for()
    expect(page.get_by_label("Match on")).to_have_value("id=key")
    page.get_by_role("button", name="Add a source").click()
    page.get_by_role("group", name="Source 2").get_by_label("Columns").select_option("mine")
    run(page)
    options = "--prob=price --prob=mine --on=id=key"
    assert_same(results(page), command_line(prices, "--join", model, *options.split()))


def test_a_dropped_model_is_joined_and_its_names_are_matched(page, data):
    upload(page, data / SEASON)
    labelled(page, "Bands", "textbox").fill("5")
    run(page)
    rows = csv.DictReader((data / SEASON).read_text(encoding="utf-8").splitlines())
    lines = (f"{row['Date']},{row['HomeTeam']},{row['AwayTeam']},.45,.25,.3" for row in rows)
    text = "\n".join(["date,home,away,p_home,p_draw,p_away", *lines])
    drop(
        page,
        "[data-field=join]",
        [["model.csv", text.replace("Man City", "Manchester City").replace("Wolves", "WW")]],
    )
    labelled(page, "Wolves (38 rows)").select_option("WW")
    assert results(page)["input"]["joined"]["matched"] == 380 - 38
    page.click("#accept-matches")
    found = results(page)
    assert (found["input"]["joined"]["matched"], found["settings"]["bins"]) == (380, "5")
    assert '"Man City","Manchester City"' in download(page, "text=Download the matches")


def test_edited_text_is_new_data_with_the_same_choices(page):
    paste(page, "mine,theirs,result\n0.6,0.7,Yes\n0.4,0.2,No\n")
    page.locator(".source .columns select").first.select_option("theirs")
    run(page)
    page.fill("#pasted", "mine,theirs,result\n0.6,0.7,Yes\n0.4,0.2,No\n0.5,0.5,No\n")
    found = results(page)
    assert (found["input"]["events"], list(found["sources"])) == (3, ["theirs"])


def test_a_click_right_after_a_change_downloads_the_new_report(page):
    paste(page, TABLE)
    run(page)
    labelled(page, "Bands", "textbox").fill("3")
    with page.expect_download() as saved:
        page.click("#save-json", delay=50)
    assert json.loads(Path(saved.value.path()).read_bytes())["settings"]["bins"] == "3"


def test_a_sheet_a_header_row_and_a_reading_are_chosen_on_the_page(page, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["price", "result"])
    book.active.append([0.5, "Yes"])
    sheet = book.create_sheet("2024")
    for row in (
        ["kept", "by", "me", "since", "May"],
        ["price", "result"],
        [0.6, "Yes"],
        [0.3, "No"],
        [0.2, "No"],
    ):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    page.set_input_files("#files", tmp_path / "book.xlsx")
    page.get_by_role("button", name="The sheet '2024'").click()
    labelled(page, "Column names are in").select_option(label="row 2: price, result, , ,")
    settle(page)
    run(page)
    assert results(page)["input"]["events"] == 3


def test_only_the_column_with_a_bad_cell_is_flagged(page):
    paste(page, "a,b,result\n0.6,0.7,Yes\n0.4,65,No\n")
    page.locator(".source .columns select").first.select_option("a")
    page.get_by_role("button", name="Add a source").click()
    page.get_by_role("group", name="Source 2").get_by_label("Columns").select_option("b")
    run(page)
    expect(page.locator("[aria-invalid=true]")).to_have_value("b")


def test_over_under_offers_only_bookmakers_that_have_it(page, data):
    upload(page, data / SEASON)
    expect(page.get_by_label("william_hill", exact=True)).to_be_visible()
    labelled(page, "Bet").select_option("over_under")
    expect(page.get_by_label("william_hill", exact=True)).to_have_count(0, timeout=PATIENCE)
    expect(page.get_by_label("bet365", exact=True)).to_be_visible()


@pytest.mark.parametrize(
    ("task", "kind", "options", "key"),
    [
        ("bets", "bets", [], "profit"),
        ("rank", "forecasters", ["--forecaster=forecaster", "--on=question"], "leaderboard"),
        ("backtest", "football", ["--belief=pinnacle"], "strategies"),
        ("systems", "football", [], "tried"),
    ],
)
def test_the_other_tasks_equal_their_commands(page, tmp_path, task, kind, options, key):
    example = KINDS[kind](**{"seasons": 2} if kind == "football" else {})
    file = tmp_path / next(iter(example.tables))
    file.write_text(example.csv(file.name))
    upload(page, file)
    if kind == "football":  # the other files are recognised
        page.check(f"[name=task][value={task}]")
    run(page)
    found, expected = results(page), command_line(file, *options, task=task)
    assert_same(
        *({"input": each["input"], "summary": each["summary"], key: each[key]} for each in (found, expected))
    )
    expect(page.frame_locator("iframe").locator("h1")).to_be_visible()


def test_an_example_takes_one_click_and_is_labelled_simulated(page):
    page.get_by_role("button", name="Football odds").click()
    page.wait_for_selector("#report-title:focus")
    frame = page.frame_locator("iframe")
    expect(frame.locator("header")).to_contain_text("Simulated data")
    assert results(page)["input"]["simulated"]
    expect(frame.locator(".plot:not([data-drawn]):visible")).to_have_count(0, timeout=PATIENCE)
    page.wait_for_selector("iframe[style*=height]")
    frame.locator("nav a").last.click()
    expect(frame.locator("section h2").last).to_be_in_viewport()
    assert page.evaluate("scrollY") > 3000  # the page scrolled, and not the frame


def test_an_error_stands_beside_its_field_and_no_report_stays(page):
    paste(page, TABLE)
    run(page)
    page.get_by_text("Analysis", exact=True).click()
    fee = field(page, "fee")
    fee.locator("input").fill("lots")
    page.get_by_text("Analysis", exact=True).click()
    fee.locator(".error:not(:empty)").wait_for()
    expect(fee.locator("input")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("iframe, #save-json:visible")).to_have_count(0)
    fee.locator("input").fill("")
    fee.locator("input").blur()
    assert results(page)["input"]["events"] == 4


def test_what_cannot_be_read_comes_with_a_remedy(page, data):
    upload(page, data / "polymarket/prices.parquet")
    expect(page.locator("#data-error")).to_contain_text("cannot be read here. Save it as CSV")
    expect(page.locator("#options")).to_be_hidden()


def test_too_much_data_is_refused_unread(page, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(site.MEGABYTES * 10**6 + 1)
    upload(page, tmp_path / "huge.csv")
    expect(page.locator("#data-error")).to_contain_text(f"up to {site.MEGABYTES} MB")


def test_users_text_stays_text(page):
    markup = "<i>{{7*7}}</i></script>"
    paste(page, f"price\tresult\t{markup}\n" + f"0.7\tYes\t{markup}\n0.2\tNo\tplain\n" * 30)
    page.get_by_role("combobox", name="Group by").select_option(markup)
    run(page)
    frame = page.frame_locator("iframe")
    for shown in (page.locator("#previews"), frame.locator("main")):
        expect(shown).to_contain_text(markup)
        expect(shown.locator("i")).to_have_count(0)
    field(page, "outcome").locator("select").select_option(markup)
    expect(field(page, "by").locator(".error")).to_contain_text(markup, timeout=PATIENCE)


def test_it_works_by_keyboard_alone(page):
    def tab_to(selector, key="Tab"):
        for _ in range(60):
            if page.locator(f"{selector}:focus").count():
                return
            page.keyboard.press(key)
        pytest.fail(f"{selector} cannot be reached")

    upload(page, {"name": "a.tsv", "mimeType": "text/csv", "buffer": TABLE.encode()})
    page.evaluate(
        "document.getElementById('paste').hidden = true; document.getElementById('pasted').value = ''"
    )
    page.focus("nav a")
    tab_to("#show-paste")
    page.keyboard.press("Enter")
    page.keyboard.type("mine,theirs,result\n0.6,0.7,Yes\n0.4,0.2,No\n")
    tab_to("#use-pasted")
    page.keyboard.press("Space")
    page.wait_for_selector("#columns-title:focus")
    tab_to(".source .columns select")
    page.keyboard.type("th")
    tab_to("#run")
    page.keyboard.press("Enter")
    page.wait_for_selector("#report-title:focus")
    expect(page.locator("#announcer")).to_contain_text("The report is ready")
    tab_to("#save-json")
    with page.expect_download() as saved:
        page.keyboard.press("Enter")
    found = json.loads(Path(saved.value.path()).read_bytes())
    assert found["sources"]["theirs"]["scores"]["brier"]["value"] == pytest.approx((0.3**2 + 0.2**2) / 2)


def test_every_control_has_a_name_and_a_phone_needs_no_sideways_scroll(page, data):
    upload(page, data / SEASON)
    page.get_by_role("button", name="Add a source").click()
    page.eval_on_selector_all("details", "all => all.forEach(details => details.open = true)")
    lines = [line.strip(" -:") for line in page.locator("body").aria_snapshot().splitlines()]
    controls = [line for line in lines if line.startswith(("textbox", "combobox", "checkbox", "button"))]
    assert len(controls) > 30
    assert [line for line in controls if not line.partition(" ")[2].startswith('"')] == []
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 640})
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(size)
    page.eval_on_selector_all("details", "all => all.forEach(details => details.open = false)")
    assert width == 320


def test_the_calculator(page):
    page.get_by_role("link", name="Calculator").click()
    page.fill("#book-odds", "10/11 -110")
    page.fill("#book-belief", "60% 40%")
    page.keyboard.press("Enter")
    stakes = page.get_by_role("row", name="Kelly stake").get_by_role("cell")
    expect(stakes).to_have_text(["16.00%", "0.00%"], timeout=PATIENCE)  # 0.6 - 0.4 / (10 / 11)
    expect(page.locator("#calculation")).to_contain_text("Overround 4.76%")
    page.fill("#book-belief", "45/35/20")
    page.keyboard.press("Enter")
    expect(field(page, "belief", "#book").locator(".error")).to_contain_text("Give one for each")
    expect(page.locator("#calculation")).to_be_empty()


def test_the_policy_stops_the_page_the_worker_and_the_report_from_sending(page, tmp_path):
    paste(page, TABLE)
    run(page)
    send = "url => fetch(url, {mode: 'no-cors'}).then(() => 'sent', () => 'refused')"
    with hosting(tmp_path) as other:
        places = [page, page.workers[-1], page.query_selector("iframe").content_frame()]
        assert [place.evaluate(send, other.url) for place in places] == ["refused"] * 3
        assert other.asked == []
        with page.context.browser.new_context() as free:  # the same request does arrive without the policy
            control = free.new_page()
            control.goto(other.url)
            assert control.evaluate(send, other.url) == "sent"
    assert all("Content Security Policy" in text for text in page.complaints)
    page.complaints.clear()


def test_cancel_stops_the_work_and_the_next_audit_runs(page):
    text = KINDS["football"]().csv("simulated-football.csv")
    upload(page, {"name": "big.csv", "mimeType": "text/csv", "buffer": text.encode()})
    page.get_by_text("Analysis", exact=True).click()
    page.get_by_label("Replayed histories").fill("100000")
    # Pressed from within the page, as the task is shown: a click from outside could come after the reply.
    page.evaluate("""() => {
        const [task, cancel] = ["task", "cancel"].map((id) => document.getElementById(id));
        new MutationObserver((_, observer) => {
            if (!task.textContent.includes("eplaying")) return;
            observer.disconnect();
            cancel.focus();
            cancel.click();
        }).observe(task, { childList: true });
    }""")
    with page.workers[-1].expect_event("close"):
        page.click("#run")
    expect(page.locator("#progress")).to_be_hidden()
    expect(page.locator("#run")).to_be_focused()
    page.get_by_label("Replayed histories").fill("100")
    run(page)
    assert results(page)["input"]["events"] == 7680


def test_a_site_that_lacks_a_file_says_so(browser, host):
    with browser.new_context() as context:
        context.route("**/*.wasm", lambda route: route.fulfill(status=404))
        page = context.new_page()
        page.goto(host.home)
        expect(page.locator("#engine-error")).to_contain_text("Python could not run", timeout=PATIENCE)


def test_the_calculator_shows_that_it_waits_for_python(browser, host):
    with browser.new_context() as context:
        context.route("**/worker.js", lambda route: None)
        page = context.new_page()
        page.goto(host.home + "#calculator")
        page.fill("#book-odds", "2 2")
        page.keyboard.press("Enter")
        expect(page.locator("#book").get_by_text("Waiting for Python to load")).to_be_visible()
