"""What else than a fault could explain a gap, in everyday words."""

from oddsaudit.analyses.accuracy.bands import Band
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import MISCALIBRATIONS, Doubt
from oddsaudit.analyses.study import Study
from oddsaudit.report.words.numbers import price_range

CAUSES: dict[Doubt, str] = {
    "margin": "the way that the margin is spread",
    "spread": "the spread",
    "rounding": "the rounding of the prices",
    "crash": "luck that whole groups of events shared",
    "days": "luck that whole days shared",
    "early closes": "the markets that closed early",
    "looks": "checking again and again",
}


def doubted_band(study: Study, source: SourceResult) -> tuple[Band, Doubt] | None:
    """The clearest band that the tables call unproven, and the doubt that holds it back."""
    tables = (
        [band for band in bands if band.reading == "unproven"]
        for bands in (source.bands, source.longshots.bands)
    )
    own = (each for each in study.findings if each.source == source.name and each.kind in MISCALIBRATIONS)
    bands, doubt = next(filter(None, tables), None), next((each.doubt for each in own if each.doubt), None)
    return (min(bands, key=lambda band: band.pvalue), doubt) if bands and doubt else None


def unproven(study: Study, source: SourceResult) -> str:
    """A clause on that band. Empty if there is none."""
    if (found := doubted_band(study, source)) is None:
        return ""
    band, doubt = found
    side = "low" if band.gap.value > 0 else "high"
    return (
        f"chances of {price_range(band.from_, band.to)} look too {side}, but {CAUSES[doubt]} could explain it"
    )
