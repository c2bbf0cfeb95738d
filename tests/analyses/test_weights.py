"""Weights, against scikit-learn, statsmodels and rows that are given twice."""

from dataclasses import astuple

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import oddsaudit as oa

RNG = np.random.default_rng(0)
N = 3000
P = RNG.uniform(0.05, 0.95, N).round(2)
Y = (RNG.random(N) < P).astype(int)
VOLUME = RNG.lognormal(0, 1.5, N)
TIMES = RNG.integers(0, 4, N)


def audited(table, **options):
    return oa.audit(oa.read(table, outcome="y", **{"prob": "p"} | options), n_resamples=100)


def test_scores_equal_scikit_learns():
    scores = audited({"p": P, "y": Y, "volume": VOLUME}, weight="volume").sources["p"].scores
    for name, peer in (("brier", metrics.brier_score_loss), ("log_loss", metrics.log_loss)):
        expected = pytest.approx(peer(Y, P, sample_weight=VOLUME), rel=1e-12)
        assert getattr(oa, name)(P, Y, sample_weight=VOLUME) == expected
        assert scores[name].value == expected


def test_corp_equals_a_weighted_isotonic_fit():
    fitted = IsotonicRegression().fit_transform(P, Y, sample_weight=VOLUME)
    parts = oa.decompose(P, Y, sample_weight=VOLUME)
    expected = metrics.brier_score_loss(Y, fitted, sample_weight=VOLUME)
    assert parts.score - parts.miscalibration == pytest.approx(expected)


@pytest.mark.parametrize("function", [oa.brier, oa.log_loss, oa.rps, oa.spherical, oa.decompose, oa.murphy])
def test_a_whole_weight_is_the_row_so_many_times(function):
    p, y = RNG.dirichlet([2, 2, 2], N), RNG.integers(3, size=N)
    found = function(p, y, sample_weight=TIMES), function(p.repeat(TIMES, axis=0), y.repeat(TIMES))
    weighted, repeated = (each if isinstance(each, float) else astuple(each) for each in found)
    assert weighted == pytest.approx(repeated)


def values(tree, path=""):
    """The point figures of an audit, which do not depend on how sure they are."""
    if isinstance(tree, dict | list):
        for key, each in tree.items() if isinstance(tree, dict) else enumerate(tree):
            yield from values(each, f"{path}/{key}")
    elif tree is not None and path.rpartition("/")[2] in (
        "value",
        "expected",
        "frequency",
        "mean_price",
        "a_score",
        "reliability",
    ):
        yield path, tree


def test_every_estimate_of_an_audit_takes_the_weights():
    close = (P + RNG.normal(0, 0.02, N)).clip(0.02, 0.98).round(2)
    table = {"p": P, "p_close": close, "y": Y, "league": RNG.choice(["a", "b", "c"], N), "w": TIMES}
    table["season"] = RNG.integers(2010, 2016, N)
    options = {"prob": ["p", "p_close"], "by": ["league", "season"], "trust": True}
    weighted = audited(table, weight="w", **options)
    repeated = audited({name: column.repeat(TIMES) for name, column in table.items()}, **options)
    assert weighted.input.dropped == {"a weight of 0, or none": np.count_nonzero(TIMES == 0)}
    ours, theirs = (dict(values(each.to_dict())) for each in (weighted, repeated))
    # These rest on a split of the events or on quantiles of the prices, or are flat bets.
    apart = ("blend", "recalibration", "standardised", "/gap/", "/trends/8", "backtests", "sides", "evidence")
    shared = [path for path in ours if path in theirs and not any(word in path for word in apart)]
    assert len(shared) > 400
    assert {path: ours[path] for path in shared} == pytest.approx(
        {path: theirs[path] for path in shared}, 1e-4, 1e-7
    )


def test_the_slopes_error_is_that_of_a_sandwich():
    slope = audited({"p": P, "y": Y, "w": TIMES + 1}, weight="w").sources["p"].calibration.slope
    model = sm.GLM(Y, sm.add_constant(logit(P)), sm.families.Binomial(), var_weights=TIMES + 1)
    peer = model.fit(cov_type="HC0")
    assert slope.value == pytest.approx(peer.params[1], rel=1e-6)
    assert slope.high - slope.value == pytest.approx(1.96 * peer.bse[1], rel=0.05)


def test_volume_that_follows_upsets_sets_no_verdict():
    volume = np.where(abs(Y - P) > 0.6, 5.0, 1.0)
    result = audited({"p": P, "y": Y, "volume": volume}, weight="volume")
    assert not result.verdict.inefficient
    (slope,) = (finding for finding in result.findings if finding.kind == "slope")
    assert slope.significant and "only with the weights" in slope.caveat


def test_an_events_weight_is_shared_or_summed():
    table = {"race": [1, 1, 2, 2], "p": [0.6, 0.4, 0.3, 0.7], "y": [1, 0, 0, 1]}
    for weights, expected in (([5, 5, 2, 2], [5, 2]), ([5, 1, 2, 2], [6, 4])):
        markets = oa.read(table | {"w": weights}, prob="p", outcome="y", event="race", weight="w")
        assert markets.importance.tolist() == expected


@pytest.mark.parametrize("weights", [[1, -1], [0, 0], [1, np.nan], [1, np.inf], [1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(oa.InputError, match="sample_weight"):
        oa.brier([0.5, 0.5], [0, 1], sample_weight=weights)


def test_a_row_that_weighs_nothing_cannot_make_a_score_infinite():
    assert oa.log_loss([0, 0.5], [1, 1], sample_weight=[0, 2]) == pytest.approx(np.log(2))
