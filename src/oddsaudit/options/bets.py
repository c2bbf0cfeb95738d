"""The options of `audit_bets`."""

from typing import Annotated, TypedDict

from oddsaudit.options.common import DECIMAL, FEE, FORMAT_FIELD, FORMATS_HELP, MARGIN_FIELD, SHEET, UNIT_FIELD
from oddsaudit.options.table import Option
from oddsaudit.options.values import DecimalMark, MarginMethod, Names, OddsFormat, Seed


class BetsOptions(TypedDict, total=False):
    odds: Annotated[str | None, Option("COL", "The odds taken.")]
    prob: Annotated[str | None, Option("COL", "In place of --odds: the price of a contract that pays 1.")]
    stake: Annotated[str | None, Option("COL", "The amount risked; by default 1.")]
    result: Annotated[str | None, Option("COL", "won, lost, half won, half lost, void, push or cashed out.")]
    labels: Annotated[Names | None, Option("WON,LOST", "Other words for won and lost.")]
    profit: Annotated[str | None, Option("COL", "The return less the stake; needed for cash-outs.")]
    closing: Annotated[Names | None, Option("PICK[,OTHER...]", "Closing odds: the pick, then the others.")]
    closing_margin: Annotated[
        str | float | None, Option("5%", "The margin to assume with the pick's close alone.")
    ]
    margin: Annotated[
        MarginMethod | None, Option("METHOD", "How to remove a whole book's margin (power).", MARGIN_FIELD)
    ]
    cluster: Annotated[Names | None, Option("COLS", "Bets with one value may depend on each other.")]
    odds_format: Annotated[OddsFormat | None, Option("FORMAT", FORMATS_HELP, FORMAT_FIELD)]
    unit: Annotated[str | None, Option("percent", "The prices of --prob run from 0 to 100.", UNIT_FIELD)]
    sheet: Annotated[str | None, SHEET]
    decimal: Annotated[DecimalMark | None, DECIMAL]
    fee: Annotated[str | None, FEE]
    rng: Annotated[Seed, Option("SEED", "The seed of the simulation.", parse=int, default=0, least=0)]
