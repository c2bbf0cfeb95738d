import numpy as np
import pytest
from numpy.testing import assert_array_equal

from oddsaudit import InputError
from oddsaudit.stats.calibration.bins import band_edges, band_index

PRICES = np.array([0.05, 0.95])


@pytest.mark.parametrize("count", [10, 20, 100])
def test_every_cent_and_its_complement_lands_in_its_band(count):
    cents, edges = np.arange(101), band_edges(count, PRICES)
    expected = np.minimum(cents * count // 100, count - 1)
    assert len(edges) == count + 1
    assert_array_equal(band_index(cents / 100, edges), expected)
    assert_array_equal(band_index(1 - (100 - cents) / 100, edges), expected)


def test_a_price_just_under_an_edge_stays_below_it():
    assert band_index(np.array([0.3 - 1e-9, 0.0]), np.array([0, 1e-13, 0.3, 1])).tolist() == [1, 0]


@pytest.mark.parametrize("bins", ["0,.1,.5,1", [0, 0.1, 0.5, 1], " .1, .5", np.array([0.1, 0.5, 1])])
def test_given_edges(bins):
    assert band_edges(bins, PRICES).tolist() == [0, 0.1, 0.5, 1]


def test_a_count_may_be_text():
    assert band_edges("4", PRICES).tolist() == [0, 0.25, 0.5, 0.75, 1]


def test_quantile_bands_are_equal_and_keep_ties_together():
    p = np.random.default_rng(0).random(1000) ** 3
    assert np.bincount(band_index(p, band_edges("quantile:10", p))).tolist() == [100] * 10
    assert band_edges("quantile:10", np.array([0.9, 0.9])).tolist() == [0, 1]
    tied = np.repeat([0.1, 0.2, 0.7], [70, 20, 10])
    assert np.bincount(band_index(tied, band_edges("quantile:10", tied))).tolist() == [70, 20, 10]


@pytest.mark.parametrize(
    "bins",
    [0, -1, 2.5, 10**9, None, "ten", "", "quantile:0", "quantile:2,3", "0,.5,.5,1", "0,50,100", "0,nan", []],
)
def test_refusals(bins):
    with pytest.raises(InputError, match="bins is") as error:
        band_edges(bins, PRICES)
    assert error.value.option == "bins"
