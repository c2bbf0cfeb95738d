"""What a search of systems, or a test of one, gives."""

from dataclasses import dataclass

from oddsaudit.analyses.money.edge import EdgeVerdict
from oddsaudit.analyses.systems.rules import Term
from oddsaudit.provenance import Provenance
from oddsaudit.records import Estimate, Record, Rows, internal
from oddsaudit.stats.arrays import Floats


@dataclass(frozen=True)
class SystemsSettings(Record):
    at: str | None = None
    rule: tuple[str, ...] = ()
    tried: int = 1
    fee: str | None = None
    rng: int | None = 0
    """The seed; None where the caller passed a generator."""


@dataclass(frozen=True, kw_only=True)
class Holdout(Record):
    """The pick of the same rank in a search of the earlier events alone, on the later ones.

    A rule that was picked from all events has seen the later ones, so its own yield on them would prove nothing.
    """

    rule: str = ""
    same_rule: bool
    """That search picked the very same rule."""
    yield_before: float
    bets: int
    profit: float
    yield_: Estimate
    terms: tuple[Term, ...] = internal()


@dataclass(frozen=True, kw_only=True)
class System(Record):
    """One unit on every bet that meets the conditions."""

    rule: str = ""
    conditions: tuple[str, ...]
    """As `rule` takes them."""
    bets: int
    profit: float
    yield_: Estimate
    """Its interval does not allow for the search."""
    expected_yield: float
    """On new events, after allowing for the search."""
    mean_odds: float
    pvalue: float
    adjusted_pvalue: float
    significant: bool
    near_copies: int
    """Weaker rules among the best that were mostly the same bets."""
    holdout: Holdout | None
    command: str = ""
    """It tests the rule on new data."""
    terms: tuple[Term, ...] = internal()


@dataclass(frozen=True)
class Picks(Record):
    """All the picks of the search of earlier events, with one unit for each pick that a bet meets."""

    rules: int
    from_: str | None
    """The first of the later days. None without dates: the later rows then stand in for them."""
    yield_before: float
    bets: int
    profit: float
    yield_: Estimate


@dataclass(frozen=True, eq=False)
class Luck(Record):
    """The best rule of each replay in which no bet has an edge or pays a margin."""

    yields: Floats
    """What the real best rule would have to yield to look as good as each."""
    as_good: float
    """The share of the replays whose best rule looked as good as the real one."""


@dataclass(frozen=True, kw_only=True)
class SystemsStudy(Record):
    verdict: EdgeVerdict
    tried: int
    systems: Rows[System]
    """Best first."""
    holdout: Picks | None
    luck: Luck | None
    at: str
    events: int
    """Those with a bet on offer."""
    arbitrage_events: int
    """Left out, as their books sum to less than 1."""
    features: tuple[str, ...]
    input: Provenance
    settings: SystemsSettings
    one_price: bool = internal()
    bounces: bool = internal()
    """The best rule was tested beyond a spread."""
    own_columns: tuple[str, ...] = internal()
    """The user's, of which only the user knows when they were known."""
