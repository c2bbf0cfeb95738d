"""Simulated "by this date" markets, priced exactly right: every sample left trusted must be calibrated."""

import numpy as np
import pytest

import oddsaudit as oa
from oddsaudit.inputs.history.cutoff import find_cutoff
from oddsaudit.inputs.history.durations import DAY

START = np.datetime64("2024-01-01T00:00:00")


def moments(days):
    return START + np.round(days * 86_400).astype("timedelta64[s]")


def download(*, spread=300, lives=(30, 90), cutoff=np.inf, late=0.0, scheduled="all", count=12_000, seed=0):
    """The markets that had resolved by the cutoff. The event comes at a constant rate; No waits `late` days."""
    rng = np.random.default_rng(seed)
    opened, life = rng.integers(0, spread + 1, count), rng.integers(*lives, count)
    rate = rng.uniform(0.2, 1.5, count) / life
    wait = rng.exponential(1 / rate)
    yes = wait < life
    closed = opened + np.where(yes, wait, life + rng.exponential(late, count))
    seen = np.flatnonzero(closed <= cutoff)
    days = np.ceil(np.minimum(wait, life)[seen]).astype(int)
    market = np.repeat(seen, days)
    age = np.arange(days.sum()) - np.repeat(np.cumsum(days) - days, days)
    price = -np.expm1(-rate[market] * (life[market] - age))
    table = {"market": seen, "outcome": yes[seen].astype(int), "closed": moments(closed[seen])}
    if scheduled != "none":
        known = {"all": True, "unless early": ~yes, "at random": rng.random(count) < 0.7}[scheduled]
        table["scheduled"] = np.where(known, moments(opened + life), np.datetime64("NaT", "s"))[seen]
    return oa.read(table, history={"market": market, "time": moments(opened[market] + age), "price": price})


def z_score(market, surprise):
    sums = np.bincount(market, surprise)
    return sums.sum() / np.sqrt((sums**2).sum())


def biases(markets):
    """For each sample: whether it may set the verdict, and how many standard errors Yes is underpriced by."""
    found = {}
    for sample in filter(None, (markets, markets.snapshots)):
        for source in sample.sources:
            own = sample.covered(source)
            market = np.arange(len(sample)) if sample.cluster is None else sample.cluster
            surprise = (sample.winner == 0) - source.p[::2]
            found[source.name] = source.no_verdict is None, z_score(market[own], surprise[own])
    paths = markets.paths
    points = paths.trusted | bool(paths.no_verdict)
    surprise = (markets.winner == 0)[paths.event] - paths.price
    found["paths"] = paths.no_verdict is None, z_score(paths.event[points], surprise[points])
    return found


BY_SCHEDULE, BY_CALENDAR = {"1d", "7d", "30d", "paths"}, {"snapshots", "paths"}


@pytest.mark.parametrize(
    ("world", "trusted"),
    [
        ({}, BY_SCHEDULE),
        ({"cutoff": 150}, BY_SCHEDULE),
        ({"cutoff": 200, "late": 15}, BY_SCHEDULE),
        ({"cutoff": 150, "spread": 0, "lives": (31, 400)}, BY_SCHEDULE),
        ({"cutoff": 150, "scheduled": "at random"}, BY_SCHEDULE),
        ({"scheduled": "none"}, BY_CALENDAR),
        ({"scheduled": "none", "cutoff": 250}, BY_CALENDAR),
        ({"scheduled": "none", "cutoff": 300, "late": 15}, BY_CALENDAR),
        ({"scheduled": "unless early", "cutoff": 250}, BY_CALENDAR),
        ({"scheduled": "none", "cutoff": 70}, set()),
        ({"scheduled": "none", "cutoff": 150, "spread": 0, "lives": (31, 400)}, set()),
        ({"scheduled": "none", "cutoff": 300, "lives": (31, 700)}, set()),
    ],
)
def test_trusted_samples_are_calibrated(world, trusted):
    found = biases(download(**world))
    assert {name for name, (counts, _) in found.items() if counts} == trusted
    assert all(abs(found[name][1]) < 3.3 for name in trusted), found
    assert all(found[name][1] > 5 for name in {"1d", "paths"} - trusted), found  # there was a trap to avoid


def test_snapshots_are_clustered_by_market_and_few():
    markets = download(scheduled="none", count=2000)
    snapshots, paths = markets.snapshots, markets.paths
    assert snapshots.cluster.max() + 1 <= len(np.unique(paths.event[paths.trusted])) < len(snapshots) < 12_000
    assert (snapshots.time < snapshots.closed).all()


def test_one_stray_close_does_not_move_the_cutoff():
    closes = np.linspace(0, 200 * DAY, 500)
    assert find_cutoff(closes) == find_cutoff(np.append(closes, 4000 * DAY)) == 200 * DAY
