"""What the terminal shows of a backtest or of systems, below the answers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from oddsaudit.analyses.money.strategies import BacktestStudy
from oddsaudit.analyses.systems.results import SystemsStudy
from oddsaudit.printing import printable
from oddsaudit.provenance import Provenance
from oddsaudit.report import edge_tables
from oddsaudit.report.table import Table
from oddsaudit.report.terminal import left_out, paragraph
from oddsaudit.report.words import strategies
from oddsaudit.report.words import systems as rules_words
from oddsaudit.report.words.numbers import counted

_STRATEGIES, _SLICES, _RULES = 8, 25, 5


def backtest(study: BacktestStudy) -> str:
    best = study.strategies[0]
    tables = [
        _shown(edge_tables.strategies(study), _STRATEGIES, without=("belief", "profit", "pvalue")),
        _shown(edge_tables.arbitrage(study.arbitrage), _STRATEGIES, without=("belief",)),
    ]
    markets = best.placed.value.markets
    for column in dict.fromkeys(["edge", *(markets.grouped_by[:1] or [markets.period or ""])]):
        table = edge_tables.slices(column, best.groups.get(column, []))
        title = table.title + f" ({strategies.label(best)})" * (len(study.strategies) > 1)
        tables.append(_shown(replace(table, title=title), _SLICES))
    detail = _detail(
        study.verdict.text, strategies.money(best) if best.bets else "", *strategies.caveats(study)
    )
    return _joined([detail, *tables, _input(study.events, study.input)])


def systems(study: SystemsStudy) -> str:
    table, shown = edge_tables.systems(study), study.systems[:_RULES]
    rows = [{**row, "rule": str(place)} for place, row in enumerate(table.rows, 1)]
    rules = [f"{place}. {printable(system.rule)}" for place, system in enumerate(shown, 1)]
    commands = [f"{place}. {printable(system.command)}" for place, system in enumerate(shown, 1)]
    return _joined(
        [
            _detail(study.verdict.text, *rules_words.caveats(study)),
            _shown(replace(table, rows=rows), _RULES, without=("mean_odds", "near_copies")) + rules,
            _shown(edge_tables.holdouts(study), _RULES),
            ["To test each on new data:", *commands] * bool(commands and not study.settings.rule),
            _input(study.events, study.input),
        ]
    )


def _detail(*sentences: str) -> list[str]:
    return ["In detail", *paragraph(" ".join(filter(None, sentences)))]


def _shown(table: Table, most: int, without: Iterable[str] = ()) -> list[str]:
    if table.empty:
        return []
    columns = [column for column in table.columns if column.key not in without]
    more = [f"{len(table.rows) - most:,} more in the report (--html FILE)."] * (len(table.rows) > most)
    return [repr(replace(table, columns=columns, rows=table.rows[:most])), *more]


def _input(events: int, origin: Provenance) -> Iterator[str]:
    yield from paragraph(
        f"{counted(events, 'simulated event' if origin.simulated else 'event')}. {left_out(origin.dropped)}"
    )
    for note in origin.notes:
        yield from paragraph(note)


def _joined(blocks: Iterable[Iterable[str]]) -> str:
    return "\n\n".join(filter(None, map("\n".join, blocks)))
