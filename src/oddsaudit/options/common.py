"""Options that several commands share, and the groups of the form."""

from oddsaudit.options.table import Field, Option
from oddsaudit.options.values import DecimalMark, MarginMethod, OddsFormat, choices

TABLE, LAYOUT, PRICES, RESULTS, VIEW = "table", "layout", "prices", "results", "view"
"""Groups that have their own place on the page."""
FURTHER = SHAPE, QUOTES, CELLS, SECOND_FILE, ANALYSIS = (
    "Shape of the table",
    "Bid and ask, handicaps and places",
    "How cells are written",
    "A model in a second file",
    "Analysis",
)
"""Groups that are shown under their titles, among the further options."""

AUTOMATIC = "automatic"
ALL = "all"
IN_MEMORY = "(data in memory)"
"""How the recorded options show a table that was not a file."""
DEFAULT_MARGIN: MarginMethod = "power"
FORMATS_HELP = "decimal, fractional, american, hongkong, malay or indonesian."

FORMAT_FIELD = Field(CELLS, "Odds format", "choice", empty=AUTOMATIC, choices=choices(OddsFormat))
UNIT_FIELD = Field(CELLS, "Price unit", "choice", empty=AUTOMATIC, choices=["percent"])
MARGIN_FIELD = Field(
    VIEW,
    "Margin method",
    "choice",
    "How odds become chances.",
    empty=DEFAULT_MARGIN,
    choices=choices(MarginMethod),
)

SHEET = Option(
    "NAME|all", "A workbook's sheet.", Field(TABLE, "Sheet", hint="Its name, or all.", empty=AUTOMATIC)
)
DECIMAL = Option(
    "point|comma",
    "The decimal mark, where 1,234 reads both ways.",
    Field(CELLS, "Decimal mark", "choice", empty=AUTOMATIC, choices=choices(DecimalMark)),
)
FEE = Option(
    "FEE",
    "2% commission, kalshi, or polymarket:RATE.",
    Field(ANALYSIS, "Fee", hint="2% on winnings, kalshi or polymarket:RATE.", empty="none"),
)


HEADER_ROW = Option(
    "N",
    "The row that names the columns, where it is not found.",
    Field(TABLE, "Column names are in", "choice", empty=AUTOMATIC),
    parse=int,
    least=1,
)
WHERE = Option(
    "COL=A,B",
    "Keep these rows. Also COL!=A, 'COL>=X' and 'COL<X'. Repeatable.",
    Field(SHAPE, "Keep rows", hint="Such as league=E0,E1; date>=2024-01-01.", empty="all"),
    many=True,
)
VOID = Option(
    "VALUES",
    "More results that mean void, such as --void=-1.",
    Field(SHAPE, "Void results", hint="More values of the result that mean void."),
    many=True,
)
KELLY_FRACTION = Option(
    "F",
    "The share of the Kelly stake to bet (0.25).",
    Field(ANALYSIS, "Kelly fraction", hint="For backtests."),
    parse=float,
    default=0.25,
)
