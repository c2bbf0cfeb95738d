import numpy as np
import pytest
from scipy import stats

from oddsaudit import remove_margin
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.money.closing_value import chance_range, closing_value, pick_chances
from oddsaudit.stats.prices.margins import METHODS, fair_probabilities
from oddsaudit.stats.uncertainty.clusters import Clusters


@pytest.mark.parametrize("outcomes", [2, 3, 8])
@pytest.mark.parametrize("method", METHODS)
def test_the_range_holds_every_method(outcomes, method):
    rng = np.random.default_rng(0)
    quoted, fields = (rng.dirichlet([4] * outcomes, 500) ** 0.95).ravel(), Fields.fixed(500, outcomes)
    (low, high), chances = chance_range(quoted, fields), fair_probabilities(quoted, fields, method)
    assert np.nanmax(low - chances) <= 0
    assert np.nanmax(chances - high) <= 0


def test_books_that_repeat_or_differ_in_size_keep_their_rows():
    books = [[4.2, 3.7, 1.95], [1.5, np.nan, 2.6], [3.7, 4.2, 1.95], [4.2, 3.7, 1.95]]
    expected = [remove_margin([odds for odds in book if odds > 1], "shin")[0] for book in books]
    assert pick_chances(1 / np.array(books), "shin")[0] == pytest.approx(expected)


def test_the_test_is_students_on_the_least_chance():
    rng = np.random.default_rng(0)
    low, one = rng.normal(0.5005, 0.02, 5000), np.ones(5000)
    line = closing_value(2 * one, one, low + 0.02, low, Clusters(5000))
    assert line.value.value == pytest.approx(2 * low.mean() - 0.96)
    assert line.pvalue == pytest.approx(stats.ttest_1samp(low, 0.5, alternative="greater").pvalue, abs=2e-3)
    assert line.among(3).pvalue == pytest.approx(min(3 * line.pvalue, 1))
