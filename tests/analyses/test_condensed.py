"""A condensed sample gives the audit of the whole one."""

from dataclasses import replace

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit import simulate
from oddsaudit.analyses.samples import condensed
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.markets import Grouping
from oddsaudit.stats.calibration.bins import band_index
from oddsaudit.stats.calibration.grid import PriceGrid

N = 60_000
RNG = np.random.default_rng(0)
CENTS = RNG.beta(0.6, 0.9, N).round(2).clip(0.01, 0.99)
DAYS = np.datetime64("2023-12-01", "s") + RNG.integers(60, size=N).astype("m8[D]")

MARKETS = {
    "cents": lambda: simulate.contracts(CENTS, rng=1),
    "biased, in groups": lambda: simulate.contracts(CENTS, slope=1.2, groups=3, rng=1),
    "clustered": lambda: replace(simulate.contracts(CENTS, rng=1), cluster=np.arange(N) % 40),
    "in seasons": lambda: replace(
        simulate.contracts(CENTS, rng=1),
        groups={
            "season": Grouping(np.arange(N) // 12_000, tuple("abcde")),
            "league": Grouping(np.arange(N) % 2, ("x", "y")),
        },
        period="season",
        league="league",
    ),
    "dated": lambda: replace(simulate.contracts(CENTS, rng=1), time=DAYS),
}
DRAWN = ("recalibration",)
"""Parts that rest on a random split of the events."""


def leaves(value, path=""):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, f"{path}/{key}")
    elif not any(part in path for part in DRAWN):
        yield path, value


def both_ways(markets, monkeypatch, **options):
    whole = oa.audit(markets, n_resamples=100, **options)
    monkeypatch.setattr(condensed, "LEAST_EVENTS", 0)
    assert len(condensed.condensed(View.of(markets, markets.sources[0]), 10).markets) < N / 2
    return whole, oa.audit(markets, n_resamples=100, **options)


@pytest.mark.parametrize("name", MARKETS)
def test_equal_rows_give_every_figure_of_the_whole(name, monkeypatch):
    whole, short = (
        dict(leaves(each.to_dict())) for each in both_ways(MARKETS[name](), monkeypatch, fee="2%")
    )
    numbers = [path for path, value in whole.items() if isinstance(value, float)]
    assert short == whole | {path: pytest.approx(whole[path], rel=1e-6, abs=1e-9) for path in numbers}


@pytest.mark.parametrize("bins", [10, 7, "quantile:9"])
def test_with_every_price_different_scores_and_counts_stay_exact(bins, monkeypatch):
    markets = simulate.contracts(RNG.uniform(0.02, 0.9, N), slope=1.05, rng=1)
    whole, short = (each.sources["price"] for each in both_ways(markets, monkeypatch, bins=bins))
    for name, score in whole.scores.items():
        assert short.scores[name].value == pytest.approx(score.value, rel=1e-13)
        assert vars(short.scores[name]) == pytest.approx(vars(score), rel=1e-6)
    assert (short.calibration.corp, short.calibration.murphy) == (
        whole.calibration.corp,
        whole.calibration.murphy,
    )
    for ours, theirs in zip(short.bands, whole.bands, strict=True):
        assert (ours.n, ours.from_) == (theirs.n, theirs.from_)
        assert (ours.mean_price, ours.frequency) == pytest.approx(
            (theirs.mean_price, theirs.frequency), nan_ok=True
        )
    assert vars(short.calibration.slope) == pytest.approx(vars(whole.calibration.slope), rel=1e-6)


def test_cells_rise_with_the_price_and_hold_only_near_prices_of_one_band():
    small = 10 ** RNG.uniform(-12, -0.3, 200_000)
    p = np.sort(np.concatenate([small, 1 - small, np.arange(1001) / 1000]))
    edges = np.array([0, 0.00123456, 0.005, 1 / 3, 0.99, 1])
    cells = PriceGrid.of(p, edges).cells(p)
    assert cells[0] >= 0 and (np.diff(cells) >= 0).all()
    same = np.diff(cells) == 0
    assert (np.diff(p) <= 0.011 * np.minimum(p, 1 - p)[1:])[same].all()
    assert not np.diff(band_index(p, edges))[same].any()
