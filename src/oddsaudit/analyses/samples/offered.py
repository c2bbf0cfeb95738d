"""The bets that a source really offered, ready for the ledger."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from oddsaudit.markets import Markets
from oddsaudit.source import Source
from oddsaudit.stats.arrays import Floats, Ints
from oddsaudit.stats.fields import pick
from oddsaudit.stats.money.fees import Fee
from oddsaudit.stats.money.offers import Offers
from oddsaudit.stats.uncertainty.clusters import Clusters

_NEAR_ZERO = 1e-9  # a cost that is 0 but for rounding cannot be bought


@dataclass(frozen=True, eq=False)
class Offered:
    """Flat costs of a claim that pays 1. NaN where nobody offered the bet."""

    markets: Markets
    back: Floats
    against: Floats
    """Selling or laying the outcome where there is a book, and otherwise backing all the others."""

    @classmethod
    def of(cls, markets: Markets, source: Source, fee: str | None = None) -> Offered:
        return cls._charged(markets, source, None if fee is None else Fee.parse(fee))

    @classmethod
    def after_fees(cls, markets: Markets, source: Source, fee: str | None) -> Offered | None:
        """With `fee` added, or else the venue's own fees. None if there are none."""
        if fee is not None:
            return cls.of(markets, source, fee)
        if markets.fee_rate is None or markets.fee_exponent is None or not markets.fee_rate.any():
            return None
        spread = markets.fields.spread
        own = Fee("polymarket", spread(markets.fee_rate), spread(markets.fee_exponent))
        return cls._charged(markets, source, own)

    @classmethod
    def _charged(cls, markets: Markets, source: Source, fee: Fee | None) -> Offered:
        def charged(quotes: Floats) -> Floats:
            return quotes if fee is None else fee.cost(quotes)

        fields = markets.fields
        if source.offered_at is None:
            back = against = np.full(len(source.p), np.nan)
        elif source.book is not None:
            bid = source.book.bid
            back, against = charged(source.book.ask), charged(np.where(bid > 0, 1 - bid, np.nan))
        elif source.offered_at == "one_side":  # a bookmaker's odds cannot be laid
            back, against = charged(source.quoted).copy(), np.full(len(source.p), np.nan)
            back[1::2] = np.nan
        else:
            back = charged(source.quoted)
            against = fields.spread(fields.sum(back)) - back
        return cls(markets, *(np.where(cost >= _NEAR_ZERO, cost, np.nan) for cost in (back, against)))

    def cost(self, *, against: bool) -> Floats:
        return self.against if against else self.back

    def on_offer(self, outcomes: Ints, *, against: bool = False) -> Ints:
        """Those of these flat positions at which the bet could be made."""
        return outcomes[~np.isnan(self.cost(against=against)[outcomes])]

    def offers(self, outcomes: Ints, *, against: bool = False, stake: Floats | None = None) -> Offers:
        """Bets on, or against, the outcomes at these rising flat positions. Each must be on offer."""
        cost = self.cost(against=against)[outcomes]
        return offers_on(self.markets, outcomes, cost, against=against, stake=stake)


def offers_on(
    markets: Markets, outcomes: Ints, cost: Floats, *, against: bool = False, stake: Floats | None = None
) -> Offers:
    """Bets at `cost` on, or against, the outcomes at these rising flat positions. Weights scale the stakes."""
    event, won = markets.fields.event[outcomes], markets.won[outcomes] != against
    clusters = Clusters(len(markets), markets.cluster, repeats=markets.repeats).of_claims(event)
    settled, stakes = pick(markets.settled, event), [stake, pick(markets.importance, event)]
    if markets.places is not None:  # the parts of a dead heat share one stake
        settled, stakes = None, [*stakes, settled]
    given = [each for each in stakes if each is not None]
    return Offers(cost, won, clusters, reduce(np.multiply, given) if given else None, settled)
