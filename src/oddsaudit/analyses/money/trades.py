"""Who wins on an exchange, takers or makers, and at which prices?

Each trade has two buyers: one of Yes at the price, and one of No at 1 less the price. One of them took the
other's offer. Every figure is weighted by volume, and every interval allows for the events as clusters.
"""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from oddsaudit.analyses.findings import MIN_CLUSTERS, Finding
from oddsaudit.analyses.settings import Settings
from oddsaudit.markets import Markets, Trades
from oddsaudit.records import Estimate, Record, Rows
from oddsaudit.stats.arrays import Bools, Floats, Ints
from oddsaudit.stats.calibration.bins import band_edges, band_index
from oddsaudit.stats.money.fees import Fee
from oddsaudit.stats.money.ledger import Ledger, rows_by_code
from oddsaudit.stats.money.offers import Offers
from oddsaudit.stats.uncertainty.clusters import Clusters

SOURCE = "trades"
MOST_GROUPS = 50

type Buyers = Literal[
    "all", "takers", "makers", "yes", "no", "takers_yes", "takers_no", "makers_yes", "makers_no"
]


@dataclass(frozen=True)
class Position(Record):
    """What some buyers bought, held to the end."""

    trades: int
    contracts: float
    markets: int
    staked: float
    profit: float
    mean_price: float
    frequency: Estimate
    """The share of the contracts that won."""
    return_: Estimate
    return_after_fees: Estimate | None
    """For takers, where a fee is given."""


@dataclass(frozen=True)
class TradeBand(Position):
    from_: float
    to: float
    """The band of the price that these buyers paid."""


@dataclass(frozen=True)
class TradeGroup(Record):
    column: str
    group: str
    takers: Position
    makers: Position


@dataclass(frozen=True)
class TradeStudy(Record):
    trades: int
    contracts: float
    markets: int
    clusters: int
    buyers: dict[Buyers, Position]
    bands: dict[Buyers, Rows[TradeBand]]
    groups: Rows[TradeGroup]
    fee: str | None
    left_out: dict[str, int]
    """Trades of these markets that are not used, by reason."""
    tested_markets: int
    """The findings rest on these, which were not picked by their outcome."""
    caveat: str | None
    text: str = field(default="", kw_only=True)


@dataclass(frozen=True, eq=False)
class _Purchases:
    """Rows of contracts bought in one market, on one side, near one price. They are in order of market."""

    markets: Markets
    market: Ints
    yes: Bools
    taker: Bools
    price: Floats
    contracts: Floats
    fills: Floats

    @classmethod
    def of(cls, trades: Trades) -> _Purchases:
        yes = np.tile([True, False], len(trades.market))
        market, taker_yes = trades.market.repeat(2), trades.taker_yes.repeat(2)
        contracts, fills = trades.contracts.repeat(2), trades.fills.repeat(2)
        price = np.column_stack([trades.price, (1 - trades.price).round(12)]).ravel()
        return cls(trades.markets, market, yes, yes == taker_yes, price, contracts, fills)

    def take(self, rows: Ints | Bools) -> _Purchases:
        arrays: tuple[Any, ...] = (self.market, self.yes, self.taker, self.price, self.contracts, self.fills)
        return _Purchases(self.markets, *(each[rows] for each in arrays))

    def by(self, buyers: Buyers) -> _Purchases:
        chosen = {"takers": self.taker, "makers": ~self.taker, "yes": self.yes, "no": ~self.yes}
        return (
            self
            if buyers == "all"
            else self.take(np.all([chosen[word] for word in buyers.split("_")], axis=0))
        )

    def pooled(self, band: Ints) -> tuple[_Purchases, Ints]:
        """One row for each market, band, side and role; and its band."""
        key = ((self.market.astype(np.int64) * (band.max() + 1) + band) * 2 + self.yes) * 2 + self.taker
        _, first, row = np.unique(key, return_index=True, return_inverse=True)
        contracts, cost, fills = (
            np.bincount(row, each).astype(float)
            for each in (self.contracts, self.contracts * self.price, self.fills)
        )
        return replace(self.take(first), price=cost / contracts, contracts=contracts, fills=fills), band[
            first
        ]

    def ledger(self) -> Ledger:
        """One bet for each market. Its Yes and No cancel as far as they go, and only the rest is at risk."""
        starts = np.diff(self.market, prepend=-1) != 0
        market, key = self.market[starts], 2 * (np.cumsum(starts) - 1) + ~self.yes
        contracts, cost = (
            np.bincount(key, each, 2 * len(market)).reshape(-1, 2).astype(float)
            for each in (self.contracts, self.contracts * self.price)
        )
        rows, winner = np.arange(len(market)), self.markets.winner[market]
        longer, stake = contracts.argmax(axis=1), cost.sum(axis=1)
        price = cost[rows, longer] / contracts[rows, longer]
        clusters = Clusters.of(
            len(market), None if self.markets.cluster is None else self.markets.cluster[market]
        )
        at_risk = np.ptp(contracts, axis=1) * price / stake
        profit = contracts[rows, winner] - stake
        return Ledger(Offers(price, winner == longer, clusters, stake, at_risk, profit))


