"""The one source that the summary, the verdict's reason and the first panel of each section all speak of."""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MIN_CLUSTERS
from oddsaudit.analyses.money.named_sources import is_composite
from oddsaudit.analyses.study import Study


def featured(study: Study) -> SourceResult:
    """The source behind the verdict. Else, of those with most events, the latest and then the most accurate."""
    if study.verdict.inefficient and study.findings[0].source in study.sources:
        return study.sources[study.findings[0].source]
    sources = [source for source in study.sources.values() if not source.is_forecast] or [
        *study.sources.values()
    ]
    sources = [source for source in sources if source.no_verdict is None] or sources
    sources = [source for source in sources if source.clusters >= MIN_CLUSTERS] or sources
    most = max(source.n for source in sources)
    sources = [source for source in sources if source.n >= most / 2]
    if study.league_table and not sources[0].is_forecast:
        return max(sources, key=_sharpness)
    return min(sources, key=lambda source: (source.later_prices, source.scores["brier"].value, source.name))


def _sharpness(source: SourceResult) -> tuple[bool, bool, float]:
    """Among bookmakers: a real one, at the close, with the least margin."""
    margin = source.margins.overround.value if source.margins else 0.0
    return not is_composite(source.name), source.close_of is not None, -margin
