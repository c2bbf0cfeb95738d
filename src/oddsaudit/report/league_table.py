"""The league table of bookmakers, for the page and the terminal."""

from collections.abc import Sequence

from oddsaudit.analyses.rivals.bookmakers import MIN_EDGE, Standing
from oddsaudit.report.edge_tables import BETS, YIELD
from oddsaudit.report.formats import COUNT, GAP, PVALUE, RETURN, SHARE
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.bookmakers import VALUE_BETS, legend, where

_SOURCE = Column("source", "Bookmaker")


def standings_table(standings: Sequence[Standing]) -> Table:
    rows = [
        {
            "source": row.source,
            "n": row.n,
            "margin": row.margin,
            "shared": row.accuracy and row.accuracy.n,
            "gap": row.accuracy and row.accuracy.gap,
            "on_favourites": row.favourites and row.favourites.margin,
            "on_longshots": row.longshots and row.longshots.margin,
            "longshot_yield": row.longshots and row.longshots.yield_,
        }
        for row in standings
    ]
    return Table(
        name="league-table",
        title="The bookmakers, most accurate first",
        columns=[
            *(_SOURCE, Column("n", "Events", COUNT), Column("margin", "Margin", SHARE)),
            *(Column("shared", "Shared", COUNT), Column("gap", "Score gap", GAP)),
            *(Column("on_favourites", "On favourites", SHARE), Column("on_longshots", "On longshots", SHARE)),
            Column("longshot_yield", "Longshots returned", RETURN),
        ],
        rows=rows,
        note=legend(standings),
    )


def beaten_table(standings: Sequence[Standing]) -> Table:
    rows = [
        vars(row.beaten)
        | {
            "source": row.source,
            "where": where(row.beaten),
            "closing_value": row.beaten.closing_line and row.beaten.closing_line.value.value,
        }
        for row in standings
        if row.beaten
    ]
    return Table(
        name="beaten",
        title=f"Where each can be beaten: bets with an edge over {MIN_EDGE:.0%}",
        columns=[
            *(_SOURCE, Column("belief", "By"), BETS, YIELD, Column("adjusted_pvalue", "Adjusted p", PVALUE)),
            *(Column("closing_value", "Closing value", RETURN), Column("where", "Mostly")),
            Column("arbitrage_bets", "Arbitrage, apart", COUNT),
        ],
        rows=rows,
        note=VALUE_BETS,
    )
