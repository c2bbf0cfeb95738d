"""From a source's quoted prices to probabilities that sum to 1."""

from dataclasses import replace

import numpy as np

from oddsaudit.errors import InputError
from oddsaudit.inputs.names import listed
from oddsaudit.inputs.parsed import Parsed, Prices
from oddsaudit.inputs.shape.events import Shape
from oddsaudit.options.common import DEFAULT_MARGIN
from oddsaudit.source import Source, closed_source
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.prices.margins import fair_probabilities

FAR_FROM_ONE, UNSOLVED = "prices far from summing to 1", "no answer under the margin method"

type Faults = dict[str, Bools]
"""By reason, the events whose prices could not be used."""

_ROUNDING = 0.005 + 1e-9  # for each outcome
_ONE_SIDE = (
    "These are the odds of one side only, so the margin cannot be removed, and it looks like a bias. "
    "Give the odds of every outcome, as columns or as the rows of an --event (with --winners for places)."
)


def fair_source(parsed: Parsed, shape: Shape, prices: Prices, margin: str | None) -> tuple[Source, Faults]:
    fields, quoted = shape.fields, shape.flat(prices, parsed.swapped)
    one_side = parsed.event is None and len(prices.columns) == 1
    margin_is_hidden = one_side and prices.is_odds and prices.bid is None and parsed.placings is None
    no_verdict = prices.no_verdict or (_ONE_SIDE if margin_is_hidden else None)
    source = Source(
        prices.name,
        quoted,
        quoted,
        role=prices.role,
        is_forecast=prices.is_forecast,
        stage=prices.stage,
        no_verdict=no_verdict,
        quoted_as="odds" if prices.is_odds else "prob",
        close_of=closed_source(prices.name),
    )
    if one_side:
        return source, {}
    total = fields.sum(quoted)
    far = (total < 0.75) | (total > np.minimum(1.3 + 0.1 * fields.sizes, 2.5))  # large fields come near 2
    _check_usual_sum(parsed, shape, prices, total, far)
    quoted[fields.spread(far)] = np.nan
    if _has_margin(parsed, shape, prices, np.where(far, np.nan, total), margin):
        margin = margin or DEFAULT_MARGIN
        p = fair_probabilities(np.maximum(quoted, 1e-15), fields, margin)  # the methods need prices above 0
        p[(quoted == 0) & (p < 1e-9)] = 0
    else:
        margin, p = None, quoted / fields.spread(np.where(abs(total - 1) < 1e-12, 1, total))
    unsolved = np.isnan(p[fields.starts]) & ~np.isnan(quoted[fields.starts])
    quoted[np.isnan(p)] = np.nan
    return replace(source, p=p, margin=margin), {FAR_FROM_ONE: far, UNSOLVED: unsolved}


def _has_margin(parsed: Parsed, shape: Shape, prices: Prices, total: Floats, margin: str | None) -> bool:
    if prices.is_odds:
        return True
    quoted_by_market = prices.role == "market"
    if quoted_by_market and (parsed.event is not None or margin is not None):
        return bool((abs(total - 1) > 1e-9).any())
    if parsed.event is None:
        _refuse_sum(
            parsed,
            shape,
            prices,
            abs(shape.fields.sum(shape.flat(prices, None)) - 1) > _ROUNDING * shape.fields.sizes,
            "Correct the row"
            + (". If they are prices with a margin, add --margin power." * quoted_by_market or "."),
        )
    return False


def _check_usual_sum(parsed: Parsed, shape: Shape, prices: Prices, total: Floats, far: Bools) -> None:
    """One odd book is left out. Where many are odd, the columns are not what they were taken for."""
    odd = far | (total < 0.85) | (total > 1.4 + 0.02 * shape.fields.sizes)
    if 2 * np.count_nonzero(odd) > np.count_nonzero(~np.isnan(total)):
        remedy = (
            f"Give every outcome of each event, and check {'--odds-format' if prices.is_odds else '--unit'}."
        )
        if parsed.event is not None:
            remedy += " For a partial field or a ladder, use --cluster in place of --event."
        _refuse_sum(parsed, shape, prices, odd, remedy)
    if (kept := odd & ~far).any():
        parsed.table.notes.append(
            f"{prices.name} has an unusual sum in {np.count_nonzero(kept):,} event(s), which were kept. The "
            f"first is {total[kept.argmax()]:.2f}, at {parsed.table.where(shape.rows[kept.argmax()])}."
        )


def _refuse_sum(parsed: Parsed, shape: Shape, prices: Prices, events: Bools, remedy: str) -> None:
    if events.any():
        event = events.argmax()
        total = shape.fields.sum(shape.flat(prices, None))[event]
        what = "the chances that the odds imply" if prices.is_odds else "the probabilities"
        where = "its event's " if parsed.event is not None else ""
        raise InputError(
            f"{parsed.table.where(shape.rows[event])}: {what} in {where}{listed(prices.columns)} sum to "
            f"{total:.4g}, not 1. {remedy}",
            option="event" if parsed.event is not None else prices.option,
        )
