"""Which questions an audit answers. Each answer reads the findings, so it cannot disagree with the detail."""

from oddsaudit.analyses.study import Study
from oddsaudit.records import Answer
from oddsaudit.report.summary import breakdowns, forecasts, money, prices, rivals
from oddsaudit.report.words.featured import featured
from oddsaudit.report.words.terms import terms_of

_MOST = 8
_OF_PRICES = (
    *(prices.trust, rivals.model, prices.takers, prices.longshots, rivals.later_price, rivals.bookmakers),
    *(breakdowns.leads, breakdowns.groups, prices.next_move, breakdowns.years, money.money),
)
_OF_FORECASTS = (
    *(forecasts.trust, forecasts.confidence, forecasts.skill, rivals.best_forecast),
    *(breakdowns.leads, breakdowns.groups, breakdowns.years, forecasts.advice),
)


def answers(study: Study) -> list[Answer]:
    """A question that these data do not raise gives None. The last says what to do next, and always stays."""
    source = featured(study)
    questions = _OF_PRICES if terms_of(study).market else _OF_FORECASTS
    *first, last = filter(None, (question(study, source) for question in questions))
    return [*first[: _MOST - 1], last]
