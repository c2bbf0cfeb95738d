import re
from pathlib import Path

import pytest

from oddsaudit.report import glossary, html
from tests.report.studies import study


def test_the_manuals_glossary_is_the_reports():
    assert (Path(__file__).parents[2] / "docs/glossary.md").read_text(encoding="utf-8") == glossary.markdown()


@pytest.mark.parametrize("name", ["biased odds", "history"])
def test_a_page_holds_the_meaning_of_each_term_that_it_links_and_no_other(name):
    page = html.render(study(name).page(), script="")
    linked = set(re.findall(r'href="#(term-[\w-]+)"', page))
    assert linked == set(re.findall(r'id="(term-[\w-]+)"', page))
    assert {"term-logit-slope", "term-adjusted-p", "term-95-interval"} <= linked
    assert ("term-horizon" in linked) == (name == "history")


def test_a_longer_term_is_not_taken_for_a_shorter_one():
    marked = glossary.Glossary().marked("The logit slope, by one margin method, shows miscalibration.")
    assert [term.name for _, term in marked if term] == ["Logit slope", "Margin method", "Miscalibration"]
