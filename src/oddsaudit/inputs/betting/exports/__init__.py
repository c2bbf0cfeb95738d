"""The exports of trackers and exchanges, which need no options."""

from oddsaudit.inputs.betting.exports import action_network, betfair, kalshi, pikkit, polymarket
from oddsaudit.inputs.betting.exports.export import Export

EXPORTS: tuple[Export, ...] = (
    pikkit.EXPORT,
    betfair.SETTLED,
    betfair.HISTORY,
    betfair.PROFIT_AND_LOSS,
    action_network.EXPORT,
    kalshi.EXPORT,
    kalshi.ACTIVITY,
    polymarket.EXPORT,
)
