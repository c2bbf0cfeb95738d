"""Names that the two tables of a join spell differently, which the user pairs on the page."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

from oddsaudit.inputs.keywords import pairs
from oddsaudit.inputs.names import fold
from oddsaudit.options.table import Options
from oddsaudit.provenance import Unmatched
from oddsaudit.web.preview import Preview

FILE = "oddsaudit-aliases.csv"
_MOST = 1000  # names to choose from


def offered(unmatched: Sequence[Unmatched], preview: Preview, options: Options) -> dict[str, Any]:
    """The names that the second table lacks, each with its likeliest partners; and those that only it has."""
    main, joined = preview.tables.main, preview.tables.joined
    if joined is None or not unmatched:
        return {"names": [], "spare": []}
    wanting = {each.column for each in unmatched}
    on = [(a, b) for a, b in pairs(options, "on", preview.is_column) if a in wanting and joined.has(b)]
    known = {fold(name) for left, _ in on for name in main.column(left).categories()[1]}
    spare = {
        name for _, right in on for name in joined.column(right).categories()[1] if fold(name) not in known
    }
    return {"names": [each.to_dict() for each in unmatched] if spare else [], "spare": sorted(spare)[:_MOST]}


def as_csv(picked: Mapping[str, str]) -> str:
    """A file for `aliases`, so that the report's command repeats the audit."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
        [("name", "means"), *picked.items()]
    )
    return text.getvalue()
