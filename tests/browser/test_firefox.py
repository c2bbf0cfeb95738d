"""The analyzer's main journeys in Firefox. The tests share one page, and each starts by giving it new data."""

import json
import shutil

import pytest

from tests.browser import webdriver
from tests.browser.served import assert_same, command_line, hosting

pytestmark = pytest.mark.xdist_group("analyzer")


@pytest.fixture(scope="module")
def page(host, unavailable, tmp_path_factory):
    driver, binary = shutil.which("geckodriver"), shutil.which("firefox-esr") or shutil.which("firefox")
    if not (driver and binary):
        unavailable("Firefox and geckodriver are not both on PATH")
    folder = tmp_path_factory.mktemp("firefox")
    with webdriver.firefox(driver, binary, folder) as session:
        session.downloads = folder
        session.send("url", url=host.home)
        yield session


def upload(page, file):
    page.run("document.getElementById('options').hidden = true")
    page.type("#files", file.resolve())
    page.find("#options:not([hidden]), .error:not(:empty)")
    assert_no_error(page)


def run(page):
    page.click("#run")
    page.find("#downloads:not([hidden]), #audit .error:not(:empty)")
    assert_no_error(page)


def assert_no_error(page):
    assert page.run("return document.querySelector('.error:not(:empty)')?.textContent") is None


def results(page):
    page.click("#save-json")
    file = page.downloads / "oddsaudit-report.json"
    webdriver.until(lambda: file.exists() and file.read_bytes().endswith(b"}"))
    found = json.loads(file.read_bytes())
    file.unlink()
    return found


def test_a_workbook_gives_the_commands_numbers_and_its_charts_are_drawn(page, data):
    upload(page, data / "tennis/2016.xlsx")
    run(page)
    assert_same(results(page), command_line(data / "tennis/2016.xlsx"))
    page.find("iframe[style*=height]")
    page.run("document.querySelector('iframe').scrollIntoView()")
    with page.inside("iframe"):
        page.run("document.querySelector('.plot').scrollIntoView()")
        page.find(".plot[data-drawn] svg")


def test_a_click_right_after_an_edit_downloads_the_new_report(page):
    page.click("#show-paste")
    page.type("#pasted", "price,result\n0.7,Yes\n0.2,No\n")
    page.click("#use-pasted")
    page.find("#columns-title:focus")
    run(page)
    page.type("#pasted", "0.6,No\n")
    page.type("#option-bins", "3")
    found = results(page)
    assert (found["input"]["events"], found["settings"]["bins"]) == (3, "3")


def test_a_dropped_model_is_joined_and_a_name_is_matched(page, tmp_path):
    (file := tmp_path / "prices.csv").write_text(
        "team,price,result\nLeeds,0.7,Yes\nHull,0.2,No\nYork,0.6,No\n"
    )
    upload(page, file)
    drop = """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[0]], "model.csv"));
        arguments[1].dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));"""
    page.run(drop, "team,prob\nLeeds Utd,0.8\nHull,0.3\nYork,0.1\n", page.find("[data-field=join]"))
    page.find("#previews figure + figure")
    run(page)
    page.click("#accept-matches")
    assert results(page)["input"]["joined"]["matched"] == 3


def test_a_betting_record(page):
    page.click("[data-example=bets]")
    page.find("#report-title:focus")
    found = results(page)
    assert found["input"]["simulated"]
    assert found["summary"]


def test_the_policy_stops_the_page_from_sending(page, tmp_path):
    with hosting(tmp_path) as other:
        send = "return fetch(arguments[0], {mode: 'no-cors'}).then(() => 'sent', () => 'refused')"
        assert (page.run(send, other.url), other.asked) == ("refused", [])


def test_the_calculator(page):
    page.click("nav a[href='#calculator']")
    page.type("#book-odds", "10/11 -110")
    page.type("#book-belief", "60%\ue007")  # and Enter
    webdriver.until(lambda: "16.00%" in page.text("#calculation"))
    page.click("nav a[href='#audit']")
