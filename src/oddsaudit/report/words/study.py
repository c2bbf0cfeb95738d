"""A study with its sentences filled in."""

from dataclasses import replace

from oddsaudit.analyses.study import Study
from oddsaudit.records import Rows
from oddsaudit.report.words import accuracy, groups, history, money, movement, rivals
from oddsaudit.report.words.findings import worded_finding
from oddsaudit.report.words.terms import terms_of
from oddsaudit.report.words.trades import worded_trades
from oddsaudit.report.words.verdict import worded_verdict


def worded(study: Study) -> Study:
    terms = terms_of(study)
    findings = Rows(worded_finding(f, terms_of(study.sources.get(f.source, study))) for f in study.findings)
    return replace(
        study,
        verdict=worded_verdict(replace(study, findings=findings)),
        findings=findings,
        sources={name: accuracy.worded_source(source) for name, source in study.sources.items()},
        comparisons=Rows(rivals.worded_comparison(row, terms) for row in study.comparisons),
        information=Rows(rivals.worded_encompassing(row, terms) for row in study.information),
        backtests=Rows(map(money.worded_backtest, study.backtests)),
        groups=groups.worded_groups(study.groups, terms),
        learning=Rows(map(movement.worded_learning, study.learning)),
        trends=Rows(groups.worded_trend(row, terms) for row in study.trends),
        horizons=study.horizons and history.worded_horizons(study.horizons, terms),
        trades=study.trades and worded_trades(study.trades),
        revisions=study.revisions and history.worded_revisions(study.revisions),
    )
