"""Search simple betting rules, or test one, and say whether the best is more than luck."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from oddsaudit import progress
from oddsaudit.analyses.money.arbitrage import arbitrage_books
from oddsaudit.analyses.money.edge import LEVEL, allowances, edge_pvalues, edge_verdict, shares_days, too_few
from oddsaudit.analyses.money.named_sources import latest_market, market_named
from oddsaudit.analyses.money.value_bets import unweighted
from oddsaudit.analyses.samples.offered import Offered, offers_on
from oddsaudit.analyses.systems.features import Feature, features, priors, searched_columns
from oddsaudit.analyses.systems.holdout import split
from oddsaudit.analyses.systems.results import Holdout, Luck, Picks, System, SystemsSettings, SystemsStudy
from oddsaudit.analyses.systems.rules import Term, parse_rule, terms_of
from oddsaudit.markets import Markets
from oddsaudit.records import Rows
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Bools, Ints
from oddsaudit.stats.money.ledger import Ledger
from oddsaudit.stats.money.rule_grid import Grid
from oddsaudit.stats.money.rule_search import Candidate, Search, shrunk
from oddsaudit.stats.prices.leeway import unbounced
from oddsaudit.stats.uncertainty.tails import normal_quantile

SHOWN = 10


@dataclass(frozen=True, eq=False)
class Menu:
    """Every bet that one source offered, outside books that sum to less than 1."""

    markets: Markets
    source: Source
    outcomes: Ints
    ledger: Ledger
    arbitrage_events: int

    @classmethod
    def of(cls, markets: Markets, source: Source, fee: str | None) -> Menu:
        cost = (Offered.after_fees(markets, source, fee) or Offered.of(markets, source)).back
        arbitrage = arbitrage_books(cost, markets.fields)
        outcomes = np.flatnonzero((cost < 1) & ~markets.fields.spread(arbitrage))
        ledger = Ledger(offers_on(markets, outcomes, cost[outcomes]))
        return cls(markets, source, outcomes, ledger, int(np.count_nonzero(arbitrage)))

    @cached_property
    def event(self) -> Ints:
        return self.markets.fields.event[self.outcomes]

    @cached_property
    def offered(self) -> Bools:
        return np.bincount(self.event, minlength=len(self.markets)) > 0

    @cached_property
    def shared_days(self) -> bool:
        return shares_days(self.markets, self.source)

    @cached_property
    def design_effect(self) -> float:
        """Of one bet on each event. It only ranks the rules; each that is shown gets its own."""
        firsts = np.flatnonzero(np.diff(self.event, prepend=-1))
        return 1.0 if self.markets.cluster is None else self.ledger.take(firsts).design_effect


@dataclass(frozen=True, eq=False)
class Judged:
    """One rule on its bets, as one of `among`."""

    menu: Menu
    terms: tuple[Term, ...]
    rows: Ints
    among: float
    copies: int = 0

    @cached_property
    def ledger(self) -> Ledger:
        return self.menu.ledger.take(self.rows)

    @property
    def bounces(self) -> bool:
        """A rule on a last trade's move, or on its level, picks trades at the far side of the spread."""
        kinds = {"move", "price"} if self.menu.markets.kind == "yes_no" else {"move"}
        return self.menu.source.offered_at == "one_price" and any(term.kind in kinds for term in self.terms)

    @cached_property
    def pvalues(self) -> tuple[float, float]:
        menu, ledger = self.menu, self.ledger
        if menu.source.offered_at == "one_price" and not self.bounces:
            ledger = Ledger(replace(ledger.offers, cost=unbounced(ledger.offers.cost)))
        return edge_pvalues(
            menu.markets,
            menu.outcomes[self.rows],
            ledger,
            self.among,
            bounces=self.bounces,
            shared_days=menu.shared_days,
        )

    @cached_property
    def error(self) -> float:
        """The standard error of the yield, widened until a normal tail gives the rule's p-value."""
        ledger = self.ledger
        plain = math.sqrt(ledger.null_variance * ledger.design_effect) / ledger.bets
        z = -normal_quantile(min(max(self.pvalues[0], 1e-300), 0.45))
        return max(plain, ledger.yield_.value / z, 1e-9)

    def system(self, holdout: Holdout | None) -> System:
        ledger, offers = self.ledger, self.ledger.offers
        pvalue, adjusted = self.pvalues
        fair = expected = math.nan
        if ledger.bets:
            chances = self.menu.source.p[self.menu.outcomes[self.rows]]
            fair = float(np.mean(offers.payouts * chances - offers.at_risk))
            expected = fair + shrunk(ledger.yield_.value - fair, self.error, self.among)
        return System(
            conditions=tuple(map(str, self.terms)),
            bets=ledger.bets,
            profit=ledger.profit,
            yield_=ledger.yield_,
            expected_yield=expected,
            mean_odds=float(np.mean(1 / offers.cost)) if ledger.bets else math.nan,
            pvalue=pvalue,
            adjusted_pvalue=adjusted,
            significant=adjusted <= LEVEL,
            near_copies=self.copies,
            holdout=holdout,
            terms=self.terms,
        )


