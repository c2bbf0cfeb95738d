"""What the sections share: the order of the sources, and findings as sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from oddsaudit.analyses.accuracy.bands import Band
from oddsaudit.analyses.accuracy.scores import Score
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.groups.contrasts import Difference
from oddsaudit.analyses.study import Study
from oddsaudit.records import Estimate
from oddsaudit.report.formats import COUNT, PVALUE
from oddsaudit.report.outline import Panel, Sentence, Statement, each
from oddsaudit.report.table import Column, Row
from oddsaudit.report.words.accuracy import reading, too_few
from oddsaudit.report.words.featured import featured
from oddsaudit.report.words.numbers import capital, listed, price_range
from oddsaudit.report.words.terms import PRICES, Terms, terms_of

GROUP = Column("group", "Group")
SOURCE = Column("source", "Source")
RAW_PVALUE = Column("pvalue", "Raw p", PVALUE)
UNADJUSTED = "Each interval stands alone: among many, about one in twenty misses by chance."

_TOLD = 3


def size_column(subject: Study | SourceResult) -> Column:
    return Column("n", f"{capital(terms_of(subject).unit)}s", COUNT)


def ranked(study: Study) -> list[SourceResult]:
    """The featured source, then those with significant findings, then the rest."""
    flagged = (finding.source for finding in study.findings if finding.significant)
    names = dict.fromkeys([featured(study).name, *flagged, *study.sources])
    return [study.sources[name] for name in names if name in study.sources]


def by_source(
    study: Study,
    build: Callable[[Study, SourceResult], Panel],
    applies: Callable[[SourceResult], object] = lambda source: True,
    *,
    needs_results: bool = True,
) -> dict[str, Callable[[], Panel]]:
    """A panel for each source, under its caveat. One that `needs_results` is folded away if they are too few."""

    def panel(source: SourceResult) -> Panel:
        built = replace(build(study, source), caveats=caveats([source]))
        return unless_too_few(built, source) if needs_results else built

    return each(((source.name, source) for source in ranked(study) if applies(source)), panel)


def unless_too_few(panel: Panel, *sources: SourceResult) -> Panel:
    """Figures from a handful of events would only mislead, so the answer is then that they are too few."""
    if not (answer := too_few(min(sources, key=lambda source: source.clusters))):
        return panel
    return Panel(
        [answer], folded={"The figures, which mean little yet": [*panel.exhibits()]}, caveats=panel.caveats
    )


def caveats(sources: Iterable[SourceResult]) -> list[str]:
    """Why samples may not set the verdict, with their names unless it goes for all of them."""
    reasons: dict[str | None, list[str]] = {}
    for source in sources:
        reasons.setdefault(source.no_verdict, []).append(source.name)
    named = (
        f"{listed(names)}: " * (len(reasons) > 1) + reason for reason, names in reasons.items() if reason
    )
    return list(named)[:_TOLD]


def found(study: Study, *kinds: str, source: str | None = None) -> list[Finding]:
    return [f for f in study.findings if f.kind in kinds and source in (None, f.source)]


def told(findings: Iterable[Finding], otherwise: Sentence = "") -> list[Sentence]:
    """The first few significant findings; if there is none, `otherwise`."""
    significant: list[Sentence] = [statement(finding) for finding in findings if finding.significant]
    return significant[:_TOLD] or [otherwise]


def strongest(findings: Sequence[Finding], denial: str, untested: str = "") -> list[Sentence]:
    """As `told`, but if none is significant, the two nearest, led by those that count toward the verdict."""
    if any(finding.significant for finding in findings):
        return told(findings)
    nearest = sorted(findings, key=lambda finding: not finding.verdict_test)[:2]
    return [*(statement(finding, denial) for finding in nearest), untested * (not nearest)]


def statement(finding: Finding, denial: str | None = None) -> Statement:
    """`denial` takes the place of the claim if the finding is not significant."""
    pvalue = f"Adjusted p {PVALUE(finding.adjusted_pvalue).replace('<', 'under ')}"
    if not finding.significant:
        return Statement(
            denial if denial and not finding.doubt else finding.denial, finding.detail, f"{pvalue}."
        )
    return Statement(finding.claim, finding.detail, f"{pvalue}; {finding.standing}.")


def excuses(source: SourceResult) -> str:
    """What a gap has to stand out from."""
    return "luck and the spread of the margin" if source.margins else "luck"


def estimate(record: Score | Difference) -> Estimate:
    return Estimate(record.value, record.low, record.high)


def band_rows(bands: Iterable[Band], terms: Terms = PRICES) -> list[Row]:
    return [
        {"band": price_range(band.from_, band.to), **vars(band), "reading": reading(band, terms)}
        for band in bands
        if band.n
    ]
