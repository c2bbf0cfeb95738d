"""A correction in words: "when you say 90%, read 78%"."""

from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.report.formats import clipped
from oddsaudit.report.words.numbers import capital, percent
from oddsaudit.stats.calibration.recalibration import Recalibration

_TELLING = 0.03  # a reading this far from what was said is worth quoting


def helps(found: Recalibration) -> bool:
    """Whether the correction gained anything on forecasts that it had not seen."""
    return found.method != "none" and found.gain.value > 0


def is_worthwhile(found: Recalibration) -> bool:
    """Whether it gained more than luck would."""
    return helps(found) and found.gain.low > 0


def advice(study: Study, source: SourceResult) -> str:
    """In words that need no statistics."""
    found = source.recalibration
    if found is None:
        return "There are too few results to fit a correction."
    if not helps(found):
        return "Take them as they are: no correction did better on results that it had not seen."
    gain = percent(found.gain.value / found.brier)
    doubt = "" if is_worthwhile(found) else ", which could be luck"
    how = example(study, source, found)
    which = (
        f"{how}; on results not used to fit it, that" if how else "on results not used to fit it, the best"
    )
    return capital(f"{which} correction cut the error by {gain}{doubt}.")


def example(study: Study, source: SourceResult, found: Recalibration) -> str:
    """At 90% if that shows the fault, or else where it is largest. A lone forecast is taken for the reader's."""
    if not found.readings:
        return ""
    shown = max(
        found.readings,
        key=lambda each: (
            each.said == 0.9 and abs(each.read - each.said) >= _TELLING,
            abs(each.read - each.said),
        ),
    )
    read = (
        f"{shown.read:.0%}"
        if 0.02 < shown.read < 0.98 and abs(shown.read - shown.said) > 0.01
        else percent(shown.read)
    )
    alone = len(study.sources) == 1 and not study.input.pooled
    who = "you say" if alone and source.is_forecast else f"{clipped(source.name, 60)} says"
    return f"when {who} {shown.said:.0%}, read {read}"