def systems_study(markets: Markets, settings: SystemsSettings, rng: np.random.Generator) -> SystemsStudy:
    source = latest_market(markets) if settings.at is None else market_named(markets, settings.at)
    menu = Menu.of(unweighted(markets), source, settings.fee)
    found = features(
        markets, source, menu.outcomes, [*markets.groups] if settings.rule else searched_columns(markets)
    )
    judged: list[Judged] = []
    holdouts: list[Holdout] = []
    tried, picks, luck = 0, None, None
    if settings.rule:
        terms, picked = parse_rule(settings.rule, found)
        tried, judged = settings.tried, [Judged(menu, tuple(terms), np.flatnonzero(picked), settings.tried)]
    elif len(menu.outcomes):
        progress.step("Searching the rules")
        grid = Grid.of([feature.axis for feature in found])
        search = Search.of(grid, priors(found), menu.ledger.offers)
        tried, judged = search.tried, _best(menu, search, found)
        progress.step("Searching the earlier events alone")
        holdouts, picks = _held_out(menu, grid, found, judged)
        progress.step("Replaying the search without an edge")
        luck = _luck(search, judged[0], rng) if judged and judged[0].pvalues[0] < 0.45 else None
    systems = Rows(
        each.system(holdouts[at] if at < len(holdouts) else None) for at, each in enumerate(judged)
    )
    enough = menu.outcomes[judged[0].rows] if settings.rule else menu.outcomes
    pvalue, one_price = systems[0].adjusted_pvalue if systems else math.nan, source.offered_at == "one_price"
    allowed = (
        allowances(markets, judged[0].ledger, judged[0].among, pvalue, spread=one_price) if judged else ()
    )
    return SystemsStudy(
        verdict=edge_verdict(pvalue, [source], too_few(markets, enough), allowed),
        tried=tried,
        systems=systems,
        holdout=picks,
        luck=luck,
        at=source.name,
        events=int(np.count_nonzero(menu.offered)),
        arbitrage_events=menu.arbitrage_events,
        features=tuple(dict.fromkeys(feature.name for feature in found)),
        input=markets.provenance,
        settings=settings,
        bounces=bool(judged) and judged[0].bounces,
        one_price=one_price,
        own_columns=tuple(set(markets.grouped_by) - {markets.league, markets.period}),
    )


def _rows(grid: Grid, candidate: Candidate) -> Bools:
    return grid.cells(candidate.spans)[grid.cell]


def _best(menu: Menu, search: Search, found: Sequence[Feature]) -> list[Judged]:
    judged = [
        Judged(
            menu,
            tuple(terms_of(each.spans, found)),
            np.flatnonzero(_rows(search.grid, each)),
            each.among,
            each.copies,
        )
        for each in search.best(SHOWN, menu.design_effect)
    ]
    return sorted(judged, key=lambda each: np.nan_to_num(each.pvalues[::-1], nan=2).tolist())


def _held_out(
    menu: Menu, grid: Grid, found: Sequence[Feature], judged: Sequence[Judged]
) -> tuple[list[Holdout], Picks | None]:
    halves, offers = split(menu.markets, menu.offered), menu.ledger.offers
    earlier, later = halves.earlier[menu.event], halves.later[menu.event]
    if not later.any():
        return [], None
    picks = Search.of(grid, priors(found), offers, earlier).best(len(judged), menu.design_effect)
    holdouts, stakes = [], np.zeros(len(offers))
    for pick, same_rank in zip(picks, judged, strict=False):
        rows, terms = _rows(grid, pick), tuple(terms_of(pick.spans, found))
        stakes += rows
        after = menu.ledger.take(np.flatnonzero(rows & later))
        holdouts.append(
            Holdout(
                same_rule=terms == same_rank.terms,
                yield_before=float(offers.profits[rows & earlier].mean()),
                bets=after.bets,
                profit=after.profit,
                yield_=after.yield_,
                terms=terms,
            )
        )
    if not picks:
        return [], None
    rows_after = np.flatnonzero(later & (stakes > 0))
    pooled = Ledger(
        offers_on(menu.markets, menu.outcomes[rows_after], offers.cost[rows_after], stake=stakes[rows_after])
    )
    before = float(np.average(offers.profits, weights=stakes * earlier))
    return holdouts, Picks(
        len(picks), halves.date, before, round(pooled.staked), pooled.profit, pooled.yield_
    )


def _luck(search: Search, best: Judged, rng: np.random.Generator) -> Luck:
    """Replays are ranked as the real rules were: by the adjusted p-value or, where all of those are 1, by the raw."""
    adjusted = best.pvalues[1] < 1
    tails = np.clip(
        search.luck(rng, adjusted=adjusted) / (best.among if adjusted else 1), 1e-300, 0.5
    ).tolist()
    yields = np.sort([-normal_quantile(tail) * best.error for tail in tails])
    return Luck(yields, float(np.mean(yields >= best.ledger.yield_.value)))
