"""The door of the array functions: users' values become clean arrays, or an error that names the row."""

import math
from collections.abc import Collection, Iterator
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oddsaudit.errors import InputError
from oddsaudit.stats.arrays import Bools, Floats, Ints, Seed
from oddsaudit.stats.fields import Fields

BLOCK = 32_768  # numbers worked on at a time: few enough to stay in the processor's cache
MAX_RESAMPLES = 100_000
_ROUNDING = 0.005 + 1e-9  # how far each outcome may move the sum of a row


def numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    """A non-empty array of real numbers, of one dimension or more, in the type that they came in."""
    try:
        array = np.atleast_1d(values)
        if array.dtype.kind in "OSUT":
            array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must hold only numbers, in rows of equal length ({error}).") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}.")
    if not array.size:
        raise InputError(f"{name} is empty.")
    if hasattr(array, "mask"):
        require(~np.ma.getmaskarray(array), np.asarray(array), name, "Leave out the masked rows.")
    return np.asarray(array)


def floats(values: ArrayLike, name: str) -> Floats:
    return numbers(values, name).astype(np.float64, copy=False)


def require(valid: Bools, values: NDArray[Any], name: str, remedy: str, first_row: int = 0) -> None:
    """Refuse the first value that is not valid."""
    if not valid.all():
        row, *column = place = np.unravel_index(np.argmin(valid), valid.shape)
        where = f"row {first_row + int(row)}" + "".join(f", column {index}" for index in column)
        raise InputError(f"{name} is {values[place]:.10g} in {where} (counting from 0). {remedy}")


def probabilities(values: ArrayLike, name: str = "p") -> Floats:
    """(n,) chances, or (n, K) rows that sum to 1."""
    p = _shaped(values, name)
    _check_probabilities(p, name)
    return p


def chances(values: ArrayLike, name: str = "p") -> Floats:
    """(n, K) rows that sum to 1. The chance that y is 1 becomes the row (1 - p, p)."""
    return as_rows(probabilities(values, name))


def forecasts(p: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints]:
    """Probabilities, and the index of the outcome that happened. Of two columns, Yes is put first."""
    return _checked(*_paired(p, y))


def forecast_blocks(p: ArrayLike, y: ArrayLike) -> Iterator[tuple[Floats, Ints]]:
    """`forecasts`, a block at a time, so that checking and scoring read the memory only once."""
    forecast, outcome = _paired(p, y)
    for rows in blocks(forecast):
        yield _checked(forecast[rows], outcome[rows], rows.start)


