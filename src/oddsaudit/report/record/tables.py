"""The tables of a betting record, for the terminal and the page alike."""

import math
from collections.abc import Mapping

from oddsaudit.analyses.record.course import Course
from oddsaudit.analyses.record.groups import Group
from oddsaudit.analyses.record.judge import BettingRecord
from oddsaudit.report.formats import COUNT, PVALUE, RETURN, SHARE, Format
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import percent

AMOUNT = Format("{:,.2f}".format)
PROFIT = Format("{:+z,.2f}".format)


def figures(record: BettingRecord) -> dict[str, str]:
    """The headline figures that this record has, by label."""
    chance, free, line = record.chance, record.free_bets, record.closing_line
    found = {"Bets": COUNT(record.n)}
    found |= {"Independent clusters": COUNT(record.clusters)} if record.clusters < record.n else {}
    found |= {"Won": COUNT(record.won)} | (
        {"Cashed out": COUNT(record.cashed_out)} if record.cashed_out else {}
    )
    found |= {"Mean odds": AMOUNT(record.mean_odds), "Staked": AMOUNT(record.staked)}
    label = (
        f"Profit after {record.fee}" if record.fee else "Profit at worst" if record.undecided else "Profit"
    )
    found[label] = PROFIT(record.profit)
    if free:
        found[f"Of which from free bets ({free.n:,})"] = PROFIT(free.profit)
    if not math.isnan(chance.pvalue):
        found["Yield (95% interval)"] = RETURN(record.yield_)
        found["Chance with no edge"] = "less than 0.1%" if chance.pvalue < 0.001 else percent(chance.pvalue)
        found["Evidence of skill"] = f"{record.evidence:,.3g}"
    if line:
        found["Closing line value"] = RETURN(line.value)
    return {label: text for label, text in found.items() if text != "n/a"}


def closing_table(record: BettingRecord) -> Table:
    rows = []
    if line := record.closing_line:
        rows = [
            {"margin": "As chosen", "n": line.n, "value": line.value, "beat": line.beat},
            {"margin": "In the way that suits each bet least", "n": line.n, "value": line.least},
        ]
    columns = [Column("margin", "Margin removed"), Column("n", "Bets", COUNT)]
    columns += [Column("value", "Closing line value", RETURN), Column("beat", "Beat the close", SHARE)]
    note = "The yield to expect if the closing odds are right. An edge is claimed only on the second row."
    return Table(name="closing", title="Closing line value", columns=columns, rows=rows, note=note)


def spells_table(course: Course) -> Table:
    spells = (("Largest fall", course.largest_fall), ("Longest losing run", course.losing_run))
    size = Format(lambda value: f"{value:,.2f}".removesuffix(".00"))
    columns = [
        Column("spell", "Spell"),
        Column("observed", "Yours", size),
        Column("typical", "Typical", size),
    ]
    columns += [Column("bad", "One time in 20", size), Column("as_bad", "Chance of yours or worse", SHARE)]
    return Table(
        name="spells",
        title="Bad spells, against the same bets with no edge",
        columns=columns,
        rows=[{"spell": name, **vars(streak)} for name, streak in spells],
        note="Bets on one match or market count as one.",
    )


def group_table(groups: Mapping[str, Group], title: str = "Results by group") -> Table:
    columns = [Column("group", "Group"), Column("n", "Bets", COUNT), Column("profit", "Profit", PROFIT)]
    columns.append(Column("yield_", "Yield", RETURN))
    if any(group.closing_line is not None for group in groups.values()):
        columns.append(Column("closing_line", "Closing value", RETURN))
    return Table(
        name="groups",
        title=title,
        columns=[*columns, Column("adjusted_pvalue", "Chance", PVALUE)],
        rows=[{"group": name, **vars(group)} for name, group in groups.items()],
        note="Chance is that of such a profit with no edge, allowing for all the groups. The intervals do not.",
    )


def staking_table(record: BettingRecord) -> Table:
    rows = [{**vars(record.staking), "yield_": record.yield_.value}] if record.staking else []
    columns = [Column("mean", "Mean stake", AMOUNT), Column("largest", "Largest", AMOUNT)]
    columns += [Column("yield_", "Yield as staked", RETURN), Column("level_yield", "At level stakes", RETURN)]
    note = "If your larger stakes go on your better bets, the yield as staked is the higher in the long run."
    return Table(name="stakes", title="Stakes", columns=columns, rows=rows, note=note)


def needed_table(record: BettingRecord) -> Table:
    rows = [
        {"edge": percent(row.edge) + f" (the {row.basis})" * (row.basis != "round number"), "bets": row.bets}
        for row in record.bets_needed
    ]
    return Table(
        name="bets-needed",
        title="Bets needed to know",
        columns=[Column("edge", "If the true yield is"), Column("bets", "Bets", COUNT)],
        rows=rows,
        note="That many bets like these would show the edge four times in five.",
    )
