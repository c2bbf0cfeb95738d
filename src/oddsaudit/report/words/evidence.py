"""The evidence that may be watched, in words."""

from oddsaudit.analyses.evidence import Watch
from oddsaudit.analyses.findings import Finding
from oddsaudit.markets import YES_NO
from oddsaudit.report.words.numbers import price_range
from oddsaudit.report.words.said import Said
from oddsaudit.report.words.terms import Terms
from oddsaudit.stats.uncertainty.evidence import THRESHOLD


def amount(evidence: float) -> str:
    """
    >>> amount(0.01234), amount(19.996), amount(4321.0), amount(1e40)
    ('0.012', '19.9', '4,321', 'over a million')
    """
    if evidence >= 1e6:
        return "over a million"
    if evidence < 0.001:
        return "under 0.001"
    if evidence >= 1:  # rounded down, so that it never seems to have reached the threshold
        return f"{int(evidence):,}" if evidence >= 100 else f"{int(evidence * 10) / 10:.1f}"
    return f"{evidence:.2g}"


def winnings(finding: Finding, terms: Terms) -> Said:
    watch: Watch = finding.effect
    if terms.market:
        claim = "Betting against these prices has paid"
        grown = f"1 unit, shared among bets against them, has become {amount(watch.value)}"
    else:
        claim, grown = "The evidence shows a fault", f"from a start of 1, it stands at {amount(watch.value)}"
    if watch.value >= THRESHOLD:
        how = f", most of all by {best_bet(watch)}" * terms.market
        detail = (
            f"{grown}{how}. Right {terms.prices} let it reach {THRESHOLD:g} in at most 5% of samples, however "
            "often they are checked."
        )
    else:
        earlier = f" It once stood at {amount(watch.peak)}." * (watch.peak >= THRESHOLD)
        detail = f"{grown}. It takes {THRESHOLD:g} to show a bias, however often it is checked.{earlier}"
    return Said(claim, detail, f"Too little evidence against these {terms.prices}")


def standing(watch: Watch, terms: Terms) -> str:
    return winnings(watch.finding, terms).text(significant=watch.finding.significant, of_pair=False)


def best_bet(watch: Watch) -> str:
    bet = watch.best
    if bet.plan == "slope":
        return f"backing {'favourites' if bet.backs else 'longshots'}"
    outcome = bet.label if bet.label in YES_NO else f"outcome {bet.label}"
    what = outcome if bet.plan == "outcome" else f"outcomes priced at {price_range(*bet.band)}"
    return f"{'backing' if bet.backs else 'betting against'} {what}"