def blocks(values: NDArray[Any]) -> Iterator[slice]:
    """Runs of rows that stay in the processor's cache."""
    rows = max(8, 2 * BLOCK // math.prod(values.shape[1:]) // 8 * 8)
    return (slice(first, first + rows) for first in range(0, len(values), rows))


def weights(values: ArrayLike, rows: int) -> Floats:
    """(n,) weights, scaled so that the largest is 1."""
    weight = floats(values, "sample_weight")
    if weight.shape != (rows,):
        message = (
            f"sample_weight has shape {weight.shape}. Give one weight for each of the {rows:,} rows of p."
        )
        raise InputError(message, option="sample_weight")
    require((weight >= 0) & (weight < np.inf), weight, "sample_weight", "A weight is finite, and 0 or more.")
    if not weight.any():
        raise InputError("sample_weight is 0 in every row.", option="sample_weight")
    scaled: Floats = weight / weight.max()
    return scaled


def weighted_forecasts(
    p: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
) -> tuple[Floats, Ints, Floats | None]:
    """`forecasts` and their weights, without the rows that weigh nothing."""
    forecast, outcome = forecasts(p, y)
    if sample_weight is None:
        return forecast, outcome, None
    weight = weights(sample_weight, len(outcome))
    rows = slice(None) if weight.all() else weight > 0
    return forecast[rows], outcome[rows], weight[rows]


def as_rows(p: Floats) -> Floats:
    return np.column_stack([1 - p, p]) if p.ndim == 1 else p


def as_events(p: Floats, y: Ints) -> tuple[Floats, Fields, Ints]:
    """Checked forecasts as flat probabilities, fields and winners. Yes is outcome 0, as in `Markets`."""
    if p.ndim == 1:
        p, y = np.column_stack([p, 1 - p]), 1 - y
    return p.ravel(), Fields.fixed(*p.shape), y


def decimal_odds(values: ArrayLike) -> Floats:
    odds = floats(values, "odds")
    low, high = np.minmax(odds)
    if not (low > 1 and high < np.inf):
        require((odds > 1) & (odds < np.inf), odds, "odds", "Decimal odds are finite and above 1.")
    return odds


def books(values: ArrayLike) -> Floats:
    """(K,) or (n, K) decimal odds."""
    odds = decimal_odds(values)
    if odds.ndim > 2 or odds.shape[-1] < 2:
        raise InputError(f"odds has shape {odds.shape}. Give (K,) or (n, K), for two or more outcomes.")
    return odds


def same_shape(**arrays: NDArray[Any]) -> None:
    if len({array.shape for array in arrays.values()}) > 1:
        shapes = ", ".join(f"{name} is {array.shape}" for name, array in arrays.items())
        raise InputError(f"The shapes must be the same, but {shapes}.")


def choice(value: str, allowed: Collection[str], option: str) -> None:
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{value!r} is not a known {option}. Use {', '.join(allowed)}.", option=option)


def resamples(count: int) -> None:
    if not (isinstance(count, Integral) and 1 <= count <= MAX_RESAMPLES):
        message = f"n_resamples is {count!r}. Give a whole number from 1 to {MAX_RESAMPLES:,}."
        raise InputError(message, option="n_resamples")


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except TypeError, ValueError:
        raise InputError(
            f"rng is {rng!r}. Give a whole number from 0 or a Generator.", option="rng"
        ) from None


def _shaped(values: ArrayLike, name: str) -> Floats:
    p = floats(values, name)
    if p.ndim > 2 or p.shape[1:] == (1,):
        raise InputError(f"{name} has shape {p.shape}. Give (n,), or (n, K) for two or more outcomes.")
    return p


def _paired(p: ArrayLike, y: ArrayLike) -> tuple[Floats, NDArray[Any]]:
    forecast, outcome = _shaped(p, "p"), numbers(y, "y")
    if outcome.shape != forecast.shape[:1]:
        raise InputError(
            f"p has shape {forecast.shape} and y has shape {outcome.shape}. Give one outcome for each "
            "row of p; one event with K outcomes has shape (1, K)."
        )
    return forecast, outcome


def _checked(p: Floats, y: NDArray[Any], first_row: int = 0) -> tuple[Floats, Ints]:
    _check_probabilities(p, "p", first_row)
    index = _outcomes(y, p, first_row)
    # Column 1 of an array is the chance that y is 1, and the kernels read Yes from outcome 0.
    return (p[:, ::-1], 1 - index) if p.shape[1:] == (2,) else (p, index)


def _check_probabilities(p: Floats, name: str, first_row: int = 0) -> None:
    if not _from_zero_to(1, p):
        remedy = "Probabilities run from 0 to 1: divide percentages by 100, and leave out missing values."
        require((p >= 0) & (p <= 1), p, name, remedy, first_row)
    if p.ndim == 2:
        total, slack = p @ np.ones(p.shape[1]), min(_ROUNDING * p.shape[1], 0.5)
        if total.min() < 1 - slack or total.max() > 1 + slack:
            remedy = "Each row must sum to 1. For odds, use remove_margin."
            require(
                (total >= 1 - slack) & (total <= 1 + slack), total, f"The sum of {name}", remedy, first_row
            )


def _outcomes(y: NDArray[Any], p: Floats, first_row: int = 0) -> Ints:
    last = 1 if p.ndim == 1 else p.shape[1] - 1
    if not (_from_zero_to(last, y) and (y.dtype.kind != "f" or (np.rint(y) == y).all())):
        remedy = "An outcome is 0 or 1." if p.ndim == 1 else f"An outcome is a column of p, from 0 to {last}."
        require(np.isin(y, np.arange(last + 1)), y, "y", remedy, first_row)
    return y.astype(np.intp, copy=False)


def _from_zero_to(top: int, values: NDArray[Any]) -> bool:
    """Mostly by one maximum: read as unsigned, the bits of a negative number or NaN exceed those of `top`."""
    kind = values.dtype
    if (
        kind.isnative
        and kind.itemsize == 8
        and values.view(np.uint64).max() <= kind.type(top).view(np.uint64)
    ):
        return True
    return bool(values.min() >= 0 and values.max() <= top)
