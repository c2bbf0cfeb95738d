"""The options of the odds calculator."""

from typing import Annotated, TypedDict

from oddsaudit.options.common import ANALYSIS, DEFAULT_MARGIN, FEE, FORMAT_FIELD, FORMATS_HELP, MARGIN_FIELD
from oddsaudit.options.table import Field, Option
from oddsaudit.options.values import MarginMethod, Names, OddsFormat


class OddsOptions(TypedDict, total=False):
    odds_format: Annotated[OddsFormat | None, Option("FORMAT", FORMATS_HELP, FORMAT_FIELD)]
    margin: Annotated[
        MarginMethod, Option("METHOD", "The method for the fair odds.", MARGIN_FIELD, default=DEFAULT_MARGIN)
    ]
    belief: Annotated[
        Names | None,
        Option(
            "P[,P...]",
            "Your chance for each outcome, for Kelly stakes.",
            Field(
                ANALYSIS,
                "Your belief",
                hint="For Kelly stakes: a chance for each, such as 45/35/20. Of two, the first is enough.",
            ),
            many=True,
        ),
    ]
    fraction: Annotated[
        float | None,
        Option(
            "F",
            "The share of the Kelly stake (1).",
            Field(ANALYSIS, "Kelly fraction", hint="0.5 is half Kelly.", empty="1"),
            parse=float,
            also="--kelly-fraction",
        ),
    ]
    fee: Annotated[str | None, FEE]
    days: Annotated[
        float | None,
        Option(
            "N",
            "Days until the bet pays out.",
            Field(ANALYSIS, "Days to payout", hint="For the return in a year."),
            parse=float,
        ),
    ]
