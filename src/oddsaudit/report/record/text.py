"""What the terminal shows of a betting record, below its answers."""

from collections.abc import Iterator

from oddsaudit.analyses.record.judge import BettingRecord
from oddsaudit.report.record.tables import figures, group_table, needed_table
from oddsaudit.report.table import Table
from oddsaudit.report.terminal import columns, left_out, paragraph
from oddsaudit.report.words import record as words

_MOST_ROWS = 30


def detail(record: BettingRecord) -> str:
    asked = (
        group_table(rows, f"By {column}") for column, rows in record.groups.items() if column in record.by
    )
    tables = [table for table in (*asked, needed_table(record)) if table.rows]
    blocks = [columns(figures(record).items()), *map(_lines, tables), list(_notes(record))]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _lines(table: Table) -> list[str]:
    rows = [[column.text(row) for column in table.columns] for row in table.rows[:_MOST_ROWS]]
    more = f" The first {_MOST_ROWS} of {len(table.rows):,} are shown." * (len(table.rows) > _MOST_ROWS)
    titles = [column.title for column in table.columns]
    return [*paragraph(table.title), *columns([titles, *rows]), *paragraph(table.note + more)]


def _notes(record: BettingRecord) -> Iterator[str]:
    for note in (
        words.settlement(record),
        words.scope(record),
        left_out(record.input.dropped),
        *record.input.notes,
    ):
        yield from paragraph(note)
