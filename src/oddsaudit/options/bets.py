"""The options of `audit_bets`."""

from typing import Annotated, Literal, TypedDict

from oddsaudit.options.common import (
    ANALYSIS,
    AUTOMATIC,
    CELLS,
    DECIMAL,
    FEE,
    FORMAT_FIELD,
    FORMATS_HELP,
    HEADER_ROW,
    MARGIN_FIELD,
    PRICES,
    RESULTS,
    SHAPE,
    SHEET,
    UNIT_FIELD,
    VIEW,
    VOID,
    WHERE,
)
from oddsaudit.options.read import ReadOptions
from oddsaudit.options.table import Field, Option, declared
from oddsaudit.options.values import DateOrder, DecimalMark, MarginMethod, Names, OddsFormat, Seed, choices

type EachWay = Literal["total", "part"]


def _column(help_: str, group: str, label: str) -> Option:
    return Option("COL", help_, Field(group, label, "column", empty=AUTOMATIC))


class BetsOptions(TypedDict, total=False):
    odds: Annotated[str | None, _column("The odds taken.", PRICES, "Odds taken")]
    prob: Annotated[
        str | None,
        _column("In place of --odds: the price of a contract that pays 1.", PRICES, "Or price paid"),
    ]
    stake: Annotated[str | None, _column("The amount risked; by default 1.", PRICES, "Stake")]
    contracts: Annotated[
        str | None, _column("In place of --stake: the number of contracts bought.", SHAPE, "Contracts")
    ]
    result: Annotated[
        str | None, _column("won, lost, half won, half lost, void, push or cashed out.", RESULTS, "Result")
    ]
    profit: Annotated[
        str | None, _column("The settled profit, which overrides the odds; or none.", RESULTS, "Profit")
    ]
    labels: Annotated[
        Names | None, Option("WON,LOST", "Other words for won and lost.", Field(CELLS, "Words for won, lost"))
    ]
    void: Annotated[Names | None, VOID]
    side: Annotated[str | None, _column("Back or lay; or Yes or No.", SHAPE, "Back or lay")]
    free: Annotated[str | None, _column("Marks the free bets.", SHAPE, "Free bet")]
    each_way: Annotated[
        EachWay | None,
        Option(
            "total|part",
            "Whether an each-way stake is for both parts, or on each.",
            Field(SHAPE, "Each-way stake", "choice", empty=AUTOMATIC, choices=choices(EachWay)),
        ),
    ]
    place_terms: Annotated[str | None, _column("An each-way bet's terms, such as 1/4.", SHAPE, "Place terms")]
    bet_id: Annotated[str | None, _column("Tells bets apart, where exports overlap.", SHAPE, "Bet id")]
    time: Annotated[str | None, _column("When each bet was made.", SHAPE, "Date")]
    cluster: Annotated[
        Names | None,
        Option(
            "COLS",
            "Bets with one value may depend on each other; or none.",
            Field(SHAPE, "Same match", "columns", "Bets that may win and lose together.", empty=AUTOMATIC),
        ),
    ]
    where: Annotated[Names | None, WHERE]
    by: Annotated[
        Names | None,
        Option("COLS", "Give results by these columns.", Field(VIEW, "Results by", "columns"), many=True),
    ]
    closing: Annotated[
        Names | None,
        Option(
            "PICK[,OTHER...]",
            "Closing odds: the pick, then the others.",
            Field(
                PRICES, "Closing odds", "columns", "Your pick's, then every other outcome's.", empty=AUTOMATIC
            ),
        ),
    ]
    line: Annotated[
        Names | None,
        Option(
            "TAKEN,CLOSING",
            "The spread or total that was taken, and that at the close.",
            Field(SHAPE, "Line taken, closing line", "columns", empty=AUTOMATIC),
        ),
    ]
    closing_margin: Annotated[
        str | float | None,
        Option(
            "5%",
            "The margin to assume with the pick's close alone.",
            Field(ANALYSIS, "Closing margin", hint="Such as 5%, where only your pick's close is known."),
        ),
    ]
    margin: Annotated[
        MarginMethod | None, Option("METHOD", "How to remove a whole book's margin (power).", MARGIN_FIELD)
    ]
    fee: Annotated[str | None, FEE]
    monitor: Annotated[
        bool,
        Option(
            "",
            "Rest the verdict on the evidence, so that it may be checked as often as you like.",
            Field(ANALYSIS, "I check this record again and again", "flag"),
            parse=bool,
        ),
    ]
    tried: Annotated[
        int,
        Option(
            "N",
            "This record is the best of N tipsters or systems.",
            Field(ANALYSIS, "Best of how many records"),
            parse=int,
            default=1,
            least=1,
        ),
    ]
    bankroll: Annotated[
        float | None,
        Option(
            "AMOUNT",
            "Your bankroll, to judge the size of the stakes.",
            Field(ANALYSIS, "Bankroll"),
            parse=float,
        ),
    ]
    odds_format: Annotated[OddsFormat | None, Option("FORMAT", FORMATS_HELP, FORMAT_FIELD)]
    unit: Annotated[str | None, Option("percent", "The prices of --prob run from 0 to 100.", UNIT_FIELD)]
    sheet: Annotated[str | None, SHEET]
    header_row: Annotated[int | None, HEADER_ROW]
    decimal: Annotated[DecimalMark | None, DECIMAL]
    date_order: Annotated[DateOrder | None, declared(ReadOptions)["date_order"]]
    rng: Annotated[Seed, Option("SEED", "The seed of the simulation.", parse=int, default=0, least=0)]
