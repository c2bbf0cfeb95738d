"""The score that a forecast expects, if it is right or if something else is true."""

from numpy.typing import ArrayLike

from oddsaudit.stats import arguments
from oddsaudit.stats.fields import Fields
from oddsaudit.stats.scoring.kernels import Score, expectation, possible_scores


def expected_score(p: ArrayLike, truth: ArrayLike | None = None, *, score: Score = "rps") -> float:
    """The mean score of the forecasts `p` if outcomes happen with the chances `truth`, by default `p` itself.

    Both are (n,) chances of Yes or (n, K) rows, so one match with three outcomes is (1, 3).

    >>> round(expected_score([[0.7, 0.2, 0.1]]), 4), round(expected_score([[0.7, 0.2, 0.1]], [[0.6, 0.25, 0.15]]), 4)
    (0.15, 0.19)
    """
    forecast = arguments.probabilities(p)
    chances = forecast if truth is None else arguments.probabilities(truth, "truth")
    arguments.same_shape(p=forecast, truth=chances)
    forecast, chances = arguments.as_rows(forecast), arguments.as_rows(chances)
    fields = Fields.fixed(*forecast.shape)
    chances = chances / chances.sum(axis=1, keepdims=True)  # a row may miss 1 by rounding
    return float(
        expectation(chances.ravel(), possible_scores(forecast.ravel(), fields, score), fields).mean()
    )
