"""Price histories. The verdict's cases are read as a user's would be, guards against looking ahead and all."""

from dataclasses import replace
from typing import Any

import numpy as np

from oddsaudit.analyses.movement.revisions import revisions
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.inputs.reader import read
from oddsaudit.markets import YES_NO, Markets, Paths
from oddsaudit.simulate.paths import History, price_paths
from oddsaudit.source import yes_no_source
from oddsaudit.stats.fields import Fields
from validation.cases.verdict import VERDICT, usual_reading
from validation.harness import COVERAGE, FALSE_ALARMS, POWER, TIGHT_COVERAGE, Case, evidence, inefficient

BY_REVISIONS, POSSIBLE = "By its revisions", "A verdict was possible"
USUAL_PRICES, USUAL_REVISIONS = "Usual reading of prices", "Usual reading of revisions"
NAMED, REJECTED = "By its revisions, in the right direction", "Rejected at 5%"
DAY = 86_400

BY_DATE = {"by_date": True, "days": (10, 110), "news": 2.0}
CENT_BOUNCE = {"bounce": 0.01, "tick": 0.01}
WIDE_BOUNCE = {"bounce": 0.02, "tick": 0.01}


def unreduced(made: History) -> Markets:
    """Every simulated price as a point of a path, with no guard applied."""
    ids, winner = made.prices["market"], (made.table["outcome"] == "No").astype(np.intp)
    event = np.cumsum(np.append(False, ids[1:] != ids[:-1]))
    paths = Paths(event, made.prices["time"], made.prices["price"], DAY)
    return Markets(Fields.fixed(len(winner), 2), winner, (), YES_NO, closed=made.table["closed"], paths=paths)


def usual_readings(markets: Markets) -> dict[str, bool]:
    """Bands of the prices a day before the actual close; and revisions before it, taken as independent."""
    paths, price = markets.paths, np.full(len(markets), np.nan)
    early = np.flatnonzero(paths.time <= markets.closed[paths.event] - np.timedelta64(1, "D"))
    latest = early[np.diff(paths.event[early], append=-1) != 0]
    price[paths.event[latest]] = paths.price[latest]
    source = yes_no_source("1d", price)
    move, paired = np.diff(paths.price), paths.event[2:] == paths.event[:-2]
    correlation = np.corrcoef(move[1:][paired], move[:-1][paired])[0, 1]
    return {
        USUAL_PRICES: usual_reading(ShownOutcomes.of(View.of(replace(markets, sources=(source,)), source))),
        USUAL_REVISIONS: abs(correlation) * np.sqrt(paired.sum()) > 1.96,
    }


def fair(name: str, n: int, *, samples: int = 2000, digits: int = 12, **options: Any) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        made = price_paths(n, rng=rng, **options)
        made.prices["price"] = made.prices["price"].round(digits)
        found = evidence(read(made.table, history=made.prices, **made.columns))
        return {
            VERDICT: inefficient(found),
            BY_REVISIONS: any(f.significant and f.verdict_test == "revisions" for f in found.findings),
            POSSIBLE: any(finding.verdict_test for finding in found.findings),
            **usual_readings(unreduced(made)),
        }

    return Case("Fair price paths", name, trial, {VERDICT: FALSE_ALARMS}, samples)


def planted(name: str, reaction: float, **options: Any) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        made = price_paths(1000, days=60, reaction=reaction, rng=rng, **options)
        found = evidence(read(made.table, history=made.prices, **made.columns))
        shown = [f for f in found.findings if f.significant and f.verdict_test == "revisions"]
        return {VERDICT: inefficient(found), NAMED: any((f.points > 0) == (reaction < 1) for f in shown)}

    return Case("Biased price paths, 1,000 markets of 60 days", name, trial, {VERDICT: POWER, NAMED: POWER})


