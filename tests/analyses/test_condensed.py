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


def quoted(**columns):
    """The same simulated results, read with these prices."""
    won = np.random.default_rng(1).random(N) < CENTS
    return {"result": won.astype(int), "day": DAYS} | columns


def matches():
    rng = np.random.default_rng(2)
    p = rng.dirichlet([6, 4, 4], 500)[rng.integers(500, size=N)] * 0.94 + 0.02
    winner = (rng.random((N, 1)) > p.cumsum(axis=1)[:, :2]).sum(axis=1)
    odds = dict(zip("hda", (1 / p**0.95).round(2).T, strict=True))
    return odds | {"result": np.array(list("HDA"))[winner], "league": rng.integers(3, size=N)}


ODDS = {"yes": (1 / CENTS**0.95).round(3), "no": (1 / (1 - CENTS) ** 0.95).round(3)}
BOOK = {"bid": CENTS - 0.01 * RNG.integers(2, size=N), "ask": CENTS + 0.01}
MARKETS = {
    "a book": lambda: oa.read(quoted(**BOOK), bid="bid", ask="ask", outcome="result"),
    "odds on one side": lambda: oa.read(quoted(**ODDS), odds="yes", outcome="result"),
    "odds on both": lambda: oa.read(quoted(**ODDS), odds="yes,no", labels="1,0", outcome="result"),
    "three-way odds": lambda: oa.read(matches(), odds="h,d,a", labels="H,D,A", outcome="result", by="league"),
    "three-way odds in clusters": lambda: replace(
        oa.read(matches(), odds="h,d,a", labels="H,D,A", outcome="result"), cluster=np.arange(N) % 11
    ),
    "weighted": lambda: replace(
        simulate.contracts(CENTS, groups=2, rng=1), importance=1.0 + np.arange(N) % 9
    ),
    "on lines": lambda: replace(
        oa.read(quoted(**ODDS), odds="yes,no", labels="1,0", outcome="result"),
        line=np.arange(N) % 2 / 4,
        settled=np.where(np.arange(N) % 6 == 1, 0.5, 1),
        time=None,
    ),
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
    "biased, on many days, some unknown": lambda: replace(
        simulate.contracts(CENTS, slope=1.15, groups=2, rng=1),
        time=np.where(
            np.arange(N) % 50, DAYS + RNG.integers(700, size=N).astype("m8[D]"), np.datetime64("NaT", "s")
        ),
    ),
    "biased, dated, in clusters, some closed early": lambda: replace(
        simulate.contracts(CENTS, slope=1.3, rng=1),
        time=DAYS,
        closed=DAYS,
        cluster=np.arange(N) % 45,
        suspect=np.arange(N) % 500 == 0,
    ),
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


def test_with_every_weight_different_values_stay_exact_and_intervals_close(monkeypatch):
    prices = RNG.choice([0.1, 0.35, 0.62, 0.9], N)
    markets = replace(simulate.contracts(prices, rng=1), importance=RNG.lognormal(0, 1.5, N))
    whole, short = (each.sources["price"] for each in both_ways(markets, monkeypatch))
    filled = [(a.gap, b.gap) for a, b in zip(short.bands, whole.bands, strict=True) if b.n]
    scores = [(short.scores[name], score) for name, score in whole.scores.items()]
    for ours, theirs in [*filled, *scores, (short.calibration.slope, whole.calibration.slope)]:
        assert ours.value == pytest.approx(theirs.value, rel=1e-9)
        assert ours.high - ours.low == pytest.approx(theirs.high - theirs.low, rel=1e-3)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_correction_is_judged_on_folds_of_events_and_not_of_rows(weighted, monkeypatch):
    """A row holds only winners or only losers, so a fold of whole rows would be nothing like the rest."""
    rng = np.random.default_rng(3)
    said = rng.dirichlet([3, 3, 3], 12)[rng.integers(12, size=N)]
    true = said**1.3 / (said**1.3).sum(axis=1, keepdims=True)
    winner = (rng.random((N, 1)) > true.cumsum(axis=1)[:, :2]).sum(axis=1)
    table = dict(zip("abc", said.T, strict=True)) | {"result": np.array(list("ABC"))[winner]}
    markets = oa.read(table, prob="a,b,c", labels="A,B,C", outcome="result")
    if weighted:
        markets = simulate.contracts(said[:, 0].round(2), slope=1.3, rng=1)
        markets = replace(markets, importance=1.0 + np.arange(N) % 2)
    whole, short = (
        next(iter(each.sources.values())).recalibration for each in both_ways(markets, monkeypatch)
    )
    assert whole.gain.low > 0
    assert vars(short.gain) == pytest.approx(vars(whole.gain), rel=0.05)
