import json

import numpy as np
import pytest
from scipy.stats import binom, ttest_rel

import oddsaudit as oa


def test_a_large_sample_agrees_with_the_paired_t_test():
    rng = np.random.default_rng(0)
    truth = rng.uniform(40, 60, 5000)
    a, b = truth + rng.normal(0, 2, 5000), truth + rng.normal(0, 2.05, 5000)
    result, test = oa.head_to_head(a, b, truth), ttest_rel(abs(a - truth), abs(b - truth))
    interval = test.confidence_interval()
    assert (result.difference.low, result.difference.high) == pytest.approx(interval, abs=1e-3)
    assert result.pvalue == pytest.approx(test.pvalue, rel=0.05)
    assert result.a_closer.value == pytest.approx(np.mean(abs(a - truth) < abs(b - truth)))
    assert result.a_error.value == pytest.approx(abs(a - truth).mean())


def test_equal_distances_are_ties_despite_rounding():
    result = oa.head_to_head([0.1, 0.4, 0.7], [0.3, 0.4, 0.9], [0.2, 0.5, 0.8])
    assert (result.ties, result.difference.value, result.pvalue) == (3, 0, 1)
    assert result.a_closer.value == pytest.approx(0.5)


def test_by_lead_time():
    result = oa.head_to_head([51, 55, 41, 46], [53, 52, 42, 41], [50, 50, 40, 40], lead=[1, 30, 1, 30])
    assert [(row.lead, row.n, row.difference.value) for row in result.by_lead] == [(1, 2, -1.5), (30, 2, 4)]
    assert len(result.by_lead.to_frame()) == 2
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["by_lead"][1]["lead"] == 30


@pytest.mark.parametrize("named", [False, True])
def test_many_forecasts_of_each_election_do_not_make_equals_look_different(named):
    rng, rejected, samples = np.random.default_rng(1), 0, 400
    election = np.repeat(np.arange(30), 20)
    for _ in range(samples):
        truth = rng.uniform(40, 60, 30)[election]
        a, b = truth + rng.normal(0, 2, (2, 30))[:, election] + rng.normal(0, 0.3, (2, 600))
        rejected += (
            oa.head_to_head(a, b, truth, cluster=election.astype(str) if named else None).pvalue < 0.05
        )
    assert 0 < rejected <= binom.ppf(0.999, samples, 0.05)


def test_one_election_gives_figures_but_no_test():
    result = oa.head_to_head([51, 52, 53], [55, 56, 57], 50)
    assert (result.a_closer.value, result.difference.value) == (1, -4)
    assert np.isnan(result.pvalue)


@pytest.mark.parametrize(
    ("a", "options", "message"),
    [
        ([1, np.nan], {}, "a is nan in row 1"),
        ([1, 2, 3], {}, "shapes"),
        ([1, 2], {"lead": [1]}, r"lead is \(1,\)"),
        ([1, 2], {"cluster": ["x", None]}, "missing"),
        ([1, 2], {"lead": [1, np.nan]}, "missing"),
    ],
)
def test_refusals(a, options, message):
    with pytest.raises(oa.InputError, match=message):
        oa.head_to_head(a, [1, 2], [1, 2], **options)