def trade_study(markets: Markets, settings: Settings) -> tuple[TradeStudy | None, list[Finding]]:
    if (trades := markets.trades) is None:
        return None, []
    bought = _Purchases.of(trades)
    edges = band_edges(settings.bins, bought.price)
    bought, band = bought.pooled(band_index(bought.price, edges))
    fee = Fee.parse(settings.fee) if settings.fee else None
    in_bands = [bought.take(rows) for rows in rows_by_code(band, len(edges) - 1)]
    trusted = trades.trusted if trades.caveat is None else np.ones(len(trades.markets), bool)
    takers = bought.by("takers")
    held = takers.ledger()
    kinds: tuple[Buyers, ...] = ("takers", "makers", "yes", "no")
    crossed: tuple[Buyers, ...] = ("takers_yes", "takers_no", "makers_yes", "makers_no")
    study = TradeStudy(
        trades=int(trades.fills.sum()),
        contracts=float(trades.contracts.sum()),
        markets=held.bets,
        clusters=held.offers.clusters.count,
        buyers={
            kind: _position(own, fee) for kind in (*kinds, *crossed) if len((own := bought.by(kind)).market)
        },
        bands={
            kind: _bands([each.by(kind) for each in in_bands], edges, fee)
            for kind in ("all", *kinds, *crossed)
        },
        groups=Rows(row for column in markets.grouped_by for row in _groups(bought, column, fee)),
        fee=fee.name if fee else None,
        left_out=dict(trades.left_out),
        tested_markets=int(trusted[np.unique(takers.market)].sum()),
        caveat=trades.caveat,
    )
    tested = [each.take(trusted[each.market]) for each in (takers, bought.by("yes"), *in_bands)]
    return study, _findings(tested[0], tested[1], tested[2:], edges, trades.caveat)


def _position(bought: _Purchases, fee: Fee | None) -> Position:
    ledger, contracts = bought.ledger(), float(bought.contracts.sum())
    price = ledger.staked / contracts
    won = ledger.yield_.scaled(price, price)
    charged = (
        replace(bought, price=np.minimum(fee.cost(bought.price), 1)) if fee and bought.taker.all() else None
    )
    return Position(
        trades=int(bought.fills.sum()),
        contracts=contracts,
        markets=ledger.bets,
        staked=ledger.staked,
        profit=ledger.profit,
        mean_price=price,
        frequency=Estimate(*(min(max(share, 0.0), 1.0) for share in (won.value, won.low, won.high))),
        return_=ledger.yield_,
        return_after_fees=charged.ledger().yield_ if charged else None,
    )


def _band(bought: _Purchases, edges: Floats, band: int, fee: Fee | None) -> TradeBand:
    return TradeBand(**vars(_position(bought, fee)), from_=float(edges[band]), to=float(edges[band + 1]))


def _bands(in_bands: list[_Purchases], edges: Floats, fee: Fee | None) -> Rows[TradeBand]:
    return Rows(_band(each, edges, band, fee) for band, each in enumerate(in_bands) if len(each.market))


def _groups(bought: _Purchases, column: str, fee: Fee | None) -> list[TradeGroup]:
    """The groups with the most volume."""
    grouping = bought.markets.groups[column]
    codes = grouping.codes[bought.market]
    volume, rows = np.bincount(codes, bought.contracts), rows_by_code(codes, len(grouping.names))
    largest = (code for code in np.argsort(-volume, kind="stable")[:MOST_GROUPS] if volume[code])
    found = ((grouping.names[code], bought.take(rows[code])) for code in largest)
    return [
        TradeGroup(column, name, _position(own.by("takers"), fee), _position(own.by("makers"), fee))
        for name, own in found
    ]


def _findings(
    takers: _Purchases, yes: _Purchases, in_bands: list[_Purchases], edges: Floats, caveat: str | None
) -> list[Finding]:
    """A trade is not a belief, and paying a spread is no bias, so none of these sets the verdict."""

    def finding(
        kind: Literal["takers", "yes_buyers", "traded_band"], effect: Position, p: float, among: int = 1
    ) -> Finding:
        money = effect.return_.value
        return Finding(SOURCE, kind, effect=effect, raw_pvalue=p, among=among, money=money, caveat=caveat)

    found = []
    if (pvalue := _pvalue(takers)) is not None:
        found.append(finding("takers", _position(takers, None), pvalue))
    if (pvalue := _pvalue(yes)) is not None:
        found.append(finding("yes_buyers", _position(yes, None), pvalue))
    # What is paid above a half mirrors what is paid below it.
    cheap = (band for band in range(len(in_bands)) if edges[band] < 0.5 and edges[band + 1] < 1)
    tried = {band: pvalue for band in cheap if (pvalue := _pvalue(in_bands[band])) is not None}
    if tried:
        band = min(tried, key=tried.__getitem__)
        found.append(
            finding("traded_band", _band(in_bands[band], edges, band, None), tried[band], len(tried))
        )
    return found


def _pvalue(bought: _Purchases) -> float | None:
    if not len(bought.market) or (ledger := bought.ledger()).offers.clusters.count < MIN_CLUSTERS:
        return None
    return ledger.against_even.pvalue
