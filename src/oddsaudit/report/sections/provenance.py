"""What was read, what was left out, and how to repeat the audit."""

from oddsaudit.analyses.study import Study
from oddsaudit.provenance import Provenance
from oddsaudit.report.formats import COUNT
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.sections.common import SOURCE, size_column
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words import sample
from oddsaudit.report.words.numbers import counted
from oddsaudit.report.words.terms import PRICES, Terms, terms_of

_FOR_MARKETS = ("fee", "price_floor", "kelly_fraction")
_QUESTION = "What was left out, and how is this repeated?"


def question(study: Study) -> Question:
    return Question("data", _QUESTION, {"": lambda: _panel(study)})


def _panel(study: Study) -> Panel:
    origin = study.input
    answer = [_rows(origin, study.events, terms_of(study)), sample.gaps(study), sample.rests_on(study)]
    folded = {"Names that the joined table does not have": [_unmatched(study)]}
    return Panel(
        answer,
        tables=[*reading_tables(origin, terms_of(study)), _sources(study), _settings(study)],
        folded=folded,
    )


def input_question(origin: Provenance, events: int) -> Question:
    """For a result that has no sources and settings to list."""
    answer = _rows(origin, events)
    return Question("data", _QUESTION, {"": lambda: Panel([answer], tables=reading_tables(origin))})


def _rows(origin: Provenance, events: int, terms: Terms = PRICES) -> str:
    files = f" They came from {counted(len(origin.files), 'file')}." * bool(origin.files)
    return sample.rows(origin, events, terms) + files + " The data are simulated." * origin.simulated


def reading_tables(origin: Provenance, terms: Terms = PRICES) -> list[Table]:
    """The rows that were left out, and the notes on reading."""
    dropped = Table(
        name="left-out",
        title="Left out",
        columns=[Column("reason", "Reason"), Column("n", "Count", COUNT)],
        rows=[
            {"reason": sample.reason_in(reason, terms), "n": count}
            for reason, count in origin.dropped.items()
        ],
    )
    notes = Table(
        name="notes",
        title="How the data were read",
        columns=[Column("note", "Note")],
        rows=[{"note": note} for note in origin.notes],
    )
    return [dropped, notes]


def _unmatched(study: Study) -> Table:
    return Table(
        name="unmatched",
        title="Names without a match",
        columns=[
            Column("value", "Name"),
            Column("column", "Column"),
            Column("rows", "Rows", COUNT),
            Column("nearest", "Nearest in the joined table"),
        ],
        rows=[{**vars(name), "nearest": "; ".join(name.nearest)} for name in study.input.unmatched],
        note="A near name is never used by itself. Put the right ones in a file for --aliases.",
    )


def _sources(study: Study) -> Table:
    missing = sample.missing(study)
    rows = [
        {
            "source": source.name,
            "role": "forecast" if source.is_forecast else "market",
            "n": source.n,
            "pushed": sample.pushes(source) or None,
            "missing": missing.get(source.name, 0) if missing and not source.is_snapshots else None,
            "why": sample.why_missing(study, source.name) or None,
            "clusters": source.clusters,
            "margin": source.margins and source.margins.method,
            "no_verdict": source.no_verdict,
        }
        for source in study.sources.values()
    ]
    columns = [
        SOURCE,
        Column("role", "Role"),
        size_column(study),
        Column("pushed", "Pushed", COUNT),
        Column("missing", "Missing", COUNT),
    ]
    columns += [Column("why", "Why"), Column("clusters", "Independent clusters", COUNT)]
    columns += [Column("margin", "Margin method"), Column("no_verdict", "Kept out of the verdict")]
    return Table(name="sources", title="Sources", columns=columns, rows=rows)


def _settings(study: Study) -> Table:
    used = vars(study.settings).keys() - (() if terms_of(study).market else _FOR_MARKETS)
    row = {
        name: "none" if value is None else str(value)
        for name, value in vars(study.settings).items()
        if name in used
    }
    return Table(name="settings", title="Settings", columns=[Column(name, name) for name in row], rows=[row])
