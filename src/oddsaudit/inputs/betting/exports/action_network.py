"""Action Network's history: a row for each pick, in units and in money."""

from dataclasses import replace

from oddsaudit.inputs.betting.bets import Bets
from oddsaudit.inputs.betting.exports.export import Export, has
from oddsaudit.inputs.betting.plain import asked_columns, read_plain
from oddsaudit.inputs.names import value_key
from oddsaudit.inputs.tables.table import Table
from oddsaudit.inputs.tables.table_file import Part
from oddsaudit.inputs.values import codes
from oddsaudit.inputs.values.numbers import numbers
from oddsaudit.options.table import Options

_AMOUNTS = ("Units Wagered", "Units Net", "Money Wagered", "Money Net")
_READ = ("League", "Start Time", "Game", "Pick Desc", "Type", "Odds", "Result", *_AMOUNTS)
_RESULTS = ("win", "loss", "push", "pending")


def _prepare(part: Part) -> None:
    """The export puts no quotes around commas, and may open with the start of a data address."""
    part.lacks_first = part.header[0].startswith("data:")
    pick, result, width = part.keys.index("pickdesc"), part.keys.index("result"), len(part.header)

    def mend(row: list[str]) -> list[str]:
        ends = (
            at
            for at in (*range(result, len(row)), *range(pick + 1, min(result, len(row))))
            if value_key(row[at]) in _RESULTS
        )
        if (at := next(ends, None)) is None:
            return row
        if at < result:  # the odds and the line stay beside the result
            return [*row[: max(at - 2, pick)], *[""] * (result - at), *row[max(at - 2, pick) :]]
        row = [*row[:pick], ",".join(row[pick : pick + 1 + at - result]), *row[pick + 1 + at - result :]]
        return [*row[: width - 1], ",".join(row[width - 1 :])]

    part.mend = mend


def _read(table: Table, options: Options) -> Bets:
    table.load([*_READ, *asked_columns(table, options)])
    money, units = (numbers(table.column(f"{name} Wagered")) > 0 for name in ("Money", "Units"))
    is_settled = table.column("Result").matches(lambda cell: value_key(cell) in ("win", "loss"))
    name = "Units" if (table.kept & is_settled & units & ~money).any() else "Money"
    table.notes.append(
        f"Amounts are in {name.lower()}" + (", as some picks have no money." if name == "Units" else ".")
    )
    columns = {
        "odds": ["Odds"],
        "stake": [f"{name} Wagered"],
        "result": ["Result"],
        "profit": [f"{name} Net"],
        "time": ["Start Time"],
        "pick": ["Pick Desc"],
        "side": [],
    }
    bets = read_plain(table, {"odds_format": "american", **options}, columns, trusted=True)
    games = codes.of_columns(table, ["Game", "Start Time"])
    return replace(bets, cluster=games)


EXPORT = Export(
    "Action Network", has("Pick Desc", "Odds", "Result", "Units Wagered", "Money Wagered"), _read, _prepare
)
