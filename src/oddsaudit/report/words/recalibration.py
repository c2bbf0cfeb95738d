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
    """In words that need no statistics. The only forecast in an audit is taken for the reader's."""
    found = source.recalibration
    if found is None:
        return "There are too few results to fit a correction."
    if not helps(found):
        return "Take them as they are: no correction did better on results that it had not seen."
    alone = len(study.sources) == 1 and not study.input.pooled
    who = "you say" if alone and source.is_forecast else f"{clipped(source.name, 60)} says"
    gain = percent(found.gain.value / found.brier)
    doubt = "" if is_worthwhile(found) else ", which could be luck"
    return capital(
        f"{_example(found, who)}on results not used to fit it, that correction cut the error by {gain}{doubt}."
    )


def _example(found: Recalibration, who: str) -> str:
    """At 90% where that shows the fault, and otherwise where the correction is largest."""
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
    return f"When {who} {shown.said:.0%}, read {read}; "
