"""How good is a set of prices? Audit bookmakers, prediction markets and forecasts."""

# Names load on first use, so that `oddsaudit --help` does not wait for numpy. Python 3.14 loads them at once.
__lazy_modules__ = [
    "oddsaudit",
    "oddsaudit.analyses.accuracy.summary",
    "oddsaudit.analyses.findings",
    "oddsaudit.analyses.verdict",
    "oddsaudit.api",
    "oddsaudit.betting",
    "oddsaudit.edges",
    "oddsaudit.errors",
    "oddsaudit.inputs.reader",
    "oddsaudit.markets",
    "oddsaudit.ranking",
    "oddsaudit.records",
    "oddsaudit.stats.calibration.curve",
    "oddsaudit.stats.calibration.recalibration",
    "oddsaudit.stats.money.kelly",
    "oddsaudit.stats.prices.margins",
    "oddsaudit.stats.scoring.corp",
    "oddsaudit.stats.scoring.expected",
    "oddsaudit.stats.scoring.head_to_head",
    "oddsaudit.stats.scoring.murphy",
    "oddsaudit.stats.scoring.scores",
    "oddsaudit.stats.uncertainty.replay",
    "oddsaudit.version",
]

from oddsaudit import simulate
from oddsaudit.analyses.accuracy.summary import SourceResult
from oddsaudit.analyses.findings import Finding
from oddsaudit.analyses.verdict import Verdict
from oddsaudit.api import Audit, audit
from oddsaudit.betting import BetsAudit, audit_bets
from oddsaudit.edges import BacktestResult, SystemsResult, backtest, systems
from oddsaudit.errors import InputError
from oddsaudit.inputs.reader import read
from oddsaudit.markets import Markets
from oddsaudit.ranking import Ranking, rank
from oddsaudit.records import Estimate
from oddsaudit.stats.calibration.curve import ConsistencyBands, consistency_bands
from oddsaudit.stats.calibration.recalibration import Recalibration, recalibrate
from oddsaudit.stats.money.kelly import Kelly, kelly
from oddsaudit.stats.prices.margins import hold, overround, remove_margin
from oddsaudit.stats.scoring.corp import Decomposition, decompose
from oddsaudit.stats.scoring.expected import expected_score
from oddsaudit.stats.scoring.head_to_head import HeadToHead, head_to_head
from oddsaudit.stats.scoring.murphy import Murphy, murphy
from oddsaudit.stats.scoring.scores import (
    ExpectedLogLoss,
    brier,
    expected_log_loss,
    kl_divergence,
    log_loss,
    rps,
    spherical,
)
from oddsaudit.stats.uncertainty.replay import simulate_scores
from oddsaudit.version import __version__ as __version__

__all__ = [
    "Audit",
    "BacktestResult",
    "BetsAudit",
    "ConsistencyBands",
    "Decomposition",
    "Estimate",
    "ExpectedLogLoss",
    "Finding",
    "HeadToHead",
    "InputError",
    "Kelly",
    "Markets",
    "Murphy",
    "Ranking",
    "Recalibration",
    "SourceResult",
    "SystemsResult",
    "Verdict",
    "audit",
    "audit_bets",
    "backtest",
    "brier",
    "consistency_bands",
    "decompose",
    "expected_log_loss",
    "expected_score",
    "head_to_head",
    "hold",
    "kelly",
    "kl_divergence",
    "log_loss",
    "murphy",
    "overround",
    "rank",
    "read",
    "recalibrate",
    "remove_margin",
    "rps",
    "simulate",
    "simulate_scores",
    "spherical",
    "systems",
]
