"""Findings, and the one place where their p-values are adjusted.

Any analysis joins the verdict by returning findings that name one of `SHARES`. The shares sum to 5% however
many findings there are, so nothing that is added can raise the rate of false verdicts.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

from oddsaudit.records import Record, Rows, internal
from oddsaudit.stats.uncertainty.multiplicity import bonferroni, holm

LEVEL = 0.05
MIN_CLUSTERS = 20

VerdictTest = Literal["slope", "bias", "bands", "wave", "groups", "information", "revisions"]
SHARES: dict[VerdictTest, float] = {
    "slope": 0.025,
    "bias": 0.005,
    "bands": 0.002,
    "wave": 0.002,
    "groups": 0.003,
    "information": 0.006,
    "revisions": 0.007,
}


Kind = Literal[
    VerdictTest,
    "evidence",
    "margin_spread",
    "profit",
    "backtest",
    "comparison",
    "calibration_gap",
    "excess_trend",
    "excess_trend_gap",
    "gain_trend",
    "gain_trend_gap",
    "standardised_trend",
    "standardised_trend_gap",
    "agreement",
    "movement_gap",
    "movement",
    "drift",
    "takers",
    "yes_buyers",
    "traded_band",
]
MISCALIBRATIONS: tuple[Kind, ...] = ("slope", "bias", "bands", "wave", "groups")

Doubt = Literal["margin", "spread", "rounding", "crash", "days", "early closes", "looks"]
SHARED_LUCK: tuple[Doubt, ...] = ("crash", "days")


@dataclass(frozen=True)
class Tested:
    """A p-value at face value, and what each doubt raises it to. See `samples/doubts.py`."""

    plain: float
    raised: Mapping[Doubt, float] = field(default_factory=dict)

    @property
    def pvalue(self) -> float:
        return max([self.plain, *self.raised.values()])

    def without(self, *doubts: Doubt) -> float:
        """The p-value with these doubts set aside."""
        return max([self.plain, *(p for doubt, p in self.raised.items() if doubt not in doubts)])

    def doubt(self, level: float) -> Doubt | None:
        """The first that clears a gap which is significant at face value."""
        return next((doubt for doubt, p in self.raised.items() if self.plain <= level < p), None)

    def behind(self, plain: float, doubt: Doubt, raised: float = 0.0) -> Tested:
        """As the doubts on another test of the same gap. This one's own p-value counts under `doubt`."""
        first = max(self.plain, self.raised.get(doubt, 0.0), raised)
        return Tested(plain, {doubt: first} | {**self.raised, doubt: first})


class _GroupRow(Protocol):
    @property
    def column(self) -> str: ...

    @property
    def group(self) -> str: ...


@dataclass(frozen=True)
class InGroup:
    column: str
    name: str
    of: int = 0
    """How many of the column's groups were tried, where the finding counts them."""

    def row_in[R: _GroupRow](self, rows: Iterable[R]) -> R:
        return next(row for row in rows if (row.column, row.group) == (self.column, self.name))


