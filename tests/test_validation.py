"""The study's own machinery: it must be able to fail, and must publish only what it ran."""

import numpy as np
import pytest

from validation import page
from validation.__main__ import PAGE
from validation.catalogue import CASES
from validation.harness import FALSE_ALARMS, POWER, Case, Result
from validation.pooling import EVERY_TABLE, Pool, pools


def result(name, hits, table="Fair", target=FALSE_ALARMS):
    return Result(Case(table, name, dict, {"Alarm": target}), 100, {"Alarm": (hits, 100)})


def test_an_excess_that_no_case_shows_fails_its_pool_even_beside_cautious_cases():
    results = [result(str(number), 9 if number < 20 else 0) for number in range(40)]
    (pool,) = pools(results)
    assert not any(each.missed for each in results)
    assert pool.rate == 0.045
    assert pool.missed


def test_the_pooled_pvalue_is_the_tail_of_cases_right_on_their_target():
    trials, hits = np.array([100, 100, 15, 30]), np.array([8, 2, 2, 3])
    allowed = trials // 20
    drawn = np.random.default_rng(0).binomial(trials, 0.05, (200_000, 4))
    tail = np.mean(np.maximum(drawn - allowed, 0).sum(axis=1) >= np.maximum(hits - allowed, 0).sum())
    assert Pool("", "", list(zip(hits, trials, strict=True))).pvalue == pytest.approx(tail, abs=0.003)


def test_only_false_alarms_are_pooled_by_table_and_over_all():
    results = [result("a", 1), result("b", 2), result("c", 3, "Other"), result("d", 99, "Biased", POWER)]
    assert [(pool.table, pool.rate) for pool in pools(results)] == [("Fair", 0.015), (EVERY_TABLE, 0.02)]


def test_publishing_rewrites_only_the_rows_that_ran():
    a, b, c = result("a", 1), result("b", 2), result("c", 3, "Other")
    cases = [a.case, b.case, c.case]
    before = page.published("Words\n" + page.MARKER, page.tables_of([a, b, c]), cases)
    after = page.published(before, page.tables_of([result("b", 30)]), cases)
    assert after == before.replace("| 2.0% |", "| 30.0% **missed** |") != before
    assert "Other" not in page.published(before, {}, cases[:2])


def test_publishing_nothing_keeps_every_row_of_the_real_page():
    rows = [line for line in page.published(PAGE.read_text(), {}, CASES).splitlines() if "%" in line]
    assert set(rows) <= set(PAGE.read_text().splitlines())
    assert len(rows) > 100


def test_no_two_cases_share_a_row():
    assert len({(case.table, case.name) for case in CASES}) == len(CASES)