def noisy(name: str, n: int, **options: Any) -> Case:
    """The test of revisions may be the only one that a sample allows, and then it has the whole 5%."""

    def trial(rng: np.random.Generator) -> dict[str, bool]:
        _, findings = revisions(unreduced(price_paths(n, rng=rng, **options)))
        tested = [finding for finding in findings if finding.verdict_test]
        return {REJECTED: any(finding.pvalue <= 0.05 for finding in tested), POSSIBLE: bool(tested)}

    return Case("The test of revisions alone, on fair price paths", name, trial, {REJECTED: FALSE_ALARMS})


def intervals(name: str, n: int, **options: Any) -> Case:
    def trial(rng: np.random.Generator) -> dict[str, bool]:
        result, _ = revisions(unreduced(price_paths(n, tick=1e-9, rng=rng, **options)))
        picked = {
            "Autocorrelation": (result.autocorrelations, "correlation", 0),
            "Variance ratio": (result.variance_ratios, "ratio", 1),
            "Drift": (result.drift, "drift", 0),
            "Excess movement": ([result.excess_movement], "ratio", 1),
            "Net of bounce": ([result.excess_movement], "net_of_bounce", 1),
            "Earlier price": (result.earlier_prices, "weight", 0),
            "Trend rule": (result.rules, "gain", 0),
        }
        drawn = {
            title: (getattr(rows[rng.integers(len(rows))], field), truth)
            for title, (rows, field, truth) in picked.items()
            if rows
        }
        return {title: found.low <= truth <= found.high for title, (found, truth) in drawn.items()}

    kinds = "Autocorrelation", "Variance ratio", "Drift", "Excess movement", "Net of bounce", "Earlier price"
    targets = dict.fromkeys((*kinds, "Trend rule"), TIGHT_COVERAGE if n >= 500 else COVERAGE)
    return Case("Coverage of the intervals on fair price paths", name, trial, targets)


ORDER = 60
CASES = [
    fair("500 markets of 60 days", 500),
    fair("1,000 markets, 1-cent bounce and tick", 1000, **CENT_BOUNCE),
    fair("4,000 markets, many at the lowest tick of 1 cent", 4000, samples=300, **CENT_BOUNCE),
    fair("4,000 at that tick, no scheduled end", 4000, samples=300, scheduled=False, **CENT_BOUNCE),
    fair(
        "4,000 at that tick, 2-cent bounce, no scheduled end",
        4000,
        samples=300,
        scheduled=False,
        **WIDE_BOUNCE,
    ),
    fair("2,000 markets rounded to cents, many to 0 or 1", 2000, samples=500, digits=2, news=15.0),
    fair("The same, no scheduled end", 2000, samples=500, digits=2, news=15.0, scheduled=False),
    fair('500 "by this date" markets, scheduled end given', 500, **BY_DATE),
    fair("The same, still-open ones missing", 500, open_missing=True, **BY_DATE),
    fair('500 "by this date" markets, no scheduled end', 500, scheduled=False, **BY_DATE),
    fair(
        "The same, no scheduled end, still-open ones missing",
        500,
        scheduled=False,
        open_missing=True,
        **BY_DATE,
    ),
    planted("Momentum: a quarter of the news is priced late, half-life 2 days", 0.75),
    planted("Overreaction: 30% too far, half-life 2 days", 1.3),
    planted("The same overreaction, 1-cent bounce and tick", 1.3, **CENT_BOUNCE),
    noisy("40 markets", 40),
    noisy('60 "by this date" markets with no news: slow falls, rare jumps', 60, by_date=True, news=0.0),
    noisy("300 quiet markets, 2-cent bounce", 300, news=0.5, bounce=0.02, tick=0.01),
    noisy("The same, 60% of quotes repeated", 300, news=0.5, bounce=0.02, tick=0.01, stale=0.6),
    noisy("300 markets, 5-cent ticks", 300, news=1.0, tick=0.05),
    intervals("500 markets of 60 days", 500),
    intervals('500 "by this date" markets', 500, **BY_DATE),
    intervals("50 markets of 60 days", 50),
]
