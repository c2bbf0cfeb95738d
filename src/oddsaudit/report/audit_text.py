"""What the terminal shows of an audit below its summary: the verdict's reason, a few findings and short tables."""

from collections.abc import Iterator

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.study import Study
from oddsaudit.analyses.verdict import profits
from oddsaudit.report import text_tables as tables
from oddsaudit.report.highlights import highlights
from oddsaudit.report.terminal import paragraph
from oddsaudit.report.words import sample
from oddsaudit.report.words.accuracy import too_few
from oddsaudit.report.words.featured import featured
from oddsaudit.report.words.numbers import counted
from oddsaudit.report.words.terms import terms_of

_FINDINGS = 2
_FEW_BOOKMAKERS = 4  # with more, their league table stands in for the table of scores


def audit_text(study: Study) -> str:
    source = featured(study)
    scores = tables.leads(study) if study.lead else tables.scores(study)
    figures = [
        tables.trades(study),
        tables.league_table(study.league_table),
        [] if len(study.league_table) > _FEW_BOOKMAKERS else scores,
        tables.groups(study, source),
        [] if study.trades or tables.all_few(source) else [*tables.bands(source), *tables.sides(source)],
    ]
    blocks = [_verdict(study), *([] if too_few(source) else figures), _input(study)]
    return "\n\n".join(filter(None, ("\n".join(block) for block in blocks)))


def _verdict(study: Study) -> Iterator[str]:
    yield "In detail"
    yield from paragraph(study.verdict.text)
    if any(finding.significant or finding.doubt for finding in profits(study.findings)[:1]):
        yield from paragraph(study.verdict.money or "")
    shown, more = highlights(study, _FINDINGS)
    for finding in shown:
        yield from paragraph(_finding(study, finding), "- ")
    if more:
        yield f"{counted(more, 'more finding')} in the report (--html FILE)."


def _finding(study: Study, finding: Finding) -> str:
    """Its claim. The figures are in the page, but whoever brought a model gets those on it here."""
    named = len(study.sources) > 1 and not finding.other
    of_model = any(
        name in study.sources and study.sources[name].is_forecast for name in (finding.source, finding.other)
    )
    text = finding.text if of_model else finding.claim
    pvalue = "under 0.001" if finding.adjusted_pvalue < 0.001 else f"{finding.adjusted_pvalue:.3f}"
    doubt = "; doubtful, as the sample may be selected on its results" if finding.caveat else ""
    return f"{text} ({f'{finding.source}; ' * named}adjusted p {pvalue}{doubt})"


def _input(study: Study) -> Iterator[str]:
    gaps = "" if study.horizons else sample.gaps(study)  # each horizon has a note of its own
    yield from paragraph(f"{sample.rows(study.input, study.events, terms_of(study))} {gaps}")
    for note in study.input.notes:
        yield from paragraph(note)
