"""The options of `audit`."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from oddsaudit.options.common import ANALYSIS, FEE, KELLY_FRACTION, VIEW
from oddsaudit.options.table import Field, Option
from oddsaudit.options.values import Names, Seed


class AuditOptions(TypedDict, total=False):
    bins: Annotated[
        int | str | Sequence[float],
        Option(
            "BANDS",
            "A count (default 10), quantile:10, or edges such as 0,.1,.5,1.",
            Field(VIEW, "Bands", hint="A count, edges, or quantile:10."),
            default=10,
        ),
    ]
    band: Annotated[
        Names | None,
        Option(
            "LOW-HIGH",
            "Also give the return between these two prices, such as 0.5%-10%.",
            Field(VIEW, "One more band", hint="Its return, such as 0.5%-10%."),
            many=True,
        ),
    ]
    fee: Annotated[str | None, FEE]
    price_floor: Annotated[
        float,
        Option(
            "P",
            "The lowest price in longshot returns (0.01).",
            Field(ANALYSIS, "Price floor", hint="Returns skip cheaper claims."),
            parse=float,
            default=0.01,
        ),
    ]
    kelly_fraction: Annotated[float, KELLY_FRACTION]
    monitor: Annotated[
        bool,
        Option(
            "",
            "Rest the verdict on the evidence, so that it may be read as often as you like.",
            Field(ANALYSIS, "I audit this market again as it grows", "flag"),
            parse=bool,
            default=False,
        ),
    ]
    n_resamples: Annotated[
        int,
        Option(
            "N",
            "The number of replayed histories (1000).",
            Field(ANALYSIS, "Replayed histories"),
            parse=int,
            default=1000,
        ),
    ]
    rng: Annotated[
        Seed, Option("SEED", "Their seed (0).", Field(ANALYSIS, "Seed"), parse=int, default=0, least=0)
    ]
