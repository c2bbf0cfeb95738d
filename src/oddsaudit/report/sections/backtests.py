"""What would betting on the difference have made?"""

import math
from functools import partial

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.money.backtest import Backtest
from oddsaudit.analyses.money.staking import Strategy
from oddsaudit.analyses.study import Study
from oddsaudit.report.chart import Chart, Spec
from oddsaudit.report.formats import FINE_RETURN
from oddsaudit.report.outline import Panel, Question, each
from oddsaudit.report.sections.common import caveats, found, statement
from oddsaudit.report.table import Column, Table
from oddsaudit.report.vega_layers import X_TICKS, category, data, number, realised_and_expected

_COLUMNS = [
    Column("measure", "Measure"),
    Column("expected", "The beliefs expected", FINE_RETURN),
    Column("realised", "Realised", FINE_RETURN),
]


def question(study: Study) -> Question:
    def rank(row: Backtest) -> tuple[bool, bool, bool]:
        finding = _finding(study, row)
        return (
            not (finding and finding.significant),
            not row.strategy,
            study.sources[row.beliefs].role != "model",
        )

    rows = ((f"{row.beliefs} at {row.odds}", row) for row in sorted(study.backtests, key=rank))
    return Question(
        "backtests", "What would betting on the difference have made?", each(rows, partial(_panel, study))
    )


def _finding(study: Study, row: Backtest) -> Finding | None:
    own = found(study, "backtest", source=row.beliefs)
    return next((finding for finding in own if finding.other == row.odds), None)


def _panel(study: Study, row: Backtest) -> Panel:
    played, finding = row.strategy, _finding(study, row)
    rows = [("Growth per event, full Kelly at fair prices", row.kl_divergence, row.fair_growth)]
    if played:
        rows.append(("Growth per bet, at the quoted odds", played.expected_growth, played.growth))
        rows.append(("Return on stakes", played.expected_return, played.return_on_stakes))
    cells = [{"measure": name, "expected": hoped, "realised": real} for name, hoped, real in rows]
    if played and played.annual_return:
        cells.append({"measure": "Return a year on locked capital", "realised": played.annual_return})
    if row.closing_line:
        cells.append({"measure": f"Closing line value, at {row.close}", "realised": row.closing_line.value})
    if row.arbitrage:
        cells.append({"measure": "Arbitrage, apart: return on flat stakes", "realised": row.arbitrage.yield_})
    table = Table(
        name="backtest",
        title="Expected and realised",
        columns=_COLUMNS,
        rows=cells,
        note="Growth is in the logarithm of the bankroll. At fair prices, its expectation is the KL divergence.",
    )
    warnings = ["Hindsight: nobody could have placed these bets."] * bool(row.hindsight)
    warnings += caveats(study.sources[name] for name in (row.beliefs, row.odds))
    untested = "There are too few independent bets to tell skill from luck." * bool(played and not finding)
    answer = [statement(finding, "No profit beyond luck") if finding else f"{row.text} {untested}"]
    return Panel(answer, [bankroll(played)] if played else [], [table], caveats=warnings)


def bankroll(played: Strategy) -> Chart:
    curve = played.curve
    dates = (
        [""] * len(curve.bets)
        if curve.date is None
        else curve.date.astype("datetime64[D]").astype(str).tolist()
    )
    logs = curve.log10_bankroll.tolist(), curve.expected_log10_bankroll.tolist()
    rows = [
        {"bets": bets, "date": date.replace("NaT", ""), "real": real, "hoped": hoped, "text": _amount(real)}
        for bets, date, real, hoped in zip(curve.bets.tolist(), dates, *logs, strict=True)
    ]
    x = number("bets", "Bets settled", axis={"tickCount": X_TICKS, "tickMinStep": 1}, scale={"nice": False})
    y = number("real", "Bankroll, on a log scale", axis=_amounts([0.0, *logs[0], *logs[1]]))
    tips = [number("bets", "Bets", format=","), category("text", "Bankroll")]
    tips += [category("date", "Date")] * (curve.date is not None)
    layers = realised_and_expected(x, y, "hoped", tips)
    order = "in time order" if played.in_time_order else "in the order of the rows"
    note = f"From a start of 1, staking {played.kelly_fraction:g} of Kelly {order}."
    return Chart(
        name="bankroll",
        title="The bankroll",
        note=note,
        plot={"data": data(rows), "height": 260, "layer": layers},
    )


def _amounts(logs: list[float]) -> Spec:
    """The data are logarithms, as a long run leaves the range of a float. The axis shows round amounts."""
    label = "abs(datum.value) < 5 ? format(pow(10, datum.value), ',.3~r') : '1e' + format(datum.value, 'd')"
    span = max(logs) - min(logs)
    if span > 3:
        return {"labelExpr": label, "tickCount": 6, "tickMinStep": 1}
    if span > 0.8:
        amounts = [step * 10.0**power for power in range(-3, 4) for step in (1, 2, 5)]
    else:
        amounts = [10 ** (span * step / 5) for step in range(-5, 6)]
    rounded = {float(f"{amount:.{2 if span > 0.2 else 3}g}") for amount in amounts}
    return {"labelExpr": label, "values": sorted(map(math.log10, rounded)), "labelOverlap": True}


def _amount(log10: float) -> str:
    return f"{10**log10:.3g}" if abs(log10) < 300 else f"1e{log10:.0f}"
