"""What lines, places and books cost beside a plain audit of as many rows, from columns in memory.

    python benchmarks/quoted.py [ROWS...]

The tables are simulated. No peer settles such bets, so each is set against the same prices read plainly.
"""

import sys

from timing import best_times, duration, table_head, table_row

import oddsaudit as oa
from oddsaudit.simulate.examples.quoted import book_table, line_table, place_table

RACES = {"odds": "place_odds", "outcome": "position"}


def cases(rows: int):
    """By name: the table and its keywords, as quoted and then plainly."""
    lines, places, books = line_table(rows), place_table(rows // 10), book_table(rows)
    return {
        "Handicaps": ((lines, {"handicap": "line"}), (lines, {"trust": True})),
        "Places": (
            (places, RACES | {"event": "race", "winners": "places"}),
            (places | {"position": places["position"] > 0}, RACES | {"cluster": "race"}),
        ),
        "Bid and ask": ((books, {}), (books, {"prob": "ask", "trust": True})),
    }


def audit(table, options):
    return lambda: oa.audit(oa.read(table, **options))


if __name__ == "__main__":
    print(table_head("Market", "Rows", "As quoted", "Read plainly", "Ratio"))
    for rows in list(map(int, sys.argv[1:])) or [10_000, 1_000_000]:
        for name, sides in cases(rows).items():
            quoted, plain = best_times(*(audit(*side) for side in sides), turns=2)
            print(table_row(name, f"{rows:,}", duration(quoted), duration(plain), f"{quoted / plain:.1f}"))
