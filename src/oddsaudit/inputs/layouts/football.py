"""Football-Data.co.uk: a file for each league and season, or one for each country."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from oddsaudit.inputs.keywords import Options
from oddsaudit.inputs.layouts.books import Books
from oddsaudit.inputs.parsed import Parsed, Scores
from oddsaudit.inputs.tables.table import Table, choice
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes, dates, outcomes
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.markets import Grouping
from oddsaudit.source import CLOSE
from oddsaudit.stats.arrays import Ints, Times

BETS = {"1x2": ("H", "D", "A"), "over_under": (">2.5", "<2.5"), "asian_handicap": ("AHH", "AHA")}
BIG_LEAGUES = ("E0", "SC0", "SP1", "I1", "D1", "F1")
PINNACLE_STALE = np.datetime64("2025-07-23")

_PREFIXES = {  # from the site's notes.txt
    "pinnacle": ("PS", "P"),
    "average": ("Avg", "BbAv"),
    "max": ("Max", "BbMx"),
    "bet365": ("B365",),
    "betfair_exchange": ("BFE",),
    "william_hill": ("WH",),
    "1xbet": ("1XB",),
    "betfair": ("BF",),
    "betfred": ("BFD",),
    "betmgm": ("BMGM",),
    "betvictor": ("BV",),
    "blue_square": ("BS",),
    "bwin": ("BW",),
    "coral": ("CL",),
    "gamebookers": ("GB",),
    "interwetten": ("IW",),
    "ladbrokes": ("LB",),
    "paddy_power": ("PP",),
    "sky_bet": ("SKB",),
    "sporting_odds": ("SO",),
    "sportingbet": ("SB",),
    "stan_james": ("SJ",),
    "stanleybet": ("SY",),
    "vc_bet": ("VC",),
}
KNOWN_AFTER = (
    *("FTR", "FTHG", "FTAG", "HTR", "HTHG", "HTAG", "Res", "HG", "AG"),
    *(side + count for side in "HA" for count in ("S", "ST", "HW", "C", "F", "FKC", "O", "Y", "R", "BP")),
)
_SEASON = "stated season"
_SPELLINGS = {  # the first is today's, and serves for the others
    "HomeTeam": ("HT", "Home"),
    "AwayTeam": ("AT", "Away"),
    "FTHG": ("HG",),
    "FTAG": ("AG",),
    "FTR": ("Res",),
    "Div": ("Country",),  # a country's league changes its name with its sponsor
}


def fits(part: Part) -> bool:
    main = part.has("FTR") and (part.has("Div") or part.has("HomeTeam"))
    return part.has("Date") and (main or all(map(part.has, ("Home", "Away", "HG", "AG", "Res"))))


def sources(table: Table, options: Options) -> list[str]:
    return _books(table, options).available()


def read(table: Table, options: Options, names: Sequence[str] | None) -> Parsed:
    for part in table.parts:
        for name, others in _SPELLINGS.items():
            part.alias(name, name, *others)
        if part.has("Country"):  # elsewhere such a column is a user's own, in which 1920 may mean 2019/20
            part.alias(_SEASON, "Season")
    books, bet = _books(table, options), _bet(options)
    results = ["FTR"] if bet == "1x2" else ["FTHG", "FTAG"]
    table.load(["Div", "Date", _SEASON, "HomeTeam", "AwayTeam", *results, *books.prepare(names)])
    if bet == "asian_handicap":
        lead = numbers(table.column("FTHG")) - numbers(table.column("FTAG"))
        winner = np.where(np.isnan(lead), outcomes.NO_RESULT, 0)
        parsed = Parsed(table, winner, ("H", "A"), scores=Scores("handicap", lead))
    elif bet == "over_under":
        goals = numbers(table.column("FTHG")) + numbers(table.column("FTAG"))
        parsed = Parsed(table, np.where(np.isnan(goals), outcomes.NO_RESULT, goals < 2.5), ("Over", "Under"))
    else:
        parsed = Parsed(table, outcomes.by_label(table.column("FTR"), BETS["1x2"]), BETS["1x2"], ordered=True)
    outcomes.drop_unsettled(table, parsed.winner)
    time = dates.times(table.column("Date"))
    sides = (table.optional(name).categories() for name in ("HomeTeam", "AwayTeam"))
    teams = tuple(Grouping(team, (*spellings, "?")) for team, spellings in sides)  # -1 is the last name
    codes.drop_repeated_matches(
        table, codes.combined([codes.of_times(time), *(team.codes for team in teams)])
    )
    prices = tuple(books.read(names, stale=time >= PINNACLE_STALE))
    league = codes.grouping(table.optional("Div"))
    is_big = np.array([name.upper() in BIG_LEAGUES for name in league.names])
    size = Grouping((~is_big).astype(np.intp)[league.codes], ("big", "small"))
    groups = {"league": league, "season": _seasons(table, time, league), "size": size}
    return replace(
        parsed, prices=prices, time=time, groups=groups, teams=teams, league="league", period="season"
    )


def _bet(options: Options) -> str:
    return choice(options.get("bet"), tuple(BETS), "bet") or "1x2"


def _books(table: Table, options: Options) -> Books:
    endings = BETS[_bet(options)]
    names = [book + timing for book in _PREFIXES for timing in ("", CLOSE)]
    lines = _lines if _bet(options) == "asian_handicap" else None
    return Books(table, len(endings), names, partial(_columns, endings), lines)


def _lines(odds: str) -> list[str]:
    """A bookmaker's own handicap where the file has it, and otherwise the market's."""
    if odds.startswith("Bb"):
        return ["BbAHh"]
    return ["AHCh"] if odds.endswith("CAHH") else [odds.removesuffix("H"), "AHh"]


def _columns(endings: Sequence[str], part: Part, source: str) -> list[list[str]]:
    book = source.removesuffix(CLOSE)
    marks = ["C"] if source != book else [""]
    if part.has("Country") and part.has("PH"):  # a country's older file has closing odds without the C
        marks = [""] if source != book else []
    return [[prefix + mark + ending for ending in endings] for prefix in _PREFIXES[book] for mark in marks]


def _seasons(table: Table, time: Times, league: Grouping) -> Grouping:
    """Seasons by the year in which they start: as a country's file states it, or else from July."""
    start = codes.years_of((time.astype("datetime64[M]") - np.timedelta64(6, "M")).astype(time.dtype))
    # The pandemic drew 2019/20 out to 7 August 2020. Only Scotland had begun the next season by then.
    scottish = np.array([name.upper() == "SC0" for name in league.names])[league.codes]
    start[(start == 2020) & (time < np.datetime64("2020-08-08")) & ~scottish] = 2019
    seasons, names = table.optional(_SEASON).categories()
    stated: Ints = np.array([*(int(name[:4]) if name[:4].isdecimal() else 0 for name in names), 0])[seasons]
    split = (stated == 0)[table.kept].any() or any("/" in name for name in names)
    start = np.where(stated > 0, stated, start)
    return codes.by_year(start, start > 0, bool(split))
