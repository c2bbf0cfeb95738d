"""Trades on an exchange, and histories with empty books. Both are read as a user's would be."""

from typing import Any

import numpy as np

from oddsaudit import simulate
from oddsaudit.analyses.money.trades import trade_study
from oddsaudit.analyses.settings import Settings
from oddsaudit.inputs.reader import read
from validation.cases.verdict import VERDICT
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, Case, evidence, inefficient

ANY, NAMED = "Any finding on trades", "Takers found to lose"
COVERED = {"takers": "Takers' interval", "yes": "Yes's interval", "band": "A band's interval"}


def exchange(name: str, n: int, half_spread: float = 0.0, **options: Any) -> Case:
    """Takers expect to lose `half_spread` on each contract. Without one, every buyer expects nothing."""

    def trial(rng: np.random.Generator) -> dict[str, bool]:
        made = simulate.trades(
            n, half_spread=half_spread, rng=rng, **{"days": (5, 15), "tick": 1e-6, **options}
        )
        study, findings = trade_study(read(made.table, history=made.prices, **made.columns), Settings())
        significant = [finding for finding in findings if finding.pvalue * len(findings) <= 0.05]
        bands = study.bands["takers"]
        band, fills = bands[rng.integers(len(bands))], made.prices
        paid = np.where(fills["taker_side"] == "yes", fills["price"], 1 - fills["price"]).round(12)
        loss = fills["size"] * np.minimum(half_spread, np.minimum(paid / 3, 1 - paid))
        takers = {
            "takers": (study.buyers["takers"], paid > 0),
            "band": (band, (paid >= band.from_) & (paid < band.to)),
        }
        found = {
            COVERED[key]: each.return_.low <= -loss[rows].sum() / each.staked <= each.return_.high
            for key, (each, rows) in takers.items()
        }
        if half_spread:
            return found | {NAMED: any(each.kind == "takers" and each.money < 0 for each in significant)}
        yes = study.buyers["yes"].return_
        return found | {COVERED["yes"]: yes.low <= 0 <= yes.high, ANY: bool(significant)}

    targets = {COVERED["takers"]: COVERAGE, COVERED["band"]: COVERAGE}
    if half_spread:
        return Case("Trades in which takers pay a spread", name, trial, targets | {NAMED: POWER}, 200)
    return Case("Fair trades", name, trial, targets | {COVERED["yes"]: COVERAGE, ANY: FALSE_ALARMS}, 200)


def empty_books(name: str, *, from_the_start: bool) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        made = simulate.price_paths(1000, days=10, rng=rng)
        market, day = np.divmod(np.arange(10_000), 10)
        emptied = np.zeros(1000) if from_the_start else rng.integers(10, size=1000)
        empty = (market % 4 == 0) & (day >= emptied[market])
        made.prices["price"][empty] = rng.choice([0.495, 0.5, 0.505], empty.sum())
        return {VERDICT: inefficient(evidence(read(made.table, history=made.prices, **made.columns)))}

    return Case("Fair price paths with empty books", name, trial, {VERDICT: FALSE_ALARMS}, 200)


CASES = [
    exchange("300 markets", 300),
    exchange("A few markets hold most of the volume", 300, skew=2.5),
    exchange("50 events of 5 markets that move as one", 50, per_event=5, optimism=0.8),
    exchange("3 cents a contract, 1,000 markets", 1000, 0.03, optimism=0.5, skew=0.5),
    empty_books("A quarter of 1,000 markets never have a book", from_the_start=True),
    empty_books("A quarter of 1,000 markets lose their book", from_the_start=False),
]
