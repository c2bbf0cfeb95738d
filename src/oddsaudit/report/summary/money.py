"""Whether anything paid, and what to try next."""

from oddsaudit.analyses.accuracy.longshots import BandProfit
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.study import Study
from oddsaudit.analyses.verdict import profits
from oddsaudit.records import Answer
from oddsaudit.report.shells import for_posix
from oddsaudit.report.summary.plain import result, standing
from oddsaudit.report.words.accuracy import is_weak
from oddsaudit.report.words.bookmakers import beaten_bookmakers
from oddsaudit.report.words.doubts import CAUSES
from oddsaudit.report.words.numbers import percent, price_range


def money(study: Study, source: SourceResult) -> Answer:
    answer = f"{_paid(study, source)} {_next(study, source)}"
    return Answer("Is there money in it, and what should I run next?", answer)


def _paid(study: Study, source: SourceResult) -> str:
    bands = profits(study.findings)
    if beaten := [finding for finding in standing(study.findings, "backtest") if finding.caveat is None]:
        row = beaten[0].effect
        return (
            f"Perhaps: betting by {row.beliefs} at the odds of {row.odds} "
            f"{result(row.strategy.return_on_stakes.value)}, more than luck explains, if it was known in time."
        )
    if proved := beaten_bookmakers(study.league_table):
        name, bets = proved[0]
        sign = "more than luck explains" if bets.significant else "and the bets beat the closing price"
        return f"Perhaps: backing {name} where {bets.belief} saw an edge {result(bets.yield_.value)}, {sign}."
    if bands and bands[0].significant and not study.verdict.obstacle:
        band: BandProfit = bands[0].effect
        whose = f" at {bands[0].source}" * (len(study.sources) > 1)
        lead = "Too few to tell, though" if is_weak(source) and not study.verdict.inefficient else "Perhaps:"
        return (
            f"{lead} {'betting against' if band.against else 'backing'} chances of "
            f"{price_range(band.from_, band.to)}{whose} {result(band.earned)} "
            f"{'after' if band.after_fees else 'before'} fees, more than luck explains."
        )
    if trends := [finding for finding in standing(study.findings, "revisions") if finding.caveat is None]:
        return f"Perhaps: trading on the last moves {result(trends[0].effect.money)} a trade, before spread and fees."
    if study.trades and any(
        f.caveat is None and f.effect.profit < 0 for f in standing(study.findings, "takers")
    ):
        made = result(study.trades.buyers["makers"].return_.value)
        return f"Perhaps, for those who make the offers: their money {made} before fees."
    if is_weak(source) and not study.verdict.inefficient:
        return "Too few to tell."
    if not bands or study.verdict.obstacle:
        return "These data cannot say."
    if doubt := bands[0].doubt:
        return f"None shown: one range of prices seems to have paid, but {CAUSES[doubt]} can explain that."
    cost = f", and the margin averaged {percent(source.margins.overround.value)}" if source.margins else ""
    despite = ", though the prices are off" * bool(study.verdict.inefficient)
    return f"None found{despite}: no range of prices paid more than luck explains{cost}."


def _next(study: Study, source: SourceResult) -> str:
    models = [name for name, each in study.sources.items() if each.is_forecast]
    if study.input.pooled:
        return "Run oddsaudit rank on the same table to see who in the crowd is best."
    obstacle = study.verdict.obstacle
    if obstacle and obstacle.kind in ("shared luck", "few days"):
        if obstacle.clustered:
            return "Collect more groups of events, and run the audit again."
        return "Collect more days, or add --independent-days if the events of one day share no luck."
    if obstacle and obstacle.kind != "too few":
        return "Mend what the detail below names, and run the audit again."
    if source.is_snapshots and any(each.no_verdict for each in study.sources.values()):
        return "If you know when each market was due to end, add --scheduled, so that more of them count."
    if is_weak(source) and not study.verdict.inefficient:
        return "Collect more events; with --monitor, you may look again as often as you like."
    pairs = [(bets.belief, name) for name, bets in beaten_bookmakers(study.league_table)]
    if pairs := pairs + [(name, source.name) for name in models]:
        flags = f"--belief {for_posix(pairs[0][0])} --at {for_posix(pairs[0][1])}"
        return f"Run oddsaudit backtest on the same data with {flags} to try it as a strategy."
    if source.longshots.fee is None and standing(profits(study.findings), "profit"):
        return "Add --fee to see what is left after costs, and run oddsaudit systems to try rules on unseen events."
    books = sum(bool(each.margins) for each in study.sources.values())
    others = ", or oddsaudit backtest to bet by one bookmaker at another's odds" * (books > 1)
    return f"Run oddsaudit systems on the same data to search for a rule that pays{others}."
