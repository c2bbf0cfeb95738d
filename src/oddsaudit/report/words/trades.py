"""Takers and makers in words."""

from dataclasses import replace

from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.money.trades import Buyers, Position, TradeStudy
from oddsaudit.report.words.numbers import counted, percent, price_range
from oddsaudit.report.words.said import Said

BUYERS: dict[Buyers, str] = {
    "all": "All buyers",
    "takers": "Takers",
    "makers": "Makers",
    "yes": "Buyers of Yes",
    "no": "Buyers of No",
    "takers_yes": "Takers of Yes",
    "takers_no": "Takers of No",
    "makers_yes": "Makers of Yes",
    "makers_no": "Makers of No",
}


def worded_trades(study: TradeStudy) -> TradeStudy:
    takers, makers = study.buyers["takers"], study.buyers["makers"]
    text = (
        f"In {counted(study.trades, 'trade')} on {counted(study.markets, 'market')}, takers' money returned "
        f"{_signed(takers)} and makers' {_signed(makers)}, held to the end and before fees."
    )
    if net := takers.return_after_fees:
        text += f" After {study.fee}, takers' returned {percent(net.value, signed=True)}."
    return replace(study, text=text)


def trades_left_out(study: TradeStudy) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in study.left_out.items())
    return f"Trades left out: {reasons}." if reasons else ""


def takers(finding: Finding) -> Said:
    lose = finding.effect.profit < 0
    claim = "Takers lose to makers" if lose else "Takers win from makers"
    return Said(claim, f"those who took an offer {_made(finding.effect)}")


def yes_buyers(finding: Finding) -> Said:
    claim = (
        "Buyers of Yes lose to buyers of No"
        if finding.effect.profit < 0
        else "Buyers of No lose to buyers of Yes"
    )
    return Said(claim, f"those who bought Yes {_made(finding.effect)}")


def traded_band(finding: Finding) -> Said:
    band = finding.effect
    claim = f"Contracts bought at {price_range(band.from_, band.to)} {'lose' if band.profit < 0 else 'make'} money"
    rates = f"at {percent(band.mean_price)} on average, {percent(band.frequency.value)} of them won"
    return Said(claim, f"{rates}, so buyers at {price_range(band.from_, band.to)} {_made(band)}")


def _signed(position: Position) -> str:
    return percent(position.return_.value, signed=True)


def _made(position: Position) -> str:
    low, high = (percent(end, signed=True) for end in (position.return_.low, position.return_.high))
    return (
        f"made {_signed(position)} on their money before fees (95% interval {low} to {high}), in "
        f"{counted(position.markets, 'market')}."
    )
