"""What the report says, and that it follows from the study."""

import re
from dataclasses import replace

import pytest

import oddsaudit as oa
from oddsaudit.provenance import Unmatched
from oddsaudit.report import document
from oddsaudit.report.outline import Statement
from oddsaudit.report.sections.headline import opening
from oddsaudit.simulate import contracts
from oddsaudit.simulate.leagues import leagues
from tests.report.studies import MARKETS, crowded, study


def panels(result, name):
    return next(section.panels for section in document.sections(result.page()) if section.name == name)


def answer(result, name, label=None):
    found = panels(result, name)
    return " ".join(map(str, (found[label] if label else next(iter(found.values()))).answer))


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        (
            "leagues",
            {"comparisons", "information", "backtests", "groups", "learning", "trends"},
            {"horizons"},
        ),
        ("biased odds", {"margins", "power"}, {"comparisons", "groups"}),
        ("history", {"horizons", "revisions"}, {"margins"}),
        ("one event", {"calibration", "luck", "power", "data"}, {"findings"}),
    ],
)
def test_there_is_a_section_for_each_question_that_the_data_answer(name, present, absent):
    sections = {section.name for section in document.sections(study(name).page())}
    assert present <= sections
    assert not absent & sections


@pytest.mark.parametrize("name", MARKETS)
def test_every_panel_answers_in_words_and_claims_only_what_a_finding_does(name):
    result = study(name)
    standing = {finding.claim for finding in result.findings if finding.significant}
    fallen = {finding.claim for finding in result.findings} - standing
    for panel in (panel for section in document.sections(result.page()) for panel in section.panels.values()):
        text = " ".join(map(str, panel.answer))
        assert text
        assert not re.search(r"\b(nan|inf)\b", text)
        assert not any(claim in text for claim in fallen)
        for said in panel.answer:
            if isinstance(said, Statement):
                assert (said.claim in standing) == bool(
                    re.search("toward the verdict|more than luck", said.standing)
                )


def test_a_raw_interval_that_the_verdict_does_not_support_is_not_called_a_bias():
    fair = (oa.audit(contracts([0.1, 0.3, 0.7, 0.9] * 100, rng=seed), n_resamples=100) for seed in range(300))
    result = next(
        result
        for result in fair
        if result.sources["price"].calibration.slope.low > 1
        and not any(f.significant for f in result.findings)
    )
    assert "no gap stands out" in answer(result, "calibration")
    assert "overpriced" not in answer(result, "calibration") + answer(result, "longshots")


def test_findings_reach_their_sections():
    assert answer(study("biased odds"), "calibration").startswith("No. Longshots are overpriced")
    assert "model adds information to market" in answer(study("model"), "information")
    assert "Adjusted p" in answer(study("model"), "backtests")


def test_a_panel_tells_only_the_findings_of_its_own_source_and_column():
    unequal = oa.audit(leagues(1500, seasons=2, spread=1.0, slope=(0.6, 1.6), names="AB"), n_resamples=100)
    (gap,) = (f for f in unequal.findings if f.significant and f.kind == "calibration_gap")
    (other,) = unequal.sources.keys() - {gap.source}
    assert gap.claim in answer(unequal, "groups", f"league: {gap.source}")
    assert gap.claim not in answer(unequal, "groups", f"season: {gap.source}")
    theirs = answer(unequal, "groups", f"league: {other}")
    assert f"{other}'s RPS" in theirs and f"{gap.source}'s RPS" not in theirs
    assert "No difference" not in theirs


def test_caveats_go_with_what_they_concern():
    result = study("history")
    reason = result.sources["1d"].no_verdict
    assert panels(result, "calibration")["1d"].caveats == [reason]
    assert reason in result.charts["reliability-1d"].context
    assert "rests on snapshots" in opening(result).reason
    hindsight = panels(study("leagues"), "backtests")["price_close at price"]
    assert "Hindsight" in hindsight.caveats[0]
    assert not hindsight.charts


def test_names_are_safe_and_distinct_as_file_names():
    markets = crowded(3, 0, 50)
    sources = tuple(
        replace(s, name=name) for s, name in zip(markets.sources, ["A/b", "a b", "a-b-2"], strict=True)
    )
    names = list(oa.audit(replace(markets, sources=sources), n_resamples=100).tables)
    assert sum(name.startswith("bands") for name in names) == 3
    for name in (*names, *study("hostile").tables, *study("hostile").charts):
        assert re.fullmatch(r"[a-z][a-z0-9_-]{1,70}", name)


def test_tables_keep_every_row():
    result = oa.audit(crowded(1, 300, 3000), n_resamples=100)
    rows = result.tables["groups-group"].to_records()
    (source,) = result.sources
    expected = {
        name: group[source].scores["brier"].value for name, group in result.groups.scores["group"].items()
    }
    assert {row["group"]: row["score"] for row in rows} == expected


def test_a_chart_with_nothing_to_draw_is_left_out():
    under_the_floor = oa.audit(contracts([0.001] * 30), n_resamples=100)
    assert "returns-price" in under_the_floor.tables
    assert "returns-price" not in under_the_floor.charts


def test_unmatched_names_are_listed():
    result = study("races")
    origin = replace(result.input, unmatched=(Unmatched("team", "Man Utd", 38, ("Manchester United",)),))
    (row,) = replace(result, input=origin).tables["unmatched"].to_records()
    assert list(row.values()) == ["Man Utd", "team", 38, "Manchester United"]
