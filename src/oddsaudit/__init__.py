"""How good is a set of prices? Audit bookmakers, prediction markets and forecasts."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oddsaudit import simulate as simulate
    from oddsaudit.api import Audit as Audit
    from oddsaudit.api import audit as audit
    from oddsaudit.betting import audit_bets as audit_bets
    from oddsaudit.errors import InputError as InputError
    from oddsaudit.inputs.reader import read as read
    from oddsaudit.markets import Markets as Markets
    from oddsaudit.stats.calibration.curve import consistency_bands as consistency_bands
    from oddsaudit.stats.money.kelly import kelly as kelly
    from oddsaudit.stats.prices.margins import hold as hold
    from oddsaudit.stats.prices.margins import overround as overround
    from oddsaudit.stats.prices.margins import remove_margin as remove_margin
    from oddsaudit.stats.scoring.corp import decompose as decompose
    from oddsaudit.stats.scoring.head_to_head import head_to_head as head_to_head
    from oddsaudit.stats.scoring.murphy import murphy as murphy
    from oddsaudit.stats.scoring.scores import brier as brier
    from oddsaudit.stats.scoring.scores import expected_log_loss as expected_log_loss
    from oddsaudit.stats.scoring.scores import kl_divergence as kl_divergence
    from oddsaudit.stats.scoring.scores import log_loss as log_loss
    from oddsaudit.stats.scoring.scores import rps as rps
    from oddsaudit.stats.scoring.scores import spherical as spherical
    from oddsaudit.stats.uncertainty.replay import simulate_scores as simulate_scores

__version__ = "0.1.0"

# Names load on first use, so that `oddsaudit --help` does not wait for numpy.
_HOMES = {
    "Audit": "api",
    "InputError": "errors",
    "Markets": "markets",
    "audit": "api",
    "audit_bets": "betting",
    "brier": "stats.scoring.scores",
    "consistency_bands": "stats.calibration.curve",
    "decompose": "stats.scoring.corp",
    "expected_log_loss": "stats.scoring.scores",
    "head_to_head": "stats.scoring.head_to_head",
    "hold": "stats.prices.margins",
    "kelly": "stats.money.kelly",
    "kl_divergence": "stats.scoring.scores",
    "log_loss": "stats.scoring.scores",
    "murphy": "stats.scoring.murphy",
    "overround": "stats.prices.margins",
    "read": "inputs.reader",
    "remove_margin": "stats.prices.margins",
    "rps": "stats.scoring.scores",
    "simulate": "simulate",
    "simulate_scores": "stats.uncertainty.replay",
    "spherical": "stats.scoring.scores",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_HOMES[name]}")
    globals()[name] = value = module if _HOMES[name] == name else getattr(module, name)
    return value


def __dir__() -> list[str]:
    return __all__
