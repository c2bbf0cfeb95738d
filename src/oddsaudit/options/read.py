"""The options of `read`, which every command that reads prices takes."""

from collections.abc import Mapping
from typing import Annotated, TypedDict

from oddsaudit.options.common import (
    AUTOMATIC,
    CELLS,
    DECIMAL,
    FORMAT_FIELD,
    FORMATS_HELP,
    HEADER_ROW,
    LAYOUT,
    MARGIN_FIELD,
    QUOTES,
    RESULTS,
    SECOND_FILE,
    SHAPE,
    SHEET,
    UNIT_FIELD,
    VIEW,
    VOID,
    WHERE,
)
from oddsaudit.options.table import Field, Option
from oddsaudit.options.values import (
    Data,
    DateOrder,
    DecimalMark,
    Engine,
    MarginMethod,
    Names,
    PerSource,
    Sources,
    choices,
)


class PriceOptions(TypedDict, total=False):
    """Which columns hold the prices and the result, and how they are written."""

    prob: Annotated[
        Sources | None,
        Option(
            "[NAME=]COLS",
            "Probabilities: one column for yes/no, or one for each outcome. Repeatable.",
            many=True,
        ),
    ]
    odds: Annotated[
        Sources | None,
        Option("[NAME=]COLS", "Odds, likewise.", many=True),
    ]
    model: Annotated[
        Names | None,
        Option(
            "NAME",
            "A source that is a forecast under test, not a market.",
            Field(SHAPE, "Models", hint="Sources that are forecasts under test."),
            many=True,
        ),
    ]
    order: Annotated[
        Names | None,
        Option(
            "NAME,NAME",
            "Market sources from earliest to latest, where their names do not say.",
            Field(
                SHAPE,
                "Order in time",
                hint="Market sources, earliest first, such as monday,friday.",
                empty=AUTOMATIC,
            ),
            many=True,
            excludes=["history"],
        ),
    ]
    outcome: Annotated[
        str | None, Option("COL", "The result.", Field(RESULTS, "Result", "column", "What happened."))
    ]
    labels: Annotated[
        Names | None,
        Option(
            "H,D,A",
            "The result that goes with each price column.",
            Field(
                SHAPE,
                "Result labels",
                hint="How the result names each price column, such as H,D,A.",
                empty=AUTOMATIC,
            ),
        ),
    ]
    void: Annotated[Names | None, VOID]
    side: Annotated[
        str | None,
        Option(
            "COL",
            "The side or pick that each row's one price is for.",
            Field(SHAPE, "Side priced", "column", "Where a price is for a pick, and not always for Yes."),
            excludes=["scores", "labels", "history"],
        ),
    ]
    scores: Annotated[
        Names | None,
        Option(
            "COL,COL",
            "Two scores, in place of --outcome.",
            Field(RESULTS, "Scores", "columns", "Two columns, in place of a result."),
            excludes=["outcome", "labels", "event"],
        ),
    ]
    ordered: Annotated[
        bool | None,
        Option(
            "",
            "Whether the outcomes have an order, for RPS.",
            Field(SHAPE, "The outcomes have an order", "flag"),
            parse=bool,
            opposite="--unordered",
        ),
    ]
    unit: Annotated[
        PerSource | None, Option("[NAME=]percent", "Probabilities run from 0 to 100.", UNIT_FIELD, many=True)
    ]
    odds_format: Annotated[PerSource | None, Option("[NAME=]FORMAT", FORMATS_HELP, FORMAT_FIELD, many=True)]
    margin: Annotated[
        MarginMethod | None,
        Option(
            "METHOD",
            "power (default), proportional, additive, shin, odds_ratio, balanced_book, jensen_shannon.",
            MARGIN_FIELD,
        ),
    ]
    source: Annotated[
        Names | None,
        Option(
            "NAME",
            "A known layout's source, such as bet365_close, or all; or a forecaster. Repeatable.",
            Field(
                LAYOUT,
                "Sources in the file",
                "checks",
                "With none ticked, it takes the usual ones, such as Pinnacle.",
            ),
            many=True,
        ),
    ]
    bet: Annotated[
        str | None,
        Option(
            "1x2|over_under|asian_handicap",
            "The market of a Football-Data file.",
            Field(LAYOUT, "Bet", "choice", empty="1x2", choices=["over_under", "asian_handicap"]),
        ),
    ]


