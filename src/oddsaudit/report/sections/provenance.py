"""What was read, what was left out, and how to repeat the audit."""

from oddsaudit.analyses.study import Study
from oddsaudit.markets import Provenance
from oddsaudit.report.formats import COUNT
from oddsaudit.report.outline import Panel, Question
from oddsaudit.report.sections.common import EVENTS, SOURCE
from oddsaudit.report.table import Column, Table
from oddsaudit.report.words.numbers import counted

_QUESTION = "What was left out, and how is this repeated?"


def question(study: Study) -> Question:
    return Question("data", _QUESTION, {"": lambda: _panel(study)})


def _panel(study: Study) -> Panel:
    origin = study.input
    read = f" from {counted(len(origin.files), 'file')}" * bool(origin.files)
    kind = "simulated event" if origin.simulated else "event"
    answer = f"The audit covers {counted(study.events, kind)}{read}." + " No row was left out." * (
        not origin.dropped
    )
    folded = {"Names that the joined table does not have": [_unmatched(study)]}
    return Panel([answer], tables=[*reading_tables(origin), _sources(study), _settings(study)], folded=folded)


def input_question(origin: Provenance, events: int) -> Question:
    """For a result that has no sources and settings to list."""
    read = f" from {counted(len(origin.files), 'file')}" * bool(origin.files)
    answer = f"This covers {counted(events, 'simulated event' if origin.simulated else 'event')}{read}."
    return Question("data", _QUESTION, {"": lambda: Panel([answer], tables=reading_tables(origin))})


def reading_tables(origin: Provenance) -> list[Table]:
    """The rows that were left out, and the notes on reading."""
    dropped = Table(
        name="left-out",
        title="Left out",
        columns=[Column("reason", "Reason"), Column("n", "Count", COUNT)],
        rows=[{"reason": reason, "n": count} for reason, count in origin.dropped.items()],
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
    rows = [
        {
            "source": source.name,
            "role": source.role,
            "n": source.n,
            "clusters": source.clusters,
            "margin": source.margins and source.margins.method,
            "no_verdict": source.no_verdict,
        }
        for source in study.sources.values()
    ]
    columns = [SOURCE, Column("role", "Role"), EVENTS, Column("clusters", "Independent clusters", COUNT)]
    columns += [Column("margin", "Margin method"), Column("no_verdict", "Kept out of the verdict")]
    return Table(name="sources", title="Sources", columns=columns, rows=rows)


def _settings(study: Study) -> Table:
    row = {name: "none" if value is None else str(value) for name, value in vars(study.settings).items()}
    return Table(name="settings", title="Settings", columns=[Column(name, name) for name in row], rows=[row])
