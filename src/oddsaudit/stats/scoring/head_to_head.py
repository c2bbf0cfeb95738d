"""Which of two point forecasts, such as a market's and a poll's vote shares, came closer."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsaudit.errors import InputError
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats import arguments
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.uncertainty.clusters import Clusters
from oddsaudit.stats.uncertainty.intervals import mean_interval, share_interval

MAX_LEADS = 10_000
_ROUNDING = 1e-12  # relative to the values: 0.51 and 0.53 are equally far from 0.52


@dataclass(frozen=True)
class HeadToHead(Record):
    """Two forecasters on the same rows. Errors are absolute, in the units of the forecasts."""

    n: int
    ties: int
    a_closer: Estimate
    """The share of rows on which `a` was closer, with a tie counting as half."""
    a_error: Estimate
    b_error: Estimate
    difference: Estimate
    """The mean error of `a` minus that of `b`: negative where `a` is better."""
    pvalue: float
    """Against equal mean errors. In `by_lead` it is not adjusted for the number of lead times."""
    lead: Any = None
    by_lead: Rows[HeadToHead] = field(default=Rows())


def head_to_head(
    a: ArrayLike,
    b: ArrayLike,
    truth: ArrayLike,
    *,
    lead: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
) -> HeadToHead:
    """Compare the (n,) point forecasts `a` and `b` of `truth`, which may be one number for all rows.

    `lead` labels each row's lead time, and adds a comparison for each label in `by_lead`. Rows with the same
    `cluster` label, such as the forecasts of one election, may depend on each other. Without `cluster`, rows
    with the same true value are taken to be forecasts of one thing, and so are one cluster.

    >>> result = head_to_head([51, 48, 55, 40], [53, 45, 54, 46], [50, 49, 53, 42])
    >>> round(result.a_closer.value, 2), result.a_error.value, result.b_error.value
    (0.75, 1.5, 3.0)
    """
    first, second, actual = _finite(a, "a"), _finite(b, "b"), _finite(truth, "truth")
    if np.ndim(truth) == 0:
        actual = np.full(first.shape, actual[0])
    arguments.same_shape(a=first, b=second, truth=actual)
    errors = np.abs(np.array([first, second]) - actual)
    tied = np.abs(errors[0] - errors[1]) <= _ROUNDING * (np.abs(first) + np.abs(second))
    errors[1, tied] = errors[0, tied]
    clusters = Clusters.of(len(first), _labels(actual if cluster is None else cluster, "cluster", first)[1])
    overall = _compare(errors, clusters)
    if lead is None:
        return overall
    names, codes = _labels(lead, "lead", first)
    if len(names) > MAX_LEADS:
        message = f"lead has {len(names):,} different values. Round them to at most {MAX_LEADS:,}."
        raise InputError(message, option="lead")
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    by_lead = (
        replace(_compare(errors[:, rows], clusters.take(rows)), lead=name)
        for name, rows in zip(names if names.dtype.kind in "mM" else names.tolist(), groups, strict=True)
    )
    return replace(overall, by_lead=Rows(by_lead))


def _compare(errors: Floats, clusters: Clusters) -> HeadToHead:
    gap = errors[0] - errors[1]
    difference = mean_interval(gap, clusters)
    a_error, b_error = (mean_interval(error, clusters).estimate for error in errors)
    return HeadToHead(
        n=len(gap),
        ties=int((gap == 0).sum()),
        a_closer=share_interval((1 - np.sign(gap)) / 2, clusters),
        a_error=replace(a_error, low=max(a_error.low, 0.0)),
        b_error=replace(b_error, low=max(b_error.low, 0.0)),
        difference=difference.estimate,
        pvalue=difference.pvalue,
    )


def _finite(values: ArrayLike, name: str) -> Floats:
    array = arguments.floats(values, name)
    if array.ndim > 1:
        raise InputError(f"{name} has shape {array.shape}. Give one number for each row.")
    arguments.require(np.isfinite(array), array, name, "Leave out the rows with missing values.")
    return array


def _labels(values: ArrayLike, name: str, rows: Floats) -> tuple[NDArray[Any], Ints]:
    """The distinct labels in order, and each row's place among them."""
    try:
        labels = np.asarray(values)
        names, codes = np.unique(labels, return_inverse=True)
        missing = (names != names).any()
    except TypeError, ValueError:
        missing = True
    if missing:
        raise InputError(f"{name} has missing or mixed labels. Give each row a number, or each a name.")
    arguments.same_shape(**{"a": rows, name: labels})
    return names, codes