class QuoteOptions(TypedDict, total=False):
    """Markets as they are quoted: with two prices, on a line, or with several winners."""

    bid: Annotated[
        Sources | None,
        Option(
            "[NAME=]COL",
            "The best bid for Yes. With --ask it is one source, scored at the middle.",
            Field(QUOTES, "Bid", "column", "With the ask, in place of one price."),
            many=True,
            needs=["ask"],
            excludes=["history"],
        ),
    ]
    ask: Annotated[
        Sources | None,
        Option(
            "[NAME=]COL", "The best ask for Yes.", Field(QUOTES, "Ask", "column"), many=True, needs=["bid"]
        ),
    ]
    lay: Annotated[
        Sources | None,
        Option(
            "[NAME=]COLS",
            "An exchange's lay odds, beside the back odds of that source.",
            Field(QUOTES, "Lay odds", hint="A column for each column of back odds, in the same order."),
            many=True,
            needs=["odds"],
        ),
    ]
    max_spread: Annotated[
        float | None,
        Option(
            "0.2",
            "Leave out books whose ask is more than this above the bid.",
            Field(QUOTES, "Widest spread", hint="As a probability, such as 0.05.", empty="0.2"),
            parse=float,
        ),
    ]
    handicap: Annotated[
        PerSource | float | None,
        Option(
            "[NAME=]COL",
            "The line that is added to the first score, or a number. --handicap=-COL turns its sign.",
            Field(
                QUOTES, "Handicap", hint="The column that is added to the first score; -COL turns its sign."
            ),
            many=True,
            excludes=["total", "outcome", "labels", "event", "history"],
        ),
    ]
    total: Annotated[
        PerSource | float | None,
        Option(
            "[NAME=]COL",
            "The line for the sum of the scores, or a number. The prices are over, then under.",
            Field(QUOTES, "Total", "column", "The line for both scores together: over, then under."),
            many=True,
            excludes=["outcome", "labels", "event", "history"],
        ),
    ]
    winners: Annotated[
        int | str | None,
        Option(
            "N|COL|auto",
            "With --event, how many win, as in a place market. Settles dead heats.",
            Field(QUOTES, "Winners", hint="For places: a number, a column, or auto."),
            needs=["event"],
            excludes=["history"],
        ),
    ]


