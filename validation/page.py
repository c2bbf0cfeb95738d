"""The study's tables as Markdown, and their place in the published page."""

from collections.abc import Iterable, Sequence

from validation.harness import Case, Result
from validation.pooling import Pool

MARKER = "<!-- `make validate` rewrites everything below this line. -->\n"
MISSED = " **missed**"

type Row = dict[str, str]
type Tables = dict[str, dict[str, Row]]
"""Cells by table, case and column."""


def tables_of(results: Iterable[Result]) -> Tables:
    tables: Tables = {}
    for result in results:
        rates = {
            outcome: f"{hits / trials:.1%}" + MISSED * (outcome in result.missed)
            for outcome, (hits, trials) in result.counts.items()
        }
        row = {"Samples": f"{result.samples:,}", **rates}
        tables.setdefault(result.case.table, {})[result.case.name] = row
    return tables


def pooled_table(pools: Iterable[Pool]) -> Tables:
    rows = {
        f"{pool.table}: {pool.outcome}": {
            "Cases": str(len(pool.counts)),
            "Rate": f"{pool.rate:.1%}",
            "p of an excess": f"{pool.pvalue:.2g}" + MISSED * pool.missed,
        }
        for pool in pools
    }
    return {"False alarms, pooled": rows} if rows else {}


def markdown(tables: Tables) -> str:
    lines = []
    for title, rows in tables.items():
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        lines += ["", f"## {title}", "", _line(["Case", *columns]), "|---" + "|--:" * len(columns) + "|"]
        lines += [_line([name, *(row.get(column, "") for column in columns)]) for name, row in rows.items()]
    return "\n".join(lines) + "\n"


def published(page: str, fresh: Tables, cases: Sequence[Case]) -> str:
    """The page with the `fresh` rows put in. The other rows stay as they are, if their cases still exist."""
    introduction, _, body = page.partition(MARKER)
    before, tables = _parsed(body), {}
    for case in cases:
        rows = before.get(case.table, {}) | fresh.get(case.table, {})
        if case.name in rows:
            tables.setdefault(case.table, {})[case.name] = rows[case.name]
    return introduction + MARKER + markdown(tables)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _parsed(body: str) -> Tables:
    tables: Tables = {}
    for section in body.split("\n## ")[1:]:
        title, _, header, _, *lines = section.strip().splitlines()
        (_, *columns), *rows = (line[2:-2].split(" | ") for line in (header, *lines))
        tables[title] = {name: dict(zip(columns, cells, strict=True)) for name, *cells in rows}
    return tables