@dataclass(frozen=True)
class Finding(Record):
    """One tested question. An analysis gives the figures, and `report.words` the sentences."""

    source: str
    kind: Kind
    text: str = field(default="", kw_only=True)
    """The claim if the finding is significant, or else the denial, and then the detail."""
    pvalue: float = field(init=False)
    """Already multiplied by the number of bands or groups, where the finding is the most extreme of them."""
    verdict_test: VerdictTest | None = None
    """The share of the verdict that this finding draws on. None if it may not set the verdict."""
    points: float | None = None
    """Its size in percentage points of probability."""
    money: float | None = None
    """Its size as the return on a stake, at the quoted prices."""
    caveat: str | None = None
    """Why a sample that looks ahead, or was selected on its results, makes this finding doubtful."""
    other: str | None = None
    """The second source, where the finding sets two against each other."""
    adjusted_pvalue: float = math.nan
    significant: bool = False
    effect: Any = internal()
    """The record of what was measured. Its type goes with `kind`."""
    raw_pvalue: float = internal()
    among: int = internal(1)
    """The finding is the most extreme of this many tests, which `raw_pvalue` does not allow for."""
    tested: Tested | None = internal(None)
    """How `raw_pvalue` came about, where doubts may have raised it."""
    about: InGroup | None = internal(None)
    claim: str = internal("")
    denial: str = internal("")
    detail: str = internal("")
    standing: str = internal("")
    """How much weight it bears if it is significant."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "pvalue", bonferroni(self.raw_pvalue, self.among))

    @property
    def doubt(self) -> Doubt | None:
        """What explains a gap that would be significant alone, at face value."""
        return self.tested.doubt(LEVEL / self.among) if self.tested else None

    @property
    def group(self) -> InGroup:
        """`about`, for the kinds that always have it."""
        assert self.about
        return self.about


def levels(findings: Iterable[Finding]) -> dict[VerdictTest, float]:
    """The level of each finding in each share. A share that the data cannot use goes to the others."""
    counts = Counter(finding.verdict_test for finding in findings if finding.verdict_test)
    used = sum(SHARES[test] for test in counts)
    return {test: LEVEL * SHARES[test] / used / count for test, count in counts.items()}


def adjust(findings: Iterable[Finding]) -> Rows[Finding]:
    """Weighted Bonferroni within the verdict, Holm among the rest; ranked with the verdict's evidence first."""
    tested = sorted((f for f in findings if not math.isnan(f.pvalue)), key=lambda finding: finding.pvalue)
    level = levels(tested)
    others = iter(holm([finding.pvalue for finding in tested if not finding.verdict_test]))
    adjusted = []
    for finding in tested:
        test = finding.verdict_test
        pvalue = bonferroni(finding.pvalue, LEVEL / level[test]) if test else next(others)
        adjusted.append(replace(finding, adjusted_pvalue=pvalue, significant=pvalue <= LEVEL))
    return Rows(sorted(adjusted, key=_rank))


def hangs_on_early_closes(findings: Sequence[Finding]) -> bool:
    """Whether some finding would set the verdict if the rows that closed early could be trusted."""
    level = levels(findings)
    return any(
        bonferroni(each.tested.without("early closes"), each.among) <= level[each.verdict_test]
        for each in findings
        if each.verdict_test and each.tested and "early closes" in each.tested.raised
    )


def hangs_on_shared_luck(findings: Sequence[Finding]) -> bool:
    """Whether a crash or a shared day clears some finding that would otherwise set the verdict."""
    level = levels(findings)
    return any(
        bonferroni(each.tested.without(*SHARED_LUCK, "early closes"), each.among) <= level[each.verdict_test]
        for each in findings
        if each.verdict_test and each.tested and each.doubt in SHARED_LUCK
    )


def sets_verdict(finding: Finding) -> bool:
    return finding.significant and finding.verdict_test is not None


def borne_out(findings: Rows[Finding], others: Iterable[Finding], caveat: str) -> Rows[Finding]:
    """Adjusted findings, of which a source's set the verdict only if `others` find it inefficient too."""
    ours, theirs = ({each.source for each in found if sets_verdict(each)} for found in (findings, others))
    doubted = ours - theirs
    marked = (
        replace(each, verdict_test=None, caveat=each.caveat or caveat)
        if each.significant and each.source in doubted
        else each
        for each in findings
    )
    return Rows(sorted(marked, key=_rank))


def monitored(findings: Sequence[Finding], evidence: Finding) -> Rows[Finding]:
    """Adjusted findings, of which those against the prices stand only once the `evidence` does."""

    def waiting(finding: Finding) -> Finding:
        if not (finding.significant and (finding.verdict_test or finding.kind == "profit")):
            return finding
        tested = Tested(finding.raw_pvalue, {"looks": 1.0})
        return replace(finding, significant=False, adjusted_pvalue=evidence.adjusted_pvalue, tested=tested)

    if not evidence.significant:
        return Rows(sorted([evidence, *map(waiting, findings)], key=_rank))
    decisive = sum(map(sets_verdict, findings))
    return Rows([*findings[:decisive], evidence, *findings[decisive:]])


def _rank(finding: Finding) -> tuple[bool, bool, bool, float]:
    return (
        not sets_verdict(finding),
        not finding.significant,
        finding.caveat is not None,
        finding.adjusted_pvalue,
    )
