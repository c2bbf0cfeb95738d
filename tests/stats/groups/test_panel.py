import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from oddsaudit.stats.groups.means import Bins
from oddsaudit.stats.groups.panel import Panel

YEARS = np.array([2012, 2013, 2014, 2017, 2018, 2019.5])


@pytest.fixture
def frame():
    """Four leagues in two groups; one league joins late, and one season lacks another."""
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"period": rng.integers(6, size=900), "league": rng.integers(4, size=900)})
    frame = frame.query("not (league == 3 and period < 3) and not (league == 0 and period == 4)").copy()
    frame["year"], frame["group"] = YEARS[frame.period], frame.league // 2
    shock = rng.normal(size=6)[frame.period]
    frame["y"] = rng.normal(5 * frame.league + 0.3 * frame.group * (frame.year - 2012) + shock)
    return frame


def panel_of(frame, groups):
    return Panel.of(frame.period.to_numpy(), YEARS, frame.league.to_numpy(), groups)


def slope(frame):
    return smf.ols("y ~ year + C(league)", frame).fit().params["year"]


def test_slopes_and_their_jackknife_match_refitted_regressions(frame):
    panel = panel_of(frame, Bins(frame.group.to_numpy(), 2))
    gaps = panel.gaps(frame.y.to_numpy(), np.zeros(len(frame)))

    def gap(rows):
        return slope(rows[rows.group == 0]) - slope(rows[rows.group == 1])

    without = np.array([gap(frame[frame.period != period]) for period in range(6)])
    error = np.sqrt(np.square(without - gap(frame)).sum())
    assert gaps.value == pytest.approx([gap(frame), -gap(frame)])
    assert gaps.estimates()[0].high == pytest.approx(gap(frame) + stats.t.isf(0.025, 4) * error)
    assert gaps.pvalues(np.array([True, False]))[0] == pytest.approx(
        2 * stats.t.sf(abs(gap(frame)) / error, 4)
    )


def test_no_interval_is_narrower_than_the_events_noise(frame):
    panel = panel_of(frame, Bins(np.zeros(len(frame), int), 1))
    (found,) = panel.slopes(frame.year.to_numpy(), np.full(len(frame), 4.0))[0].estimates()
    fit = smf.ols("y ~ year + C(league)", frame).fit()
    error = np.sqrt(4 * fit.normalized_cov_params.loc["year", "year"])
    assert (found.low, found.high) == pytest.approx(stats.norm.interval(0.95, 1, error))


def test_slack_is_the_most_that_leeway_can_tilt_a_slope(frame):
    panel = panel_of(frame, Bins(np.zeros(len(frame), int), 1))
    slopes, _ = panel.slopes(frame.y.to_numpy(), np.ones(len(frame)), np.full(len(frame), 0.5))
    late = frame.year > frame.groupby("league").year.transform("mean")
    assert slopes.value + slopes.slack == pytest.approx([slope(frame.assign(y=frame.y + late - 0.5))])


def test_constant_mix_is_the_two_way_fit(frame):
    found = panel_of(frame, Bins(np.zeros(len(frame), int), 1)).constant_mix(frame.y.to_numpy())
    fit = smf.ols("y ~ C(period) + C(league)", frame).fit()
    assert found == pytest.approx([fit.predict(frame.assign(period=period)).mean() for period in range(6)])


@pytest.mark.parametrize("odd", range(6))
def test_one_odd_period_is_no_trend(frame, odd):
    panel = panel_of(frame, Bins(np.zeros(len(frame), int), 1))
    slopes, _ = panel.slopes(1e6 * (frame.period == odd).to_numpy(), np.ones(len(frame)))
    assert slopes.pvalues(np.array([True]))[0] > 0.2


def test_two_periods_give_a_slope_but_no_interval(frame):
    frame = frame[frame.period < 2]
    panel = panel_of(frame, Bins(np.zeros(len(frame), int), 1))
    slopes, _ = panel.slopes(frame.y.to_numpy(), np.ones(len(frame)))
    assert slopes.value[0] == pytest.approx(slope(frame))
    assert np.isnan([slopes.estimates()[0].low, slopes.pvalues(np.array([True]))[0]]).all()
