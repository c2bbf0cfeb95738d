"""The options of `backtest` and `systems`."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from oddsaudit.options.common import FEE, KELLY_FRACTION, VIEW
from oddsaudit.options.table import Field, Option
from oddsaudit.options.values import Names, Seed

_TRIED = Option(
    "N",
    "How many you have tried in all, on these data (1).",
    Field(VIEW, "Tried in all", hint="Count those that you threw away."),
    parse=int,
    default=1,
    least=1,
)


class BacktestOptions(TypedDict, total=False):
    belief: Annotated[
        str | None,
        Option(
            "SOURCE",
            "The source whose chances you believe: a sharp bookmaker, or your model.",
            Field(VIEW, "Believe", hint="A sharp bookmaker, such as pinnacle, or your model."),
        ),
    ]
    at: Annotated[
        Names | None,
        Option(
            "SOURCE",
            "A source whose odds to take. Repeatable. Without it, all that were on offer.",
            Field(VIEW, "Bet at", hint="Names with commas between them.", empty="all"),
            many=True,
        ),
    ]
    best: Annotated[
        bool,
        Option(
            "",
            "Take the best price among them, in place of trying each.",
            Field(VIEW, "Take the best price among them", "flag"),
            parse=bool,
        ),
    ]
    min_edge: Annotated[
        float | str | Sequence[float | str] | None,
        Option(
            "EDGE",
            "Bet where belief times odds, less 1, is above this: 2% or 0.02 (0). Repeatable.",
            Field(VIEW, "Least edge", hint="2%, or several: 0,2%,5%.", empty="0"),
            many=True,
        ),
    ]
    min_odds: Annotated[
        float | None,
        Option("ODDS", "The shortest decimal odds to take.", Field(VIEW, "Shortest odds"), parse=float),
    ]
    max_odds: Annotated[
        float | None,
        Option("ODDS", "The longest decimal odds to take.", Field(VIEW, "Longest odds"), parse=float),
    ]
    fee: Annotated[str | None, FEE]
    kelly_fraction: Annotated[float, KELLY_FRACTION]
    tried: Annotated[int, _TRIED]


class SystemsOptions(TypedDict, total=False):
    at: Annotated[
        str | None,
        Option(
            "SOURCE",
            "The source whose odds to take. Without it, the last price.",
            Field(VIEW, "Bet at", empty="the last price"),
        ),
    ]
    rule: Annotated[
        str | Sequence[str] | None,
        Option(
            "CONDITION",
            "Test one rule in place of the search. Give each condition: side=D, 'odds>=3', league=E0.",
            Field(
                VIEW, "My own rule", hint="Conditions with ; between them: side=D; odds>=3.", empty="search"
            ),
            many=True,
        ),
    ]
    tried: Annotated[int, _TRIED]
    fee: Annotated[str | None, FEE]
    rng: Annotated[Seed, Option("SEED", "The seed of the replays (0).", parse=int, default=0, least=0)]