class EventOptions(TypedDict, total=False):
    """How rows make events, and what is known of each event."""

    where: Annotated[Names | None, WHERE]
    event: Annotated[
        Names | None,
        Option(
            "COLS",
            "Rows with one value are all the outcomes of one event.",
            Field(SHAPE, "Event", "columns", "Where each row is one runner of a race."),
            many=True,
        ),
    ]
    weight: Annotated[
        str | None,
        Option(
            "COL",
            "How much each row counts, such as its volume.",
            Field(RESULTS, "Weight", "column", "How much each row counts, such as its volume."),
        ),
    ]
    cluster: Annotated[
        Names | None,
        Option(
            "COLS",
            "Rows with one value may depend on each other; none if no rows do.",
            Field(RESULTS, "Cluster", "columns", "Rows that share it may be linked.", empty=AUTOMATIC),
            many=True,
        ),
    ]
    independent_days: Annotated[
        bool,
        Option(
            "",
            "Events that settle on one day share no luck.",
            Field(SHAPE, "Events on one day share no luck", "flag"),
            parse=bool,
            default=False,
        ),
    ]
    forecaster: Annotated[
        str | None,
        Option(
            "COL",
            "Whose forecast each row is. With the results in --join, each column may be a question.",
            Field(SHAPE, "Forecaster", "column", "Where each row names its source."),
            needs=["on", "join"],
        ),
    ]
    join: Annotated[
        Data,
        Option(
            "PATH",
            "A second table, with your model or the results.",
            Field(
                SECOND_FILE,
                "Model file",
                "file",
                "Choose it, or drop it here. It may hold the results instead.",
            ),
            needs=["on", "forecaster"],
        ),
    ]
    on: Annotated[
        Names | Mapping[str, str] | None,
        Option(
            "COLS",
            "What identifies a question. For --join, COL or LEFT=RIGHT.",
            Field(
                SECOND_FILE,
                "Match on",
                hint="The columns that identify a question, such as Date,HomeTeam=home.",
            ),
            many=True,
            needs=["join", "forecaster"],
        ),
    ]
    aliases: Annotated[
        Data,
        Option(
            "FILE",
            "For --join, two columns: a name, and what it means.",
            Field(SECOND_FILE, "Other names", "file", "Two columns of names for one team."),
            needs=["join"],
        ),
    ]
    shift: Annotated[
        float | None,
        Option(
            "HOURS",
            "For --join, hours to add to the second table's times.",
            Field(
                SECOND_FILE,
                "Shift its times by",
                hint="Hours, such as -5 from UTC to New York.",
                empty=AUTOMATIC,
            ),
            parse=float,
            needs=["join"],
        ),
    ]
    time: Annotated[
        str | None,
        Option(
            "COL", "The date.", Field(RESULTS, "Date", "column", "For trends and backtests.", empty=AUTOMATIC)
        ),
    ]
    lead: Annotated[
        str | None,
        Option(
            "COL",
            "How far ahead each forecast was made. Sources are compared lead by lead.",
            Field(VIEW, "Lead", "column", "How far ahead each forecast was made."),
            excludes=["history"],
        ),
    ]
    by: Annotated[
        Names | None,
        Option(
            "COL",
            "A column to group by. Repeatable.",
            Field(VIEW, "Group by", "columns", "Compare leagues, topics or years."),
            many=True,
        ),
    ]
    closed: Annotated[
        str | None,
        Option("COL", "When the market closed.", Field(SHAPE, "Actual close", "column", empty=AUTOMATIC)),
    ]
    scheduled: Annotated[
        str | None,
        Option("COL", "When it was due to end.", Field(SHAPE, "Scheduled end", "column", empty=AUTOMATIC)),
    ]


class HistoryOptions(TypedDict, total=False):
    """Prices over time. The form has none of these, because the browser has no DuckDB."""

    history: Annotated[
        Data,
        Option(
            "PATH",
            "Prices over time, whose columns --market, --time and --prob name.",
            many=True,
            excludes=[
                "odds",
                "odds_format",
                "margin",
                "join",
                "forecaster",
                "source",
                "bet",
                "ordered",
                "trust",
            ],
        ),
    ]
    market: Annotated[str | None, Option("COL", "The market's id, in both tables.")]
    horizon: Annotated[Names | None, Option("1d,7d", "How long before the end to take prices.", many=True)]
    max_age: Annotated[str | None, Option("6h", "The oldest price to accept at a horizon.")]
    candle: Annotated[
        str | None, Option("1h", "The length of the history's candles; 0 if stamped at the end.")
    ]
    volume: Annotated[str | None, Option("COL", "What each row of the history traded.")]
    taker: Annotated[str | None, Option("COL", "For trades: the taker's side, yes/no or buy/sell.")]
    trade_id: Annotated[str | None, Option("COL", "A trade's id, so that each is counted once.")]
    min_volume: Annotated[float | None, Option("N", "The least traded by the time of a price.", parse=float)]
    engine: Annotated[Engine | None, Option("duckdb|spark", "What reduces the history.")]
    master: Annotated[str | None, Option("URL", "The Spark master.")]


class FileOptions(TypedDict, total=False):
    """What settles a file that reads two ways."""

    sheet: Annotated[str | None, SHEET]
    header_row: Annotated[int | None, HEADER_ROW]
    decimal: Annotated[DecimalMark | None, DECIMAL]
    date_order: Annotated[
        DateOrder | None,
        Option(
            "dmy|mdy|ymd",
            "The order, where 03/04/2023 reads both ways.",
            Field(CELLS, "Date order", "choice", empty=AUTOMATIC, choices=choices(DateOrder)),
        ),
    ]
    trust: Annotated[
        bool,
        Option(
            "",
            "Skip the checks for swapped columns and the like.",
            Field(CELLS, "Skip the checks for swapped columns", "flag"),
            parse=bool,
            default=False,
        ),
    ]


class ReadOptions(PriceOptions, QuoteOptions, EventOptions, HistoryOptions, FileOptions):
    pass
