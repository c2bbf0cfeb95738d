"""The options of `rank`."""

from typing import Annotated, TypedDict

from oddsaudit.options.common import ANALYSIS, VIEW
from oddsaudit.options.table import Field, Option
from oddsaudit.options.values import Names, Seed


class RankOptions(TypedDict, total=False):
    baseline: Annotated[
        Names | None,
        Option(
            "NAME",
            "A forecaster to beat, besides the crowd and the market. Repeatable.",
            Field(VIEW, "Baseline", hint="A forecaster to beat, besides the crowd."),
            many=True,
        ),
    ]
    rng: Annotated[
        Seed,
        Option(
            "SEED", "The seed of the intervals (0).", Field(ANALYSIS, "Seed"), parse=int, default=0, least=0
        ),
    ]
