"""The questions that an audit opens with, and the report's answers to a new user."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.analyses.settings import Settings
from oddsaudit.analyses.study import Evidence
from oddsaudit.report import document, html
from tests.report.studies import MARKETS, study

JARGON = re.compile(
    r"logit|slope|calibrat|significan|p-value|adjusted|interval|brier|\brps\b|log loss|variance|deviation|cluster"
    r"|regression|efficien|\bbias|\bnan\b|\binf\b|n/a",
    re.IGNORECASE,
)
FIGURE = re.compile(r"\d[\d.,]*(?:%| points| times)")
SAMPLE_OR_RANGE = re.compile(
    r"\d+% chances|(put at|given|says?) [\d.]+%|of [\d.]+-[\d.]+%|the [\d.]+% of the rows"
)
PRICES = np.random.default_rng(0).uniform(0.03, 0.97, 4000)


@cache
def audited(*paths, **options):
    return oa.audit(oa.read(*paths, **options), n_resamples=100)


def answer(result, words):
    (found,) = (each.answer for each in result.summary if words in each.question)
    return found


def panel(result, name):
    (section,) = (section for section in document.sections(result.page()) if section.name == name)
    return next(iter(section.panels.values()))


@pytest.mark.parametrize("name", [name for name in MARKETS if name != "hostile"])
def test_every_output_opens_with_a_few_short_plain_answers(name):
    result = study(name)
    assert 3 <= len(result.summary) <= 8
    for each in result.summary:
        assert not JARGON.search(each.question + each.answer)
        assert len(re.findall(r"\.(?: |$)", each.answer)) in (1, 2)
        assert len(FIGURE.findall(SAMPLE_OR_RANGE.sub("", each.answer))) <= 1 + (
            "while favourites" in each.answer
        )
    first = result.summary[0]
    assert str(result).removeprefix("SIMULATED DATA.\n").startswith(first.question)
    assert result.to_dict()["summary"][0] == {"question": first.question, "answer": first.answer}
    assert first.question in html.render(result.page(), script="").partition("<nav")[0]


@pytest.mark.parametrize(
    ("slope", "trust", "longshots"), [(1.5, "No", "Yes"), (0.6, "No", "No:"), (1, "Yes", "Not")]
)
def test_the_answers_follow_the_truth_and_the_verdict(slope, trust, longshots):
    result = oa.audit(simulate.contracts(PRICES, slope=slope, rng=1), n_resamples=100)
    assert result.verdict.inefficient == (trust == "No")
    assert answer(result, "trust").startswith(trust)
    assert answer(result, "longshots").startswith(longshots)


def test_football_gives_both_facts_on_longshots(data):
    result = audited(data / "football-data")
    asked = ["trust", "longshots", "close sharper", "big leagues", "over the years", "money"]
    assert all(words in each.question for words, each in zip(asked, result.summary, strict=True))
    both = answer(result, "longshots")
    assert all(
        words in both for words in ("lost 17.5%", "favourites lost 2.0%", "fair prices hold up", "margin")
    )
    assert both in panel(result, "longshots").answer[0]
    assert answer(result, "close").startswith("Yes") and answer(result, "years").startswith("No")
    data_panel = " ".join(panel(result, "data").answer)
    assert "82,894 rows read: 82,674 used and 220 left out" in data_panel
    for row in result.tables["sources"].to_records():
        assert row["n"] + row["missing"] == result.events and f"{row['missing']:,}" in data_panel


def test_a_history_gives_one_answer_and_names_its_sample(data):
    result = audited(data / "polymarket/markets.csv", history=data / "polymarket/prices.parquet")
    for text in (answer(result, "trust"), answer(result, "longshots"), result.verdict.text):
        assert "1,093 of the 4,698 markets" in text
    assert answer(result, "trust").startswith(
        "Too few to tell"
    )  # it could miss 10% chances that win under 1%
    assert "to win equal sums" not in str(panel(result, "longshots").answer)
    assert "underpriced" not in str(result) + " ".join(map(str, result.page().opening.findings))


def test_the_share_that_a_join_matched_stands_by_the_verdict():
    ids, won = np.arange(400), (np.random.default_rng(1).random(400) < PRICES[:400]) * 1
    model = {"id": ids[:100], "mine": PRICES[:100].round(1).clip(0.1, 0.9)}
    markets = oa.read({"id": ids, "price": PRICES[:400], "outcome": won}, join=model, on="id", prob="mine")
    result = oa.audit(markets, n_resamples=100)
    for text in (result.verdict.text, result.page().opening.reason, answer(result, "mine")):
        assert "25.0%" in text


@pytest.mark.parametrize("events", [1, 12, 45])
def test_a_tiny_sample_is_too_few_to_tell_and_says_how_many_it_takes(events):
    result = oa.audit(simulate.contracts(PRICES[:events], rng=1), n_resamples=100)
    assert all(each.answer.startswith("Too few to tell") for each in result.summary)
    assert re.search("too (few|small) to tell", result.verdict.headline, re.IGNORECASE)
    assert panel(result, "calibration").answer[0].startswith("Too few to tell")
    assert re.search(r"about [\d,]+ events", answer(result, "trust"))
    assert bool(panel(result, "calibration").charts) == (events >= 20)


@pytest.mark.parametrize("events", range(300, 4000, 400))
def test_a_smaller_bias_is_clearly_smaller(events):
    text = oa.audit(simulate.contracts(PRICES[:events], rng=1), n_resamples=100).sources["price"].power.text
    caught, smaller = (10 - float(share) for share in re.findall(r"win ([\d.]+)%", text))
    assert smaller < 0.8 * caught


def test_the_return_between_any_two_prices_is_given_also_for_contracts_that_stand_alone():
    markets = simulate.contracts(PRICES**3, rng=1)
    alone = np.arange(4000) < 1000
    markets = replace(
        markets, cluster=np.where(alone, np.arange(4000), 500 + np.arange(4000) // 2), cluster_given=True
    )
    result = oa.audit(markets, band="0.5%-10%", n_resamples=100)
    price, won = markets.sources[0].p[::2], markets.winner == 0
    found = {each.contracts: each.band for each in result.sources["price"].longshots.chosen}
    for name, among in {"all": True, "stand-alone": alone}.items():
        chosen = (price >= 0.005) & (price < 0.1) & among
        assert found[name].n == chosen.sum()
        assert found[name].return_.value == pytest.approx(np.mean(won[chosen] / price[chosen]) - 1)
    assert len(result.tables["chosen-bands-price"].rows) == 3


@pytest.mark.parametrize("band", ["10%", "0.5-0.1", "5-200", "a-b", (0.1, 0.2)])
def test_a_band_that_is_not_two_rising_prices_is_refused(band):
    with pytest.raises(oa.InputError, match="two rising prices"):
        oa.audit(simulate.contracts([0.5]), band=band)


@pytest.mark.parametrize("spread", [0, 0.1])
def test_even_prices_are_judged_by_the_gap_on_one_side_that_they_could_show(spread):
    prices = 0.5 + spread * (PRICES - 0.5)
    result = oa.audit(simulate.contracts(prices, rng=1), n_resamples=100)
    assert "50% chances that win 5" in answer(result, "trust") and "10%" not in result.verdict.text
    assert answer(result, "longshots").startswith("There are hardly any")
    few = oa.audit(simulate.contracts(prices[:200], rng=1), n_resamples=100)
    needed = re.search(r"Too few to tell.* about ([\d,]+) events", answer(few, "trust"))[1]
    assert (
        785 <= int(needed.replace(",", "")) <= 1400
    )  # the textbook sizes for 5 points, at levels of 5% and 0.4%


def test_the_gap_that_even_prices_could_show_is_caught_about_four_times_in_five():
    fair, rng = simulate.contracts(0.45 + PRICES[:1500] / 10, rng=1), np.random.default_rng(0)
    truth = (
        fair.sources[0].p[::2] + oa.audit(fair, n_resamples=100).sources["price"].power.side.detectable_gap
    )
    samples = (replace(fair, winner=(rng.random(1500) >= truth) * 1) for _ in range(100))
    assert 70 <= sum(Evidence(each, Settings()).findings[0].significant for each in samples) <= 92


def test_what_could_hide_is_shown_at_a_chance_that_the_sample_holds():
    result = oa.audit(simulate.contracts(np.resize([0.3, 0.45, 0.7], 60_000), rng=1), n_resamples=100)
    wins = 1 / (1 + (7 / 3) ** result.sources["price"].power.detectable_slope)
    assert f"30% chances that win {wins:.1%}" in answer(result, "trust")
    assert f"30% prices that win {wins:.1%}" in result.verdict.text
