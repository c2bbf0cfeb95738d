"""The verdict's tests of a bias that has no slope: one band that is off, or a wave across the prices."""

import numpy as np

from oddsaudit.analyses.accuracy.bands import BandTable
from oddsaudit.analyses.accuracy.bias import gap_findings
from oddsaudit.analyses.accuracy.miscalibration import BandGap, Wave
from oddsaudit.analyses.findings import Finding, Tested
from oddsaudit.analyses.samples.doubts import Question, bounce_of, bounces, price_doubt, tested
from oddsaudit.analyses.samples.shown_outcomes import ShownOutcomes
from oddsaudit.analyses.samples.source_view import View
from oddsaudit.stats.arrays import Bools, Floats
from oddsaudit.stats.calibration.bins import band_index

_CANDIDATES = 3  # bands whose gap is worth doubting
_CELLS = 200
_NARROWEST = 0.1  # range of prices that has room for a wave
# Periods from a price of 0 to one of 1, and the phase at a half. Any wave in this range is near one of them.
WAVES = [(periods / 2, quarter * np.pi / 4) for periods in range(3, 13) for quarter in range(4)]
_BLURRED = (
    1.4  # the bounce of the shortest wave is measured at prices that have bounced, which hides this much
)


def band_findings(view: View, table: BandTable) -> list[Finding]:
    """The band furthest from its price."""
    if not view.testable:
        return []
    filled = np.flatnonzero(table.claims.count).tolist()
    ranked = sorted(filled, key=lambda band: table.pvalues(band)[::-1])
    found: list[tuple[Tested, int]] = []
    for band in ranked[:_CANDIDATES]:
        if found and min(test.pvalue for test, _ in found) <= table.pvalues(band)[1]:
            break
        found.append((_band_test(view, table, band, len(filled)), band))
    test, band = min(found, key=lambda each: each[0].pvalue)
    return gap_findings(view, "bands", BandGap(table.row(band), len(filled)), test, among=len(filled))


def _band_test(view: View, table: BandTable, band: int, among: int) -> Tested:
    """The table's binomial test stands at face value, as it knows that wins come in whole numbers."""
    (plain, robust), offers = table.pvalues(band), table.offers
    inside = offers.flat((band_index(offers.p, table.edges) == band).astype(float))
    doubted = tested(view, Question(inside, beyond_spread=True), among=among) or Tested(1.0)
    return doubted.behind(plain, price_doubt(view), robust)


def wave_findings(view: View | None) -> list[Finding]:
    """The wave that the gaps between results and prices follow most closely."""
    if view is None or not view.testable:
        return []
    offers = ShownOutcomes.of(view)
    if np.ptp(offers.p) < _NARROWEST:
        return []
    periods, phase = _strongest(offers)

    def wave(p: Floats) -> Floats:
        return np.sin(2 * np.pi * periods * (p - 0.5) + phase)

    heights = wave(offers.p)
    bounce = _BLURRED * offers.flat(bounce_of(offers.p, wave)) if bounces(view) else None
    test = tested(view, Question(offers.flat(heights), bounce), among=len(WAVES))
    if test is None:
        return []
    rising = view.sample.excess(offers.flat(heights), view.source.p) > 0
    cents = (np.arange(100) + 0.5) / 100
    spanned = (cents + 0.005 >= offers.p.min()) & (cents - 0.005 <= offers.p.max())
    edges = (
        np.flatnonzero(np.diff(spanned & ((wave(cents) > 0) == rising), prepend=False, append=False)) / 100
    )
    effect = _wave(offers, (heights > 0) == rising, edges)
    if not effect.size > 0 > effect.dear_size:  # a gap in one direction is for the other tests
        test = Tested(1.0)
    return gap_findings(view, "wave", effect, test, among=len(WAVES))


def _strongest(offers: ShownOutcomes) -> tuple[float, float]:
    """By a rough z on a grid of prices. The exact test of any one wave, times their number, is valid."""
    rows, p = offers.rows, offers.p
    cell, mass = np.minimum(p * _CELLS, _CELLS - 1).astype(np.intp), 1.0 if rows.mass is None else rows.mass
    excess = np.bincount(cell, mass * (offers.won - p), _CELLS)
    variance = np.bincount(cell, mass * rows.weigh(p * (1 - p)), _CELLS)
    periods, phases = np.array(WAVES).T[:, :, None]
    heights = np.sin(2 * np.pi * periods * ((np.arange(_CELLS) + 0.5) / _CELLS - 0.5) + phases)
    return WAVES[int(np.argmax((heights @ excess) ** 2 / (heights**2 @ variance + 1)))]


def _wave(offers: ShownOutcomes, cheap: Bools, edges: Floats) -> Wave:
    rows, gaps = offers.rows, offers.won - offers.p
    inside, outside = (rows.total(part * gaps) / (rows.total(part) or 1.0) for part in (cheap, ~cheap))
    ranges = [(low, high) for low, high in edges.reshape(-1, 2).tolist()]
    return Wave(ranges, round(rows.sum(cheap)), round(rows.sum(~cheap)), inside, outside)
